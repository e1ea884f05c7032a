package collect

import (
	"net/http"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/linked"
)

// collectWellKnown makes those of the collector's requests that are not for a declared path.
func (v *visitor) collectWellKnown() {
	v.followLinks(linked.APICatalog)
	v.followLinks(linked.OpenAPI)
	v.followLinks(linked.OAuth)
	v.fetcher.Do(fetch.Request{Purpose: evidence.ForMarkdown, URL: v.homeURL(), Header: http.Header{"Accept": {"text/markdown"}}})
	v.collectOtherScheme()
}

// collectOtherScheme asks for the home page over plain http or, if that is the site's own scheme, over https.
// It follows redirects only while they keep to that scheme. It does its work once, though two collectors call it.
func (v *visitor) collectOtherScheme() {
	const maxHops = 3

	if v.Find(evidence.ForPlainHTTP, "") != nil {
		return
	}
	if v.origin.Port() != "" {
		return // a port serves only one scheme
	}

	scheme := "http"
	if v.origin.Scheme == "http" {
		scheme = "https"
	}

	next := scheme + "://" + v.origin.Host + "/"
	for range maxHops {
		request := pageRequest(evidence.ForPlainHTTP, "", next)
		request.NoRedirects = true
		hop := v.finalReply(v.fetcher.Do(request))
		if hop == nil {
			return
		}

		target := hop.RedirectTarget()
		if target == nil || target.Scheme != scheme {
			return
		}
		next = target.String()
	}
}
