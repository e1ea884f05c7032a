package audit_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func TestADatasetIsToldFromARun(t *testing.T) {
	_, err := audit.Withhold(t.Context(), filepath.Dir(writeFile(t, "datapackage.json", "{}")), "a.test")
	expectRefusal(t, err, "a published dataset")
}

func TestAWavesOwnRubricFileGoesWithItsLock(t *testing.T) {
	t.Parallel()
	own := func(weight int) string {
		return writeFile(t, "own.yaml", fmt.Sprintf("extends: sari@v0.2\nid: own\nversion: v1\nweights: {llms.present: %d}\n", weight))
	}
	dir := crawledRun(t, waveWith(t, func(s *waves.Settings) { s.Rubrics = []string{own(60)} }, serveSite(t).Site))
	lock, err := waves.Read(filepath.Join(dir, "wave.lock.yaml"))
	succeed(t, err)
	_, err = audit.Crawl(t.Context(), lock, newFolder(t), onLoopback())
	succeed(t, err)

	more, err := rubrics.Load("sari@v0.3")
	succeed(t, err)
	succeed(t, audit.SaveScores(t.Context(), dir, 0, more, more))
	expectRows(t, dir, "SELECT rubric, score FROM scores ORDER BY ALL", "own@v1 40", "sari@v0.3 3")
	redefined, err := rubrics.Load(own(1))
	succeed(t, err)
	expectRefusal(t, audit.SaveScores(t.Context(), dir, 0, redefined), "own@v1")
}
