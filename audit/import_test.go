package audit_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
)

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	succeed(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestImportReadsCellsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	dir := newFolder(t)
	imported, err := audit.Import(t.Context(), writeFile(t, "t.csv", "\ufeffOur findings\r\n\r\nSite;Confidence;LLMS.present;x.n;Remarks\r\n"+
		"https://www.A.test/;;Yes;0,5;seen twice\r\nb.test;Low;FALSE;0\r\nc.test;medium;;−1e3\r\n;;warn;\r\nd.test;; warn ;1.25\r\nb.test;low;no;0.0\r\n"), dir, audit.ImportOptions{})
	succeed(t, err)
	if imported.Sites != 4 || len(imported.Warnings) != 3 {
		t.Errorf("got %+v", imported)
	}
	expectRows(t, dir, `SELECT site, status, value, reason FROM findings ORDER BY "check", site`,
		"a.test pass <nil> <nil>", "b.test fail <nil> absent", "c.test skip <nil> not_collected", "d.test warn <nil> <nil>",
		"a.test pass 0.5 <nil>", "b.test fail 0 absent", "c.test pass -1000 <nil>", "d.test pass 1.25 <nil>")
	expectRows(t, dir, "SELECT site, confidence, score, rank FROM scores ORDER BY site",
		"a.test high 10 1", "b.test low 0 <nil>", "c.test medium 0 3", "d.test high 5 2")
}

func TestImportNamesWhatIsWrongAndLeavesNothing(t *testing.T) {
	for table, naming := range map[string]string{
		"site,x.a\na.test,maybe\n":             `column x.a: "maybe"`,
		"site,x.a\na.test,NaN\n":               `"NaN" is not a finding`,
		"site,x.a\na.test,1e999\n":             "too large",
		"site,x.a\na.test,\"1,234\"\n":         "more than one way",
		"site;x.a\na.test;1.234,5\n":           "more than one way",
		"site;x.a\na.test;1.234\nb.test;0,5\n": "may mark thousands",
		"site,x.a\na.test,45%\n":               "share of 1 or of 100",
		"site,x.a\na.test,0,5\n":               "column 3 has no heading",
		"site,x.a\na.test,1\nwww.a.test,2\n":   "also in row 2",
		"site,x.a\na.test,1\nnot a site,2\n":   "column site",
		"site,x.a,X.A\na.test,1,2\n":           "columns 2 and 3",
		"site,llms.presnt\na.test,yes\n":       `did you mean "llms.present"`,
		"site,confidence,x.a\na.test,hih,1\n":  `did you mean "high"`,
		"site,cohort\na.test,daily\n":          "no column holds findings",
		"site,x.a\n":                           "no row",
		"a.test,1\n":                           "no header",
	} {
		dir := newFolder(t)
		_, err := audit.Import(t.Context(), writeFile(t, "t.csv", table), dir, audit.ImportOptions{})
		expectRefusal(t, err, naming)
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%q left a folder", table)
		}
	}
}

func TestAJoinedSignalOutlastsRetryAndRecheck(t *testing.T) {
	t.Parallel()
	flaky, rowless, removed := serveSite(t), serveSite(t), serveSite(t)
	flaky.llmsStatus.Store(http.StatusServiceUnavailable)
	wave := waveWith(t, nil, flaky.Site, rowless.Site, removed.Site)
	original := crawledRun(t, wave)
	_, err := audit.Withhold(t.Context(), original, removed.Domain)
	succeed(t, err)
	before := recordsOf(t, original)
	run, err := audit.Open(t.Context(), original, audit.OpenOptions{})
	succeed(t, err)
	defer run.Close()
	onto := func(source finding.Source, table string) (string, error) {
		dir := newFolder(t)
		_, err := audit.Import(t.Context(), writeFile(t, "t.csv", table), dir, audit.ImportOptions{Onto: source})
		return dir, err
	}
	_, err = onto(run, "site,llms.present\n"+flaky.Domain+",yes\n")
	expectRefusal(t, err, "never replaced")
	_, err = onto(run, "site,x.a\nunlisted.test,yes\n")
	expectRefusal(t, err, "none of its sites")

	table := "site,x.a,perf.weight\n" + flaky.Domain + ",yes,700\n"
	dir, err := onto(run, table)
	succeed(t, err)
	fromAnySource, err := onto(struct{ finding.Source }{run}, table)
	succeed(t, err)
	if diff := cmp.Diff(recordsOf(t, dir)[:2], recordsOf(t, fromAnySource)[:2]); diff != "" {
		t.Error(diff)
	}
	expectRows(t, fromAnySource, "SELECT state FROM sites", "audited", "audited", "withheld")

	flaky.llmsStatus.Store(http.StatusOK)
	options := onLoopback()
	options.Retry = true
	_, err = audit.Crawl(t.Context(), wave, dir, options)
	succeed(t, err)
	_, err = audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	expectRows(t, dir, `SELECT attempt, "check", status FROM findings JOIN sites USING (site) WHERE "check" IN ('x.a', 'perf.weight') ORDER BY ALL`,
		"1 perf.weight skip", "1 x.a skip", "2 perf.weight pass", "2 x.a pass")
	if diff := cmp.Diff(before, recordsOf(t, original)); diff != "" {
		t.Errorf("the original changed: %s", diff)
	}
}
