// Package prose checks the figures of a published text against the text that the same data gives today,
// without requiring the two to be worded alike.
//
// A line that differs from an expected line in its figures alone must have exactly that line's figures.
// A reworded line is held to the expected line that it most resembles: it may leave figures out, reorder them,
// or add one that is known to be true of the data, but it may not give another in the place of one.
package prose

import (
	"slices"
	"strings"
)

// Result is what [Compare] found.
type Result struct {
	Wrong    []Mismatch // lines with a figure that the data contradicts
	Unknown  []Mismatch // lines with a figure that the data neither gives nor contradicts
	Reworded bool       // the texts differ in some way that neither list reports
}

// Mismatch is a published line, with the expected line that it was held to.
type Mismatch struct {
	Line      int // from 1
	Published string
	Expected  string // empty if no line resembles it
}

const (
	// minSimilarity is the least similarity at which one line is taken for a rewording of another.
	minSimilarity = 0.4
	// searchLines is how far from its own place a line's original is looked for. It keeps the time linear in a long changelog.
	searchLines = 1000
)

// Compare checks the figures of a published text against those of the expected text.
// known lists more figures that are true of the data, which the published text may state although the expected one does not.
func Compare(published, expected string, known []string) Result {
	publishedLines := parse(published)
	c := newComparer(parse(expected), known)
	twins := pairByShape(publishedLines, c.expected)

	result := Result{Reworded: len(publishedLines) != len(c.expected)}
	for i, stated := range publishedLines {
		original, sameShape := twins[i]
		var found outcome
		if sameShape {
			found = compareSameShape(stated, original)
		} else if len(stated.figures) > 0 {
			original = c.mostSimilar(stated, i)
			found = c.compareReworded(stated, original)
		}

		mismatch := Mismatch{Line: stated.number, Published: stated.text, Expected: original.text}
		inPlace := sameShape && i < len(c.expected) && original.number == c.expected[i].number
		if !inPlace || (found == right && stated.text != original.text) {
			result.Reworded = true
		}

		switch found {
		case wrong:
			result.Wrong = append(result.Wrong, mismatch)
		case unknown:
			result.Unknown = append(result.Unknown, mismatch)
		}
	}
	return result
}

// outcome is what the figures of one line come to.
type outcome int

const (
	right outcome = iota
	wrong
	unknown
)

// pairByShape returns the expected lines that published lines match in all but their figures, by the published line's index.
func pairByShape(published, expected []line) map[int]line {
	indexesByShape := map[string][]int{}
	for i, stated := range published {
		indexesByShape[stated.shape] = append(indexesByShape[stated.shape], i)
	}
	expectedByShape := map[string][]line{}
	expectedByContent := map[string]line{}
	for _, original := range expected {
		expectedByShape[original.shape] = append(expectedByShape[original.shape], original)
		expectedByContent[original.content()] = original
	}

	twins := map[int]line{}
	for shape, indexes := range indexesByShape {
		originals := expectedByShape[shape]
		for nth, i := range indexes {
			// Lines of one shape, such as a table's rows, pair off in order. If some were added or removed, order tells nothing.
			if len(originals) == len(indexes) {
				twins[i] = originals[nth]
			} else if original, same := expectedByContent[published[i].content()]; same {
				twins[i] = original
			}
		}
	}
	return twins
}

// content is the same for two lines that have one shape and equal figures, however those are spelt.
func (l line) content() string {
	parts := []string{l.shape}
	for _, f := range l.figures {
		parts = append(parts, f.value)
	}
	return strings.Join(parts, "\n")
}

// compareSameShape compares two lines figure by figure.
func compareSameShape(stated, original line) outcome {
	for i, f := range stated.figures {
		want := []string{original.figures[i].value}
		if f.context != original.figures[i].context {
			// The row's table has other headings. If this figure's column has only moved, it is compared with that column.
			if moved := original.valuesIn(f.context); moved != nil {
				want = moved
			}
		}
		bothFixed := f.fixed && original.figures[i].fixed
		if !bothFixed && !slices.Contains(want, f.value) {
			return wrong
		}
	}
	return right
}

