package report

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func TestReportIsSelfContainedAndRepeatable(t *testing.T) {
	const markup = `"><img src=x onerror=alert(1)> 東京 é`
	w := inventWave(t, "sari@v0.2", 25)
	w.wave.Title, w.records[0].Site.Cohort, w.records[1].Site.Key = markup, markup, "../"+markup
	w.records[0].Findings[0].Detail, w.records[0].Findings[0].Quote = markup, "the site's own words"
	files := written(t, w, t.TempDir(), Options{})
	if !maps.Equal(files, written(t, w, t.TempDir(), Options{})) {
		t.Error("a second report has other bytes")
	}
	if !strings.Contains(files["index.html"], "a mean of "+score(w.scores(t, nil).Summary().Mean).String()) {
		t.Error("the overview lacks the mean")
	}
	if pdf := files["figures/rescore-sari@v0.3.pdf"]; !strings.Contains(pdf, "/CreationDate (D:20000101000000)") {
		t.Error("the comparison with sari@v0.3 is no PDF with a fixed date")
	}
	reference := regexp.MustCompile(`<(?:a|link|script)[^>]* (?:href|src)="([^"#]+)`)
	for name, text := range files {
		if !strings.HasSuffix(name, ".pdf") && strings.Contains(text, "<img") || strings.Contains(text, "own words") {
			t.Errorf("%s holds markup or a quote from a site", name)
		}
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			if _, exists := files[path.Join(path.Dir(name), match[1])]; !exists && match[1] != "data:," {
				t.Errorf("%s leads to %s, which is not in the report", name, match[1])
			}
		}
	}
}

func TestWithheldSiteLeavesAnOlderReport(t *testing.T) {
	const key = "shop-3.test"
	w, dir := inventWave(t, "sari@v0.2", 12), t.TempDir()
	w.records[0].Findings[0].Detail = "leads to https://www." + key + "/a"
	w.wave.Title, w.records[1].Site.Cohort, w.records[2].Site.Origin = "Rivals of "+key, "owned by "+key, "https://outlet."+key
	if _, exists := written(t, w, dir, Options{})[sitePath(key)]; !exists {
		t.Fatal("the site has no page to begin with")
	}
	if err := os.WriteFile(filepath.Join(dir, "CNAME"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	w.records[3] = finding.Record{Site: finding.Site{Key: key, State: finding.Withheld}}
	files := written(t, w, dir, Options{})
	for name, text := range files {
		if strings.Contains(name+text, key) {
			t.Errorf("%s names the withheld site", name)
		}
	}
	if files["CNAME"] != "mine" || !strings.Contains(files["index.html"], "1 withheld") {
		t.Error("the user's file is gone, or the withheld site is not counted")
	}
}

func TestLargeWaveSaysThatItsPagesAreBounded(t *testing.T) {
	files := written(t, inventWave(t, "aur@v1.0.1", 30), t.TempDir(), Options{SitePages: 4})
	maps.DeleteFunc(files, func(name, _ string) bool { return name != "index.html" && path.Dir(name) != "sites" })
	if len(files) != 5 || !strings.Contains(files["index.html"], "only the best 4 of its 30 audited sites") {
		t.Errorf("%d site pages, or no word of the bound", len(files)-1)
	}
}

func TestWavesWithNextToNothingAreReported(t *testing.T) {
	for want, edit := range map[string]func(*finding.Site){
		"The one scored site":  func(*finding.Site) {},
		"No site is scored":    func(s *finding.Site) { s.Confidence = finding.Low },
		"1 unreachable":        func(s *finding.Site) { s.State = finding.Unreachable },
		"has 1 pending site o": func(s *finding.Site) { s.State = finding.Pending },
	} {
		w := inventWave(t, "sari@v0.2", 1)
		edit(&w.records[0].Site)
		if !strings.Contains(written(t, w, t.TempDir(), Options{})["index.html"], want) {
			t.Errorf("the overview does not say %q", want)
		}
	}
}

func TestAnotherFolderIsNotWrittenOver(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Write(t.Context(), inventWave(t, "sari@v0.2", 3), dir, Options{}); !badinput.Is(err) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestFileNames(t *testing.T) {
	for name, want := range map[string]string{
		"example.test": "example.test", "127.0.0.1:8080": "127.0.0.1~3a8080", "../a": "~2e.~2fa", "aux.test": "~61ux.test", "x.A~": "x.~41~7e",
	} {
		if got := fileName(name); got != want {
			t.Errorf("fileName(%q) = %q, want %q", name, got, want)
		}
	}
	if long := strings.Repeat("a", 300); len(fileName(long)) > 240 || fileName(long) == fileName(long+"b") {
		t.Error("long names are not cut, or collide")
	}
}

func TestBotsAreCountedByStatementAndTreatment(t *testing.T) {
	var s study
	for _, policy := range []finding.BotPolicy{
		{Allowed: new(true), Enforced: finding.TreatedChallenge}, {Allowed: new(true), Enforced: finding.TreatedShell},
		{Allowed: new(false), Named: new(true), Enforced: finding.TreatedContent}, {Allowed: new(false)}, {Enforced: finding.TreatedBlock},
	} {
		s.tallyBots(finding.Record{Bots: []finding.BotPolicy{policy}})
	}
	s.tallyBots(finding.Record{Site: finding.Site{ScannerBlocked: true}, Bots: []finding.BotPolicy{{Allowed: new(true), Enforced: finding.TreatedBlock}}})
	if want := (botTally{read: 5, named: 1, disallowed: 2, allowedAndServed: 1, allowedButRefused: 1, disallowedButServed: 1}); *s.bots[0] != want {
		t.Errorf("got %+v, want %+v", *s.bots[0], want)
	}
}

func TestMethodologyOfARelease(t *testing.T) {
	release := Release{Title: "Stores", Version: "1.0.0", Authors: []string{"Example Lab"}, Date: "2026-06-01", DOI: "10.5555/example", Contact: "desk@lab.test"}
	d, err := Methodology(t.Context(), inventWave(t, "sari@v0.2", 10), release)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := d.WriteMarkdown(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| 10 | 10 | 9 | 1 |", "on 2026-05-08", "| llms.present | 10.0 | 10 † |", "Under sari@v0.3 (n = 9) the median", "| shop-9.test | challenged |",
		"desk@lab.test", "Example Lab (2026). Stores (version 1.0.0) [Data set]. https://doi.org/10.5555/example", "Nouriel",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the methodology lacks %q", want)
		}
	}
}
