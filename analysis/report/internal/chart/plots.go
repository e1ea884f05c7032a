package chart

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// Histogram shows how many scores fall in each five points of 0–100, and marks one value.
func Histogram(scores []float64, mark float64, markLabel, xLabel string) Figure {
	const step = 5
	var counts [100 / step]float64
	tallest := 1.0
	for _, score := range scores {
		// A sum that is a rounding error short of a bin's edge belongs to that bin.
		bin := min(int((score+1e-9)/step), len(counts)-1)
		counts[bin]++
		tallest = max(tallest, counts[bin])
	}
	p := newPlot(xLabel, "Sites")
	scale(&p.X, 0, 100, 1)
	scale(&p.Y, 0, tallest*1.15, 1)
	p.Add(painter(func(c canvas) {
		c.grid(&p.Y, func(y float64) (x0, y0, x1, y1 float64) { return 0, y, 100, y })
		for bin, count := range counts {
			if left, right := float64(bin*step)+0.2, float64((bin+1)*step)-0.2; count > 0 {
				c.FillPolygon(accent, []vg.Point{c.at(left, 0), c.at(left, count), c.at(right, count), c.at(right, 0)})
			}
		}
		c.line(warm, 1.25, mark, 0, mark, p.Y.Max)
		style, gap := p.X.Tick.Label, vg.Point{X: 4, Y: -1}
		style.Color, style.XAlign, style.YAlign = warm, draw.XLeft, draw.YTop
		if mark > 70 {
			style.XAlign, gap.X = draw.XRight, -gap.X
		}
		c.FillText(style, c.at(mark, p.Y.Max).Add(gap), markLabel)
	}))
	return Figure{p, 200}
}

// Span is one row of [Spans]: a dot on a line.
type Span struct {
	Label, Aside   string // a long label is cut; the aside after it never is
	Low, Dot, High float64
}

// Axis is a figure's horizontal scale.
type Axis struct {
	Label    string
	Min, Max float64
	Whole    bool // it counts, so ticks fall on whole numbers
}

// Spans shows estimates with their ranges, from the top down.
func Spans(rows []Span, x Axis) Figure {
	const rowHeight, axisHeight, longestLabel = 14, 42, 30
	p := newPlot(x.Label, "")
	finest := 0.0
	if x.Whole {
		finest = 1
	}
	scale(&p.X, x.Min, x.Max, finest)
	labels := make(plot.ConstantTicks, len(rows))
	for i, row := range rows {
		labels[i] = plot.Tick{Value: -float64(i), Label: safetext.Clip(row.Label, longestLabel-len(row.Aside)) + row.Aside}
	}
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0.5-float64(len(rows)), 0.5, labels
	p.Y.Tick.Label.Color, p.Y.Padding = ink, 8
	p.Add(painter(func(c canvas) {
		c.grid(&p.X, func(x float64) (x0, y0, x1, y1 float64) { return x, p.Y.Min, x, p.Y.Max })
		for i, row := range rows {
			c.line(soft, 3.5, row.Low, -float64(i), row.High, -float64(i))
			c.dot(accent, 2.75, c.at(row.Dot, -float64(i)))
		}
	}))
	return Figure{p, vg.Length(axisHeight + max(rowHeight*len(rows), min(len(rows)*40, 158)))}
}

// BeforeAfter plots each site's score under two rubrics, with the line on which they are equal.
func BeforeAfter(before, after []float64, xLabel, yLabel string) Figure {
	p := newPlot(xLabel, yLabel)
	scale(&p.X, 0, 100, 1)
	scale(&p.Y, 0, 100, 1)
	p.Add(painter(func(c canvas) {
		c.grid(&p.X, func(x float64) (x0, y0, x1, y1 float64) { return x, 0, x, 100 })
		c.grid(&p.Y, func(y float64) (x0, y0, x1, y1 float64) { return 0, y, 100, y })
		c.line(muted, 0.75, 0, 0, 100, 100)
		radius := vg.Length(2.75)
		if len(before) > 300 {
			radius = 1.5
		}
		// Dots that would cover each other are drawn once, which bounds the file for any number of sites.
		drawn := map[[2]float64]bool{}
		for i := range before {
			if spot := [2]float64{math.Round(before[i] * 2), math.Round(after[i] * 2)}; !drawn[spot] {
				drawn[spot] = true
				c.dot(accent, radius, c.at(before[i], after[i]))
			}
		}
	}))
	return Figure{p, 290}
}

// scale sets an axis's range, with about five ticks at round numbers no closer than finest.
func scale(axis *plot.Axis, from, to, finest float64) {
	if to <= from {
		to = from + 1
	}
	rough := max((to-from)/5, finest)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if step*multiple >= rough {
			step *= multiple
			break
		}
	}
	var ticks plot.ConstantTicks
	for i := math.Ceil(from / step); i*step <= to; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: strconv.FormatFloat(i*step, 'f', -1, 32)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = from, to, ticks
}

// painter is a [plot.Plotter] that draws in the data's units.
type painter func(canvas)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	paint(canvas{&c, x, y})
}

type canvas struct {
	*draw.Canvas
	x, y func(float64) vg.Length
}

func (c canvas) at(x, y float64) vg.Point { return vg.Point{X: c.x(x), Y: c.y(y)} }

func (c canvas) line(colour color.Color, width vg.Length, x0, y0, x1, y1 float64) {
	c.StrokeLines(draw.LineStyle{Color: colour, Width: width}, []vg.Point{c.at(x0, y0), c.at(x1, y1)})
}

func (c canvas) dot(colour color.Color, radius vg.Length, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

func (c canvas) grid(axis *plot.Axis, ends func(tick float64) (x0, y0, x1, y1 float64)) {
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		x0, y0, x1, y1 := ends(tick.Value)
		c.line(rule, 0.6, x0, y0, x1, y1)
	}
}
