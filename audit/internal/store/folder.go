package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// What a run's folder holds.
const (
	DatabaseFile = "run.duckdb"
	ManifestFile = "wave.lock.yaml"

	lockFile     = ".lock"
	progressFile = ".progress"
	stagingDir   = ".partial"
)

// datasetFile marks a dataset, which people mistake for a run because the commands that only read take either.
const datasetFile = "datapackage.json"

// Exists reports whether dir holds a run's database.
func Exists(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, DatabaseFile))
	return err == nil && info.Mode().IsRegular()
}

// whyNoRun explains why [Exists] is false.
func whyNoRun(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return badinput.Errorf("%s is not a run: there is no such folder", dir)
	case err != nil:
		return badinput.Errorf("%w", err)
	case !info.IsDir() && Exists(filepath.Dir(dir)):
		return badinput.Errorf("%s is a file; give the run's folder, %s", dir, filepath.Dir(dir))
	case !info.IsDir():
		return badinput.Errorf("%s is a file, not a run; a run is the folder that crawl or import makes with --out", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, DatabaseFile)); errors.Is(err, fs.ErrPermission) {
		return badinput.Errorf("%w", err)
	}
	if _, err := os.Stat(filepath.Join(dir, stagingDir)); err == nil {
		if err := errIfBeingWritten(dir); err != nil {
			return err
		}
		return badinput.Errorf("%s is not a run: the command that was making it stopped early; run that again", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, datasetFile)); err == nil {
		return badinput.Errorf("%s is a published dataset, which has no evidence and is never changed; "+
			"give the run that it was published from", dir)
	}
	children, _ := os.ReadDir(dir) // only for the hint
	for _, child := range children {
		if inner := filepath.Join(dir, child.Name()); Exists(inner) {
			return badinput.Errorf("%s is not a run: it has no %s; did you mean %s?", dir, DatabaseFile, inner)
		}
	}
	return badinput.Errorf("%s is not a run: it has no %s", dir, DatabaseFile)
}

// Build makes a new run at dir, wholly or not at all. fill writes the run into another folder, whose
// files then move to dir. Before that dir must be empty, or hold only what a killed Build left.
func Build(ctx context.Context, dir, activity string, fill func(stage string) error) (err error) {
	if err := RequireVacant(dir); err != nil {
		return err
	}
	_, statErr := os.Stat(dir)
	folderIsNew := statErr != nil
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return badinput.Errorf("cannot make the run's folder: %w", err)
	}
	lock, err := lockForWriting(ctx, dir, activity)
	if err != nil {
		return err
	}
	stage := filepath.Join(dir, stagingDir)
	defer func() {
		err = errors.Join(err, os.RemoveAll(stage), lock.release())
		if !Exists(dir) {
			// The run was not made, and err says why. A failure to tidy up would add nothing to that.
			_ = os.Remove(filepath.Join(dir, lockFile))
			if folderIsNew {
				_ = os.Remove(dir)
			}
		}
	}()
	// Another process may have finished a run here before we had the lock.
	if err := RequireVacant(dir); err != nil {
		return err
	}
	if err := os.RemoveAll(stage); err != nil {
		return err
	}
	if err := os.Mkdir(stage, 0o777); err != nil {
		return err
	}
	if err := fill(stage); err != nil {
		return err
	}
	return moveIn(stage, dir)
}

// ownFiles are ours, or the operating system's, and do not make a folder somebody else's.
var ownFiles = []string{lockFile, progressFile, stagingDir, "lost+found", ".DS_Store"}

// RequireVacant refuses a folder that holds a run or somebody else's files.
func RequireVacant(dir string) error {
	children, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return badinput.Errorf("cannot use %s as the run's folder: %w", dir, err)
	case Exists(dir):
		return badinput.Errorf("%s already holds a run, and a run is never overwritten; choose a new folder", dir)
	}
	for _, child := range children {
		if !slices.Contains(ownFiles, child.Name()) {
			return badinput.Errorf("%s is neither empty nor a run (it holds %s); choose a new folder", dir, child.Name())
		}
	}
	return nil
}

// moveIn moves the database last, since that is what makes the folder a run.
func moveIn(stage, dir string) error {
	children, err := os.ReadDir(stage)
	if err != nil {
		return err
	}
	for _, child := range children {
		name := child.Name()
		if name == DatabaseFile || slices.Contains(ownFiles, name) {
			continue
		}
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(stage, DatabaseFile), filepath.Join(dir, DatabaseFile))
}
