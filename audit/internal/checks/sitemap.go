package checks

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
)

const sitemapProtocol = "The Sitemaps protocol, 0.9"

var sitemapChecks = []check{
	{Check: finding.Check{
		ID: "sitemap.present", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Sitemap",
		PassesWhen:  "a sitemap or index is served from a declared or conventional path",
		Source:      sitemapProtocol,
		Severity:    finding.SeverityMedium,
		Remediation: "Serve a sitemap of your pages, and name it on a Sitemap line in robots.txt.",
	}, site: func(s *site) verdict { return sitemapsOf(s).present }},

	{Check: finding.Check{
		ID: "sitemap.valid", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Sitemaps are valid",
		PassesWhen:  "what was read is well-formed and lists absolute URLs of this site",
		Unit:        "URLs read",
		Source:      sitemapProtocol,
		Severity:    finding.SeverityMedium,
		Remediation: "Write sitemaps as well-formed XML, with & escaped, and list only absolute URLs of this site.",
	}, site: onSitemaps(judgeSitemapForm)},

	{Check: finding.Check{
		ID: "sitemap.lastmod", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Sitemaps say when pages changed",
		PassesWhen:  "more than half of the URLs read have a lastmod",
		Unit:        "share",
		Source:      sitemapProtocol,
		Severity:    finding.SeverityLow,
		Remediation: "Give each URL a lastmod with the time of its last real change.",
	}, site: onSitemaps(judgeLastmod)},

	{Check: finding.Check{
		ID: "sitemap.products", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Sitemaps list products",
		PassesWhen:  "a sitemap lists product pages, as told by its name, by their addresses or by a store's sample",
		Source:      sitemapProtocol,
		Severity:    finding.SeverityMedium,
		Remediation: "List every product page in a sitemap.",
	}, site: onSitemaps(judgeProductsListed)},
}

// sitemaps is all that we saw of a site's sitemaps.
type sitemaps struct {
	present verdict
	read    []sitemapFile
	unseen  []sight // asked for in vain, but not known to be missing
	pages   int
}

type sitemapFile struct {
	*sitemap.Sitemap
	seen sight
}

var sitemapsOf = once(func(s *site) (all sitemaps) {
	var roots []sight
	for _, fetch := range s.All(evidence.ForSitemap) {
		seen := s.look(fetch)
		switch {
		case fetch.Topic == sitemap.Declared && seen.blind != "":
			roots = slices.Insert(roots, 0, seen) // every declared path is a main one
		case fetch.Topic == sitemap.Declared, fetch.Topic == sitemap.Conventional:
			roots = append(roots, seen)
		}
		if seen.blind != "" && fetch.Topic != sitemap.Conventional && !seen.isDamagedArchive() {
			all.unseen = append(all.unseen, seen)
		}
		if seen.ok() && sitemap.Read(seen.Reply).Form != "" && !all.hasRead(seen.URL) {
			file := sitemapFile{sitemap.Read(seen.Reply), seen}
			all.read, all.pages = append(all.read, file), all.pages+len(file.Pages())
		}
	}
	if all.present = skip(finding.NotCollected); len(roots) > 0 {
		all.present = s.judgeDocuments(roots, judgeSitemap)
	}
	return all
})

// hasRead keeps a file that two addresses redirect to from counting twice.
func (all sitemaps) hasRead(u *url.URL) bool {
	return slices.ContainsFunc(all.read, func(file sitemapFile) bool { return address.SamePage(u, file.seen.URL) })
}

// obstacles gives what kept from us the sitemaps that might have listed pages to sample.
func (all sitemaps) obstacles() (reasons []finding.Reason) {
	if all.present.status == finding.Skip && all.present.reason != finding.NotCollected {
		return []finding.Reason{all.present.reason}
	}
	for _, seen := range all.unseen {
		if u := address.Resolve(nil, seen.fetch.URL); u != nil && !slices.Contains([]sitemap.Subject{sitemap.Sections, sitemap.Media}, sitemap.SubjectOf(u)) {
			reasons = append(reasons, seen.blind)
		}
	}
	return reasons
}

func judgeSitemap(_ *site, seen sight) verdict {
	switch file := sitemap.Read(seen.Reply); {
	case file.Form == "" && len(bytes.TrimSpace(seen.Body())) == 0:
		return fail("empty", "the file is empty")
	case file.Fault != "" && len(file.Entries) == 0:
		return fail(finding.Malformed, "it has %s, and no address can be read", file.Fault).asRead()
	case file.Form == "":
		return fail(finding.Soft404, "some other document stands in its place").asRead()
	default:
		v := pass("%s at a %s path", file.Form, seen.fetch.Topic).quoting(seen.fetch.URL)
		if file.Cut || file.Fault != "" {
			return v.atMost(finding.Medium)
		}
		return v
	}
}

// onSitemaps makes a site's check of a function that reads its sitemaps, if it has any.
func onSitemaps(judge func(*site, sitemaps) verdict) func(*site) verdict {
	return func(s *site) verdict {
		all := sitemapsOf(s)
		if all.present.status != finding.Pass {
			return all.present
		}
		v := judge(s, all)
		v.evidence = cmp.Or(v.evidence, all.present.evidence)
		if slices.ContainsFunc(all.read, func(file sitemapFile) bool { return file.Cut }) {
			return v.atMost(finding.Medium)
		}
		return v
	}
}

