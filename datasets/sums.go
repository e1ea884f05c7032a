package datasets

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/document"
)

type digest struct {
	sha256 string
	bytes  int64
}

// inventory is the digests of files, by their paths within a release.
type inventory map[string]digest

func (files inventory) names() []string { return slices.Sorted(maps.Keys(files)) }

// sums is the text of SHA256SUMS, as sha256sum writes it.
func (files inventory) sums() []byte {
	var text []byte
	for _, name := range files.names() {
		text = fmt.Appendf(text, "%s  %s\n", files[name].sha256, name)
	}
	return text
}

func (d *Dataset) digest(name string) (digest, error) {
	file, err := d.open(name)
	if err != nil {
		return digest{}, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return digest{hex.EncodeToString(hash.Sum(nil)), size}, err
}

// files lists what the folder holds, but for folders such as .git.
func (d *Dataset) files() (names []string, err error) {
	err = fs.WalkDir(d.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			names = append(names, name)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}

// addNew adds the files that the inventory does not have yet.
func (files inventory) addNew(ctx context.Context, d *Dataset) error {
	names, err := d.files()
	for _, name := range names {
		if _, known := files[name]; !known && err == nil {
			files[name], err = d.digest(name)
			err = cmp.Or(err, ctx.Err())
		}
	}
	return err
}

var sumLine = regexp.MustCompile(`^([0-9a-fA-F]{64}) [ *](.+)$`)

// checkSums holds the files against SHA256SUMS, and returns those that it lists as they are now.
func (d *Dataset) checkSums(ctx context.Context, v *Verification) (inventory, error) {
	files := inventory{}
	text, err := d.readText(sumsFile)
	if err != nil {
		return files, err
	}
	listed := map[string]bool{sumsFile: true}
	for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
		match := sumLine.FindStringSubmatch(line)
		if match == nil {
			v.differs(sumsFile, fmt.Sprintf("line %d is not a checksum and a name", i+1), "", "")
			continue
		}
		name, want := path.Clean(match[2]), strings.ToLower(match[1])
		listed[name] = true
		switch found, err := d.digest(name); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			v.differs(name, "it is missing, or cannot be read", "", "")
		default:
			if files[name] = found; found.sha256 != want {
				v.differs(name, "checksum", want, found.sha256)
			}
		}
	}
	v.Files = len(files)
	for _, name := range []string{
		sitesTable.file(), findingsTable.file(), scoresTable.file(), botsTable.file(), releaseFile, summaryFile, lockFile,
		readmeFile, changelogFile, licenceFile, citationFile, packageFile, croissantFile, zenodoFile,
	} {
		if !listed[name] {
			v.differs(sumsFile, "it has no checksum for "+name, "", "")
		}
	}
	present, err := d.files()
	if others := slices.DeleteFunc(present, func(name string) bool { return listed[name] }); len(others) > 0 {
		v.note("%s lists no checksum for %s here, such as %s", sumsFile, document.Count(len(others), "file"), others[0])
	}
	return files, err
}
