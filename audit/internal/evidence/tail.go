package evidence

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Tail is what a WARC file holds beyond the last visit that the run's database knows.
// A crawl that is killed leaves a short one. If the database's log is lost too, it has every visit since the last checkpoint.
type Tail struct {
	Path   string
	Visits []Uncommitted // the whole ones, up to the first fault

	// Damaged says that more visits follow a fault. They are kept, but not listed: past a fault,
	// bytes that a site served cannot be told from records of ours.
	Damaged bool

	end int64 // of the last whole visit, or of the committed part if there is none
}

// Uncommitted is a whole visit in a [Tail].
type Uncommitted struct {
	Location
	ScanID string
}

// Tails reads the tails of the run in dir, oldest first, given each file's length as the database knows it. It changes nothing.
func Tails(dir string, committed map[string]int64) ([]Tail, error) {
	folder := filepath.Join(dir, Folder)
	names, err := fileNames(folder)
	if err != nil {
		return nil, err
	}

	var tails []Tail
	for _, name := range names {
		path := filepath.Join(folder, name)
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		length, known := committed[name]
		if known && info.Size() <= length {
			continue
		}
		tail, err := readTail(path, length, info.Size())
		if err != nil {
			return nil, err
		}
		tails = append(tails, tail)
	}
	return tails, nil
}

func readTail(path string, start, size int64) (Tail, error) {
	file, err := os.Open(path)
	if err != nil {
		return Tail{}, err
	}
	defer file.Close()

	tail := Tail{Path: path, end: start}
	visits := newScanner(io.NewSectionReader(file, start, size-start))
	for {
		visit, err := visits.nextVisit()
		if err != nil {
			break // at the file's end or at a fault; the search below tells which
		}
		at := Location{File: filepath.Base(path), Offset: start + visit.start, Length: visit.end - visit.start}
		tail.Visits = append(tail.Visits, Uncommitted{Location: at, ScanID: visit.scanID})
		tail.end = start + visit.end
	}

	tail.Damaged, err = closesAnyVisit(io.NewSectionReader(file, tail.end, size-tail.end))
	return tail, err
}

// Mend cuts off a visit that was only partly written, and makes the whole ones durable, so that rows may point at them.
// It removes a file that holds no visit. The caller must hold the run's lock.
func (t Tail) Mend() error {
	if t.end == 0 && !t.Damaged {
		return os.Remove(t.Path)
	}
	file, err := os.OpenFile(t.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if !t.Damaged {
		if err := file.Truncate(t.end); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return errors.Join(file.Sync(), file.Close())
}
