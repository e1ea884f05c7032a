package genre

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Weights score a page for one genre. They are whole points, each a tenth of a unit of
// log-odds, so that every machine comes to the same sum.
type Weights struct {
	Start  int            // the points of a page that shows no sign
	BySign map[string]int // by the sign's name
}

// Model holds the weights of both genres.
type Model map[Genre]Weights

//go:embed weights.tsv
var weightsFile string

var fittedWeights = sync.OnceValue(func() Model {
	model, err := parseModel(weightsFile)
	if err != nil {
		panic("genre: weights.tsv: " + err.Error())
	}
	return model
})

const (
	modelHeader = "# Written by the command in ./fit. A page fits when the start and the points of its signs come to 0 or more.\n" +
		"sign\tarticle\tproduct\n"
	startRow   = "start"
	noPoints   = "." // of a sign that the genre ignores
	fileFields = 3
)

// fileColumns are the genres in the order of the file's columns.
var fileColumns = []Genre{Article, Product}

// String gives the model in the form of weights.tsv.
func (m Model) String() string {
	var text strings.Builder
	text.WriteString(modelHeader)
	fmt.Fprintf(&text, "%s\t%d\t%d\n", startRow, m[Article].Start, m[Product].Start)
	for _, sign := range signs {
		text.WriteString(sign.Name)
		for _, g := range fileColumns {
			points := noPoints
			if sign.Role(g) != Ignored {
				points = strconv.Itoa(m[g].BySign[sign.Name])
			}
			text.WriteString("\t" + points)
		}
		text.WriteString("\n")
	}
	return text.String()
}

func parseModel(text string) (Model, error) {
	model := Model{Article: {BySign: map[string]int{}}, Product: {BySign: map[string]int{}}}
	for line := range strings.Lines(strings.TrimPrefix(text, modelHeader)) {
		fields := strings.Fields(line)
		if len(fields) != fileFields {
			return nil, fmt.Errorf("%q is not a sign with two weights", line)
		}
		for column, g := range fileColumns {
			if err := model.set(g, fields[0], fields[column+1]); err != nil {
				return nil, err
			}
		}
	}
	return model, nil
}

func (m Model) set(g Genre, row, cell string) error {
	if cell == noPoints {
		return nil
	}
	points, err := strconv.Atoi(cell)
	if err != nil {
		return fmt.Errorf("%s: %w", row, err)
	}

	weights := m[g]
	if row == startRow {
		weights.Start = points
	} else {
		weights.BySign[row] = points
	}
	m[g] = weights
	return nil
}
