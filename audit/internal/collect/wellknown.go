package collect

import (
	"net/http"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// collectWellKnown makes those of the collector's requests that are not for a declared path.
func (v *visitor) collectWellKnown() {
	v.collectDescriptions()
	v.session.Do(fetch.Request{Purpose: evidence.ForMarkdown, URL: v.homeURL(), Header: http.Header{"Accept": {"text/markdown"}}})
	v.collectOtherScheme()
}

// homeURL is where the home page was found, so that asking for it again costs no redirects.
func (v *visitor) homeURL() string {
	if v.home != nil {
		return v.home.URL.String()
	}
	return v.Origin + "/"
}

// collectOtherScheme asks for the home page over plain http or, if that is the site's own scheme, over https.
// It follows redirects only while they keep to that scheme. A port of the site's own speaks just the one.
func (v *visitor) collectOtherScheme() {
	const mostHops = 3
	if v.origin.Port() != "" || v.Find(evidence.ForPlainHTTP, "") != nil {
		return
	}
	scheme := "http"
	if v.origin.Scheme == "http" {
		scheme = "https"
	}
	next := scheme + "://" + v.origin.Host + "/"
	for range mostHops {
		target := redirectOf(v.final(v.session.Do(fetch.Request{
			Purpose: evidence.ForPlainHTTP, URL: next, Header: http.Header{"Accept": {acceptHTML}}, NoRedirects: true,
		})))
		if target == nil || target.Scheme != scheme {
			return
		}
		next = target.String()
	}
}
