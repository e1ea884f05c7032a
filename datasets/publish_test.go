package datasets

import (
	"context"
	"encoding/csv"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/waves"
)

func TestAReleaseReadsAsItsSource(t *testing.T) {
	for seed := range uint64(3) {
		source := inventedWave(t, 25, seed)
		dir := publish(t, source, Options{Meta: meta("1")})
		if diff := cmp.Diff(textsIn(t, dir), textsIn(t, publish(t, source, Options{Meta: meta("1")}))); diff != "" {
			t.Errorf("two releases of one wave differ: %s", diff)
		}
		d := open(t, dir)
		if diff := cmp.Diff(textsIn(t, dir), textsIn(t, publish(t, d, Options{Meta: meta("1")}))); diff != "" {
			t.Errorf("a release of a release differs: %s", diff)
		}
		for _, record := range source.records {
			for i := range record.Findings {
				record.Findings[i].Quote = ""
			}
		}
		got, err := readAll(t.Context(), d, finding.Query{Bots: true})
		if diff := cmp.Diff(source.records, got) + cmp.Diff(source.wave, d.Wave()); diff != "" || err != nil {
			t.Error(err, diff)
		}
		some, err := readAll(t.Context(), d, finding.Query{Sites: []string{"site7.test", "absent.test"}, Checks: []string{"llms.present"}})
		if want := []finding.Record{{Site: got[7].Site, Findings: got[7].Findings[:1]}}; !cmp.Equal(want, some) || err != nil {
			t.Error(err, cmp.Diff(want, some))
		}
	}
}

func TestAReleaseHoldsNoQuoteOrFormula(t *testing.T) {
	for name, text := range textsIn(t, publish(t, inventedWave(t, 25, 1), Options{Meta: meta("1")})) {
		if strings.Contains(text, "the site's own words") {
			t.Errorf("%s quotes a site", name)
		}
		if filepath.Ext(name) != ".csv" {
			continue
		}
		rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			for i, cell := range row {
				if cell != "" && strings.ContainsAny(cell[:1], "=+-@") && rows[0][i] != "value" {
					t.Errorf("%s has the cell %q", name, cell)
				}
			}
		}
	}
}

func TestAWithheldSiteIsNamedNowhere(t *testing.T) {
	source := inventedWave(t, 12, 2)
	mention := &source.records[4]
	mention.Site.Labels["parent"], mention.Site.Cohort, mention.Site.Origin = "WWW.Site3.test", "site3.test", "https://shop.site3.test"
	mention.Findings[0].Page, mention.Findings[0].Detail = "https://site4.test/?from=https%3A%2F%2Fsite3.test", "It leads to site3.test."
	source.wave.Provenance.ImportedFrom = []string{"site3.test.csv"}
	var entries []waves.Site
	for _, r := range source.records {
		entries = append(entries, waves.Site{Domain: r.Site.Key, Pinned: true, Pages: []string{"https://" + r.Site.Key + "/a", "https://site3.test/b"}})
	}
	entries[3].Pages = nil
	manifest, err := waves.New(waves.Defaults("invented", "publisher"), entries...)
	if err != nil {
		t.Fatal(err)
	}
	first := publish(t, source, Options{Meta: meta("1")})
	source.records[3].Findings, source.records[5].Findings = nil, nil
	second := publish(t, source, Options{Meta: meta("2"), Supersedes: first, Note: "We mended site3.test."})
	if log := textsIn(t, second)[changelogFile]; !strings.Contains(log, "| site3.test |") || !strings.Contains(log, "Changed: 2.") {
		t.Errorf("the changelog lacks a changed site:\n%s", log)
	}

	source.withhold(3)
	third := publish(t, source, Options{Meta: meta("3"), Supersedes: second, Note: "https://site3.test/ asked.", Manifest: manifest})
	// A dataset does not know whom it withholds, and must still not take the name from an older release.
	fourth := publish(t, open(t, third), Options{Meta: meta("4"), Supersedes: second, Note: "Again."})
	for _, dir := range []string{third, fourth} {
		texts := textsIn(t, dir)
		for name, text := range texts {
			if strings.Contains(strings.ToLower(text), "site3") {
				t.Errorf("%s names the withheld site", name)
			}
		}
		for _, want := range []string{"| site5.test |", "## Version 1", "We mended withheld.invalid.", "so not named: 1."} {
			if !strings.Contains(texts[changelogFile], want) {
				t.Errorf("the changelog lacks %q:\n%s", want, texts[changelogFile])
			}
		}
		if v, err := Verify(t.Context(), dir, nil); !v.OK || !strings.Contains(texts["sites.csv"], "\n,,{},withheld,") {
			t.Errorf("got %+v, %v, and\n%s", v, err, texts["sites.csv"])
		}
	}
	lock, err := waves.Read(filepath.Join(third, lockFile))
	if err != nil || lock.Len() != 11 || len(lock.Site(0).Pages) != 1 || lock.Rubrics[0] != "rubrics/own@v0.2.yaml" {
		t.Errorf("the lock file is %+v, %v", lock, err)
	}
}

