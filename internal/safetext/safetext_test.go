package safetext

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestClip(t *testing.T) {
	for text, want := range map[string]string{
		"Küche": "Küche", "a\xffb": "a\uFFFDb", "a\r\nb": "a  b", "\x1b[2J\u009b\x00": "[2J", "a\u202eb": "ab", "日本語の見出し": "日本語の見…",
	} {
		if got := Clip(text, 6); got != want {
			t.Errorf("Clip(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestAGuardedCellIsNoFormulaAndComesBack(t *testing.T) {
	const alphabet = "'=+-@ \ta1"
	draw := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		cell := make([]byte, draw.IntN(5))
		for i := range cell {
			cell[i] = alphabet[draw.IntN(len(alphabet))]
		}
		guarded := GuardCell(string(cell))
		if strings.IndexAny(strings.TrimLeft(guarded, " "), "=+-@\t") == 0 || UnguardCell(guarded) != string(cell) {
			t.Fatalf("%q is guarded as %q and comes back as %q", cell, guarded, UnguardCell(guarded))
		}
	}
}
