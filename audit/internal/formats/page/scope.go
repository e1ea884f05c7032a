package page

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// What the walk hands down to an element, and what it brings back up.

// scope is what an element inherits from those around it.
type scope struct {
	link     *html.Node // the anchor around it
	region   Region
	inForm   bool
	inMain   bool
	inItem   bool  // it is within an article, a list's item or the like, which may have a header and a footer
	streamed uint8 // how many streamed pieces it is within
}

// within returns the scope inside an element. The outermost landmark names the region,
// except that a header gives way to one inside it, such as a menu.
func (s scope) within(n *html.Node, common commonAttributes) scope {
	switch n.DataAtom {
	case atom.Form:
		s.inForm = true
	case atom.A:
		s.link = n
	case atom.Article, atom.Li, atom.Blockquote, atom.Figure:
		s.inItem = true
	}
	if isMain(n, common) {
		s.inMain = true
	}
	if s.region == Body || s.region == Header {
		if region := regionOf(n.DataAtom, common.role); region != Body {
			s.region = region
		}
	}
	return s
}

// contents is what the walk found within one element, the element included.
type contents struct {
	extent
	tally
	alt string // the name of the last picture that has one
}

// tally counts what the walk has met. The difference between two tallies is what an element holds.
type tally struct {
	ids, mains             int
	images, namedImages    int
	headings, titles       int // a title is an h1 outside the surroundings, with text that is no link
	links, buttons, fields int
	surroundingText        int // in bytes
	linkText               int // in bytes, outside the surroundings
}

func (t tally) since(before tally) tally {
	return tally{
		ids:             t.ids - before.ids,
		mains:           t.mains - before.mains,
		images:          t.images - before.images,
		namedImages:     t.namedImages - before.namedImages,
		headings:        t.headings - before.headings,
		titles:          t.titles - before.titles,
		links:           t.links - before.links,
		buttons:         t.buttons - before.buttons,
		fields:          t.fields - before.fields,
		surroundingText: t.surroundingText - before.surroundingText,
		linkText:        t.linkText - before.linkText,
	}
}
