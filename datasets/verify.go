package datasets

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/rubrics"
)

const (
	maxPerFile = 20   // differences that are given in full
	tolerance  = 1e-8 // another processor may round the ninth decimal the other way
)

// Verification is what [Verify] found.
type Verification struct {
	OK          bool         `json:"ok"`
	Title       string       `json:"title"`
	Version     string       `json:"version"`
	Files       int          `json:"files"`       // whose checksums were checked
	Scores      int          `json:"scores"`      // that were recomputed
	Total       int          `json:"total"`       // how many differences there are
	Differences []Difference `json:"differences"` // the first twenty of each file
	Notes       []string     `json:"notes"`       // what was not checked

	perFile       map[string]int
	byOtherEngine bool // it may have other words, and fewer figures
}

// Difference is a place where a release says one thing and its rows or bytes give another.
// Where there are no two values to set side by side, What says it all.
type Difference struct {
	File      string `json:"file"`
	What      string `json:"what"`
	Published string `json:"published"`
	Found     string `json:"found"`
}

func (v *Verification) differs(file, what, published, found string) {
	v.Total++
	if v.perFile[file]++; v.perFile[file] <= maxPerFile {
		v.Differences = append(v.Differences, Difference{file, what, published, found})
	}
}

func (v *Verification) note(format string, args ...any) {
	v.Notes = append(v.Notes, fmt.Sprintf(format, args...))
}

// Verify checks a release's checksums, then recomputes its scores and headlines from its rows.
// Damage is a [Difference]. An error means that the folder holds no release that this version can judge.
func Verify(ctx context.Context, dir string, progress Progress) (Verification, error) {
	d, err := openFolder(dir)
	if err != nil {
		return Verification{}, err
	}
	defer d.Close()
	v := newVerification()
	files, err := d.checkSums(ctx, v)
	if err = v.tolerate(err); err == nil {
		err = v.tolerate(d.checkFigures(ctx, files, v, progress))
	}
	v.OK = err == nil && v.Total == 0
	return *v, err
}

func newVerification() *Verification {
	return &Verification{Differences: []Difference{}, Notes: []string{}, perFile: map[string]int{}}
}

// tolerate turns a file that cannot be read as it should into a difference.
func (v *Verification) tolerate(err error) error {
	if !badinput.Is(err) {
		return err
	}
	file, cause := releaseFile, err // what else is refused follows from the wave's description
	if broken, ok := errors.AsType[*damage](err); ok {
		file, cause = broken.file, broken.cause
	}
	v.differs(file, fmt.Sprintf("%v, so what rests on it was not checked", cause), "", "")
	return nil
}

func (d *Dataset) checkFigures(ctx context.Context, files inventory, v *Verification, progress Progress) error {
	if err := d.load(); err != nil {
		return err
	}
	v.Title, v.Version, v.byOtherEngine = d.Meta().Title, d.Meta().Version, d.contents.Engine != version.Engine
	all, err := d.score(ctx, progress)
	if err != nil {
		return err
	}
	summary := all[0].Summary()
	var published any
	if err := cmp.Or(d.checkRubrics(files, v), d.checkDescriptors(files, v), d.checkScores(all, v), d.readJSON(summaryFile, &published)); err != nil {
		return err
	}
	v.compare(summaryFile, "", published, asJSON(summary))
	v.compare(releaseFile, "headline", asJSON(d.contents.Releases[0].Headline), asJSON(headlineOf(summary)))
	d.contents.Releases[0].Headline = headlineOf(summary)
	texts, err := d.texts(ctx)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		err = cmp.Or(err, d.checkText(name, texts[name], v))
	}
	return cmp.Or(err, d.checkCitations(files, v))
}

