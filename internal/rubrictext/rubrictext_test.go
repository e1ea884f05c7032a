package rubrictext_test

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/rubrictext"
	"github.com/sitewave-project/sitewave/rubrics"
)

func rulesOf(t *testing.T, d rubrics.Definition) string {
	t.Helper()
	var text strings.Builder
	if err := rubrictext.Rules(d).WriteMarkdown(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTheRulesAreOneListBeforeTheGates(t *testing.T) {
	rules := rulesOf(t, rubrics.Definition{
		Round: new(0),
		Gates: []rubrics.Gate{{ID: "shut", AllZero: []string{"x.a"}, Cap: 40, Reason: "Closed"}},
		Bands: &rubrics.Bands{Version: 2, Levels: []rubrics.Band{{Min: 0, Label: "A"}}},
	})
	list, gates, _ := strings.Cut(rules, "\n\n")
	if !strings.Contains(list, "bands are version 2") || !strings.HasSuffix(gates, "| Closed |\n") {
		t.Errorf("got:\n%s", rules)
	}
	if !strings.Contains(list, "rounded to a whole number") {
		t.Errorf("got:\n%s", list)
	}
}

func TestEachRuleIsStatedOnlyByARubricThatHasIt(t *testing.T) {
	plain := rulesOf(t, rubrics.Definition{
		Missing:       rubrics.MissingZero,
		Warn:          0.5,
		MinConfidence: finding.Low,
		Pages:         finding.RoleSample,
	})
	full := rulesOf(t, rubrics.Definition{
		Missing:       rubrics.MissingDrop,
		Warn:          0.25,
		MinConfidence: finding.Medium,
		MinCoverage:   0.6,
		Pages:         finding.RoleHome,
		Curve:         &rubrics.Curve{Exponent: 1.5},
		Round:         new(1),
		Display:       new(0),
		Gates:         []rubrics.Gate{{ID: "shut", AllZero: []string{"x.a", "x.b"}, Cap: 40, Reason: "Closed"}},
		Bands:         &rubrics.Bands{Version: 2, Levels: []rubrics.Band{{Min: 75, Label: "A"}, {Min: 0, Label: "B"}}},
		ClassPolicy:   &rubrics.ClassPolicy{HeuristicMax: new(0.3), ModelCheckMax: new(2.0)},
		Probe:         &rubrics.Probe{Model: "invented-model", PromptSHA256: "abc", MaxTokens: 64},
	})

	for _, rule := range []string{
		"a warn 0.25 of it",
		"left out of both numerator and denominator",
		"only with medium confidence or better",
		"checks with 60.0% of the weight",
		"Page checks read the home page",
		"(raw/100)^1.5",
		"rounded to 1 decimal,",
		"shown to a whole number",
		"| shut | 40 | x.a, x.b | Closed |",
		"A from 75, B from 0",
		"bands are version 2",
		"heuristic ones at most 30%, no model-assisted check weighs more than 2",
		"one call to invented-model",
		"Prompt SHA-256: abc. Maximum tokens: 64. Temperature: none",
	} {
		if !strings.Contains(full, rule) {
			t.Errorf("the rules lack %q:\n%s", rule, full)
		}
		if strings.Contains(plain, rule) {
			t.Errorf("a rubric without that rule says %q", rule)
		}
	}
}
