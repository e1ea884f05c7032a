package checks

import (
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/unfilled"
	"github.com/sitewave-project/sitewave/internal/host"
)

func judgeCanonical(view *visitView, fetched fetchView) verdict {
	var canonical *url.URL
	withoutCanonical := fail(finding.Absent, "no canonical link")
	for _, link := range fetched.links() {
		if !link.Is("canonical") {
			continue
		}
		target := fetched.page.Resolve(link.Href)
		switch {
		case link.Href == "":
			withoutCanonical = fail(finding.Malformed, "the canonical link is empty")
		case unfilled.InAddress(link.Href) && !address.SamePage(target, fetched.URL):
			withoutCanonical = fail(finding.Malformed, "the canonical link is an unfilled template").withQuote(link.Href)
		case target == nil || hasSecondScheme(target):
			withoutCanonical = fail(finding.Malformed, "the canonical link is no web address").withQuote(link.Href)
		case canonical == nil:
			canonical = target
		case !sameAddress(canonical, target):
			both := canonical.String() + " " + target.String()
			return warn(finding.Conflicting, "canonical links name different addresses").withQuote(both).conclusive()
		}
	}
	if canonical == nil {
		return withoutCanonical
	}

	isInnerPage := !view.isHomeFetch(fetched) && !view.isHomeAddress(fetched.URL)
	var v verdict
	switch {
	case !host.SameSite(canonical.Host, fetched.URL.Host):
		v = warn(finding.OtherSite, "leads to another site")
	case isInnerPage && view.isHomeAddress(canonical):
		v = warn(finding.HomePage, "leads to the home page")
	default:
		v = pass("leads to this site")
	}
	return v.withQuote(canonical.String()).conclusive()
}

// hasSecondScheme reports whether a template joined two addresses, as in "https://https://example.com/".
func hasSecondScheme(u *url.URL) bool {
	name := u.Hostname()
	endsInScheme := strings.HasSuffix(name, "http") || strings.HasSuffix(name, "https")
	return endsInScheme || strings.HasPrefix(u.Path, "/http://") || strings.HasPrefix(u.Path, "/https://")
}

// sameAddress is stricter than [address.SamePage], because choosing among a page's spellings is a canonical link's job.
func sameAddress(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && host.Equal(a.Host, b.Host) && a.Path == b.Path && a.RawQuery == b.RawQuery
}