// checkCitations holds the descriptors' title, version, authors and licence against release.json.
func (d *Dataset) checkCitations(files inventory, v *Verification) error {
	if v.byOtherEngine {
		return nil
	}
	for _, descriptor := range []struct {
		file  string
		found any
	}{{packageFile, d.dataPackage(files)}, {croissantFile, d.croissant(files)}, {zenodoFile, d.zenodo()}} {
		var published any
		if err := d.readJSON(descriptor.file, &published); err != nil {
			return err
		}
		if v.Total == 0 { // they repeat checksums and counts, whose differences have been given
			v.compare(descriptor.file, "", published, asJSON(descriptor.found))
		}
	}
	citation, err := d.citation()
	return cmp.Or(err, d.checkText(citationFile, string(citation), v), d.checkText(licenceFile, d.licence(), v))
}

// checkRubrics lets no other rubric go by a built-in one's name.
func (d *Dataset) checkRubrics(files inventory, v *Verification) error {
	for _, r := range rubrics.Builtin() {
		name := rubricFile(r.Ref())
		if _, held := files[name]; !held {
			continue
		}
		text, err := d.readText(name)
		if err != nil {
			return err
		}
		if text != r.Text() {
			v.differs(name, "it is not the built-in rubric of that name", "", "")
		}
	}
	return nil
}

func (d *Dataset) checkDescriptors(files inventory, v *Verification) error {
	var described dataPackage
	var distributed struct{ Distribution []croissantFileObject }
	if err := cmp.Or(d.readJSON(packageFile, &described), d.readJSON(croissantFile, &distributed)); err != nil {
		return err
	}
	check := func(descriptor, name, sha256 string) {
		// Where the file fails its own checksum, that has been said.
		if v.perFile[name] == 0 && files[name].sha256 != sha256 {
			v.differs(descriptor, "checksum of "+name, sha256, files[name].sha256)
		}
	}
	for _, r := range described.Resources {
		check(packageFile, r.Path, strings.TrimPrefix(r.Hash, "sha256:"))
	}
	for _, f := range distributed.Distribution {
		check(croissantFile, f.ContentURL, f.SHA256)
	}
	return nil
}

func (d *Dataset) checkScores(all []*analysis.Scores, v *Verification) error {
	type key struct{ rubric, site string }
	published := map[key]string{} // as one string, since a million maps would not fit
	for row, err := range scoresTable.rows(d) {
		if err != nil {
			return err
		}
		at := key{strings.Clone(row.rubric), strings.Clone(row.Site)}
		if _, repeated := published[at]; repeated {
			v.differs(scoresTable.file(), row.Site+" has two rows under "+row.rubric, "", "")
		}
		published[at] = row.figures()
	}
	for row := range scoreRows(all) {
		at, what, found := key{row.rubric, row.Site}, row.Site+" under "+row.rubric, row.figures()
		v.Scores++
		if figures, exists := published[at]; !exists {
			v.differs(scoresTable.file(), "there is no row for "+what, "", "")
		} else if figures != found {
			v.compareScores(what, strings.Split(figures, "\n"), strings.Split(found, "\n"))
		}
		delete(published, at)
	}
	for _, at := range slices.SortedFunc(maps.Keys(published), func(a, b key) int { return cmp.Or(cmp.Compare(a.rubric, b.rubric), cmp.Compare(a.site, b.site)) }) {
		v.differs(scoresTable.file(), "the row for "+at.site+" under "+at.rubric+" is of no audited site or stored rubric", "", "")
	}
	return nil
}

// figures is the row's cells, a line each. The engine is left out, since a later one may verify it.
func (s scoreRow) figures() string {
	s.engine = ""
	cells := make([]string, len(scoresTable.columns))
	for i, c := range scoresTable.columns {
		cells[i] = c.write(&s)
	}
	return strings.Join(cells, "\n")
}

func (v *Verification) compareScores(what string, published, found []string) {
	value := func(cell string) (parsed any) {
		if json.Unmarshal([]byte(cell), &parsed) != nil && cell != "" {
			return cell
		}
		return parsed
	}
	for i, c := range scoresTable.columns {
		before := v.Total
		if v.compare(scoresTable.file(), what+": "+c.Name, value(published[i]), value(found[i])); v.Total > before {
			return // the rest follow from the first
		}
	}
}

