package prose_test

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/datasets/internal/prose"
)

const (
	counts   = "Of 24 listed sites, 22 were audited: 20 scored and 2 excluded."
	movement = "Under sari@v0.2 the median moves from 58.0 to 57.0, and the mean moves from 53.0 to 51.4."
	table    = "| Mean | Median |\n|--:|--:|\n| 53.0 | 58.0 |"
	rows     = "The table has 3106 rows."
	scale    = "Sites are scored out of 100."
	groups   = "| Group | n | Mean |\n|---|--:|--:|\n| daily | 12 | 61.5 |\n| weekly | 8 | 40.3 |"
	passed   = "The check passed at 7 out of 22."
	expected = "# Title\n\n" + counts + "\n\n" + movement + "\n\n" + table + "\n\n" + rows + "\n\n" + scale + "\n\n" +
		groups + "\n\n" + passed + "\n"
)

// compareEdited compares the expected text with a copy in which one passage is replaced.
func compareEdited(t *testing.T, passage, replacement string) prose.Result {
	t.Helper()
	if !strings.Contains(expected, passage) {
		t.Fatalf("the text has no %q", passage)
	}
	return prose.Compare(strings.Replace(expected, passage, replacement, 1), expected, []string{"30.3"})
}

func TestTheSameTextIsNotReworded(t *testing.T) {
	if got := prose.Compare(expected, expected, nil); got.Reworded || got.Wrong != nil || got.Unknown != nil {
		t.Errorf("got %+v", got)
	}
}

func TestRewordingPasses(t *testing.T) {
	for _, test := range []struct{ name, passage, replacement string }{
		{"heading", "# Title", "# Another title"},
		{"synonym", "were audited", "were examined"},
		{"figures reordered", counts, "22 of the 24 listed sites were audited: 2 excluded and 20 scored."},
		{"clauses reordered", movement, "Under sari@v0.2 the mean moves from 53.0 to 51.4, and the median moves from 58.0 to 57.0."},
		{"figure left out", counts, "Of 24 listed sites, 22 were audited."},
		{"line left out", counts, ""},
		{"paragraph split", ": 20 scored", ".\n\nOf these, 20 scored"},
		{"paragraphs joined", counts + "\n\n", counts + " "},
		{"columns reordered", table, "| Median | Mean |\n|---|---|\n| 58.0 | 53.0 |"},
		{"conjuncts exchanged", "20 scored and 2 excluded", "2 excluded and 20 scored"},
		{"column renamed", "| Mean |", "| Average |"},
		{"table as a sentence", table, "The mean is 53 and the median is 58."},
		{"thousands separator", rows, "The table holds 3,106 rows."},
		{"known figure added", counts, counts + " Their standard deviation is 30.3."},
		{"fixed phrase that is not written any more", counts, counts + " Some were limited (429 or 430)."},
	} {
		got := compareEdited(t, test.passage, test.replacement)
		if !got.Reworded || got.Wrong != nil || got.Unknown != nil {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

// Moving a line can change what it says, as when two tables change places under their headings.
func TestNoChangeGoesUnreported(t *testing.T) {
	for _, test := range []struct{ name, passage, replacement string }{
		{"lines exchanged", counts + "\n\n" + movement, movement + "\n\n" + counts},
		{"a number spelt otherwise", "3106", "3,106"},
	} {
		if got := compareEdited(t, test.passage, test.replacement); !got.Reworded {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestForgedFiguresAreWrong(t *testing.T) {
	for _, test := range []struct{ name, passage, replacement string }{
		{"number", "20 scored", "21 scored"},
		{"sign", "to 57.0", "to -57.0"},
		{"version", "sari@v0.2", "sari@v0.3"},
		{"fixed phrase", "out of 100", "out of 24"},
		{"number in a reworded line", "20 scored", "with a score for 99"},
		{"another line's number in a reworded line", "20 scored", "with a score for 58"},
		{"the same line's number in a reworded line", "20 scored", "with a score for 22"},
		{"a later number of the same line in a reworded line", counts, "Among 2 listed sites, 22 were audited: 20 scored and 2 excluded."},
		{"numbers swapped", "58.0 to 57.0", "57.0 to 58.0"},
		{"numbers swapped in a reworded line", movement,
			"With sari@v0.2 the median moves from 53.0 to 57.0, and the mean moves from 58.0 to 51.4."},
		{"headings swapped", "| Mean | Median |", "| Median | Mean |"},
		{"number under a renamed heading", table, "| Average | Median |\n|--:|--:|\n| 58.0 | 58.0 |"},
		{"labels swapped", "20 scored and 2 excluded", "20 excluded and 2 scored"},
		{"numbers swapped under their labels", ": 20 scored and 2 excluded", ", so 2 scored but 20 excluded"},
		{"a row under another row's label", "| daily |", "| weekly |"},
		{"a fixed phrase in the place of a number", "out of 22", "out of 100"},
		{"forged copy of a line", counts, counts + "\n" + strings.Replace(counts, "20", "22", 1)},
	} {
		if got := compareEdited(t, test.passage, test.replacement); len(got.Wrong) != 1 {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
}

func TestAFigureThatTheDataDoesNotGiveIsUnknown(t *testing.T) {
	got := compareEdited(t, rows, rows+"\nReviewers agreed with 97% of it.")
	want := prose.Mismatch{Line: 12, Published: "Reviewers agreed with 97% of it."}
	if got.Wrong != nil || len(got.Unknown) != 1 || got.Unknown[0] != want {
		t.Errorf("got %+v, want only %+v", got, want)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add(expected, strings.ReplaceAll(expected, "|", `\|`))
	f.Add("a \x00 1", "a 1 1")
	f.Fuzz(func(t *testing.T, text, other string) {
		prose.Compare(other, text, nil) // it must not panic
		if got := prose.Compare(text, text, nil); got.Reworded || got.Wrong != nil || got.Unknown != nil {
			t.Errorf("a text differs from itself: %+v", got)
		}
	})
}
