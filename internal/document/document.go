// Package document lays out results for people and programs: as terminal text,
// Markdown, CSV or JSON. Whatever text it is given stays text in each of them.
package document

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// Format is a way to write a result.
type Format string

// The formats.
const (
	Terminal Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// Formats lists the names of the formats.
func Formats() []string {
	return []string{string(Terminal), string(JSON), string(CSV), string(Markdown)}
}

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if !slices.Contains(Formats(), name) {
		return "", badinput.Errorf("unknown format %q: use table, json, csv or markdown", name)
	}
	return Format(name), nil
}

// Block is a part of a [Document]: a [Heading], [Paragraph], [Bullets], [Code] or [Table].
type Block interface{ block() }

// The levels of headings.
const (
	titleLevel      = 1
	sectionLevel    = 2
	subsectionLevel = 3
)

// Heading opens a section. Level 1 is the title.
type Heading struct {
	Level int
	Text  string
}

// Subheading returns the heading of a subsection.
// It is no method of [Document], because those are public, as the methods of report.Text.
func Subheading(text string) Heading { return Heading{Level: subsectionLevel, Text: text} }

// Paragraph is running text.
type Paragraph string

// Bullets is a list of short paragraphs.
type Bullets []string

// Code is lines that are shown as they are, such as commands to type.
type Code []string

// Table is rows of cells under named columns.
type Table struct {
	Columns []string
	Rows    [][]Cell
}

func (Heading) block()   {}
func (Paragraph) block() {}
func (Bullets) block()   {}
func (Code) block()      {}
func (Table) block()     {}

// Say appends an item.
func (b *Bullets) Say(format string, args ...any) { *b = append(*b, fmt.Sprintf(format, args...)) }

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Document is text for people.
type Document []Block

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { *d = append(*d, blocks...) }

// Title appends the document's title.
func (d *Document) Title(format string, args ...any) {
	d.Add(Heading{Level: titleLevel, Text: fmt.Sprintf(format, args...)})
}

// Section appends a section's heading.
func (d *Document) Section(format string, args ...any) {
	d.Add(Heading{Level: sectionLevel, Text: fmt.Sprintf(format, args...)})
}

// Say appends a paragraph.
func (d *Document) Say(format string, args ...any) {
	d.Add(Paragraph(fmt.Sprintf(format, args...)))
}

// Result is one answer in the three shapes that the formats need.
type Result struct {
	Value any      // for JSON
	Table Table    // for CSV
	Text  Document // for the terminal and Markdown
}

// Write writes the shape that the format needs.
func (r Result) Write(w io.Writer, format Format) error {
	switch format {
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r.Value)
	case CSV:
		return writeCSV(w, r.Table.Columns, slices.Values(r.Table.Rows))
	case Markdown:
		return r.Text.WriteMarkdown(w)
	default:
		return r.Text.Write(w)
	}
}
