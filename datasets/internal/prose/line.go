package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// line is a line of Markdown or plain text that is not blank.
type line struct {
	number  int // from 1
	text    string
	shape   string          // the text with 0 for each figure
	figures []figure        // in order
	words   map[string]bool // its words and figures in lower case, with those of its table's header
}

// figure is a word with a digit in it: a number, or a date, version, hash or name.
type figure struct {
	value string
	// context tells what the figure is of: the words around it and, in a table, its column's heading.
	context string
	// label is the word after it, as in "20 scored", unless that is a linking word.
	label string
	// fixed is true for part of a fixed phrase, which says nothing about the release.
	fixed bool
}

// contextWords is how many of the words before a figure are in its context, besides the one word after it.
// With fewer, "the mean moves from 1 to 2" and "the median moves from 3 to 4" would give 2 and 4 the same context.
const contextWords = 4

var (
	wordPattern    = regexp.MustCompile(`[-+]?[\pL\pN](?:[\pL\pN_@/:.,-]*[\pL\pN])?`)
	decimalPattern = regexp.MustCompile(`^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$`)
	rulePattern    = regexp.MustCompile(`^\|[-:| ]+$`) // the line under a table's header
)

// linkingWords say nothing of what the figure before them counts, and a rewording may move them from one figure to another.
var linkingWords = strings.Fields("a across an and are as at but by for from in is n of on or the to under was were with")

// fixedPhrases are the phrases with digits that released versions have written whatever the data.
// They are listed so that a release still verifies after the program has stopped writing one. The list only grows.
var fixedPhrases = []string{
	"out of 100", "Points of 100", "100 × (raw/100)", "1, 2, 2, 4", "Q1", "Q3", "the first 1000 at most",
	"(401, 403 or 451)", "(402)", "(429 or 430)",
	"SHA-256", "SHA256SUMS", "sha256sum", "rubric_sha256", "UTF-8",
	"CC-BY-4.0", "Attribution 4.0 International", "https://creativecommons.org/licenses/by/4.0/legalcode",
	"https://creativecommons.org/licenses/by/4.0/",
}

// parse returns the lines of a text, without the blank ones and the rules under tables' headers.
func parse(text string) []line {
	var lines []line
	var headings []string // of the table that the current line is in
	for i, raw := range strings.Split(text, "\n") {
		if !strings.HasPrefix(raw, "|") {
			headings = nil
		}
		if strings.TrimSpace(raw) == "" {
			continue
		}
		if rulePattern.MatchString(raw) && len(lines) > 0 {
			headings = cellsOf(lines[len(lines)-1].text)
			continue
		}
		lines = append(lines, parseLine(i+1, raw, headings))
	}
	return lines
}

func parseLine(number int, text string, headings []string) line {
	parsed := line{number: number, text: text, shape: shapeOf(text), words: map[string]bool{}}
	for i, cell := range cellsOf(text) {
		heading := ""
		if i < len(headings) {
			heading = strings.ToLower(strings.TrimSpace(headings[i]))
		}
		parsed.figures = append(parsed.figures, figuresIn(cell, heading)...)
		for _, word := range wordPattern.FindAllString(heading+" "+cell, -1) {
			parsed.words[strings.ToLower(word)] = true
		}
	}
	return parsed
}

// cellsOf splits a table's row at the bars that are not escaped. Any other line is one cell.
func cellsOf(text string) []string {
	return strings.Split(strings.ReplaceAll(text, `\|`, " "), "|")
}

func shapeOf(text string) string {
	return wordPattern.ReplaceAllStringFunc(text, func(word string) string {
		if isFigure(word) {
			return "0"
		}
		return word
	})
}

func isFigure(word string) bool { return strings.ContainsFunc(word, unicode.IsNumber) }

// figuresIn returns the figures of a cell that stands under a heading, which is empty outside a table.
func figuresIn(cell, heading string) []figure {
	var figures []figure
	var words []string // those that are not figures, so far
	complete := 0      // how many of the figures have the word after them in their context

	for _, span := range wordPattern.FindAllStringIndex(cell, -1) {
		word := cell[span[0]:span[1]]
		if isFigure(word) {
			before := words[max(0, len(words)-contextWords):]
			figures = append(figures, figure{
				value:   canonical(word),
				context: heading + "|" + strings.Join(before, " ") + "|",
				fixed:   inFixedPhrase(cell, span[0], span[1]),
			})
			continue
		}

		word = strings.ToLower(word)
		words = append(words, word)
		for i := complete; i < len(figures); i++ {
			figures[i].context += word
			if !slices.Contains(linkingWords, word) {
				figures[i].label = word
			}
		}
		complete = len(figures)
	}
	return figures
}

// inFixedPhrase reports whether text[start:end] lies within one of the fixed phrases.
func inFixedPhrase(text string, start, end int) bool {
	return slices.ContainsFunc(fixedPhrases, func(phrase string) bool {
		// These are the furthest bounds of an occurrence that covers the word.
		from := max(0, end-len(phrase))
		to := min(len(text), start+len(phrase))
		return from <= start && to >= end && strings.Contains(text[from:to], phrase)
	})
}

// canonical gives equal numbers one spelling, so that 3,106 is 3106 and 53.0 is 53. It leaves other figures as they are.
func canonical(word string) string {
	if !decimalPattern.MatchString(word) {
		return word
	}
	number := strings.TrimPrefix(word, "+")
	number = strings.ReplaceAll(number, ",", "")
	if strings.Contains(number, ".") {
		number = strings.TrimRight(number, "0")
		number = strings.TrimSuffix(number, ".")
	}
	return number
}
