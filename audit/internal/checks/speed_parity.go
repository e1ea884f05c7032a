package checks

import (
	"math"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

func jsParity(s *site, rendered *page.Page) verdict {
	shown := lettersOf(rendered.MainText)
	if len(shown) == 0 {
		return skip(finding.NotApplicable).saying("the page shows no text even in a browser")
	}
	share := shareHeld(shown, lettersOf(s.home.page.Text))
	const detail = "the raw HTML holds %.0f%% of the rendered main text"
	percent := math.Floor(100 * share) // so that a warn never reads as 80%
	v := fail("needs_javascript", detail, percent)
	switch {
	case share >= 0.5 && rendered.IsShell(): // "Loading…" on both sides is no parity
		return skip(finding.NotApplicable).saying("the page shows next to no text even in a browser")
	case share >= 0.8:
		v = pass(detail, percent)
	case share >= 0.5:
		v = warn("needs_javascript", detail, percent)
	}
	return v.measuring(share).from(s.home)
}

// lettersOf drops spaces, punctuation and case, which scripts change without changing what is said.
func lettersOf(text string) []rune {
	return []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text))
}

// parityRun is the length of a match: about three English words. Single words would
// match by chance, and Chinese and Japanese have no spaces to find them by.
const parityRun = 16

// shareHeld returns the share of shown that lies in runs which raw has too, in any order.
func shareHeld(shown, raw []rune) float64 {
	length := min(parityRun, len(shown))
	wanted := map[uint64]bool{} // by a run's hash, whether raw has it
	eachRun(shown, length, func(_ int, hash uint64) { wanted[hash] = false })
	eachRun(raw, length, func(_ int, hash uint64) {
		if _, ok := wanted[hash]; ok {
			wanted[hash] = true
		}
	})
	held, heldUpTo := 0, 0
	eachRun(shown, length, func(start int, hash uint64) {
		if wanted[hash] {
			held, heldUpTo = held+start+length-max(start, heldUpTo), start+length
		}
	})
	return float64(held) / float64(len(shown))
}

// eachRun visits every run of a length with its FNV-1a hash.
func eachRun(text []rune, length int, visit func(start int, hash uint64)) {
	for start := 0; start+length <= len(text); start++ {
		hash := uint64(14695981039346656037)
		for _, r := range text[start : start+length] {
			hash = (hash ^ uint64(r)) * 1099511628211
		}
		visit(start, hash)
	}
}