// prose are the fields of a summary that hold words, which a later version may put differently.
var prose = []string{"engine", "note", "warnings"}

// compare walks two JSON values.
func (v *Verification) compare(file, path string, published, found any) {
	switch found := found.(type) {
	case map[string]any:
		if published, ok := published.(map[string]any); ok {
			for _, name := range fieldsOf(found, published) {
				_, stated := published[name]
				if !v.byOtherEngine || stated && !slices.Contains(prose, name) {
					v.compare(file, strings.TrimPrefix(path+"."+name, "."), published[name], found[name])
				}
			}
			return
		}
	case []any:
		if published, ok := published.([]any); ok && len(published) == len(found) {
			for i := range found {
				v.compare(file, fmt.Sprintf("%s[%d]", path, i), published[i], found[i])
			}
			return
		}
	case float64:
		if published, ok := published.(float64); ok && math.Abs(published-found) <= tolerance {
			return
		}
	default:
		if published == found {
			return
		}
	}
	v.differs(file, path, jsonText(published), jsonText(found))
}

// fieldsOf puts the fields with plain values first, so that a headline is not lost among the groups.
func fieldsOf(found, published map[string]any) []string {
	both := maps.Clone(published)
	maps.Copy(both, found)
	var plain, nested []string
	for _, name := range slices.Sorted(maps.Keys(both)) {
		switch both[name].(type) {
		case map[string]any, []any:
			nested = append(nested, name)
		default:
			plain = append(plain, name)
		}
	}
	return append(plain, nested...)
}

func jsonText(value any) string {
	text, _ := json.Marshal(value) // it came from JSON, or from figures that are finite
	return string(text)
}

func asJSON(value any) (generic any) {
	_ = json.Unmarshal([]byte(jsonText(value)), &generic)
	return generic
}

// checkText holds a text to the letter, unless another version of Sitewave worded it.
func (d *Dataset) checkText(name, expected string, v *Verification) error {
	text, err := d.readText(name)
	if err != nil {
		return err
	}
	published, found := strings.Split(text, "\n"), strings.Split(expected, "\n")
	if v.byOtherEngine {
		d.compareFigures(name, published, found, v)
		return nil
	}
	if len(published) != len(found) {
		v.differs(name, "number of lines", strconv.Itoa(len(published)-1), strconv.Itoa(len(found)-1))
	}
	for i := range min(len(published), len(found)) {
		if published[i] != found[i] {
			v.differs(name, fmt.Sprintf("line %d", i+1), published[i], found[i])
			if len(published) != len(found) {
				break // the lines after it have moved
			}
		}
	}
	return nil
}

var figurePattern = regexp.MustCompile(`\d+(\.\d+)?`)

// compareFigures compares the figures of each line that is worded as this version would word it.
func (d *Dataset) compareFigures(name string, published, found []string, v *Verification) {
	wording := func(line string) string { return figurePattern.ReplaceAllString(line, "0") }
	lines, byWording := map[string]bool{}, map[string][]string{}
	for _, line := range found {
		lines[line], byWording[wording(line)] = true, append(byWording[wording(line)], line)
	}
	unchecked, seen := 0, map[string]int{}
	for i, line := range published {
		alike, nth := byWording[wording(line)], seen[wording(line)]
		seen[wording(line)]++
		switch {
		case lines[line], lines[strings.ReplaceAll(line, d.contents.Engine, version.Engine)]:
		case alike == nil:
			unchecked++
		default:
			v.differs(name, fmt.Sprintf("line %d", i+1), line, alike[min(nth, len(alike)-1)])
		}
	}
	if unchecked > 0 {
		v.note("%s, which Sitewave %s wrote, has %s that this version would not write; any figures in them were not checked",
			name, d.contents.Engine, document.Count(unchecked, "line"))
	}
}
