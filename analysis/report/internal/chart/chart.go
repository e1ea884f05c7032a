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

var (
	ink    = color.RGBA{0x22, 0x26, 0x2B, 0xFF}
	muted  = color.RGBA{0x5C, 0x64, 0x6E, 0xFF}
	rule   = color.RGBA{0xDD, 0xDF, 0xE1, 0xFF}
	accent = color.RGBA{0x0F, 0x64, 0x86, 0xFF}
	soft   = color.RGBA{0x9C, 0xC3, 0xD4, 0xFF}
	warm   = color.RGBA{0xB0, 0x4A, 0x1C, 0xFF}

	typeface = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9}
)

// Figure is a finished plot.
type Figure struct {
	plot   *plot.Plot
	height vg.Length
}

func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.X.Label.Text, p.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = typeface, muted
		axis.Tick.Label.Font, axis.Tick.Label.Color = typeface, muted
		axis.Label.Padding, axis.Padding = 5, 4
		axis.Width, axis.Tick.Width, axis.Tick.Length = 0, 0, 0
	}
	return p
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
	_, err := canvas.WriteTo(&out)
	// Readers who lack the font get one with the same metrics.
	return bytes.ReplaceAll(out.Bytes(), []byte("Liberation Sans"), []byte("Liberation Sans,Arial,Helvetica,sans-serif")), err
}

// Inline returns the figure as an element that takes its colours from the page's style sheet.
func (f Figure) Inline() (template.HTML, error) {
	file, err := f.SVG()
	if err != nil {
		return "", err
	}
	var pairs []string
	for name, c := range map[string]color.RGBA{"ink": ink, "muted": muted, "rule": rule, "accent": accent, "soft": soft, "warm": warm} {
		for _, property := range []string{"fill:", "stroke:"} {
			pairs = append(pairs, fmt.Sprintf("%s#%02X%02X%02X", property, c.R, c.G, c.B), property+"var(--"+name+")")
		}
	}
	_, rest, _ := strings.Cut(string(file), "<svg")                                 // a page takes no XML prologue
	return template.HTML(strings.NewReplacer(pairs...).Replace("<svg" + rest)), nil // vgsvg escapes all text
}

var pdfDate = regexp.MustCompile(`Date \(D:\d{14}\)`)

// PDF returns the figure as a file with its font embedded.
func (f Figure) PDF() ([]byte, error) {
	canvas := vgpdf.New(width, f.height)
	f.drawOn(westernCanvas{canvas})
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	// vgpdf stamps the time of day. One of equal length keeps the file's offsets, and reruns identical.
	return pdfDate.ReplaceAll(out.Bytes(), []byte("Date (D:20000101000000)")), err
}

// westernCanvas encodes text as Windows-1252, which is how vgpdf embeds its fonts.
type westernCanvas struct{ *vgpdf.Canvas }

func (c westernCanvas) FillString(face font.Face, at vg.Point, text string) {
	encoded, _ := encoding.ReplaceUnsupported(charmap.Windows1252.NewEncoder()).String(text) // replacing cannot fail
	c.Canvas.FillString(face, at, strings.ReplaceAll(encoded, "\x1a", "?"))
}
