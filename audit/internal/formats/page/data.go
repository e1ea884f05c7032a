package page

import (
	"net/url"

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

// clues gathers the addresses and titles by which the page's own item is told from others of its type.
func (p *Page) clues() schemaorg.Clues {
	clues := schemaorg.Clues{
		Addresses: []*url.URL{p.served},
		Titles:    []string{p.Title, p.Meta("og:title")},
	}
	// A canonical link to the home page does not identify this page.
	if canonical := p.canonical(); canonical != nil && len(canonical.Path) > 1 {
		clues.Addresses = append(clues.Addresses, canonical)
	}
	if heading, ok := p.mainHeading(); ok {
		clues.Titles = append(clues.Titles, heading)
	}
	return clues
}

// mainHeading returns the text of the first h1 in the own content, without the cost of copying that out.
func (p *Page) mainHeading() (text string, ok bool) {
	for _, heading := range p.Headings {
		if heading.Level == 1 && indexOfPart(p.ownParts, heading.element) >= 0 {
			return heading.Text, true
		}
	}
	return "", false
}

// canonical returns the address in the first canonical link, or nil.
func (p *Page) canonical() *url.URL {
	for _, link := range p.Links {
		if link.Is("canonical") {
			return p.Resolve(link.Href)
		}
	}
	return nil
}
