package page

import (
	"net/url"
	"slices"
)

// Feeds returns the addresses of the RSS and Atom feeds that the link tags announce.
func (p *Page) Feeds() []*url.URL {
	var feeds []*url.URL
	for _, link := range p.Links {
		if !link.IsFeed() {
			continue
		}
		if feed := p.Resolve(link.Href); feed != nil {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}

var feedTypes = []string{"application/rss+xml", "application/atom+xml"}

// IsFeed reports whether the link announces an RSS or Atom feed.
func (l Link) IsFeed() bool {
	if l.Href == "" || !slices.Contains(feedTypes, l.Type) {
		return false
	}
	return l.Is("alternate") || l.Is("feed") || l.Rel == ""
}
