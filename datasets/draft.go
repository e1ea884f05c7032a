package datasets

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/scratch"
)

// draft is a release that is being written, in a hidden folder beside the one that it will become.
type draft struct {
	*Dataset
	folder *scratch.Folder
}

// newDraft also clears the drafts that killed processes left in the same place.
func newDraft(target string) (draft, error) {
	target, err := filepath.Abs(target)
	if err != nil {
		return draft{}, err
	}
	folder, err := scratch.Draft.New(filepath.Dir(target))
	if err != nil {
		return draft{}, err
	}
	root, err := os.OpenRoot(folder.Path)
	if err != nil {
		return draft{}, errors.Join(err, folder.Remove())
	}
	return draft{Dataset: &Dataset{dir: folder.Path, root: root, schema: currentSchema()}, folder: folder}, nil
}

func (d draft) write(name string, content []byte) error {
	if err := d.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return d.root.WriteFile(name, content, 0o666)
}

func (d draft) writeJSON(name string, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return d.write(name, text.Bytes())
}

// commit makes the files durable, then gives the folder its name.
func (d draft) commit(files []string, target string) error {
	for _, name := range files {
		file, err := d.root.OpenFile(name, os.O_RDWR, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	if err := d.Close(); err != nil {
		return err
	}

	target, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	if err := checkVacant(target); err != nil {
		return err
	}
	// Remove and Rename both fail on a folder that is not empty, so a release that has appeared since the check is safe.
	if err := os.Remove(target); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(d.dir, target)
}

// discard removes the draft's folder. It does nothing to a draft that has been committed.
func (d draft) discard() error { return errors.Join(d.Close(), d.folder.Remove()) }

// checkVacant refuses a target that exists, unless it is an empty folder.
func checkVacant(target string) error {
	if target == "" {
		return badinput.Errorf("a release needs a folder to be written to")
	}
	entries, err := os.ReadDir(target)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(entries) == 0) {
		return nil
	}
	return badinput.Errorf("%s already exists, and a release is never overwritten: "+
		"give a new folder, and a new version with --supersedes", target)
}
