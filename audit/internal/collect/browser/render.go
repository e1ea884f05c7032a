package browser

import (
	"cmp"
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
	quietFor     = time.Second
	longestAfter = 5 * time.Second
)

// Page is a page to load.
type Page struct {
	URL          string        // one that the crawler has just read, with a certificate that it trusts
	MaxRedirects int           // by HTTP or by script
	Timeout      time.Duration // until the load event
	// Admit is asked, on the caller's goroutine, before each request for the page itself.
	// It may wait, and that time is not the page's.
	Admit func(*url.URL) error
}

// Render waits for a free tab and loads a page in it. What goes wrong with
// the page is in the evidence; an error is our own, and the evidence is then void.
func (b *Browser) Render(ctx context.Context, p Page) (*evidence.Render, error) {
	select {
	case b.tabs <- struct{}{}:
		defer func() { <-b.tabs }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	var via *relay
	render, err := b.attempt(ctx, p, via)
	if err == nil && render.Error == "net::ERR_CERT_AUTHORITY_INVALID" && len(render.Waterfall) == 1 {
		// The crawler has trusted this very origin, so it knows an authority that Chromium does not. Nothing was requested yet.
		via = b.relay
		render, err = b.attempt(ctx, p, via)
	}
	if errors.Is(err, errBrowserGone) && ctx.Err() == nil {
		// Another tab, or the system, may have ended it. A page that ends it twice is the cause.
		if render, err = b.attempt(ctx, p, via); errors.Is(err, errBrowserGone) && render != nil {
			render.Failure, render.Error = finding.CheckError, err.Error()
			return render, ctx.Err()
		}
	}
	return render, err
}

var errBrowserGone = errors.New("the browser ended unexpectedly")

func (b *Browser) attempt(ctx context.Context, p Page, via *relay) (*evidence.Render, error) {
	process, err := b.running()
	if err != nil {
		return nil, err
	}
	t, err := process.openTab(ctx, b.network, via)
	if err != nil {
		return nil, errors.Join(errBrowserGone, err)
	}
	defer t.close()
	render := &evidence.Render{ID: evidence.NewID(), URL: p.URL, Browser: process.product, Started: time.Now().UTC(), Relayed: via != nil}
	l := &load{tab: t, page: p, render: render, quiet: b.quiet}
	if l.run(); render.Failure == "" {
		if render.DOM, render.Cut, err = t.snapshot(p.Timeout); errors.Is(err, context.DeadlineExceeded) {
			l.fail(finding.Timeout, "the page stopped responding")
		} else if err != nil {
			l.fail(finding.CheckError, err.Error())
		}
	}
	render.Waterfall, render.Bytes, render.Cut = l.waterfall.resources, t.proxy.received.Load(), render.Cut || t.proxy.cut.Load()
	render.RefusedHosts, render.SilentHosts, err = t.proxy.tally()
	if t.ctx.Err() != nil {
		err = cmp.Or(ctx.Err(), errBrowserGone)
	}
	return render, cmp.Or(ctx.Err(), err)
}

// load follows one page from its first request until it can be read.
type load struct {
	*tab
	page      Page
	render    *evidence.Render
	waterfall waterfall
	quiet     time.Duration

	document network.RequestID // the latest request for the page itself
	hops     int
	waited   time.Duration // in Admit
	deadline time.Time     // for the load event
	loaded   time.Time     // zero until then
	active   time.Time     // when a request last began or ended
}

func (l *load) run() {
	l.deadline = time.Now().Add(l.page.Timeout)
	tell(l.tab, page.Navigate, page.NavigateParams{URL: l.page.URL})
	for l.render.Failure == "" {
		select {
		case event := <-l.events:
			l.handle(event)
		case <-l.ctx.Done():
			l.fail(finding.CheckError, errBrowserGone.Error())
		case <-time.After(time.Until(l.end())):
			// A wall says all that it has to say, even if it never finishes loading.
			if l.loaded.IsZero() && !l.walled() {
				l.fail(finding.Timeout, "no load event within "+l.page.Timeout.String())
			}
			return
		}
	}
}

// end is when to stop waiting, unless something more happens.
func (l *load) end() time.Time {
	if l.loaded.IsZero() {
		return l.deadline
	}
	latest, quiet := l.loaded.Add(longestAfter), l.active.Add(l.quiet)
	if l.waterfall.awaitsContent() || quiet.After(latest) {
		return latest
	}
	return quiet
}

// walled reports whether the reply is other than the page: an error, a block or a challenge.
func (l *load) walled() bool { return l.render.Status != 0 && l.render.Status != http.StatusOK }

func (l *load) fail(failure finding.Reason, words string) {
	l.render.Failure, l.render.Error = failure, words
}

func (l *load) handle(event any) {
	if l.waterfall.note(event) {
		l.active = time.Now()
	}
	if l.waterfall.full {
		l.proxy.cut.Store(true)
	}
	switch e := event.(type) {
	case *cdpfetch.EventRequestPaused:
		if e.FrameID != l.frame || l.admit(e) {
			tell(l.tab, cdpfetch.ContinueRequest, cdpfetch.ContinueRequestParams{RequestID: e.RequestID})
		} else { // aborting leaves the page as it is
			tell(l.tab, cdpfetch.FailRequest, cdpfetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
		}
	case *network.EventResponseReceived:
		if e.RequestID == l.document {
			l.render.Status, l.render.Header = int(e.Response.Status), headerOf(e.Response)
		}
	case *network.EventLoadingFailed:
		if e.RequestID == l.document {
			l.documentFailed(e)
		}
	case *page.EventLoadEventFired:
		if l.render.Status != 0 && l.loaded.IsZero() { // not that of a page which is being left
			l.loaded, l.active = time.Now(), time.Now()
			l.render.Load = max(0, l.waterfall.since(e.Timestamp)-l.waited)
		}
	case *page.EventJavascriptDialogOpening:
		tell(l.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
	case *inspector.EventTargetCrashed:
		l.fail(finding.CheckError, "the page crashed")
	}
}

// admit decides on a request for the page itself: the first, or a redirect by HTTP or script.
func (l *load) admit(request *cdpfetch.EventRequestPaused) bool {
	// A challenge that has solved itself goes on to the page, and a script may submit a form. We do neither.
	if l.walled() {
		l.loaded = cmp.Or(l.loaded, time.Now())
		return false
	}
	if request.Request.Method != http.MethodGet {
		l.fail(finding.Policy, "the page leaves by submitting a form")
		return false
	}
	if l.hops++; l.hops > 1+l.page.MaxRedirects {
		l.fail(finding.Redirects, "too many redirects")
		return false
	}
	began := time.Now()
	target, err := url.Parse(request.Request.URL)
	if err == nil {
		err = l.page.Admit(target)
	}
	if err != nil {
		l.fail(fetch.FailureOf(err), err.Error())
		return false
	}
	waited := time.Since(began)
	if !l.loaded.IsZero() {
		l.deadline = began.Add(l.page.Timeout)
	}
	l.waited, l.deadline = l.waited+waited, l.deadline.Add(waited)
	target.User = nil
	l.document, l.loaded = request.NetworkID, time.Time{}
	l.render.URL, l.render.Status, l.render.Header = target.String(), 0, nil
	return true
}

func (l *load) documentFailed(e *network.EventLoadingFailed) {
	var cause error
	if target, err := url.Parse(l.render.URL); err == nil {
		cause = l.proxy.failureAt(target.Hostname())
	}
	switch {
	case l.walled(): // Chromium counts an error status with no body as a failure
		l.loaded = cmp.Or(l.loaded, time.Now())
	case e.Canceled: // for another page, which admit hears of
	case l.proxy.cut.Load():
		l.fail(finding.Budget, errOverLimit.Error())
	case cause != nil:
		l.fail(fetch.FailureOf(cause), e.ErrorText)
	default:
		l.fail(finding.Network, e.ErrorText)
	}
}
