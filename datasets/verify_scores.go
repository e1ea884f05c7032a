package datasets

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/columns"
	"github.com/sitewave-project/sitewave/internal/tables"
)

// scoreKey identifies a row of scores.csv.
type scoreKey struct{ rubric, site string }

func (k scoreKey) String() string { return k.site + " under " + k.rubric }

func compareScoreKeys(a, b scoreKey) int {
	return cmp.Or(cmp.Compare(a.rubric, b.rubric), cmp.Compare(a.site, b.site))
}

// checkScores compares scores.csv with the recomputed scores, in the columns that the release has.
func (v *verifier) checkScores(recomputed []*analysis.Scores) error {
	compared := v.dataset.schema.scores.Without("engine") // any version may verify a release

	// Each row is kept as one string, so that those of a million sites fit in memory.
	published := map[scoreKey]string{}
	for row, err := range readTable(v.dataset, v.dataset.schema.scores) {
		if err != nil {
			return err
		}
		key := scoreKey{rubric: strings.Clone(row.Rubric), site: strings.Clone(row.Site)}
		if _, repeated := published[key]; repeated {
			v.addf(scoresFile, "%s has two rows under %s", key.site, key.rubric)
		}
		published[key] = joinCells(compared, &row)
	}

	for row := range scoreRows(recomputed) {
		v.result.Scores++
		key := scoreKey{rubric: row.Rubric, site: row.Site}
		cells, exists := published[key]
		if !exists {
			v.addf(scoresFile, "there is no row for %s", key)
			continue
		}
		if found := joinCells(compared, &row); found != cells {
			v.compareScoreCells(key, compared.Names(), splitCells(cells), splitCells(found))
		}
		delete(published, key)
	}

	for _, key := range slices.SortedFunc(maps.Keys(published), compareScoreKeys) {
		v.addf(scoresFile, "the row for %s is of no audited site or stored rubric", key)
	}
	return nil
}

// joinCells returns a row's CSV cells, one on each line. No cell holds a line break.
func joinCells(table columns.Table[tables.Score], row *tables.Score) string {
	cells := make([]string, len(table.Columns))
	for i := range table.Columns {
		cells[i] = table.Columns[i].FormatCSV(row)
	}
	return strings.Join(cells, "\n")
}

func splitCells(joined string) []string { return strings.Split(joined, "\n") }

// compareScoreCells reports the first cell of a row that differs, because the others tend to follow from it.
func (v *verifier) compareScoreCells(key scoreKey, names, published, found []string) {
	comparer := jsonComparer{verifier: v, file: scoresFile, strict: true}
	before := v.result.Total
	for i, name := range names {
		comparer.compare(key.String()+": "+name, cellValue(published[i]), cellValue(found[i]))
		if v.result.Total > before {
			return
		}
	}
}

// cellValue returns a CSV cell as a JSON value, so that its numbers are compared with a tolerance.
func cellValue(cell string) any {
	if cell == "" {
		return nil
	}
	var value any
	if err := json.Unmarshal([]byte(cell), &value); err != nil {
		return cell
	}
	return value
}
