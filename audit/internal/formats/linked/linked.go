// Package linked knows where the documents are that a site may point to. The crawler asks it what
// to request next, and the checks ask it whether any place was left unread.
package linked

import (
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// MaxFollowed bounds the requests for links and guesses of one kind.
const MaxFollowed = 4

// Site is what a visit has seen so far.
type Site struct {
	Visit     *evidence.Visit
	Replies   *reply.Cache
	Agentmaps []string // from robots.txt
}

// locator lists the addresses at which a document may be. One that is no web address is nil.
type locator func(Site) []*url.URL

// Next returns the next address to request for a document, and the topic of that fetch.
// The address is nil once the document is found, or the links or the allowance run out.
func (s Site) Next(kind Kind) (target *url.URL, topic string) {
	target, topic = s.firstUnreadPlace(kind)
	if target == nil || len(s.Followed(kind)) >= MaxFollowed || s.hasFound(kind) {
		return nil, ""
	}
	return target, topic
}

// HasUnreadPlace reports whether the site names or implies a place for the document that was not requested.
func (s Site) HasUnreadPlace(kind Kind) bool {
	target, _ := s.firstUnreadPlace(kind)
	return target != nil
}

// firstUnreadPlace returns the first link or, failing that, the first guess that was not requested.
func (s Site) firstUnreadPlace(kind Kind) (target *url.URL, topic string) {
	target = s.firstUnread(kind.links)
	if target == nil && kind.guesses != nil {
		return s.firstUnread(kind.guesses), kind.GuessTopic()
	}
	return target, kind.Topic
}

// Followed returns the fetches of a kind's links and guesses.
func (s Site) Followed(kind Kind) []*evidence.Fetch {
	isOtherKind := func(fetch *evidence.Fetch) bool { return fetch.Topic != kind.Topic && fetch.Topic != kind.GuessTopic() }
	return slices.DeleteFunc(s.Visit.All(evidence.ForLinked), isOtherKind)
}

func (s Site) hasFound(kind Kind) bool {
	return slices.ContainsFunc(s.documents(kind), func(r *reply.Reply) bool { return kind.read(r.Text()) == nil })
}

// documents returns what was served at a kind's paths and links, less errors and HTML pages.
func (s Site) documents(kind Kind) []*reply.Reply {
	var fetches []*evidence.Fetch
	for _, document := range kind.Paths {
		fetches = append(fetches, s.Visit.Find(evidence.ForDocument, document.Path))
	}

	var documents []*reply.Reply
	for _, fetch := range append(fetches, s.Followed(kind)...) {
		r := s.okReply(fetch)
		if r != nil && !r.IsHTML() {
			documents = append(documents, r)
		}
	}
	return documents
}

// okReply returns a fetch's final reply if that is a 2xx with no obstacle, or nil. The fetch may be nil.
func (s Site) okReply(fetch *evidence.Fetch) *reply.Reply {
	last := fetch.Final()
	if last == nil || last.Status/100 != 2 {
		return nil
	}
	final := s.Replies.Read(last)
	if !final.OK() {
		return nil
	}
	return final
}

func (s Site) firstUnread(locate locator) *url.URL {
	for _, target := range locate(s) {
		if target != nil && !s.wasRequested(target.String()) {
			return target
		}
	}
	return nil
}

func (s Site) wasRequested(location string) bool {
	return slices.ContainsFunc(s.Visit.Fetches, func(fetch *evidence.Fetch) bool {
		isDocument := fetch.Purpose == evidence.ForDocument || fetch.Purpose == evidence.ForLinked
		return isDocument && fetch.URL == location
	})
}
