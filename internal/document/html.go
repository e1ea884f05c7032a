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

func (links Links) anchor(name string) string {
	if links != nil {
		if address := links(name); address != "" {
			return `<a href="` + html.EscapeString(address) + `">` + escapeHTML(name) + "</a>"
		}
	}
	return escapeHTML(name)
}

func (links Links) words(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		name := strings.TrimRight(word, ",.:;")
		words[i] = links.anchor(name) + word[len(name):]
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
	words := strings.FieldsFunc(strings.ToLower(h.Text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(words, "-")
}

func (t Table) writeHTML(out *strings.Builder, links Links) {
	// Cells longer than this are prose, which may wrap; shorter ones stay on one line.
	const longestLabel = 32
	var classes []string
	// A wide table scrolls within its box, which must then be reachable by keyboard.
	out.WriteString("<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>")
	layOut(t.Columns, slices.Values(t.Rows), func(header []Cell, columns []column) {
		classes = make([]string, len(columns))
		for i, c := range columns {
			if c.right {
				classes[i] = ` class="number"`
			} else if c.width > longestLabel {
				classes[i] = ` class="prose"`
			}
			fmt.Fprintf(out, `<th scope="col"%s>%s</th>`, classes[i], escapeHTML(header[i].shown))
		}
		out.WriteString("</tr></thead>\n<tbody>\n")
	}, func(row []Cell, _ []column) {
		out.WriteString("<tr>")
		for i, cell := range row {
			fmt.Fprintf(out, "<td%s>%s</td>", classes[i], links.anchor(cell.shown))
		}
		out.WriteString("</tr>\n")
	})
	out.WriteString("</tbody></table></div>\n")
}

func escapeHTML(s string) string { return html.EscapeString(safetext.Line(s)) }
