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
	// maxFileBytes is the size beyond which a WARC file is not added to, as the standard advises.
	maxFileBytes   = 1 << 30
	fileNameFormat = "%06d.warc.gz"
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

	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if l.Offset < 0 || l.Length < 0 || l.Offset+l.Length > info.Size() {
		return nil, fmt.Errorf("%s is shorter than the run's database says", file.Name())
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
	number int      // of the last file
	file   *os.File // nil until the first Append
	size   int64    // of the open file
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
	return a, a.dropUncommitted(committed)
}

// fileNumber returns the number in a WARC file's name, or 0 for a file that is not one of ours.
func fileNumber(name string) int {
	var number int
	_, err := fmt.Sscanf(name, fileNameFormat, &number)
	if err != nil || name != fmt.Sprintf(fileNameFormat, number) {
		return 0
	}
	return number
}

// dropUncommitted cuts each of our files to its committed length.
func (a *Archive) dropUncommitted(committed map[string]int64) error {
	entries, err := os.ReadDir(a.folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if fileNumber(name) == 0 {
			continue
		}
		if err := cutFile(filepath.Join(a.folder, name), committed[name]); err != nil {
			return err
		}
	}
	return nil
}

// cutFile shortens a file that is longer than length, and removes one that would be left empty.
func cutFile(path string, length int64) error {
	if length == 0 {
		return os.Remove(path)
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if info.Size() > length {
		return os.Truncate(path, length)
	}
	return nil
}

// Append writes an encoded visit. It is safe from a crash only after [Archive.Sync].
func (a *Archive) Append(encoded []byte) (Location, error) {
	if a.file == nil || a.size >= maxFileBytes {
		if err := a.nextFile(); err != nil {
			return Location{}, err
		}
	}
	at := Location{File: filepath.Base(a.file.Name()), Offset: a.size, Length: int64(len(encoded))}
	return at, a.write(encoded)
}

func (a *Archive) write(data []byte) error {
	if _, err := a.file.WriteAt(data, a.size); err != nil {
		// Cut off the partial record at once, since the file may be read before a writer next opens it.
		return errors.Join(err, a.file.Truncate(a.size))
	}
	a.size += int64(len(data))
	return nil
}

// nextFile starts a new file. Those of earlier crawls are never written to again.
func (a *Archive) nextFile() error {
	if err := a.Close(); err != nil {
		return err
	}

	a.number++
	path := filepath.Join(a.folder, fmt.Sprintf(fileNameFormat, a.number))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	a.file = file
	a.size = 0
	syncFolder(a.folder)

	info := record{
		kind:        "warcinfo",
		id:          NewID(),
		contentType: "application/warc-fields",
		date:        time.Now(),
		body:        []byte("software: Sitewave/" + version.Engine + "\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n"),
	}
	var encoded bytes.Buffer
	if err := info.writeTo(&encoded); err != nil {
		return err
	}
	return a.write(encoded.Bytes())
}

// syncFolder makes a new file's name durable. It ignores errors, since not every system can sync a folder.
func syncFolder(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	_ = folder.Sync()
	_ = folder.Close()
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
	syncErr := a.file.Sync()
	closeErr := a.file.Close()
	a.file = nil
	return errors.Join(syncErr, closeErr)
}
