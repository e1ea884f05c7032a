package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sitewave-project/sitewave/audit/internal/formats/attr"
)

// isLoneEmbed reports whether a noscript element holds only a lazy image or a tracking frame, as most do.
func isLoneEmbed(markup string) bool {
	isLoneImage := strings.HasPrefix(markup, "<img") && strings.Count(markup, "<") == 1
	return isLoneImage || strings.HasPrefix(markup, "<iframe")
}

// headingLevel returns 1 to 6 for a heading, and 0 for any other element.
func headingLevel(element atom.Atom) int {
	switch element {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(element.String()[1] - '0')
	}
	return 0
}

// isButton reports whether an element is a button, or is made to act as one.
func isButton(n *html.Node, common commonAttributes) bool {
	if n.DataAtom == atom.Input {
		kind := strings.ToLower(attr.Value(n, attr.Type))
		return kind == "submit" || kind == "button"
	}
	return n.DataAtom == atom.Button || common.role == "button" || common.onclick
}

// isSubmitButton reports whether a button would send the form around it without JavaScript.
func isSubmitButton(n *html.Node) bool {
	if n.DataAtom != atom.Button && n.DataAtom != atom.Input {
		return false
	}
	kind := strings.ToLower(attr.Value(n, attr.Type))
	return kind != "button" && kind != "reset"
}

// followsTarget reports whether a heading opens a section with an id, or follows an empty anchor with one.
func followsTarget(heading *html.Node) bool {
	before := heading.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		if before.Type == html.TextNode && strings.TrimSpace(before.Data) != "" {
			return false
		}
		before = before.PrevSibling
	}
	if before == nil {
		return heading.Parent.DataAtom == atom.Section && attr.Value(heading.Parent, attr.ID) != ""
	}

	isEmptyAnchor := (before.DataAtom == atom.A || before.DataAtom == atom.Span) && before.FirstChild == nil
	return isEmptyAnchor && (attr.Value(before, attr.ID) != "" || attr.Value(before, attr.ElementName) != "")
}

// isShadowRoot reports whether a template is declarative shadow DOM, which the parser shows with no script.
func isShadowRoot(template *html.Node) bool {
	mode := strings.ToLower(attr.Value(template, attr.ShadowRootMode))
	return mode == "open" || mode == "closed"
}

// svgName returns the name that an SVG picture gives itself, as an image does with its alt.
func svgName(svg *html.Node) string {
	if label := attr.Value(svg, attr.AriaLabel); label != "" {
		return label
	}
	for n := range svg.ChildNodes() {
		if n.DataAtom == atom.Title {
			return collapsed(rawText(n))
		}
	}
	return ""
}

// rawText returns the content of a script or title.
func rawText(n *html.Node) string {
	if n.FirstChild == nil || n.FirstChild.Type != html.TextNode {
		return ""
	}
	return n.FirstChild.Data
}

// mediaType returns a content type in lower case, without parameters.
func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}