func TestARefusedOrFailedReleaseLeavesNothing(t *testing.T) {
	source, parent := inventedWave(t, 5, 3), t.TempDir()
	first, dir := publish(t, source, Options{Meta: meta("1")}), filepath.Join(parent, "new")
	attempt := func(dir string, options Options) error {
		_, err := Publish(t.Context(), source, dir, options)
		return err
	}
	wantRefusal(t, attempt(first, Options{Meta: meta("2")}), "never overwritten")
	wantRefusal(t, attempt(dir, Options{}), "title is missing")
	wantRefusal(t, attempt(dir, Options{Meta: meta("2"), Supersedes: first}), "--note")
	wantRefusal(t, attempt(dir, Options{Meta: meta("1"), Supersedes: first, Note: "n"}), "released already")
	wantRefusal(t, attempt(dir, Options{Meta: meta("2"), Supersedes: parent, Note: "n"}), "not a dataset")
	wantRefusal(t, attempt(dir, Options{Meta: meta("2"), Supersedes: altered(t, first, "scores.csv", replacing("true", "false")), Note: "n"}), "fails its checksums")
	full := errors.New("the disk is full")
	if err := attempt(dir, Options{Meta: meta("2"), Parquet: func(context.Context, Table, string) error { return full }}); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	source.records[1].Site.State = finding.Pending
	wantRefusal(t, attempt(dir, Options{Meta: meta("2")}), "1 pending site")
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
	source.withhold(1)
	if err := attempt(parent, Options{Meta: meta("2")}); err != nil || !Is(parent) {
		t.Errorf("an empty folder was not used: %v", err)
	}
}

func TestReadMeta(t *testing.T) {
	read := func(text string) (Meta, error) {
		path := filepath.Join(t.TempDir(), "meta.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return ReadMeta(path)
	}
	const head = "title: T\nversion: 1.10\nauthors:\n  - name: Lab\n"
	got, err := read(head + "  - {family-names: Doe, orcid: 0000-0002-1825-0097, country: uk}\ndoi: https://doi.org/10.5281/zenodo.1\ndate: 2026-12-25\n")
	want := Meta{Title: "T", Version: "1.10", DOI: "10.5281/zenodo.1", Date: "2026-12-25",
		Authors: []Author{{Name: "Lab"}, {FamilyNames: "Doe", ORCID: orcidPrefix + "0000-0002-1825-0097", Country: "GB"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(err, diff)
	}
	for text, want := range map[string]string{
		"title: T\nversion: 1\n":                    "authors is missing",
		head + "date: 01/02/2026\n":                 "meta.yaml:5: date must be year-month-day",
		head + "url: lab.example\n":                 "begins with https://",
		head + "doi: zenodo.1\n":                    "doi must be",
		head + "autors: []\n":                       `did you mean "authors"`,
		head + "  - Jane Doe\n":                     "meta.yaml:5: an author needs name",
		head + "  - name: Lab\n":                    "meta.yaml:5: the author Lab is repeated",
		head + "    affiliation: University\n":      "meta.yaml:4: name is for an organisation",
		head + "    country: Germany\n":             "two-letter code",
		head + "  - {family-names: D, orcid: 12}\n": "orcid must be",
	} {
		_, err := read(text)
		wantRefusal(t, err, want)
	}
}

func TestDescriptorsPassTheirValidators(t *testing.T) {
	source, m := inventedWave(t, 25, 4), meta("1.10")
	source.withhold(0)
	m.Title, m.DOI = `"Quoted": <b>`, "10.5281/zenodo.1"
	m.Authors = append(m.Authors, Author{FamilyNames: "Example", GivenNames: "No", ORCID: "0000-0002-1825-0097", Country: "no", Affiliation: "Example Lab"})
	dir := publish(t, source, Options{Meta: m})
	for _, tool := range [][]string{{"sha256sum", "-c", sumsFile}, {"frictionless", "validate", packageFile}, {"cffconvert", "--validate"}} {
		t.Run(tool[0], func(t *testing.T) {
			if _, err := exec.LookPath(tool[0]); err != nil && os.Getenv("CI") == "" {
				t.Skipf("%s is not installed", tool[0])
			}
			command := exec.CommandContext(t.Context(), tool[0], tool[1:]...)
			command.Dir = dir
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestAnAliasOfAWithheldSiteIsPointedOut(t *testing.T) {
	source := inventedWave(t, 5, 4)
	source.withhold(0)
	source.records[1] = finding.Record{Site: finding.Site{Key: "alias.test", State: finding.Duplicate}}
	published, err := Publish(t.Context(), source, filepath.Join(t.TempDir(), "release"), Options{Meta: meta("1")})
	if err != nil || !strings.Contains(strings.Join(published.Warnings, "\n"), "alias.test leads to a withheld site") {
		t.Errorf("got %q, %v", published.Warnings, err)
	}
}

func TestAWithheldSiteDoesNotReturnUnnoticed(t *testing.T) {
	source := inventedWave(t, 5, 4)
	source.withhold(0)
	options := Options{Meta: meta("2"), Supersedes: publish(t, source, Options{Meta: meta("1")}), Note: "A new crawl."}
	published, err := Publish(t.Context(), inventedWave(t, 5, 4), filepath.Join(t.TempDir(), "release"), options)
	if err != nil || !strings.Contains(strings.Join(published.Warnings, "\n"), "and adds 1 site;") {
		t.Errorf("got %q, %v", published.Warnings, err)
	}
}
