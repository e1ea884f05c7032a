package document

import (
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// Links gives the address that a name leads to, or "" for none. It is asked about
// each cell of a table and each word of a bullet. The address is trusted.
type Links func(name string) string

// anchor escapes a name, and makes it a link if it leads anywhere.
func (links Links) anchor(name string) string {
	if links != nil {
		if address := links(name); address != "" {
			return `<a href="` + html.EscapeString(address) + `">` + escapeHTML(name) + "</a>"
		}
	}
	return escapeHTML(name)
}

// words escapes running text, and links each word that is a known name.
func (links Links) words(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		name := strings.TrimRight(word, ",.:;")
		punctuation := word[len(name):]
		words[i] = links.anchor(name) + punctuation
	}
	return strings.Join(words, " ")
}

// HTML returns the document as a fragment of a page. links may be nil.
func (d Document) HTML(links Links) template.HTML {
	var out strings.Builder
	for _, block := range d {
		switch b := block.(type) {
		case Heading:
			fmt.Fprintf(&out, "<h%d id=\"%s\">%s</h%[1]d>\n", b.Level, b.Anchor(), escapeHTML(b.Text))
		case Paragraph:
			fmt.Fprintf(&out, "<p>%s</p>\n", escapeHTML(string(b)))
		case Bullets:
			out.WriteString("<ul>\n")
			for _, item := range b {
				fmt.Fprintf(&out, "<li>%s</li>\n", links.words(item))
			}
			out.WriteString("</ul>\n")
		case Code:
			out.WriteString("<pre>")
			for _, line := range b {
				out.WriteString(escapeHTML(line) + "\n")
			}
			out.WriteString("</pre>\n")
		case Table:
			b.writeHTML(&out, links)
		}
	}
	return template.HTML(out.String())
}

// Anchor returns the id that the heading has in HTML.
func (h Heading) Anchor() string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(strings.ToLower(h.Text), isSeparator)
	return strings.Join(words, "-")
}

func (t Table) writeHTML(out *strings.Builder, links Links) {
	writeHeader := func(header []Cell, columns []column) {
		out.WriteString("<thead><tr>")
		for i, cell := range header {
			fmt.Fprintf(out, `<th scope="col"%s>%s</th>`, columns[i].classAttribute(), escapeHTML(cell.shown))
		}
		out.WriteString("</tr></thead>\n<tbody>\n")
	}
	writeRow := func(row []Cell, columns []column) {
		out.WriteString("<tr>")
		for i, cell := range row {
			fmt.Fprintf(out, "<td%s>%s</td>", columns[i].classAttribute(), links.anchor(cell.shown))
		}
		out.WriteString("</tr>\n")
	}

	// A wide table scrolls within its box, which must then be reachable by keyboard.
	out.WriteString("<div class=\"scroll\" tabindex=\"0\"><table>\n")
	layOut(t.Columns, slices.Values(t.Rows), writeHeader, writeRow)
	out.WriteString("</tbody></table></div>\n")
}

// classAttribute tells the style sheet how to set the column's cells.
func (c column) classAttribute() string {
	// Cells longer than this are prose, which may wrap; shorter ones stay on one line.
	const longestLabel = 32
	switch {
	case c.alignRight:
		return ` class="number"`
	case c.width > longestLabel:
		return ` class="prose"`
	}
	return ""
}

func escapeHTML(s string) string { return html.EscapeString(safetext.Line(s)) }
