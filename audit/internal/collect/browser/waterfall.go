package browser

import (
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

const (
	maxRequests = 1000
	maxURL      = 2048 // characters kept
)

// waterfall gathers a page's requests from Chromium's events, on Chromium's clock.
type waterfall struct {
	began     cdp.MonotonicTime
	resources []evidence.Resource
	open      map[network.RequestID]int // by request, its index in resources
	full      bool
}

// note takes in an event, and reports whether it began or ended a request.
func (w *waterfall) note(event any) bool {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "http") { // data: and blob: cross no wire
			return false
		}
		if e.RedirectResponse != nil {
			w.respond(e.RequestID, e.RedirectResponse)
			w.end(e.RequestID, e.Timestamp, 0, "")
		}
		if w.full = len(w.resources) == maxRequests; w.full {
			return false
		}
		if w.open == nil {
			w.began, w.open = e.Timestamp, map[network.RequestID]int{}
		}
		w.open[e.RequestID] = len(w.resources)
		w.resources = append(w.resources, evidence.Resource{URL: safetext.Clip(e.Request.URL, maxURL), Type: string(e.Type), Start: w.since(e.Timestamp)})
		return true
	case *network.EventResponseReceived:
		w.respond(e.RequestID, e.Response)
	case *network.EventLoadingFinished:
		return w.end(e.RequestID, e.Timestamp, int64(e.EncodedDataLength), "")
	case *network.EventLoadingFailed:
		return w.end(e.RequestID, e.Timestamp, 0, e.ErrorText)
	}
	return false
}

func (w *waterfall) respond(id network.RequestID, response *network.Response) {
	if i, ok := w.open[id]; ok {
		w.resources[i].Status, w.resources[i].Bytes = int(response.Status), int64(response.EncodedDataLength)
	}
}

func (w *waterfall) end(id network.RequestID, at cdp.MonotonicTime, bytes int64, failure string) bool {
	i, ok := w.open[id]
	if ok {
		r := &w.resources[i]
		r.Elapsed, r.Bytes, r.Error = w.since(at)-r.Start, max(r.Bytes, bytes), failure
		delete(w.open, id)
	}
	return ok
}

func (w *waterfall) since(at cdp.MonotonicTime) time.Duration {
	return time.Duration(float64(at-w.began) * float64(time.Second))
}

// awaitsContent reports whether a request that could bring more text is still open.
func (w *waterfall) awaitsContent() bool {
	for _, i := range w.open {
		switch network.ResourceType(w.resources[i].Type) {
		case network.ResourceTypeScript, network.ResourceTypeXHR, network.ResourceTypeFetch:
			return true
		}
	}
	return false
}

func headerOf(response *network.Response) http.Header {
	header := http.Header{}
	for name, value := range response.Headers {
		lines, _ := value.(string)
		for line := range strings.SplitSeq(lines, "\n") { // Chromium joins repeated headers so
			header.Add(name, line)
		}
	}
	return header
}
