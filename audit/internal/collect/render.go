package collect

import (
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
// no name, of one on the PATH. It is "" if none is named and none is there.
func FindChromium(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", badinput.Errorf("the browser cannot be run: %w", err)
		}
		return path, nil
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", nil
}

// StartBrowser starts Chromium under a client's User-Agent, host policy and proxy. The caller must close it.
func StartBrowser(path string, client *fetch.Client) (*Browser, error) {
	return browser.Start(path, client.Options().UserAgent, client, client.Options().RootCAs)
}

// collectRender leaves alone a home page that the crawler was not given: a browser is no way around a wall.
func (v *visitor) collectRender() {
	if v.plan.Browser == nil || v.home == nil {
		return
	}
	// Most of the pacing is done here, before a tab is held.
	if err := v.session.Await(v.home.URL); err != nil {
		v.Render = &evidence.Render{URL: v.home.URL.String(), Failure: fetch.FailureOf(err), Error: err.Error()}
		return
	}
	render, err := v.plan.Browser.Render(v.ctx, browser.Page{
		URL: v.home.URL.String(), MaxRedirects: v.Settings.MaxRedirects, Timeout: v.Settings.Limits.Timeout,
		Admit: func(target *url.URL) error {
			defer v.session.Sent()
			return v.session.Await(target)
		},
	})
	if err != nil {
		if v.session.Err() == nil {
			v.session.Void(err)
		}
		return
	}
	if v.Render = render; render.SilentHosts > 0 || render.Failure == finding.Network || render.Failure == finding.Timeout {
		v.session.Doubt()
	}
}
