package datasets

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/version"
)

// resealed gives an altered release right checksums again, so that only its figures can betray it.
func resealed(t *testing.T, original, dir string) string {
	t.Helper()
	target := &Dataset{dir: dir, contents: open(t, original).contents}
	var err error
	if target.root, err = os.OpenRoot(dir); err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	for _, name := range []string{sumsFile, packageFile, croissantFile} {
		if err := target.root.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := (draft{target}).describe(t.Context()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func matching(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

func TestVerifyNamesWhatDiffers(t *testing.T) {
	dir := publish(t, inventedWave(t, 25, 5), Options{Meta: meta("1")})
	if v, err := Verify(t.Context(), dir, nil); !v.OK || v.Scores != 48 || len(v.Notes) > 0 {
		t.Fatalf("got %+v, %v", v, err)
	}
	mean := score(*open(t, dir).contents.Releases[0].Headline.Mean).String()
	for _, c := range []struct {
		file string
		edit func(string) string
		want string
	}{
		{"findings.csv", matching(`(llms.present,1,site,,)fail`, "${1}pass"), "scores.csv site"},
		{"findings.csv", matching(`(llms.present,1,site,,)fail`, "${1}pass"), "summary.json adoption.llms.present.count"},
		{"findings.csv", replacing(",pass,", ",maybe,"), "status must be one of"},
		{"sites.csv", replacing(",high,", ",low,"), "summary.json scored"},
		{"scores.csv", matching(`(?m)^(site1.test,sari@v0.3,)\d+`, "${1}99"), "scores.csv site1.test under sari@v0.3: score"},
		{"scores.csv", replacing("site1.test", "site2.test"), "site2.test has two rows"},
		{"scores.csv", replacing("site1.test", "other.test"), "no row for site1.test"},
		{"scores.csv", replacing("site1.test", "other.test"), "the row for other.test"},
		{summaryFile, matching(`"median": \d+`, `"median": 99`), "summary.json median"},
		{summaryFile, matching(`"median"`, `"middle"`), "summary.json median"},
		{releaseFile, matching(`"mean": \d+`, `"mean": 99`), "release.json headline.mean"},
		{readmeFile, replacing(mean, "99.9"), "README.md line"},
		{readmeFile, replacing("a mean of "+mean, "an average of 99.9"), "README.md line"},
		{readmeFile, matching(`(?m)^Every mean.*\n`, ""), "README.md number of lines"},
		{licenceFile, replacing("Example Lab", "Another Lab"), "LICENSE line 2"},
		{"rubrics/sari@v0.2.yaml", replacing("weight: 10", "weight: 11"), "not the built-in rubric"},
		{changelogFile, replacing(mean, "99.9"), "CHANGELOG.md line"},
		{"rubrics/own@v0.2.yaml", replacing("cap: 55", "cap: 99"), "not the rubric that the scores were made with"},
	} {
		forged := altered(t, dir, c.file, c.edit)
		if v, err := Verify(t.Context(), forged, nil); err != nil || v.OK || v.Differences[0].File+v.Differences[0].What != c.file+"checksum" {
			t.Errorf("a changed %s gave %+v, %v", c.file, v, err)
		}
		v, err := Verify(t.Context(), resealed(t, dir, forged), nil)
		if err != nil || v.OK || !slices.ContainsFunc(v.Differences, func(d Difference) bool { return strings.Contains(d.File+" "+d.What, c.want) }) {
			t.Errorf("a resealed %s gave %+v, %v; want %q", c.file, v, err, c.want)
		}
	}
}

func TestVerifyHoldsTheDescriptorsToTheRelease(t *testing.T) {
	dir := publish(t, inventedWave(t, 5, 6), Options{Meta: meta("1")})
	for _, name := range []string{citationFile, zenodoFile, packageFile, croissantFile} {
		forged := altered(t, dir, name, replacing("Example Lab", "Another Lab"))
		sum := func(dir string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(textsIn(t, dir)[name]))) }
		v, err := Verify(t.Context(), altered(t, forged, sumsFile, replacing(sum(dir), sum(forged))), nil)
		if err != nil || v.Total != 1 || v.Differences[0].File != name {
			t.Errorf("another author in %s gave %+v, %v", name, v, err)
		}
	}
}

func TestVerifyMissesNoFile(t *testing.T) {
	dir := publish(t, inventedWave(t, 5, 6), Options{Meta: meta("1")})
	for name := range textsIn(t, dir) {
		copied := altered(t, dir, name, func(string) string { return "" })
		for range 2 { // empty, then missing
			if v, err := Verify(t.Context(), copied, nil); v.OK || err != nil {
				t.Errorf("without %s: %+v, %v", name, v, err)
			}
			_ = os.Remove(filepath.Join(copied, name))
		}
	}
}

func TestAnotherVersionsReleaseVerifies(t *testing.T) {
	original := publish(t, inventedWave(t, 5, 7), Options{Meta: meta("1")})
	dir := altered(t, original, summaryFile, matching(`\s*"scanner_blocked": \d+,`, ""))
	for _, name := range []string{releaseFile, summaryFile, "scores.csv"} {
		dir = altered(t, dir, name, matching(regexp.QuoteMeta(version.Engine), "0.0.0-old"))
	}
	dir = altered(t, dir, readmeFile, replacing("Data dictionary", "Columns"))
	if v, err := Verify(t.Context(), resealed(t, original, dir), nil); !v.OK || len(v.Notes) != 1 {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := altered(t, publish(t, inventedWave(t, 5, 8), Options{Meta: meta("1")}), packageFile, replacing(fmt.Sprint(`"format": `, format), `"format": 99`))
	_, err := Open(dir)
	wantRefusal(t, err, "format 99, newer")
	_, err = Verify(t.Context(), dir, nil)
	wantRefusal(t, err, "format 99, newer")
	_, err = Open(altered(t, dir, packageFile, func(string) string { return `{"name": "other"}` }))
	wantRefusal(t, err, "not one that Sitewave published")
}

// A table that has lost rows or their order would otherwise read as skips, and give plausible scores.
func TestDamagedTablesAreNeverRead(t *testing.T) {
	dir := publish(t, inventedWave(t, 5, 9), Options{Meta: meta("1")})
	onLines := func(edit func([]string) []string) func(string) string {
		return func(text string) string { return strings.Join(edit(slices.Collect(strings.Lines(text))), "") }
	}
	for want, edit := range map[string]func(string) string{
		"it has 29 rows, not 68": onLines(func(lines []string) []string { return lines[:30] }),
		"another order":          onLines(func(lines []string) []string { slices.Reverse(lines[1:]); return lines }),
		`no column "site"`:       matching(",", ";"),
		"line 2: revision must":  replacing(",1,site,", ",one,site,"),
	} {
		records, err := readAll(t.Context(), open(t, altered(t, dir, "findings.csv", edit)), finding.Query{Sites: []string{"site0.test"}})
		if wantRefusal(t, err, want); records != nil {
			t.Errorf("%s: a site was read first", want)
		}
	}
}

func TestWindowsLineEndsReadTheSame(t *testing.T) {
	dir := publish(t, inventedWave(t, 5, 10), Options{Meta: meta("1")})
	want, _ := readAll(t.Context(), open(t, dir), finding.Query{Bots: true})
	for name := range textsIn(t, dir) {
		dir = altered(t, dir, name, func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") })
	}
	if got, err := readAll(t.Context(), open(t, dir), finding.Query{Bots: true}); err != nil || !cmp.Equal(want, got) {
		t.Error(err, cmp.Diff(want, got))
	}
}