// valuesIn returns the values of the line's figures that have the given context.
func (l line) valuesIn(context string) []string {
	var values []string
	for _, f := range l.figures {
		if f.context == context {
			values = append(values, f.value)
		}
	}
	return values
}

// comparer holds what reworded lines are checked against.
type comparer struct {
	expected []line
	shapes   map[string]bool // of the expected lines
	figures  map[figure]bool // of the expected text, each with its context
	values   map[string]bool // of the expected text, and the other known ones
}

func newComparer(expected []line, known []string) comparer {
	c := comparer{expected: expected, shapes: map[string]bool{}, figures: map[figure]bool{}, values: map[string]bool{}}
	for _, original := range expected {
		c.shapes[original.shape] = true
		for _, f := range original.figures {
			c.figures[f] = true
			c.values[f.value] = true
		}
	}
	for _, value := range known {
		c.values[canonical(value)] = true
	}
	return c
}

// mostSimilar returns the expected line that most resembles the published line at an index, or the zero line if none does.
func (c comparer) mostSimilar(stated line, index int) line {
	var best line
	bestSimilarity := minSimilarity
	for i := max(0, index-searchLines); i < min(len(c.expected), index+searchLines); i++ {
		if s := similarity(stated, c.expected[i]); s > bestSimilarity {
			best = c.expected[i]
			bestSimilarity = s
		}
	}
	return best
}

// similarity is the Dice coefficient of two lines' words, from 0 to 1. The first line must have a word.
func similarity(a, b line) float64 {
	shared := 0
	for word := range b.words {
		if a.words[word] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a.words)+len(b.words))
}

// compareReworded compares a line with the one that it rewords, which is the zero line if it is new.
func (c comparer) compareReworded(stated, original line) outcome {
	if c.shapes[stated.shape] {
		return wrong // it has the words of an expected line, but the figures of none
	}
	if exchangesLabels(stated, original) {
		return wrong
	}

	unstated := slices.DeleteFunc(slices.Clone(original.figures), func(f figure) bool { return f.fixed })
	var added []figure
	for _, f := range stated.figures {
		if f.fixed {
			continue
		}
		if want := original.valuesIn(f.context); want != nil && !slices.Contains(want, f.value) {
			return wrong
		}

		i := slices.IndexFunc(unstated, func(other figure) bool { return other.value == f.value })
		movedFromAnotherLine := c.figures[f] && !slices.Contains(original.figures, f)
		if i >= 0 {
			unstated = slices.Delete(unstated, i, i+1)
		} else if !movedFromAnotherLine {
			added = append(added, f)
		}
	}

	if len(added) > 0 && len(unstated) > 0 {
		return wrong // one figure stands in the place of another
	}
	for _, f := range added {
		if !c.values[f.value] {
			return unknown
		}
	}
	return right
}

// exchangesLabels reports whether two figures each have the other's label, as when
// "20 scored and 2 excluded" has become "2 scored but 20 excluded".
func exchangesLabels(stated, original line) bool {
	labelOf := original.labels()
	type change struct{ from, to string }
	changes := map[change]bool{}
	for value, label := range stated.labels() {
		before := labelOf[value]
		if before == "" || label == "" || before == label {
			continue
		}
		if changes[change{from: label, to: before}] {
			return true
		}
		changes[change{from: before, to: label}] = true
	}
	return false
}

// labels returns the label of each of the line's values. It is empty for a value that has several.
func (l line) labels() map[string]string {
	labels := map[string]string{}
	for _, f := range l.figures {
		if earlier, repeated := labels[f.value]; repeated && earlier != f.label {
			labels[f.value] = ""
		} else {
			labels[f.value] = f.label
		}
	}
	return labels
}
