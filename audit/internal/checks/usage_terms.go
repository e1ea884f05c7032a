package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
	"github.com/sitewave-project/sitewave/audit/robots"
)

// orOnPages returns the verdict on a site's files, unless a page declares what they do not.
// Sampled pages count, since a publisher may mark only its articles.
func (view *visitView) orOnPages(inFiles verdict, judge func(fetchView) verdict) verdict {
	best := inFiles
	if view.home.obstacle != "" {
		best = best.orElsewhere(view.home.skipped(), true)
	}
	for _, fetched := range slices.Concat([]fetchView{view.home}, view.sample) {
		if fetched.obstacle == "" {
			best = best.orElsewhere(judge(fetched).withEvidence(fetched), false)
		}
	}
	return best
}

func judgeLicence(view *visitView) verdict {
	rsl := onRobots(judgeRSLInRobots)(view)
	tdmrep := view.judgeDocuments(view.readDocuments(tdmrepPaths), byCount("rules", wellknown.CountTDMRules))
	return view.orOnPages(tdmrep.orElsewhere(rsl, false), judgeLicenceOnPage)
}

func judgeRSLInRobots(file robotsFile) verdict {
	if len(file.Licenses) == 0 {
		return fail(finding.Absent, "no License line")
	}
	for _, target := range file.Licenses {
		if address.Resolve(nil, target) != nil {
			return pass("an RSL License line in robots.txt").withQuote(target)
		}
	}
	return fail(finding.Malformed, "the License line in robots.txt gives no absolute URL").withQuote(file.Licenses[0])
}

func judgeLicenceOnPage(fetched fetchView) verdict {
	for _, link := range fetched.links() {
		// Without the type, it is a licence for people, such as Creative Commons.
		isRSL := link.Is("license") && link.Type == page.RSLType
		if isRSL && link.Href != "" && fetched.page.Resolve(link.Href) != nil {
			return pass("a page links to an RSL licence").withQuote(link.Href)
		}
	}

	if fetched.page.HasRSL {
		return pass("a page holds an RSL licence")
	}

	inHeader := fetched.Header.Get(wellknown.TDMReservation)
	inMeta := fetched.page.Meta(wellknown.TDMReservation)
	switch {
	case wellknown.IsTDMReservation(inHeader):
		return pass("a page has a tdm-reservation header")
	case wellknown.IsTDMReservation(inMeta):
		return pass("a page has a tdm-reservation meta tag")
	case inHeader != "" || inMeta != "":
		return fail(finding.Malformed, "a page's tdm-reservation is neither 0 nor 1").withQuote(inHeader + inMeta)
	}
	return fail(finding.Absent, "the page declares no licence")
}

func judgeContentSignals(view *visitView) verdict {
	return view.orOnPages(onRobots(judgeSignalsInRobots)(view), judgeSignalsInHeader)
}

func judgeSignalsInRobots(file robotsFile) verdict {
	if len(file.Preferences) == 0 {
		return fail(finding.Absent, "no Content-Signal or Content-Usage line or header states a preference")
	}
	return pass("from line %d: %s", file.Preferences[0].Line, listPreferences(file.Preferences))
}

func judgeSignalsInHeader(fetched fetchView) verdict {
	for _, name := range []string{"Content-Usage", "Content-Signal"} {
		values := fetched.Header.Values(name)
		if len(values) == 0 {
			continue
		}
		// The header has the syntax of the line in robots.txt.
		preferences := robots.Parse([]byte(name + ": " + strings.Join(values, ", "))).Preferences
		if len(preferences) > 0 {
			return pass("from a page's %s header: %s", name, listPreferences(preferences))
		}
	}
	return fail(finding.Absent, "no header states a preference")
}

// listPreferences names each preference once. Keys and values come from a closed vocabulary, so a detail may hold them.
func listPreferences(preferences []robots.Preference) string {
	var stated []string
	for _, preference := range preferences {
		text := preference.Key + "=" + preference.Value
		if !slices.Contains(stated, text) {
			stated = append(stated, text)
		}
	}
	return strings.Join(stated, ", ")
}
