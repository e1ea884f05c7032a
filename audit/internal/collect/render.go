package collect

import (
	"context"
	"net/url"
	"os/exec"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/collect/browser"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// Browser renders home pages.
type Browser = browser.Browser

// FindChromium returns the path of the browser that the user named or, with
// no name, of one that is installed. It is "" if there is none.
func FindChromium(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", badinput.Errorf("the browser cannot be run: %w", err)
		}
		return path, nil
	}

	return browser.Find(), nil
}

// StartBrowser starts Chromium under a client's User-Agent, host policy and proxy. The caller must close it.
func StartBrowser(path string, client *fetch.Client) (*Browser, error) {
	options := client.Options()
	return browser.Start(path, options.UserAgent, client, options.RootCAs)
}

// collectRender loads the home page in the browser. It leaves alone a home page
// that the crawler was not given, since we do not use a browser to get past a wall.
func (v *visitor) collectRender(ctx context.Context, live liveFetcher) {
	if v.plan.Browser == nil || v.home == nil {
		return
	}
	homeURL := v.home.URL.String()

	// Most of the pacing is done here, before a tab is held.
	if err := live.Await(v.home.URL); err != nil {
		v.Render = &evidence.Render{URL: homeURL, Failure: fetch.FailureOf(err), Error: err.Error()}
		v.logRender()
		return
	}

	render, err := v.plan.Browser.Render(ctx, browser.Page{
		URL:          homeURL,
		MaxRedirects: v.Settings.MaxRedirects,
		Timeout:      v.Settings.Limits.Timeout,
		Admit: func(target *url.URL) error {
			defer live.CountRequest()
			return live.Await(target)
		},
	})
	if err != nil {
		if live.Err() == nil {
			live.Abort(err)
		}
		return
	}

	v.Render = render
	v.logRender()
	if render.SilentHosts > 0 || render.Failure == finding.Network || render.Failure == finding.Timeout {
		live.NoteUnanswered()
	}
}

func (v *visitor) logRender() {
	render := v.Render
	for _, resource := range render.Waterfall {
		v.log.Debug("browser request", "url", resource.URL, "type", resource.Type, "status", resource.Status, "bytes", resource.Bytes)
	}

	if render.Failure != "" {
		v.log.Debug("page not rendered", "url", render.URL, "reason", render.Failure, "error", render.Error)
		return
	}
	v.log.Debug("page rendered", "url", render.URL, "status", render.Status, "bytes", render.Bytes, "load", render.Load)
}
