package report

import (
	"path"
	"strings"
	"testing"
)

func TestEveryPageWithFiguresWarnsOfOutdatedFindings(t *testing.T) {
	w := inventWave(t, "sari@v0.2", 4)
	w.wave.Provenance.OutdatedSites = 1
	for name, text := range writeReport(t, w, t.TempDir(), Options{}) {
		if path.Ext(name) == ".html" && !strings.Contains(text, "another revision of the checks") {
			t.Errorf("%s has no warning", name)
		}
	}
}
