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

// maxRequests is how many requests a page may make.
const maxRequests = 1000

// waterfall gathers a page's requests from Chromium's events, on Chromium's clock. Its zero value is ready.
type waterfall struct {
	began     cdp.MonotonicTime // at the first request
	resources []evidence.Resource
	open      map[network.RequestID]int // the index in resources of each request that has not ended
	full      bool                      // the page has gone beyond maxRequests
}

// record takes in an event, and reports whether it began or ended a request.
func (w *waterfall) record(event any) bool {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		return w.begin(e)
	case *network.EventResponseReceived:
		w.respond(e.RequestID, e.Response)
	case *network.EventLoadingFinished:
		return w.end(e.RequestID, e.Timestamp, int64(e.EncodedDataLength), "")
	case *network.EventLoadingFailed:
		return w.end(e.RequestID, e.Timestamp, 0, e.ErrorText)
	}
	return false
}

// begin adds a request, and reports whether it did.
func (w *waterfall) begin(e *network.EventRequestWillBeSent) bool {
	if !strings.HasPrefix(e.Request.URL, "http") { // data: and blob: addresses do not use the network
		return false
	}

	// A redirect ends one request and begins another under the same id.
	if e.RedirectResponse != nil {
		w.respond(e.RequestID, e.RedirectResponse)
		w.end(e.RequestID, e.Timestamp, 0, "")
	}

	if len(w.resources) == maxRequests {
		w.full = true
		return false
	}
	if len(w.resources) == 0 {
		w.began = e.Timestamp
		w.open = map[network.RequestID]int{}
	}

	w.open[e.RequestID] = len(w.resources)
	w.resources = append(w.resources, evidence.Resource{
		URL:   safetext.Clip(e.Request.URL, safetext.URLLimit),
		Type:  string(e.Type),
		Start: w.since(e.Timestamp),
	})
	return true
}

func (w *waterfall) respond(id network.RequestID, response *network.Response) {
	if i, ok := w.open[id]; ok {
		w.resources[i].Status = int(response.Status)
		w.resources[i].Bytes = int64(response.EncodedDataLength)
	}
}

// end closes a request, and reports whether it was open.
func (w *waterfall) end(id network.RequestID, at cdp.MonotonicTime, bytes int64, failure string) bool {
	i, ok := w.open[id]
	if !ok {
		return false
	}
	delete(w.open, id)

	resource := &w.resources[i]
	resource.Elapsed = w.since(at) - resource.Start
	resource.Bytes = max(resource.Bytes, bytes)
	resource.Error = failure
	return true
}

// since returns the time from the first request to a moment on Chromium's clock, which counts seconds.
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
		for line := range strings.SplitSeq(lines, "\n") { // Chromium joins repeated fields with newlines
			header.Add(name, line)
		}
	}
	return header
}
