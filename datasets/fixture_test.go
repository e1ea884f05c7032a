package datasets

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
)

// memorySource is a source that yields all its records whatever the query.
type memorySource struct {
	wave    finding.Wave
	records []finding.Record
}

func (m *memorySource) Wave() finding.Wave { return m.wave }

func (m *memorySource) Records(context.Context, finding.Query) iter.Seq2[finding.Record, error] {
	return func(yield func(finding.Record, error) bool) {
		for _, record := range m.records {
			if !yield(record, nil) {
				return
			}
		}
	}
}

func (m *memorySource) withhold(index int) {
	m.records[index] = finding.Record{Site: finding.Site{Key: m.records[index].Site.Key, State: finding.Withheld}}
}

const (
	ownRubric = `extends: sari@v0.2
id: own
bands: {levels: [{min: 50, label: +A}, {min: 0, label: B}]}
gates: [{id: bare, all_zero: [llms.present], cap: 55}]
`
	siteQuote = "the site's own words"
)

// awkwardTexts need quoting, guarding or escaping in CSV or Markdown.
var awkwardTexts = []string{
	"", "plain", "=1+1", "'=1", "''@x", "-3", " +a ", `say "hi", then`, "'quoted'", "Küche; 日本", "<b>|</b>", "null",
}

// inventedWave has the audited sites site0.test, site1.test and so on, and last dead.test, which is unreachable.
func inventedWave(t testing.TB, sites int, seed uint64) *memorySource {
	t.Helper()
	own, err := rubrics.Parse("own", []byte(ownRubric))
	if err != nil {
		t.Fatal(err)
	}
	source := &memorySource{wave: finding.Wave{
		ID:           "invented",
		Title:        "Invented sites",
		Vertical:     finding.Publisher,
		PagesPerSite: 3,
		Listed:       sites,
		FindingSet:   1,
		Collectors:   []finding.Collector{finding.Core},
		Rubrics:      []finding.Rubric{own.Stored(true), builtinRubric("sari@v0.3").Stored(false)},
		Collected:    own.Scorer(finding.Publisher).Reads(),
		Provenance:   finding.Provenance{SamplerRevisions: []int{2, 3}},
	}}
	for _, id := range source.wave.Collected {
		check := finding.Check{
			ID:        id,
			Revision:  1,
			Title:     id,
			Scope:     finding.OncePerSite,
			Collector: finding.Core,
			Class:     finding.Deterministic,
		}
		if strings.HasPrefix(id, "page.") || strings.HasPrefix(id, "article.") {
			check.Scope = finding.SampledPage
		}
		source.wave.Checks = append(source.wave.Checks, check)
	}

	random := rand.New(rand.NewPCG(seed, 0))
	for i := range sites - 1 {
		source.records = append(source.records, inventedSite(random, fmt.Sprintf("site%d.test", i), source.wave.Checks))
	}
	dead := finding.Site{Key: "dead.test", State: finding.Unreachable, Reason: finding.Network, Confidence: finding.Low, Attempt: 2}
	source.records = append(source.records, finding.Record{Site: dead})
	return source
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func inventedSite(random *rand.Rand, key string, checks []finding.Check) finding.Record {
	record := finding.Record{Site: finding.Site{
		Key:        key,
		Cohort:     pick(random, awkwardTexts...),
		Labels:     map[string]string{"note": "a" + pick(random, awkwardTexts...)},
		State:      finding.Audited,
		Origin:     "https://" + key,
		Pages:      1,
		Confidence: pick(random, finding.High, finding.Medium, finding.Low),
		Attempt:    1,
		ScanID:     "scan",
		ScannedAt:  time.Unix(1.8e9, random.Int64N(1e9)).UTC(),
	}}

	for _, check := range checks {
		f := finding.Finding{
			Site:       key,
			Check:      check.ID,
			Revision:   1,
			Role:       finding.RoleSite,
			Confidence: finding.High,
			Detail:     pick(random, awkwardTexts...),
			Quote:      siteQuote,
			Status:     pick(random, finding.Pass, finding.Pass, finding.Warn, finding.Fail, finding.Skip),
		}
		if check.Scope != finding.OncePerSite {
			f.Role = finding.RoleSample
			f.Page = "https://" + key + "/story?a=1,2"
		}
		if random.IntN(3) == 0 {
			f.Value = new(random.NormFloat64() * 1e3)
		}
		record.Findings = append(record.Findings, f)
	}

	record.Bots = []finding.BotPolicy{
		{
			Bot:      "GPTBot",
			Class:    "training",
			Named:    new(true),
			Allowed:  new(false),
			Line:     2,
			Rule:     "Disallow: /",
			Enforced: finding.TreatedBlock,
		},
		{Bot: "CCBot", Class: "other"},
	}
	return record
}

func meta(version string) Meta {
	return Meta{
		Title:   "Invented",
		Version: version,
		Authors: []Author{{Name: "Example Lab"}},
		Date:    "2026-12-25",
		URL:     "https://lab.example",
	}
}

// publish publishes a source in a new folder, and returns the folder.
func publish(t testing.TB, source finding.Source, options Options) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "release")
	if _, err := Publish(t.Context(), source, dir, options); err != nil {
		t.Fatal(err)
	}
	return dir
}

