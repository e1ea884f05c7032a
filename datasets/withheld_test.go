package datasets

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/publicsuffix"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func (m *memorySource) addWithheld(key string) {
	m.records = append(m.records, finding.Record{Site: finding.Site{Key: key, State: finding.Withheld}})
}

func TestAWithheldNameLeavesRowsAndTheSourceOfASignal(t *testing.T) {
	source := inventedWave(t, 5, 1)
	source.addWithheld("my_store.test")
	source.records[0].Findings[0].Detail = "It leads to https://my_store.test/."
	signal := finding.Check{ID: "x.paywall", Revision: 1, Scope: finding.OncePerSite, Source: "imported from rivals-my_store.test.csv"}
	source.wave.Checks = append(source.wave.Checks, signal)

	dir := publish(t, source, Options{Meta: meta("1")})
	wantInFile(t, dir, findingsFile, "https://withheld.invalid/")
	wantInFile(t, dir, releaseFile, "imported from rivals-withheld.invalid.csv")
}

func TestANameThatCannotBeTakenOutStopsTheRelease(t *testing.T) {
	source := inventedWave(t, 5, 1)
	source.withhold(0)
	parent := t.TempDir()
	_, err := Publish(t.Context(), source, filepath.Join(parent, "release"), Options{Meta: meta("2 without site0.test")})
	wantRefusal(t, err, "would name the withheld site site0.test")

	if left, err := os.ReadDir(parent); err != nil || len(left) > 0 {
		t.Errorf("%v was left behind (%v)", left, err)
	}
}

func TestEveryDomainInOurOwnTextsCanBeWithheld(t *testing.T) {
	source := inventedWave(t, 5, 1)
	source.wave.Contact = "audit@university.org"
	options := Options{Meta: meta("1")}
	options.Meta.DOI = "10.5281/zenodo.1"
	options.Meta.Authors = []Author{{FamilyNames: "Doe", ORCID: "0000-0002-1694-233x", Email: "doe@mail.com"}}

	domains := map[string]bool{}
	dottedWord := regexp.MustCompile(`[a-z0-9-]+(\.[a-z0-9-]+)+`)
	for _, text := range filesIn(t, publish(t, source, options)) {
		for _, word := range dottedWord.FindAllString(strings.ToLower(text), -1) {
			domain, err := publicsuffix.EffectiveTLDPlusOne(word)
			if _, isReal := publicsuffix.PublicSuffix(word); isReal && err == nil {
				domains[domain] = true
			}
		}
	}
	if !domains["schema.org"] || !domains["creativecommons.org"] {
		t.Fatalf("found only %v", domains)
	}
	for domain := range domains {
		source.addWithheld(domain)
	}
	publish(t, source, options)
}

func TestTheDraftOfAKilledPublishIsCleared(t *testing.T) {
	parent := t.TempDir()
	if err := os.MkdirAll(filepath.Join(parent, ".sitewave-draft-"+rand.Text(), "rubrics"), 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := Publish(t.Context(), inventedWave(t, 5, 1), filepath.Join(parent, "release"), Options{Meta: meta("1")}); err != nil {
		t.Fatal(err)
	}
	if left, err := os.ReadDir(parent); err != nil || len(left) != 1 {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
}
