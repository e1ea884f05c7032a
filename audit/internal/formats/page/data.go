package page

import (
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

// Data returns the page's structured data, which is read on the first call.
func (p *Page) Data() *schemaorg.Data {
	if p.data == nil {
		p.data = schemaorg.Read(p.jsonld, p.markup, p.base)
		p.jsonld = nil
	}
	return p.data
}

// About returns the item of a schema.org type, such as Article, that the page is about.
func (p *Page) About(kind string) schemaorg.Subject {
	if _, known := p.subjects[kind]; !known {
		p.subjects[kind] = p.Data().About(kind, p.clues())
	}
	return p.subjects[kind]
}

func (p *Page) clues() schemaorg.Clues {
	clues := schemaorg.Clues{Addresses: []*url.URL{p.served}, Titles: []string{p.Title, p.Meta("og:title")}}
	if at := slices.IndexFunc(p.Links, func(link Link) bool { return link.Is("canonical") }); at >= 0 {
		if canonical := p.Resolve(p.Links[at].Href); canonical != nil && len(canonical.Path) > 1 {
			clues.Addresses = append(clues.Addresses, canonical)
		}
	}
	if at := slices.IndexFunc(p.Headings, func(h Heading) bool { return h.Level == 1 && h.InMain }); at >= 0 {
		clues.Titles = append(clues.Titles, p.Headings[at].Text)
	}
	return clues
}
