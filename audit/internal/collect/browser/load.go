package browser

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// After its load event, a page is read once its requests have been quiet for a while, or else at a limit.
const (
	defaultQuietPeriod = time.Second
	maxWaitAfterLoad   = 5 * time.Second
)

// load follows one page from its first request until it can be read, and fills in its evidence.
type load struct {
	*tab
	page        Page
	quietPeriod time.Duration
	render      *evidence.Render
	waterfall   waterfall

	document     network.RequestID // the latest request for the page itself
	navigations  int               // the first request for the page, and its redirects
	timeInAdmit  time.Duration     // our own waiting, which is not the page's
	deadline     time.Time         // for the load event
	loadedAt     time.Time         // zero until the current document has loaded
	lastActivity time.Time         // when a request last began or ended
}

// run returns when the page is ready to be read, or has failed.
func (l *load) run() {
	l.deadline = time.Now().Add(l.page.Timeout)
	sendAsync(l.tab, page.Navigate, page.NavigateParams{URL: l.page.URL})

	for l.render.Failure == "" {
		select {
		case event := <-l.events:
			l.handle(event)
		case <-l.ctx.Done():
			l.fail(finding.CheckError, errBrowserGone.Error())
		case <-time.After(time.Until(l.stopTime())):
			// A wall can be judged by its status and header, even if it never finishes loading.
			if !l.hasLoaded() && !l.gotOtherThan200() {
				l.fail(finding.Timeout, "no load event within "+l.page.Timeout.String())
			}
			return
		}
	}
}

func (l *load) readDOM() {
	dom, cut, err := l.snapshot(l.page.Timeout)
	switch {
	case err != nil && errors.Is(context.Cause(l.alive), errCrashed):
		l.fail(finding.CheckError, errCrashed.Error())
	case errors.Is(err, context.DeadlineExceeded):
		l.fail(finding.Timeout, "the page stopped responding")
	case err != nil:
		l.fail(finding.CheckError, err.Error())
	default:
		l.render.DOM = dom
		l.render.Cut = cut
		l.render.Tools = l.tools()
	}
}

// stopTime returns when to stop waiting, unless something more happens.
func (l *load) stopTime() time.Time {
	if !l.hasLoaded() {
		return l.deadline
	}

	latest := l.loadedAt.Add(maxWaitAfterLoad)
	quiet := l.lastActivity.Add(l.quietPeriod)
	if l.waterfall.awaitsContent() || quiet.After(latest) {
		return latest
	}
	return quiet
}

func (l *load) hasLoaded() bool { return !l.loadedAt.IsZero() }

// countAsLoaded stops the wait for a load event that may never come.
func (l *load) countAsLoaded() {
	if !l.hasLoaded() {
		l.loadedAt = time.Now()
	}
}

// gotOtherThan200 reports whether something was served in place of the page: an error, a block or a challenge.
func (l *load) gotOtherThan200() bool {
	return l.render.Status != 0 && l.render.Status != http.StatusOK
}

func (l *load) fail(reason finding.Reason, message string) {
	l.render.Failure = reason
	l.render.Error = message
}

func (l *load) handle(event any) {
	beganOrEnded := l.waterfall.record(event)
	if beganOrEnded {
		l.lastActivity = time.Now()
	}
	if l.waterfall.full {
		l.proxy.cut.Store(true)
	}

	switch e := event.(type) {
	case *cdpfetch.EventRequestPaused:
		l.onDocumentRequest(e)
	case *network.EventResponseReceived:
		if e.RequestID == l.document {
			l.render.Status = int(e.Response.Status)
			l.render.Header = headerOf(e.Response)
		}
	case *network.EventLoadingFailed:
		if e.RequestID == l.document {
			l.onDocumentFailed(e)
		}
	case *page.EventLoadEventFired:
		l.onLoadEvent(e)
	case *page.EventJavascriptDialogOpening:
		sendAsync(l.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) // dismisses it
	case *inspector.EventTargetCrashed:
		l.fail(finding.CheckError, errCrashed.Error())
	}
}

func (l *load) onLoadEvent(e *page.EventLoadEventFired) {
	// Until the current document has a status, a load event is that of a page which is being left.
	if l.render.Status == 0 || l.hasLoaded() {
		return
	}

	l.loadedAt = time.Now()
	l.lastActivity = l.loadedAt
	l.render.Load = max(0, l.waterfall.since(e.Timestamp)-l.timeInAdmit)
}

// onDocumentRequest answers Chromium, which waits before it requests a document. A frame's request always goes ahead.
func (l *load) onDocumentRequest(e *cdpfetch.EventRequestPaused) {
	allowed := true
	if e.FrameID == l.frame {
		allowed = l.admitNavigation(e)
	}

	if allowed {
		sendAsync(l.tab, cdpfetch.ContinueRequest, cdpfetch.ContinueRequestParams{RequestID: e.RequestID})
		return
	}
	// Aborting, unlike other errors, leaves the page as it is.
	sendAsync(l.tab, cdpfetch.FailRequest, cdpfetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
}

// admitNavigation decides on a request for the page itself: the first, or a redirect by HTTP or script.
func (l *load) admitNavigation(e *cdpfetch.EventRequestPaused) bool {
	// A challenge that has solved itself goes on to the page, but we do not pass walls.
	if l.gotOtherThan200() {
		l.countAsLoaded()
		return false
	}
	if e.Request.Method != http.MethodGet {
		l.fail(finding.Policy, "the page leaves by submitting a form")
		return false
	}
	l.navigations++
	if l.navigations > 1+l.page.MaxRedirects {
		l.fail(finding.Redirects, "too many redirects")
		return false
	}

	began := time.Now()
	target, err := url.Parse(e.Request.URL)
	if err == nil {
		err = l.page.Admit(target)
	}
	if err != nil {
		l.fail(fetch.FailureOf(err), err.Error())
		return false
	}
	waited := time.Since(began)

	// A page that leaves after it has loaded gets the whole timeout again. Our own waiting never counts.
	if l.hasLoaded() {
		l.deadline = began.Add(l.page.Timeout)
	}
	l.deadline = l.deadline.Add(waited)
	l.timeInAdmit += waited

	l.beginDocument(e.NetworkID, target)
	return true
}

// beginDocument forgets the document that is being left.
func (l *load) beginDocument(id network.RequestID, target *url.URL) {
	l.document = id
	l.loadedAt = time.Time{}

	target.User = nil
	l.render.URL = target.String()
	l.render.Status = 0
	l.render.Header = nil
}

func (l *load) onDocumentFailed(e *network.EventLoadingFailed) {
	if l.gotOtherThan200() { // Chromium counts an error status with no body as a failure
		l.countAsLoaded()
		return
	}
	if e.Canceled { // in favour of another document, whose request follows
		return
	}
	if l.proxy.cut.Load() {
		l.fail(finding.Budget, errOverLimit.Error())
		return
	}

	// Chromium saw only that our proxy hung up. The proxy knows why.
	reason := finding.Network
	if target, err := url.Parse(l.render.URL); err == nil {
		if cause := l.proxy.failureAt(target.Hostname()); cause != nil {
			reason = fetch.FailureOf(cause)
		}
	}
	l.fail(reason, e.ErrorText)
}
