package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

var (
	errBrowserGone = errors.New("the browser ended unexpectedly")
	errCrashed     = fmt.Errorf("the page crashed, or took more than %d GiB of memory", maxPageMemory>>30)
)

// Page is a page to load.
type Page struct {
	URL          string        // one that the crawler has just read, with a certificate that it trusts
	MaxRedirects int           // by HTTP or by script
	Timeout      time.Duration // until the load event
	// Admit is called, on the caller's goroutine, before each request for the page itself, and an
	// error keeps that request from being sent. It may wait, and that time is not the page's.
	Admit func(*url.URL) error
}

// Render waits for a free tab and loads a page in it. What goes wrong with the page is
// in the evidence. An error is a failure of our own, and the evidence must then not be kept.
func (b *Browser) Render(ctx context.Context, p Page) (*evidence.Render, error) {
	select {
	case b.openTabs <- struct{}{}:
		defer func() { <-b.openTabs }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	var relay *relay
	render, err := b.renderOnce(ctx, p, relay)
	if err == nil && failedOnUnknownAuthority(render) {
		// The crawler has just trusted this origin, so it knows an authority that Chromium does not.
		relay = b.relay
		render, err = b.renderOnce(ctx, p, relay)
	}
	if !errors.Is(err, errBrowserGone) || ctx.Err() != nil {
		return render, err
	}

	// Another tab, or the system, may have ended the browser. If it ends again, this page is the cause.
	render, err = b.renderOnce(ctx, p, relay)
	if errors.Is(err, errBrowserGone) && render != nil {
		render.Failure = finding.CheckError
		render.Error = err.Error()
		return render, ctx.Err()
	}
	return render, err
}

// failedOnUnknownAuthority reports whether Chromium refused the first certificate, and so has requested nothing from the site.
func failedOnUnknownAuthority(render *evidence.Render) bool {
	return render.Error == "net::ERR_CERT_AUTHORITY_INVALID" && len(render.Waterfall) == 1
}

// renderOnce loads a page in a new tab. If the browser ends during the load, it returns both the evidence and errBrowserGone.
func (b *Browser) renderOnce(ctx context.Context, p Page, relay *relay) (*evidence.Render, error) {
	process, err := b.ensureRunning()
	if err != nil {
		return nil, err
	}
	t, err := process.openTab(ctx, b.network, relay)
	if err != nil {
		return nil, errors.Join(errBrowserGone, err)
	}
	defer t.close()

	render := &evidence.Render{
		ID:      evidence.NewID(),
		URL:     p.URL,
		Browser: process.product,
		Started: time.Now().UTC(),
		Relayed: relay != nil,
	}
	l := &load{tab: t, page: p, render: render, quietPeriod: b.quietPeriod}
	l.run()
	if render.Failure == "" {
		l.readDOM()
	}

	render.Waterfall = l.waterfall.resources
	render.Bytes = t.proxy.received.Load()
	render.Cut = render.Cut || t.proxy.cut.Load()
	failures := t.proxy.countFailures()
	render.RefusedHosts = failures.refusedHosts
	render.SilentHosts = failures.silentHosts

	// The tab is looked at first, because the end of ctx closes it, and that is no crash.
	tabGone := t.ctx.Err() != nil
	if err := ctx.Err(); err != nil {
		return render, err
	}
	if tabGone {
		return render, errBrowserGone
	}
	return render, failures.ours
}
