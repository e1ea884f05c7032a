package checks

import (
	"bytes"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// run runs the built-in checks on a visit. Whatever the test is about, it fails
// if anything panics, or if a finding lacks a confidence or a declared reason.
func run(t *testing.T, visit *evidence.Visit) Result {
	t.Helper()
	var logged bytes.Buffer
	result := Builtin().Run(visit, &reply.Cache{}, slog.New(slog.NewTextHandler(&logged, nil)))
	if logged.Len() > 0 {
		t.Fatal(logged.String())
	}

	declared := finding.Reasons()
	for _, f := range result.Findings {
		if f.Status != finding.Pass && !slices.Contains(declared, f.Reason) {
			t.Errorf("%s is %s with the undeclared reason %q", f.Check, f.Status, f.Reason)
		}
		if f.Confidence == "" {
			t.Errorf("%s has no confidence", f.Check)
		}
	}
	return result
}

// findingOf returns a check's one finding on the site or its sample or, as "home:CHECK", on its home page.
func findingOf(t *testing.T, visit *evidence.Visit, id string) finding.Finding {
	t.Helper()
	id, wantHome := strings.CutPrefix(id, "home:")
	var found []finding.Finding
	for _, f := range run(t, visit).Findings {
		isHome := f.Role == finding.RoleHome
		if f.Check == id && isHome == wantHome {
			found = append(found, f)
		}
	}
	if len(found) != 1 {
		t.Fatalf("%s has %d findings, want 1", id, len(found))
	}
	return found[0]
}

// expect compares a check's finding with a want such as "pass", "fail/absent" or "warn/partial=0.5".
// The reason and the value are compared only if the want gives them.
func expect(t *testing.T, visit *evidence.Visit, id, want string) {
	t.Helper()
	f := findingOf(t, visit, id)
	got := string(f.Status)
	if strings.Contains(want, "/") {
		got += "/" + string(f.Reason)
	}
	if strings.Contains(want, "=") && f.Value != nil {
		got += "=" + strconv.FormatFloat(*f.Value, 'f', -1, 64)
	}
	if got != want {
		t.Errorf("%s is %s (%s: %s %s), want %s", id, got, f.Reason, f.Detail, f.Quote, want)
	}
}

// expectAll is [expect] for several checks whose ids share a prefix, with wants such as "present:pass valid:fail".
func expectAll(t *testing.T, visit *evidence.Visit, prefix, wants string) {
	t.Helper()
	for word := range strings.FieldsSeq(wants) {
		id, want, _ := strings.Cut(word, ":")
		expect(t, visit, prefix+id, want)
	}
}

// verdictCase is a row of a table of one check's verdicts.
type verdictCase struct {
	name, want string
	fetches    fetches
}

// expectEach is [expect] for each row of a table, on a store.
func expectEach(t *testing.T, id string, cases []verdictCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { expect(t, visitOf(finding.Ecommerce, c.fetches...), id, c.want) })
	}
}
