package main

import (
	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// allDigits, as a number of decimals, shows a figure without rounding it.
const allDigits = -1

// optionalText is the cell of a text that may be absent.
func optionalText[T ~string](text *T) document.Cell {
	if text == nil {
		return document.Text("")
	}
	return document.Text(*text)
}

// optionalNumber is the cell of a figure that may be undefined.
func optionalNumber(figure *float64, decimals int) document.Cell {
	if figure == nil {
		return document.Undefined()
	}
	return document.Number(*figure, decimals)
}

// unrounded is the cell of a figure in a table that only CSV shows.
func unrounded(figure *float64) document.Cell {
	return optionalNumber(figure, allDigits)
}

// statisticsColumns head the cells of [statisticsCells].
var statisticsColumns = []string{"n", "mean", "median", "min", "max", "sd", "q1", "q3"}

func statisticsCells(s analysis.Statistics) []document.Cell {
	return []document.Cell{
		document.Int(s.N),
		unrounded(s.Mean),
		unrounded(s.Median),
		unrounded(s.Min),
		unrounded(s.Max),
		unrounded(s.SD),
		unrounded(s.Q1),
		unrounded(s.Q3),
	}
}
