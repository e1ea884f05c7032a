package checks

import (
	"math"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// The least shares of the rendered main text that the raw HTML must hold.
const (
	parityToPass = 0.8
	parityToWarn = 0.5
)

func judgeJSParity(view *visitView, rendered *page.Page) verdict {
	shown := lettersOf(rendered.Own().Text)
	if len(shown) == 0 {
		return skip(finding.NotApplicable).withDetail("the page shows no text even in a browser")
	}
	share := shareHeld(shown, lettersOf(view.home.page.Text))
	if share >= parityToWarn && rendered.Own().IsShell() {
		// A page that says only "Loading…" both with and without JavaScript has no content to compare.
		return skip(finding.NotApplicable).withDetail("the page shows next to no text even in a browser")
	}

	const detail = "the raw HTML holds %.0f%% of the rendered main text"
	percent := math.Floor(100 * share) // so that a warn never reads as 80%
	var v verdict
	switch {
	case share >= parityToPass:
		v = pass(detail, percent)
	case share >= parityToWarn:
		v = warn(finding.NeedsJavaScript, detail, percent)
	default:
		v = fail(finding.NeedsJavaScript, detail, percent)
	}
	return v.withValue(share).basedOn(view.home)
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

// shingleLength is how many letters in a row must match: about three English words. Single
// words would match by chance, and Chinese and Japanese have no spaces to find them by.
const shingleLength = 16

// shareHeld returns the share of the letters of shown that lie in a shingle which raw has too, in any order.
func shareHeld(shown, raw []rune) float64 {
	length := min(shingleLength, len(shown))

	inRaw := map[uint64]bool{} // has a key for each shingle of shown, and for no other
	eachShingle(shown, length, func(_ int, hash uint64) { inRaw[hash] = false })
	eachShingle(raw, length, func(_ int, hash uint64) {
		if _, ok := inRaw[hash]; ok {
			inRaw[hash] = true
		}
	})

	held := 0
	countedUpTo := 0 // shingles overlap, and a letter counts once
	eachShingle(shown, length, func(start int, hash uint64) {
		if inRaw[hash] {
			end := start + length
			held += end - max(start, countedUpTo)
			countedUpTo = end
		}
	})
	return float64(held) / float64(len(shown))
}

// eachShingle calls f with the start and the hash of every run of that many letters. The hash is FNV-1a over runes.
func eachShingle(text []rune, length int, f func(start int, hash uint64)) {
	const (
		offsetBasis = 14695981039346656037
		prime       = 1099511628211
	)
	for start := 0; start+length <= len(text); start++ {
		hash := uint64(offsetBasis)
		for _, r := range text[start : start+length] {
			hash = (hash ^ uint64(r)) * prime
		}
		f(start, hash)
	}
}
