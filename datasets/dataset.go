// Package datasets publishes a wave as a release that anyone can cite and check,
// verifies such a release, and opens one as a [finding.Source].
//
// A release is a folder of CSV tables with their rubrics, methodology and descriptors,
// under CC-BY-4.0. It holds no text from the audited pages and names no withheld site.
// docs/datasets.md describes its files.
package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
)

// format rises when a reader of the last one would misread a release. Added files, columns and fields do not raise it.
const format = 1

// The files beside the tables.
const (
	releaseFile   = "release.json"
	summaryFile   = "summary.json"
	lockFile      = "wave.lock.yaml"
	readmeFile    = "README.md"
	changelogFile = "CHANGELOG.md"
	licenceFile   = "LICENSE"
	citationFile  = "CITATION.cff"
	packageFile   = "datapackage.json"
	croissantFile = "croissant.json"
	zenodoFile    = ".zenodo.json"
	sumsFile      = "SHA256SUMS"
)

func rubricFile(ref string) string { return path.Join("rubrics", ref+".yaml") }

// contents is release.json: what the tables cannot say of themselves.
type contents struct {
	Engine   string         `json:"engine"`   // the version of Sitewave that published it
	Rows     map[string]int `json:"rows"`     // by table, so that a cut file cannot pass for skips
	Releases []release      `json:"releases"` // this one, then those that it supersedes
	Wave     finding.Wave   `json:"wave"`
}

// Dataset is a release that is open for reading. It is a [finding.Source], and safe for concurrent use.
type Dataset struct {
	dir      string
	root     *os.Root // a release comes from elsewhere, and names no file outside itself
	contents contents
}

// Is reports whether a folder seems to hold a release, sound or not.
func Is(dir string) bool {
	return slices.ContainsFunc([]string{packageFile, releaseFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// Open opens the release in a folder. It leaves the checksums to [Verify].
func Open(dir string) (*Dataset, error) {
	d, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	if err := d.load(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// openFolder refuses what is no release of ours, or one that is too new.
func openFolder(dir string) (*Dataset, error) {
	if !Is(dir) {
		return nil, badinput.Errorf("%s is not a dataset: it has no %s; \"sitewave publish\" makes one from a run", dir, packageFile)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	d := &Dataset{dir: dir, root: root}
	switch found, unreadable := d.format(); {
	case unreadable == nil && found == 0:
		err = badinput.Errorf("%s is a data package, but not one that Sitewave published", dir)
	case found > format:
		err = badinput.Errorf("%s is a dataset of format %d, newer than the %d that this Sitewave reads; upgrade Sitewave", dir, found, format)
	default:
		return d, nil
	}
	return nil, errors.Join(err, d.Close())
}

func (d *Dataset) format() (int, error) {
	var descriptor struct{ Sitewave marker }
	err := d.readJSON(packageFile, &descriptor)
	return descriptor.Sitewave.Format, err
}

func (d *Dataset) load() error {
	if _, err := d.format(); err != nil {
		return err
	}
	if err := d.readJSON(releaseFile, &d.contents); err != nil {
		return err
	}
	wave := &d.contents.Wave
	if len(d.contents.Releases) == 0 || len(wave.Rubrics) == 0 || wave.Listed != d.contents.Rows[sitesTable.name] {
		return d.damaged(releaseFile, "it lacks the release, its rubrics or its number of sites")
	}
	// Readers make room for the listed sites before they read one.
	if info, err := d.root.Stat(sitesTable.file()); err != nil || wave.Listed < 0 || int64(wave.Listed) > info.Size() {
		return d.damaged(sitesTable.file(), "it is missing, or too short for %d sites", wave.Listed)
	}
	for i, stored := range wave.Rubrics {
		text, err := d.readFile(rubricFile(stored.Ref))
		if err != nil {
			return err
		}
		r, err := rubrics.Parse(rubricFile(stored.Ref), text)
		if err != nil {
			return d.damaged(rubricFile(stored.Ref), "%w", err)
		}
		if wave.Rubrics[i] = r.Stored(stored.Listed); r.Ref() != stored.Ref || r.SHA256() != stored.SHA256 {
			return d.damaged(rubricFile(stored.Ref), "it is not the rubric that the scores were made with")
		}
	}
	return nil
}

// Wave describes the release's wave and how it was measured.
func (d *Dataset) Wave() finding.Wave { return d.contents.Wave }

// Meta returns the release's title, version and authors.
func (d *Dataset) Meta() Meta { return d.contents.Releases[0].Meta }

// Close releases the folder.
func (d *Dataset) Close() error { return d.root.Close() }

func (d *Dataset) path(name string) string { return filepath.Join(d.dir, filepath.FromSlash(name)) }

// damage is the error for a file that is not as it was published.
type damage struct {
	dir, file string
	cause     error
}

func (e *damage) Error() string {
	return fmt.Sprintf("%s is not as it was published: %v", filepath.Join(e.dir, e.file), e.cause)
}

func (d *Dataset) damaged(file, format string, args ...any) error {
	return badinput.Errorf("%w", &damage{d.dir, file, fmt.Errorf(format, args...)})
}

func (d *Dataset) open(name string) (*os.File, error) {
	file, err := d.root.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, d.damaged(name, "it is missing")
	}
	return file, err
}

func (d *Dataset) readFile(name string) ([]byte, error) {
	const limit = 256 << 20
	info, err := d.root.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, d.damaged(name, "it is missing")
	case err == nil && info.Size() > limit:
		return nil, d.damaged(name, "it is larger than the limit of %d MiB", limit>>20)
	}
	return d.root.ReadFile(name)
}

const byteOrderMark = "\ufeff"

// readText reads a file as it was before any editor or checkout gave it a byte-order mark or other line ends.
func (d *Dataset) readText(name string) (string, error) {
	text, err := d.readFile(name)
	return strings.ReplaceAll(strings.TrimPrefix(string(text), byteOrderMark), "\r\n", "\n"), err
}

func (d *Dataset) readJSON(name string, target any) error {
	text, err := d.readText(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), target); err != nil {
		return d.damaged(name, "%w", err)
	}
	return nil
}