func publishInvented(t testing.TB, sites int, seed uint64) string {
	t.Helper()
	return publish(t, inventedWave(t, sites, seed), Options{Meta: meta("1")})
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

func verify(t testing.TB, dir string) Verification {
	t.Helper()
	verification, err := Verify(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	return verification
}

// readRecords returns the records that a source yields before any error.
func readRecords(ctx context.Context, source finding.Source, q finding.Query) ([]finding.Record, error) {
	var records []finding.Record
	for record, err := range source.Records(ctx, q) {
		if err != nil {
			return records, err
		}
		records = append(records, record)
	}
	return records, nil
}

func mustReadRecords(t testing.TB, source finding.Source, q finding.Query) []finding.Record {
	t.Helper()
	records, err := readRecords(t.Context(), source, q)
	if err != nil || len(records) == 0 {
		t.Fatalf("read %d records: %v", len(records), err)
	}
	return records
}

// filesIn returns the content of each file of a release, by its path.
func filesIn(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("read %d files: %v", len(files), err)
	}
	return files
}

// edit changes the text of a file.
type edit func(string) string

// replacing returns an edit of the first occurrence of a text.
func replacing(old, replacement string) edit {
	return func(text string) string { return strings.Replace(text, old, replacement, 1) }
}

// replacingPattern returns an edit of every match of a regular expression.
func replacingPattern(pattern, replacement string) edit {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, replacement) }
}

// altered returns a copy of a release in which one file is edited. Each edit must change something.
func altered(t testing.TB, dir, name string, edits ...edit) string {
	t.Helper()
	text := filesIn(t, dir)[name]
	for i, edit := range edits {
		edited := edit(text)
		if edited == text {
			t.Fatalf("edit %d leaves %s as it was", i, name)
		}
		text = edited
	}

	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(copied, name), text)
	return copied
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// resealed gives an altered release the right checksums and sizes, as a forger would, so that only its figures can be wrong.
func resealed(t testing.TB, dir string) string {
	t.Helper()
	d, err := openFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()

	// Each descriptor gives a table's size shortly before its checksum.
	files := filesIn(t, dir)
	for _, table := range []string{sitesFile, findingsFile, scoresFile, botsFile} {
		found, err := d.digest(table)
		if err != nil {
			t.Fatal(err)
		}
		values := fmt.Sprintf("${1}%d${2}%s", found.bytes, found.sha256)
		inPackage := replacingPattern(`(?s)("path": "`+table+`".*?"bytes": )\d+(.*?"sha256:)\w+`, values)
		inCroissant := replacingPattern(`(?s)("contentUrl": "`+table+`".*?"contentSize": ")\d+(.*?"sha256": ")\w+`, values)
		files[packageFile] = inPackage(files[packageFile])
		files[croissantFile] = inCroissant(files[croissantFile])
	}
	writeFile(t, d.path(packageFile), files[packageFile])
	writeFile(t, d.path(croissantFile), files[croissantFile])

	digests := inventory{}
	if err := digests.addNew(t.Context(), d); err != nil {
		t.Fatal(err)
	}
	delete(digests, sumsFile)
	writeFile(t, d.path(sumsFile), string(digests.sums()))
	return dir
}

func fileNamesIn(t testing.TB, dir string) []string {
	t.Helper()
	return slices.Sorted(maps.Keys(filesIn(t, dir)))
}

func wantRefusal(t testing.TB, err error, want string) {
	t.Helper()
	if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want bad input with %q", err, want)
	}
}
