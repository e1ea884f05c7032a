// Package feed reads the pages that an RSS, RDF or Atom feed lists.
package feed

import (
	"cmp"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/xmlscan"
)

// Item is one entry of a feed.
type Item struct {
	// Links are the addresses that the entry gives for itself, the likeliest first. There are
	// several because a link blog's entry leads to another site, and a feed service's to a click counter.
	Links []string
	Date  string // as written
}

// Parse reads a feed's items. It returns none for a body that is no feed. Cut says that the body is only the file's start.
func Parse(body []byte, cut bool) []Item {
	scanner := xmlscan.New(xmlscan.Decode(body), cut)
	if !IsRoot(scanner.Root) {
		return nil
	}
	return Items(scanner)
}

// IsRoot reports whether a root element's name is a feed's.
func IsRoot(name string) bool { return name == "rss" || name == "rdf" || name == "feed" }

// Items reads the items from a scanner that stands at a feed's root.
func Items(scanner *xmlscan.Scanner) []Item {
	var items []Item
	var current entry
	for element := range scanner.Elements() {
		switch {
		case isEntry(element.Name):
			if item := current.item(); len(item.Links) > 0 {
				items = append(items, item)
			}
			current = entry{}
		case isEntry(element.Parent):
			current.read(element)
		}
	}
	return items
}

func isEntry(name string) bool {
	name = xmlscan.Local(name)
	return name == "item" || name == "entry"
}

// entry gathers the children of one item or entry element.
type entry struct {
	original  string // FeedBurner's origLink
	link      string
	related   string // Atom's rel="related", which a link blog uses for its own page
	permalink string // a guid that is an address
	date      string
}

// read notes one child of the entry. Of several links or dates, the first counts.
func (e *entry) read(element xmlscan.Element) {
	switch xmlscan.Local(element.Name) {
	case "origlink":
		e.original = element.Text
	case "link":
		target := cmp.Or(strings.TrimSpace(element.Attribute("href")), element.Text)
		switch element.Attribute("rel") {
		case "", "alternate":
			e.link = cmp.Or(e.link, target)
		case "related":
			e.related = cmp.Or(e.related, target)
		}
	case "guid":
		if element.Attribute("isPermaLink") != "false" && strings.HasPrefix(element.Text, "http") {
			e.permalink = element.Text
		}
	case "pubdate", "updated", "published", "date":
		e.date = cmp.Or(e.date, element.Text)
	}
}

func (e *entry) item() Item {
	item := Item{Date: e.date}
	for _, link := range []string{e.original, e.link, e.permalink, e.related} {
		if link != "" {
			item.Links = append(item.Links, link)
		}
	}
	return item
}
