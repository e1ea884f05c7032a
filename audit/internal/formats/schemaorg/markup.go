package schemaorg

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	mostSteps   = 2_000_000 // itemref and nested properties can make a small page cost its square
	mostItems   = 50_000
	longestText = 512 // of a value, in bytes; no check needs more
)

// Markup is the microdata and RDFa of a page.
type Markup struct {
	roots, all []*Item
}

// ReadMarkup reads the items in a parsed page. It keeps nothing of the tree.
func ReadMarkup(document *html.Node) (Markup, error) {
	r := markupReader{document: document, items: map[*html.Node]*Item{}, prefixes: map[string]bool{}}
	r.walk(document, owners{})
	for i := 0; i < len(r.references) && !r.spent(); i++ {
		r.follow(r.references[i])
	}
	if r.spent() {
		return Markup{}, ErrTooLarge
	}
	return r.Markup, nil
}

type markupReader struct {
	Markup
	document   *html.Node
	items      map[*html.Node]*Item // microdata, by its element
	references []reference
	byID       map[string]*html.Node
	prefixes   map[string]bool // RDFa prefixes that stand for schema.org
	steps      int
}

// reference is an itemref attribute.
type reference struct {
	item *Item
	ids  string
}

// owners are the items that an element's properties belong to.
type owners struct {
	microdata, rdfa *Item
	foreign         bool   // the RDFa vocab is not schema.org
	hanging         string // an RDFa rel that waits for its item
}

func (r *markupReader) spent() bool { return r.steps > mostSteps || len(r.all) > mostItems }

func (r *markupReader) walk(n *html.Node, around owners) {
	if r.steps++; r.spent() || n.DataAtom == atom.Template {
		return
	}
	if len(n.Attr) > 0 {
		around.microdata = r.microdata(n, around.microdata)
		around = r.rdfa(n, around)
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		r.walk(child, around)
	}
}

// microdata reads one element, and returns the item that its content describes.
func (r *markupReader) microdata(n *html.Node, owner *Item) *Item {
	names := attribute(n, "itemprop")
	if !has(n, "itemscope") && !has(n, "itemtype") {
		if names != "" && owner != nil {
			r.addAll(owner, names, Value{Text: r.value(n, names)})
		}
		return owner
	}
	it := r.newItem(n, Microdata, attribute(n, "itemid"), owner, names)
	r.items[n] = it
	for name := range strings.FieldsSeq(attribute(n, "itemtype")) {
		it.addType(localName(name))
	}
	if ids := attribute(n, "itemref"); ids != "" {
		r.references = append(r.references, reference{it, ids})
	}
	return it
}

// newItem makes an item the value of its owner's properties or, without any, a root.
func (r *markupReader) newItem(n *html.Node, syntax Syntax, id string, owner *Item, names string) *Item {
	it := &Item{Syntax: syntax, id: id}
	r.all = append(r.all, it)
	if owner != nil && names != "" {
		r.addAll(owner, names, Value{Text: attribute(n, "content"), Item: it})
		return it
	}
	// Lists often leave out itemListElement.
	it.aside = owner != nil && (owner.aside || owner.Is("ItemList", "ListItem") && !owner.Is("BreadcrumbList"))
	it.inner = owner != nil && owner.Is("Product", "Article")
	r.roots = append(r.roots, it)
	return it
}

func (r *markupReader) addAll(owner *Item, names string, value Value) {
	for name := range strings.FieldsSeq(names) {
		if r.steps += 4; r.spent() {
			return
		}
		owner.add(r.localName(name), value)
	}
}

// follow gives an item the properties in the elements that its itemref names.
func (r *markupReader) follow(ref reference) {
	if r.byID == nil {
		r.byID = map[string]*html.Node{}
		for n := range r.document.Descendants() {
			if id := attribute(n, "id"); id != "" && r.byID[id] == nil {
				r.byID[id] = n
			}
		}
	}
	for id := range strings.FieldsSeq(ref.ids) {
		if n := r.byID[id]; n != nil {
			r.borrow(n, ref.item)
		}
	}
}

