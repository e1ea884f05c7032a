package checks

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/rubrics"
)

func TestEveryCheckIsFullyDeclared(t *testing.T) {
	declared := map[string]bool{}
	for _, c := range Builtin().listed {
		if declared[c.ID] {
			t.Errorf("%s is declared twice", c.ID)
		}
		declared[c.ID] = true

		texts := []string{c.ID, string(c.Class), string(c.Scope), c.Title, c.PassesWhen, c.Source, string(c.Severity), c.Remediation}
		if c.Revision < 1 || slices.Contains(texts, "") || !slices.Contains(finding.Collectors(), c.Collector) {
			t.Errorf("%s lacks part of its description", c.ID)
		}

		oncePerSite := c.Scope == finding.OncePerSite
		judgesSite := c.judgeSite != nil
		judgesPages := c.judgePage != nil
		if judgesSite != oncePerSite || judgesPages == oncePerSite {
			t.Errorf("%s has the wrong function for its scope", c.ID)
		}
	}
}

func TestTheBuiltinRubricsNameOnlyBuiltinChecks(t *testing.T) {
	for _, rubric := range rubrics.Builtin() {
		if _, err := rubric.Validate(Builtin().Checks()); err != nil {
			t.Error(err)
		}
	}
}

// securityContact is the example of "Adding a check" in docs/architecture.md.
var securityContact = documentCheck(finding.Check{
	ID:          "security.contact",
	Revision:    1,
	Class:       finding.Deterministic,
	Collector:   finding.WellKnown,
	Scope:       finding.OncePerSite,
	Title:       "security.txt",
	PassesWhen:  "it names a contact",
	Source:      "RFC 9116",
	Severity:    finding.SeverityLow,
	Remediation: "Serve /.well-known/security.txt with a Contact line.",
}, []evidence.Document{{Path: "/.well-known/security.txt"}}, judgeSecurityContact)

func judgeSecurityContact(_ *visitView, fetched fetchView) verdict {
	if bytes.Contains(fetched.Text(), []byte("Contact:")) {
		return pass("it names a contact")
	}
	return fail(finding.Malformed, "it names no contact")
}

// siteCheck declares a check of the core collector that runs once on a site.
func siteCheck(id string, judge siteJudge) check {
	return check{Check: finding.Check{ID: id, Collector: finding.Core, Scope: finding.OncePerSite}, judgeSite: judge}
}

func alwaysPass(*visitView) verdict { return pass("") }

// summaries words each finding as "check:status/reason".
func summaries(findings []finding.Finding) []string {
	var words []string
	for _, f := range findings {
		words = append(words, fmt.Sprintf("%s:%s/%s", f.Check, f.Status, f.Reason))
	}
	return words
}

func TestASetHasOnlyItsOwnChecks(t *testing.T) {
	const path = "/.well-known/security.txt"
	forStores := siteCheck("b.stores", alwaysPass)
	forStores.Vertical = finding.Ecommerce
	set := newSet([]check{securityContact, forStores, siteCheck("a.first", alwaysPass)})
	visit := visitOf(finding.Publisher, document(path, 200, "Contact: mailto:a@example.test"))

	if got := set.Checks(); len(got) != 3 || got[0] != securityContact.Check {
		t.Errorf("the checks are %v", got)
	}
	if got := set.Collected(visit.Settings); !slices.Equal(got, []string{"security.contact", "a.first"}) {
		t.Errorf("the collected checks are %v", got)
	}
	if got := set.Documents(visit.Settings); !slices.Equal(got, []evidence.Document{{Path: path}}) {
		t.Errorf("the documents are %v", got)
	}
	got := summaries(set.Run(visit, &reply.Cache{}, nil).Findings)
	if !slices.Equal(got, []string{"a.first:pass/", "security.contact:pass/"}) {
		t.Errorf("the findings are %v", got)
	}
}

func TestACheckWhoseCollectorIsOffCostsNoRequest(t *testing.T) {
	set := newSet([]check{securityContact})
	visit := visitOf(finding.Publisher, document("/.well-known/security.txt", 200, "Contact: mailto:a@example.test"))
	visit.Settings.Collectors = []finding.Collector{finding.Core}

	if got := set.Documents(visit.Settings); len(got) > 0 {
		t.Errorf("the documents are %v", got)
	}
	got := summaries(set.Run(visit, &reply.Cache{}, nil).Findings)
	if !slices.Equal(got, []string{"security.contact:skip/not_collected"}) {
		t.Errorf("the findings are %v", got)
	}
}
