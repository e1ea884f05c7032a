package datasets

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
)

// memory is a source that ignores queries, which every reader must bear.
type memory struct {
	wave    finding.Wave
	records []finding.Record
}

func (m *memory) Wave() finding.Wave { return m.wave }

func (m *memory) Records(context.Context, finding.Query) iter.Seq2[finding.Record, error] {
	return func(yield func(finding.Record, error) bool) {
		for _, record := range m.records {
			if !yield(record, nil) {
				return
			}
		}
	}
}

func (m *memory) withhold(site int) {
	m.records[site] = finding.Record{Site: finding.Site{Key: m.records[site].Site.Key, State: finding.Withheld}}
}

var awkward = []string{"", "plain", "=1+1", "'=1", "''@x", "-3", " +a ", `say "hi", then`, "'quoted'", "Küche; 日本", "<b>|</b>", "null"}

// inventedWave has sites site0.test, site1.test and so on, of which the last is unreachable.
func inventedWave(t testing.TB, sites int, seed uint64) *memory {
	t.Helper()
	own, err := rubrics.Parse("own", []byte("extends: sari@v0.2\nid: own\nbands: {levels: [{min: 50, label: +A}, {min: 0, label: B}]}\n"+
		"gates: [{id: bare, all_zero: [llms.present], cap: 55}]\n"))
	if err != nil {
		t.Fatal(err)
	}
	m := &memory{wave: finding.Wave{
		ID: "invented", Title: "Invented sites", Vertical: finding.Publisher, PagesPerSite: 3, Listed: sites, FindingSet: 1,
		Collectors: []finding.Collector{finding.Core}, Rubrics: []finding.Rubric{own.Stored(true), builtin("sari@v0.3").Stored(false)},
		Collected: own.Scorer(finding.Publisher).Reads(),
	}}
	for _, id := range m.wave.Collected {
		scope := finding.OncePerSite
		if strings.HasPrefix(id, "page.") || strings.HasPrefix(id, "article.") {
			scope = finding.SampledPage
		}
		m.wave.Checks = append(m.wave.Checks, finding.Check{ID: id, Revision: 1, Title: id, Scope: scope, Collector: finding.Core, Class: finding.Deterministic})
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range sites - 1 {
		m.records = append(m.records, inventedSite(random, fmt.Sprintf("site%d.test", i), m.wave.Checks))
	}
	m.records = append(m.records, finding.Record{Site: finding.Site{Key: "dead.test", State: finding.Unreachable, Reason: finding.Network, Confidence: finding.Low, Attempt: 2}})
	return m
}

func inventedSite(random *rand.Rand, key string, checks []finding.Check) finding.Record {
	word := func() string { return awkward[random.IntN(len(awkward))] }
	r := finding.Record{Site: finding.Site{
		Key: key, Cohort: word(), Labels: map[string]string{"note": "a" + word()}, State: finding.Audited, Origin: "https://" + key,
		Pages: 1, Confidence: confidences[random.IntN(3)], Attempt: 1, ScanID: "scan", ScannedAt: time.Unix(1.8e9, random.Int64N(1e9)).UTC(),
	}}
	for _, check := range checks {
		f := finding.Finding{
			Site: key, Check: check.ID, Revision: 1, Role: finding.RoleSite, Confidence: finding.High, Detail: word(), Quote: "the site's own words",
			Status: []finding.Status{finding.Pass, finding.Pass, finding.Warn, finding.Fail, finding.Skip}[random.IntN(5)],
		}
		if check.Scope != finding.OncePerSite {
			f.Role, f.Page = finding.RoleSample, "https://"+key+"/story?a=1,2"
		}
		if random.IntN(3) == 0 {
			f.Value = new(random.NormFloat64() * 1e3)
		}
		r.Findings = append(r.Findings, f)
	}
	r.Bots = []finding.BotPolicy{
		{Bot: "GPTBot", Class: "training", Named: new(true), Allowed: new(false), Line: 2, Rule: "Disallow: /", Enforced: finding.TreatedBlock},
		{Bot: "CCBot", Class: "other"},
	}
	return r
}

func meta(version string) Meta {
	return Meta{Title: "Invented", Version: version, Authors: []Author{{Name: "Example Lab"}}, Date: "2026-12-25", URL: "https://lab.example"}
}

func publish(t testing.TB, source finding.Source, options Options) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "release")
	if _, err := Publish(t.Context(), source, dir, options); err != nil {
		t.Fatal(err)
	}
	return dir
}

func open(t testing.TB, dir string) *Dataset {
	t.Helper()
	d, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func readAll(ctx context.Context, source finding.Source, q finding.Query) (records []finding.Record, err error) {
	for record, err := range source.Records(ctx, q) {
		if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func textsIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		texts[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

// altered returns a copy of a release in which one file is edited.
func altered(t testing.TB, dir, name string, edit func(string) string) string {
	t.Helper()
	target, before := t.TempDir(), textsIn(t, dir)[name]
	if err := os.CopyFS(target, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	if edit(before) == before {
		t.Fatalf("the edit leaves %s as it was", name)
	}
	if err := os.WriteFile(filepath.Join(target, name), []byte(edit(before)), 0o600); err != nil {
		t.Fatal(err)
	}
	return target
}

func replacing(old, with string) func(string) string {
	return func(text string) string { return strings.Replace(text, old, with, 1) }
}

func wantRefusal(t testing.TB, err error, want string) {
	t.Helper()
	if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want bad input with %q", err, want)
	}
}
