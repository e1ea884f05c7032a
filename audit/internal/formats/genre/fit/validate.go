package main

import (
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
)

const folds = 10

// fold puts all of a domain's pages together, since they share a template.
func (p labelledPage) fold() int { return int(crc32.ChecksumIEEE([]byte(p.domain)) % folds) }

func (p labelledPage) decide(g genre.Genre, weights genre.Weights) genre.Decision {
	observed, isJudged := p.observed[g]
	if !isJudged {
		return genre.Decision{Why: "another kind of address, a wall or an error page"}
	}
	return observed.Decide(weights)
}

func decideAll(g genre.Genre, pages []labelledPage, weights genre.Weights) []genre.Decision {
	decisions := make([]genre.Decision, len(pages))
	for i, p := range pages {
		decisions[i] = p.decide(g, weights)
	}
	return decisions
}

// crossValidate decides on each page by weights that were fitted without any page of its domain.
func crossValidate(g genre.Genre, pages []labelledPage) []genre.Decision {
	decisions := make([]genre.Decision, len(pages))
	for fold := range folds {
		isHeldOut := func(p labelledPage) bool { return p.fold() == fold }
		weights := fitWeights(g, slices.DeleteFunc(slices.Clone(pages), isHeldOut))
		for i, p := range pages {
			if isHeldOut(p) {
				decisions[i] = p.decide(g, weights)
			}
		}
	}
	return decisions
}

// tally counts the mistakes on one genre.
type tally struct {
	refused, ofGenre int
	taken, others    int
}

// tallyOf counts the decisions on the pages of one folder.
func tallyOf(g genre.Genre, pages []labelledPage, decisions []genre.Decision, folder string) tally {
	var t tally
	for i, p := range pages {
		switch {
		case p.folder != folder:
		case p.is(g):
			t.ofGenre++
			if !decisions[i].Fits {
				t.refused++
			}
		default:
			t.others++
			if decisions[i].Fits {
				t.taken++
			}
		}
	}
	return t
}

func (t tally) String() string {
	return fmt.Sprintf("%d of %d refused, %d of %d other pages taken", t.refused, t.ofGenre, t.taken, t.others)
}

func listMistakes(report io.Writer, g genre.Genre, pages []labelledPage, decisions []genre.Decision) {
	for i, p := range pages {
		if decisions[i].Fits == p.is(g) {
			continue
		}
		var shown []string
		for _, sign := range p.observed[g].Signs {
			shown = append(shown, sign.Name)
		}
		fmt.Fprintf(report, "%s\t%s\t%s\t%s\t%s\n", p.id, p.kind, p.url, decisions[i].Why, strings.Join(shown, " "))
	}
}
