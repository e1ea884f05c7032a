package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sitewave-project/sitewave/audit/internal/formats/attr"
)

// A streaming server sends a placeholder where content is not ready, and the content later in the same HTML, in a
// hidden element that a script moves into place. An agent that runs no scripts has that content all the same.

// deepestStream is how deeply streamed pieces are put within each other. Deeper ones are read where they stand.
const deepestStream = 8

// stream holds the pieces of a streamed page.
type stream struct {
	waiting map[string]*html.Node // by id, the pieces that the walk has not reached
	placed  map[*html.Node]bool   // those that were read at their placeholders
	loose   []extent              // those that were read where they stand
}

// isStreamed reports whether an element may be a streamed piece. Pieces stand in the body, or in the app's root element within it.
func isStreamed(n *html.Node) bool {
	switch {
	case n.Type != html.ElementNode:
		return false
	case n.Parent.DataAtom == atom.Body:
		return attr.Has(n, attr.Hidden)
	}
	isInRoot := n.Parent.Parent != nil && n.Parent.Parent.DataAtom == atom.Body
	return isInRoot && attr.Has(n, attr.Hidden) && strings.Contains(attr.Value(n, attr.ID), "S:")
}

// index lists the pieces in a page's body.
func (s *stream) index(body *html.Node) {
	s.waiting = map[string]*html.Node{}
	s.placed = map[*html.Node]bool{}
	for child := range body.ChildNodes() {
		s.await(child)
		for grandchild := range child.ChildNodes() {
			s.await(grandchild)
		}
	}
}

func (s *stream) await(n *html.Node) {
	if isStreamed(n) {
		s.waiting[attr.Value(n, attr.ID)] = n
	}
}

// take returns the piece for a template with this id, or nil. React puts "S:1" in place of "B:1" or "P:1".
func (s *stream) take(placeholder string) *html.Node {
	kind, number, found := strings.Cut(placeholder, ":")
	if !found || !strings.HasSuffix(kind, "B") && !strings.HasSuffix(kind, "P") {
		return nil
	}
	id := kind[:len(kind)-1] + "S:" + number
	piece := s.waiting[id]
	if piece != nil {
		delete(s.waiting, id)
		s.placed[piece] = true
	}
	return piece
}

// reach notes that the walk has come to a piece, and reports whether it is still to be read.
func (s *stream) reach(piece *html.Node) (unread bool) {
	delete(s.waiting, attr.Value(piece, attr.ID))
	return !s.placed[piece]
}

// streamedAfter returns the content of the pieces that follow the main block and have no placeholder.
func (w *walker) streamedAfter(main extent) []extent {
	var parts []extent
	for _, piece := range w.stream.loose {
		if piece.elements.start >= main.elements.end {
			parts = append(parts, w.withoutSurroundings(piece)...)
		}
	}
	return parts
}
