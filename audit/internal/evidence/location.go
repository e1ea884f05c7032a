package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrDamaged marks evidence that is missing, cut short or altered. A file that we may not open is not damaged.
var ErrDamaged = errors.New("damaged")

var errAnotherScan = errors.New("it holds another scan than the run's database says")

// Location says where a visit's records stand, all together, in a run's evidence. The zero value is nowhere.
type Location struct {
	File           string
	Offset, Length int64
}

// Visit returns the visit at a location in the run in dir, which must be that of the given scan.
func (l Location) Visit(dir, scanID string) (*Visit, error) {
	encoded, err := l.read(dir)
	if err != nil {
		return nil, err
	}
	visit, err := Decode(encoded)
	if err != nil {
		return nil, l.damage(dir, err)
	}
	if visit.ScanID != scanID {
		return nil, l.damage(dir, errAnotherScan)
	}
	return visit, nil
}

// Records is [Location.Visit] for a visit that is only to be copied. It verifies the records, and leaves them encoded.
func (l Location) Records(dir, scanID string) ([]byte, error) {
	encoded, err := l.read(dir)
	if err != nil {
		return nil, err
	}
	found, err := newScanner(io.NewSectionReader(bytes.NewReader(encoded), 0, l.Length)).nextVisit()
	if err != nil {
		return nil, l.damage(dir, err)
	}
	if found.scanID != scanID {
		return nil, l.damage(dir, errAnotherScan)
	}
	return encoded, nil
}

func (l Location) read(dir string) ([]byte, error) {
	if l.File == "" {
		return nil, fmt.Errorf("it was missing or %w when %s was made", ErrDamaged, dir)
	}
	file, err := os.Open(l.path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the run is %w: %s is missing", ErrDamaged, l.path(dir))
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()

	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if l.Offset < 0 || l.Length < 0 || l.Offset+l.Length > info.Size() {
		return nil, fmt.Errorf("%s is %w: it is shorter than the run's database says", l.path(dir), ErrDamaged)
	}

	encoded := make([]byte, l.Length)
	if _, err := file.ReadAt(encoded, l.Offset); err != nil {
		return nil, l.damage(dir, err)
	}
	return encoded, nil
}

func (l Location) path(dir string) string { return filepath.Join(dir, Folder, filepath.Base(l.File)) }

func (l Location) damage(dir string, cause error) error {
	return fmt.Errorf("%s is %w at byte %d: %w", l.path(dir), ErrDamaged, l.Offset, cause)
}
