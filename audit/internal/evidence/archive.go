package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sitewave-project/sitewave/internal/version"
)

const (
	// Folder is the name of the evidence's folder within a run.
	Folder = "evidence"
	// fileBytes is the size beyond which a WARC file is not added to, as the standard advises.
	fileBytes = 1 << 30
	fileNames = "%06d.warc.gz"
)

// Location says where a visit's records stand, all together, in a run's evidence.
type Location struct {
	File           string
	Offset, Length int64
}

// Read returns the encoded visit at a location in the run in dir.
func (l Location) Read(dir string) ([]byte, error) {
	file, err := os.Open(filepath.Join(dir, Folder, filepath.Base(l.File)))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || l.Offset < 0 || l.Length < 0 || l.Offset+l.Length > info.Size() {
		return nil, errors.Join(err, fmt.Errorf("%s is shorter than the run's database says", file.Name()))
	}
	encoded := make([]byte, l.Length)
	_, err = file.ReadAt(encoded, l.Offset)
	return encoded, err
}

// Visit returns the visit at a location in the run in dir.
func (l Location) Visit(dir string) (*Visit, error) {
	encoded, err := l.Read(dir)
	if err != nil {
		return nil, err
	}
	visit, err := Decode(encoded)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged at byte %d: %w", filepath.Join(dir, Folder, l.File), l.Offset, err)
	}
	return visit, nil
}

// Archive appends visits to a run's WARC files. It is not safe for concurrent use.
type Archive struct {
	folder string
	number int // of the last file
	file   *os.File
	size   int64
}

// OpenArchive opens the evidence of the run in dir for a writer that holds the run's lock.
// It is given each file's length as the database knows it, and cuts off whatever a crash left beyond.
func OpenArchive(dir string, committed map[string]int64) (*Archive, error) {
	a := &Archive{folder: filepath.Join(dir, Folder)}
	if err := os.MkdirAll(a.folder, 0o755); err != nil {
		return nil, err
	}
	for name := range committed {
		a.number = max(a.number, fileNumber(name))
	}
	return a, a.cutBack(committed)
}

// fileNumber returns 0 for a file that is not one of ours.
func fileNumber(name string) (number int) {
	if _, err := fmt.Sscanf(name, fileNames, &number); err != nil || name != fmt.Sprintf(fileNames, number) {
		return 0
	}
	return number
}

func (a *Archive) cutBack(committed map[string]int64) error {
	entries, err := os.ReadDir(a.folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if fileNumber(entry.Name()) == 0 {
			continue
		}
		path, length := filepath.Join(a.folder, entry.Name()), committed[entry.Name()]
		info, err := entry.Info()
		switch {
		case err != nil:
		case length == 0:
			err = os.Remove(path)
		case info.Size() > length:
			err = os.Truncate(path, length)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Append writes an encoded visit. It is safe from a crash only after [Archive.Sync].
func (a *Archive) Append(encoded []byte) (Location, error) {
	if a.file == nil || a.size >= fileBytes {
		if err := a.nextFile(); err != nil {
			return Location{}, err
		}
	}
	at := Location{File: filepath.Base(a.file.Name()), Offset: a.size, Length: int64(len(encoded))}
	return at, a.write(encoded)
}

func (a *Archive) write(data []byte) error {
	if _, err := a.file.WriteAt(data, a.size); err != nil {
		// Leave whole records behind, for those who read the file before a writer next opens it.
		return errors.Join(err, a.file.Truncate(a.size))
	}
	a.size += int64(len(data))
	return nil
}

// nextFile starts a new file. Those of earlier crawls are never written to again.
func (a *Archive) nextFile() (err error) {
	if err := a.Close(); err != nil {
		return err
	}
	a.number, a.size = a.number+1, 0
	if a.file, err = os.OpenFile(filepath.Join(a.folder, fmt.Sprintf(fileNames, a.number)), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); err != nil {
		return err
	}
	var opening bytes.Buffer
	info := record{
		kind: "warcinfo", id: NewID(), contentType: "application/warc-fields", date: time.Now(),
		body: []byte("software: Sitewave/" + version.Engine + "\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n"),
	}
	if err := info.writeTo(&opening); err != nil {
		return err
	}
	if folder, err := os.Open(a.folder); err == nil {
		_ = folder.Sync() // makes the new name durable, where the system can sync a folder
		_ = folder.Close()
	}
	return a.write(opening.Bytes())
}

// Sync makes all that was appended durable.
func (a *Archive) Sync() error {
	if a.file == nil {
		return nil
	}
	return a.file.Sync()
}

// Close syncs and closes the current file.
func (a *Archive) Close() error {
	if a.file == nil {
		return nil
	}
	err := errors.Join(a.file.Sync(), a.file.Close())
	a.file = nil
	return err
}
