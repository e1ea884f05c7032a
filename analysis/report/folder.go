package report

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// reportEntries are all that a report puts in its folder. The first marks the folder as a report.
var reportEntries = []string{
	"index.html", "sensitivity.html", "methodology.html", "checks.html", "style.css", "leaderboard.js", "sites", "checks", "figures",
}

// folder is a report being written. Its files gather in a draft, so a failure leaves an older report as it was.
type folder struct{ dir, draft string }

// folderAt refuses a folder that holds anything but an earlier report.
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
	visible := func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }
	index, _ := os.ReadFile(filepath.Join(dir, reportEntries[0])) // unreadable is not ours either
	if slices.ContainsFunc(entries, visible) && !bytes.Contains(index, []byte(`<meta name="generator" content="Sitewave`)) {
		return folder{}, badinput.Errorf("%s holds files that are no Sitewave report; give a new or empty folder", dir)
	}
	f := folder{dir, filepath.Join(dir, ".sitewave-draft")}
	return f, f.discard() // a killed process may have left a draft
}

func (f folder) write(name string, content []byte) error {
	path := filepath.Join(f.draft, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// commit replaces an older report whole, so that no page outlives its site's removal. Other files, such as CNAME, stay.
func (f folder) commit() error {
	for i, name := range reportEntries {
		target := filepath.Join(f.dir, name)
		if i > 0 {
			if err := os.RemoveAll(target); err != nil {
				return err
			}
		}
		if err := os.Rename(filepath.Join(f.draft, name), target); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return f.discard()
}

func (f folder) discard() error { return os.RemoveAll(f.draft) }

func sitePath(key string) string { return "sites/" + fileName(key) + ".html" }

func checkPath(id string) string { return "checks/" + fileName(id) + ".html" }

var deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`) // Windows keeps these, with any extension

// fileName gives each name a file of its own that is safe in a URL and on any file system.
// Plain host names and check ids are kept; any other byte becomes ~ and two hexadecimal digits.
func fileName(name string) string {
	const longest = 200
	var out strings.Builder
	for i, b := range []byte(name) {
		plain := b >= 'a' && b <= 'z' || b >= '0' && b <= '9' || b == '-' || b == '_' || b == '@' || b == '.' && i > 0
		if plain && (i > 0 || !deviceName.MatchString(name)) {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "~%02x", b)
		}
	}
	if out.Len() > longest {
		return fmt.Sprintf("%s~~%x", out.String()[:longest-64], sha256.Sum256([]byte(name)))
	}
	return out.String()
}
