package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

// crawled is false for a wave that was only imported from a table.
func (s *study) crawled() bool { return len(s.wave.Collectors) > 0 }

func (s *study) ran(collector finding.Collector) bool {
	return slices.Contains(s.wave.Collectors, collector)
}

func (s *study) crawlSection() (d document.Document) {
	p := s.wave.Provenance
	d.Section("How the sites were measured")
	if len(p.ImportedFrom) > 0 {
		d.Say("Findings were imported from %s. Sitewave did not collect those, and takes them as they were given.", strings.Join(p.ImportedFrom, ", "))
	}
	if !s.crawled() {
		return d
	}
	d.Say("Sitewave requested public pages and documents, kept what it received, and judged that record afterwards. " +
		"It read robots.txt first and obeyed it on every hop. It kept no cookies, used no logins and sent no forms.")
	collectors := make([]string, len(s.wave.Collectors))
	for i, collector := range s.wave.Collectors {
		collectors[i] = string(collector)
	}
	const mebibyte = 1 << 20
	settings := document.Table{Columns: []string{"Setting", "Value"}}
	add := func(name, format string, args ...any) {
		settings.Add(document.Text(name), document.Text(fmt.Sprintf(format, args...)))
	}
	add("Collectors", "%s", strings.Join(collectors, ", "))
	add("Pace", "one request at a time per site, %v s apart", p.Limits.DelaySeconds)
	add("Per request", "%v s, %v MiB, %s", p.Limits.TimeoutSeconds, float64(p.Limits.BodyBytes)/mebibyte, document.Count(s.wave.MaxRedirects, "redirect"))
	add("Per site", "%d requests, %v MiB, %v s", p.Limits.RequestsPerSite, float64(p.Limits.BytesPerSite)/mebibyte, p.Limits.SecondsPerSite)
	add("Through a proxy", "%s", document.Bool(p.Proxied))
	add("List of bots", "version %s", p.BotList)
	add("Manifest SHA-256", "%s", p.ManifestSHA256)
	d.Add(settings, subsection("Our user agents"), document.Code{p.UserAgent})
	if s.ran(finding.Access) && len(p.ProbeAgents) > 0 {
		d.Say("To see how agents are treated, the home page and one sampled page were requested again under each of these names, only where our own robot was allowed:")
		d.Add(document.Code(p.ProbeAgents))
	}
	return d
}

func (s *study) blindSpotSection() (d document.Document) {
	d.Section("What we cannot see")
	spots := document.Bullets{
		"Whether any agent reads, cites or recommends a site. A score describes what the site offers, not what becomes of it.",
		"The web at large. The figures describe the listed sites, and an interval shows how stable a figure is among sites like them.",
	}
	add := func(applies bool, spot string) {
		if applies {
			spots = append(spots, spot)
		}
	}
	add(s.crawled(), "Other pages, days and places. Each site was seen briefly, from one network, through a few of its pages, and never behind a login or paywall.")
	add(s.crawled() && !s.ran(finding.Render), "Anything that JavaScript adds to a page. No browser was run.")
	add(s.ran(finding.Render), "What JavaScript adds to any page but the home page, which alone was loaded in a browser.")
	add(s.ran(finding.Access), "How the real bots are treated. A site may refuse a bot's name from our address and admit it from its operator's.")
	add(s.crawled() && !s.ran(finding.Access), "Whether a site enforces what its robots.txt states. No request was made under an AI agent's name.")
	add(s.ran(finding.Commerce), "Whether a checkout works. No order was placed, and support for ACP may be self-reported, which its finding then says.")
	add(s.ran(finding.Probe), "Whether the model would answer the same again. Its one reply is kept as evidence.")
	d.Add(spots)
	return d
}

func (s *study) removalSection() (d document.Document) {
	d.Section("Corrections and removal")
	if contact := s.contact(); contact != "" {
		d.Say("To correct a finding or have a site removed, contact %s", contact)
	} else {
		d.Say("This wave gives no contact. To correct a finding or have a site removed, ask whoever published it.")
	}
	d.Say("A removed site stays in the totals and is named nowhere. To keep a site out of later waves, add this to its robots.txt:")
	d.Add(document.Code{"User-agent: SitewaveBot", "Disallow: /"})
	return d
}