// lacking is the verdict when nothing wanted was found: a fail only if no file that might hold it went unread.
func (all sitemaps) lacking(s *site, mightHold func(sitemap.Subject) bool, detail string) verdict {
	matters := func(loc string) bool {
		u := address.Resolve(nil, loc)
		return u != nil && mightHold(sitemap.SubjectOf(u))
	}
	for _, seen := range all.unseen {
		if matters(seen.fetch.URL) {
			return seen.skipped()
		}
	}
	named := slices.Clone(robotsOf(s).Sitemaps)
	for _, file := range all.read {
		if file.Cut && matters(file.seen.fetch.URL) {
			return skip(finding.TooLarge).saying("not in the part that was read").from(file.seen)
		}
		for _, child := range file.Children() {
			named = append(named, child.Loc)
		}
	}
	asked := s.All(evidence.ForSitemap)
	for _, loc := range named {
		u := address.Resolve(nil, loc)
		if matters(loc) && !slices.ContainsFunc(asked, func(f *evidence.Fetch) bool { return address.SamePage(u, address.Resolve(nil, f.URL)) }) {
			return skip(finding.Budget).saying("not in the sitemaps that were read")
		}
	}
	return fail(finding.Absent, "%s", detail)
}

func (all sitemaps) lackingPages(s *site) verdict {
	return all.lacking(s, func(sitemap.Subject) bool { return true }, "no sitemap lists a page")
}

func judgeSitemapForm(s *site, all sitemaps) verdict {
	for _, file := range all.read {
		if v, broken := file.breach(s); broken {
			return v.asRead().from(file.seen).measuring(float64(all.pages))
		}
	}
	if all.pages == 0 {
		return all.lackingPages(s)
	}
	return pass("URLs: %d; sitemaps read: %d", all.pages, len(all.read)).measuring(float64(all.pages))
}

// breach says what is wrong with a file, in however few entries. An index may list sitemaps on any host.
func (file sitemapFile) breach(s *site) (v verdict, broken bool) {
	if file.Fault != "" {
		return fail(finding.Malformed, "a sitemap has %s", file.Fault).quoting(file.seen.fetch.URL), true
	}
	origin := address.Resolve(nil, s.Origin)
	known := s.Origin + "/" // most entries start alike, and need no parsing
	var unusable, foreign []string
	for _, entry := range file.Entries {
		if strings.HasPrefix(entry.Loc, known) {
			continue
		}
		switch u := address.Resolve(nil, entry.Loc); {
		case u == nil:
			unusable = append(unusable, entry.Loc)
		case address.SameSite(u.Host, origin.Host):
			known = u.Scheme + "://" + u.Host + "/"
		case file.Form != sitemap.Index:
			foreign = append(foreign, entry.Loc)
		}
	}
	switch {
	case len(unusable) > 0:
		return fail(finding.Malformed, "no absolute URL in %d of a sitemap's %d entries", len(unusable), len(file.Entries)).quoting(unusable[0]), true
	case len(foreign) > 0:
		return fail("off_site", "another site's page in %d of a sitemap's %d entries", len(foreign), len(file.Entries)).quoting(foreign[0]), true
	}
	return verdict{}, false
}

func judgeLastmod(s *site, all sitemaps) verdict {
	if all.pages == 0 {
		return all.lackingPages(s)
	}
	dated := 0
	for _, file := range all.read {
		for _, entry := range file.Pages() {
			if entry.Lastmod {
				dated++
			}
		}
	}
	v := pass("%d of the %d URLs read have a lastmod", dated, all.pages)
	if 2*dated <= all.pages {
		v = fail(finding.Absent, "%s", v.detail)
	}
	return v.measuring(float64(dated) / float64(all.pages))
}

func judgeProductsListed(s *site, all sitemaps) verdict {
	subjects := map[string]sitemap.Subject{} // an unnamed sitemap takes its index's subject
	for _, file := range all.read {
		at := file.seen.fetch
		subjects[at.URL] = cmp.Or(sitemap.SubjectOf(address.Resolve(nil, at.URL)), subjects[at.Topic])
		if loc, found := file.findProduct(s, subjects[at.URL]); found {
			return pass("a sitemap lists product pages").quoting(loc).from(file.seen)
		}
	}
	return all.lacking(s, func(subject sitemap.Subject) bool { return subject == sitemap.Unnamed || subject == sitemap.Products },
		"no address in the sitemaps is a product's")
}

// addressesJudged bounds the work on one sitemap. They are spread evenly through it.
const addressesJudged = 1000

func (file sitemapFile) findProduct(s *site, subject sitemap.Subject) (loc string, found bool) {
	origin, pages := address.Resolve(nil, s.Origin), file.Pages()
	isStore := s.Settings.Vertical == finding.Ecommerce
	for i := 0; i < len(pages); i += 1 + len(pages)/addressesJudged {
		u := address.Resolve(file.seen.URL, pages[i].Loc)
		if u == nil {
			continue
		}
		kind := address.KindOf(u)
		isProduct := kind == address.Product || kind == address.Item && isStore || subject == sitemap.Products && kind.AsProduct() != address.Unfit
		if isProduct && address.SameSite(u.Host, origin.Host) {
			return pages[i].Loc, true
		}
	}
	// Bare slugs say nothing, but what a store's sample holds is a product.
	for _, sampled := range s.sample {
		if u := address.Resolve(nil, sampled.fetch.URL); isStore && sampled.blind == "" && file.lists(u) {
			return sampled.fetch.URL, true
		}
	}
	return "", false
}

func (file sitemapFile) lists(page *url.URL) bool {
	if page == nil {
		return false
	}
	plain, escaped := strings.TrimSuffix(page.Path, "/"), strings.TrimSuffix(page.EscapedPath(), "/")
	return slices.ContainsFunc(file.Pages(), func(entry sitemap.Entry) bool {
		return (strings.Contains(entry.Loc, plain) || strings.Contains(entry.Loc, escaped)) &&
			address.SamePage(page, address.Resolve(file.seen.URL, entry.Loc))
	})
}
