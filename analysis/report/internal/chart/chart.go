// Package chart draws the report's plots, for a page and as files for papers.
package chart

import (
	"bytes"
	"fmt"
	"html/template"
	"image/color"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// width suits a phone's screen and a journal's column, so that neither shrinks the type much.
const width = 330 * vg.Length(1)

// The colours have the names of the style sheet's variables, which replace them in a page.
var (
	ink    = color.RGBA{R: 0x22, G: 0x26, B: 0x2B, A: 0xFF}
	muted  = color.RGBA{R: 0x5C, G: 0x64, B: 0x6E, A: 0xFF}
	rule   = color.RGBA{R: 0xDD, G: 0xDF, B: 0xE1, A: 0xFF}
	accent = color.RGBA{R: 0x0F, G: 0x64, B: 0x86, A: 0xFF}
	soft   = color.RGBA{R: 0x9C, G: 0xC3, B: 0xD4, A: 0xFF}
	warm   = color.RGBA{R: 0xB0, G: 0x4A, B: 0x1C, A: 0xFF}

	typeface = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
)

// Figure is a finished plot.
type Figure struct {
	plot   *plot.Plot
	height vg.Length
}

func (f Figure) drawOn(c vg.CanvasSizer) {
	const margin = 4
	f.plot.Draw(draw.Crop(draw.New(c), margin, -margin, margin, -margin))
}

// SVG returns the figure as a file.
func (f Figure) SVG() ([]byte, error) {
	canvas := vgsvg.New(width, f.height)
	f.drawOn(canvas)
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	// Readers who lack the font get one with the same metrics.
	const family = "Liberation Sans"
	return bytes.ReplaceAll(out.Bytes(), []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), nil
}

// Inline returns the figure as an element that takes its colours from the page's style sheet.
func (f Figure) Inline() (template.HTML, error) {
	file, err := f.SVG()
	if err != nil {
		return "", err
	}
	_, afterTagName, _ := strings.Cut(string(file), "<svg") // a page takes no XML prologue
	element := colourVariables().Replace("<svg" + afterTagName)
	return template.HTML(element), nil // vgsvg escapes all text
}

// colourVariables replaces each colour in an SVG by the style sheet's variable for it.
func colourVariables() *strings.Replacer {
	palette := map[string]color.RGBA{"ink": ink, "muted": muted, "rule": rule, "accent": accent, "soft": soft, "warm": warm}
	var pairs []string
	for name, c := range palette {
		hex := fmt.Sprintf("#%02X%02X%02X", c.R, c.G, c.B)
		for _, property := range []string{"fill:", "stroke:"} {
			pairs = append(pairs, property+hex, property+"var(--"+name+")")
		}
	}
	return strings.NewReplacer(pairs...)
}

var pdfDate = regexp.MustCompile(`Date \(D:\d{14}\)`)

// PDF returns the figure as a file with its font embedded.
func (f Figure) PDF() ([]byte, error) {
	canvas := vgpdf.New(width, f.height)
	f.drawOn(westernCanvas{Canvas: canvas})
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil {
		return nil, err
	}
	// vgpdf writes the current time. A fixed time makes reruns identical, and its equal length keeps the file's offsets valid.
	return pdfDate.ReplaceAll(out.Bytes(), []byte("Date (D:20000101000000)")), nil
}

// westernCanvas encodes text as Windows-1252, which is how vgpdf embeds its fonts.
type westernCanvas struct{ *vgpdf.Canvas }

func (c westernCanvas) FillString(face font.Face, at vg.Point, text string) {
	encoder := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder())
	encoded, _ := encoder.String(text) // an encoder that replaces cannot fail
	// The encoder's replacement is a control character, for which the font has no glyph.
	c.Canvas.FillString(face, at, strings.ReplaceAll(encoded, string(rune(encoding.ASCIISub)), "?"))
}
