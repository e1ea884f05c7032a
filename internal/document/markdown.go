package document

import (
	"bufio"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// WriteMarkdown writes the document as GitHub-flavoured Markdown.
func (d Document) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i, block := range d {
		if i > 0 {
			out.WriteString("\n")
		}
		switch b := block.(type) {
		case Heading:
			out.WriteString(strings.Repeat("#", b.Level) + " " + escapeInline(b.Text) + "\n")
		case Paragraph:
			out.WriteString(escapeBlock(string(b)) + "\n")
		case Bullets:
			for _, item := range b {
				out.WriteString("- " + escapeBlock(item) + "\n")
			}
		case Code:
			fence := fenceFor(b)
			out.WriteString(fence + "\n")
			for _, line := range b {
				out.WriteString(safetext.Line(line) + "\n")
			}
			out.WriteString(fence + "\n")
		case Table:
			writeMarkdownTable(out, b.Columns, slices.Values(b.Rows))
		}
	}
	return out.Flush()
}

// fenceFor returns a run of backticks that no line of the code holds, so that none can close the block.
func fenceFor(code Code) string {
	fence := "```"
	for _, line := range code {
		for strings.Contains(safetext.Line(line), fence) {
			fence += "`"
		}
	}
	return fence
}

func writeMarkdownTable(out *bufio.Writer, names []string, rows iter.Seq[[]Cell]) {
	writeRow := func(row []Cell, _ []column) {
		for _, cell := range row {
			out.WriteString("| " + escapeInline(cell.shown) + " ")
		}
		out.WriteString("|\n")
	}
	writeHeader := func(header []Cell, columns []column) {
		writeRow(header, columns)
		for _, c := range columns {
			if c.alignRight {
				out.WriteString("|--:")
			} else {
				out.WriteString("|---")
			}
		}
		out.WriteString("|\n")
	}
	layOut(names, rows, writeHeader, writeRow)
}

var (
	markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;")
	// An underscore inside a word, as in a check's id, starts no emphasis.
	outerUnderscore = regexp.MustCompile(`(^|[^\pL\pN_])(_+)`)
	blockMarker     = regexp.MustCompile(`^(\d*)([#+=-]|[.)] )`)
)

// escapeInline keeps text from being read as emphasis, a link, HTML or the edge of a cell.
func escapeInline(s string) string {
	s = markup.Replace(safetext.Line(s))
	if !strings.Contains(s, "_") {
		return s
	}
	return outerUnderscore.ReplaceAllStringFunc(s, func(match string) string {
		return strings.ReplaceAll(match, "_", `\_`)
	})
}

// escapeBlock also keeps the start of the text from being read as a heading or a list.
func escapeBlock(s string) string {
	return blockMarker.ReplaceAllString(strings.TrimSpace(escapeInline(s)), `$1\$2`)
}
