package llms

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]File{
		"\ufeff# Estuary\r\n> About\r\n## Docs\r\n" +
			"- [Start [beta]](/start \"title\"): notes ![logo](/l.png)\r\n- Plans: https://a.test/plans\r\n": {
			Title: "Estuary",
			Links: []Link{{Name: "Start [beta]", Target: "/start", Section: "Docs"}},
			Bare:  []Link{{Name: "- Plans: ", Target: "https://a.test/plans", Section: "Docs"}},
		},
		"---\n# a comment\n---\nMade by a plug-in.\n\n# Estuary": {Title: "Estuary"},
		"Estuary\n=======\n```\n[code](/no)\n```":                {Title: "Estuary"},
		"## Docs\n# Estuary":                                     {},
		"#hashtag":                                               {},
		"# Rules for models\nUser-agent: *\nDisallow: /":         {},
	} {
		if diff := cmp.Diff(want, Parse(text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}
