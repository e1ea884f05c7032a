package report

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// reportEntries are all that a report puts in its folder.
var reportEntries = []string{
	indexPath, "sensitivity.html", "methodology.html", "checks.html", "style.css", "leaderboard.js", "sites", "checks", "figures",
}

// folder is a report being written. Its files gather in a draft, so a failure leaves an older report as it was.
type folder struct {
	dir   string
	draft string
}

// folderAt prepares to write a report in dir. It refuses a folder that holds anything but an earlier report.
func folderAt(dir string) (folder, error) {
	if dir == "" {
		return folder{}, badinput.Errorf("the report needs a folder to be written to")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return folder{}, badinput.Errorf("%s is a file; the report needs a folder", dir)
	}

	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return folder{}, err
	}
	isVisible := func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }
	if slices.ContainsFunc(entries, isVisible) && !holdsReport(dir) {
		return folder{}, badinput.Errorf("%s holds files that are no Sitewave report; give a new or empty folder", dir)
	}

	f := folder{dir: dir, draft: filepath.Join(dir, ".sitewave-draft")}
	return f, f.discard() // a killed process may have left a draft
}

// holdsReport reports whether dir has an index page that Sitewave wrote.
func holdsReport(dir string) bool {
	index, err := os.ReadFile(filepath.Join(dir, indexPath))
	return err == nil && bytes.Contains(index, []byte(`<meta name="generator" content="Sitewave`))
}

// write adds a file to the draft. Its name has forward slashes.
func (f folder) write(name string, content []byte) error {
	path := filepath.Join(f.draft, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// commit replaces an older report whole, so that no page outlives its site's removal. Other files, such as CNAME, stay.
func (f folder) commit() error {
	for _, name := range reportEntries {
		target := filepath.Join(f.dir, name)
		// The index is only ever renamed over, so that the folder is still known as a report after a crash.
		if name != indexPath {
			if err := os.RemoveAll(target); err != nil {
				return err
			}
		}
		err := os.Rename(filepath.Join(f.draft, name), target)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return f.discard()
}

func (f folder) discard() error { return os.RemoveAll(f.draft) }