func (r *markupReader) borrow(n *html.Node, owner *Item) {
	if r.steps += 1 + len(n.Attr); r.spent() {
		return
	}
	names := attribute(n, "itemprop")
	if it := r.items[n]; it != nil {
		if it != owner {
			r.addAll(owner, names, Value{Item: it})
		}
		return
	}
	if names != "" {
		r.addAll(owner, names, Value{Text: r.value(n, names)})
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		r.borrow(child, owner)
	}
}

// rdfa reads one element as RDFa Lite, with about and rel from the full language.
func (r *markupReader) rdfa(n *html.Node, around owners) owners {
	if vocab := attribute(n, "vocab"); vocab != "" {
		around.foreign = !isNamespace(vocab)
	}
	r.declarePrefixes(n)
	names := attribute(n, "property")
	if has(n, "typeof") {
		names = cmp.Or(names, attribute(n, "rel"), around.hanging)
		it := r.newItem(n, RDFa, cmp.Or(attribute(n, "resource"), attribute(n, "about")), around.rdfa, names)
		for name := range strings.FieldsSeq(attribute(n, "typeof")) {
			if !around.foreign || strings.Contains(name, ":") {
				it.addType(r.localName(name))
			}
		}
		if href := attribute(n, "href"); href != "" {
			it.add("url", Value{Text: href})
		}
		return owners{microdata: around.microdata, rdfa: it, foreign: around.foreign}
	}
	if around.rdfa == nil {
		return around
	}
	if names != "" {
		r.addAll(around.rdfa, names, Value{Text: cmp.Or(attribute(n, "resource"), r.value(n, names))})
	} else if rel := attribute(n, "rel"); rel != "" {
		if target := cmp.Or(attribute(n, "resource"), attribute(n, "href")); target != "" {
			r.addAll(around.rdfa, rel, Value{Text: target})
		} else {
			around.hanging = rel
		}
	}
	return around
}

func (r *markupReader) declarePrefixes(n *html.Node) {
	previous := ""
	for field := range strings.FieldsSeq(attribute(n, "prefix")) {
		if isNamespace(field) {
			r.prefixes[strings.TrimSuffix(previous, ":")] = true
		}
		previous = field
	}
}

func (r *markupReader) localName(name string) string {
	if prefix, rest, ok := strings.Cut(name, ":"); ok && r.prefixes[prefix] {
		return rest
	}
	return localName(name)
}

// wordy are the properties for which a link's words are meant, not its address.
var wordy = []string{"name", "headline", "author", "publisher", "brand"}

// value returns what an element gives to the properties that it names.
func (r *markupReader) value(n *html.Node, names string) string {
	if content := attribute(n, "content"); content != "" {
		return content
	}
	switch n.DataAtom {
	case atom.Img, atom.Source, atom.Video, atom.Audio, atom.Iframe, atom.Embed:
		return cmp.Or(attribute(n, "src"), attribute(n, "data-src"), attribute(n, "srcset"))
	case atom.Link, atom.Area, atom.Meta:
		return attribute(n, "href")
	case atom.A:
		if href := attribute(n, "href"); href != "" && !slices.Contains(wordy, r.localName(names)) {
			return href
		}
	case atom.Data, atom.Meter, atom.Input:
		return attribute(n, "value")
	}
	if datetime := attribute(n, "datetime"); datetime != "" {
		return datetime
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(string(r.text(n, nil)), "")), " ")
}

func (r *markupReader) text(n *html.Node, text []byte) []byte {
	for child := n.FirstChild; child != nil && len(text) < longestText && !r.spent(); child = child.NextSibling {
		r.steps += 1 + len(child.Data)/longestText
		switch {
		case child.Type == html.TextNode:
			words := strings.TrimLeft(child.Data, " \t\r\n")
			if len(words) < len(child.Data) {
				text = append(text, ' ')
			}
			text = append(text, words[:min(len(words), longestText)]...)
		case child.DataAtom == atom.Sup: // or 42<sup>50</sup> would be a price of 4250
			text = r.text(child, append(text, ' '))
		case child.DataAtom != atom.Script && child.DataAtom != atom.Style:
			text = r.text(child, text)
		}
	}
	return text
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

func has(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}
