package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// binWidth is how many points of score a bar of a histogram covers.
const binWidth = 5

// Histogram shows how many scores fall in each five points of 0–100, and marks one value.
func Histogram(scores []float64, mark float64, markLabel, xLabel string) Figure {
	const (
		height   = 200
		headroom = 1.15 // leaves room for the mark's label above the tallest bar
		barInset = 0.2
	)
	var counts [100 / binWidth]float64
	tallest := 1.0
	for _, score := range scores {
		// A sum that is a rounding error short of a bin's edge belongs to that bin.
		bin := int((score + 1e-9) / binWidth)
		bin = min(bin, len(counts)-1) // 100 is in the last bin
		counts[bin]++
		tallest = max(tallest, counts[bin])
	}

	p := newPlot(xLabel, "Sites")
	setScale(&p.X, 0, 100, 1)
	setScale(&p.Y, 0, tallest*headroom, 1)
	p.Add(plotterFunc(func(c canvas) {
		c.horizontalGrid()
		for bin, count := range counts {
			if count > 0 {
				left := float64(bin*binWidth) + barInset
				right := float64((bin+1)*binWidth) - barInset
				c.FillPolygon(accent, []vg.Point{c.at(left, 0), c.at(left, count), c.at(right, count), c.at(right, 0)})
			}
		}
		c.markScore(mark, markLabel)
	}))
	return Figure{plot: p, height: height}
}

// markScore draws a vertical line at a score, with a label at its top on the side that has room.
func (c canvas) markScore(score float64, label string) {
	top := c.at(score, c.plot.Y.Max)
	c.line(warm, 1.25, c.at(score, 0), top)

	style := c.plot.X.Tick.Label
	style.Color = warm
	style.XAlign = draw.XLeft
	style.YAlign = draw.YTop
	offset := vg.Point{X: 4, Y: -1}
	if score > 70 {
		style.XAlign = draw.XRight
		offset.X = -offset.X
	}
	c.FillText(style, top.Add(offset), label)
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
	Whole    bool // ticks fall only on whole numbers, as for ranks
}

// Spans shows estimates with their ranges, from the top down.
func Spans(rows []Span, x Axis) Figure {
	const longestLabel = 30

	p := newPlot(x.Label, "")
	finestStep := 0.0
	if x.Whole {
		finestStep = 1
	}
	setScale(&p.X, x.Min, x.Max, finestStep)

	// Row i lies at y = −i, and its label is the tick there.
	labels := make(plot.ConstantTicks, len(rows))
	for i, row := range rows {
		label := safetext.Clip(row.Label, longestLabel-len(row.Aside)) + row.Aside
		labels[i] = plot.Tick{Value: -float64(i), Label: label}
	}
	p.Y.Min = 0.5 - float64(len(rows))
	p.Y.Max = 0.5
	p.Y.Tick.Marker = labels
	p.Y.Tick.Label.Color = ink
	p.Y.Padding = 8

	p.Add(plotterFunc(func(c canvas) {
		c.verticalGrid()
		for i, row := range rows {
			y := -float64(i)
			c.line(soft, 3.5, c.at(row.Low, y), c.at(row.High, y))
			c.dot(accent, dotRadius, c.at(row.Dot, y))
		}
	}))
	return Figure{plot: p, height: spansHeight(len(rows))}
}

// spansHeight spreads a few rows out until the figure is as tall as a histogram, and packs any more.
func spansHeight(rows int) vg.Length {
	const (
		axisHeight    = 42
		packedRow     = 14
		spreadRow     = 40
		mostForSpread = 158
	)
	spread := min(rows*spreadRow, mostForSpread)
	return vg.Length(axisHeight + max(rows*packedRow, spread))
}

// BeforeAfter plots each site's score under two rubrics, with the line on which they are equal.
func BeforeAfter(before, after []float64, xLabel, yLabel string) Figure {
	const (
		height    = 290
		manySites = 300
	)
	radius := dotRadius
	if len(before) > manySites {
		radius = smallDotRadius
	}

	p := newPlot(xLabel, yLabel)
	setScale(&p.X, 0, 100, 1)
	setScale(&p.Y, 0, 100, 1)
	p.Add(plotterFunc(func(c canvas) {
		c.verticalGrid()
		c.horizontalGrid()
		c.line(muted, 0.75, c.at(0, 0), c.at(100, 100))

		// One dot is drawn in each square of half a point, which bounds the file for any number of sites.
		drawn := map[[2]float64]bool{}
		for i := range before {
			square := [2]float64{math.Round(before[i] * 2), math.Round(after[i] * 2)}
			if !drawn[square] {
				drawn[square] = true
				c.dot(accent, radius, c.at(before[i], after[i]))
			}
		}
	}))
	return Figure{plot: p, height: height}
}
