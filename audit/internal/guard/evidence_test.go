package guard

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/nlnwa/gowarc/v3"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

var readFrozenOnce = sync.OnceValues(readFrozen)

// frozenVisits returns every visit of the frozen evidence. Tests share them, and must not change them.
func frozenVisits(t *testing.T) []*evidence.Visit {
	t.Helper()
	visits, err := readFrozenOnce()
	if err != nil {
		t.Fatal(err)
	}
	return visits
}

func readFrozen() ([]*evidence.Visit, error) {
	paths, err := filepath.Glob("testdata/evidence/*.warc.gz")
	if err != nil {
		return nil, err
	}
	var visits []*evidence.Visit
	for _, path := range paths {
		records, err := gunzip(path)
		if err != nil {
			return nil, err
		}
		inFile, err := splitVisits(records)
		if err != nil {
			return nil, err
		}
		visits = append(visits, inFile...)
	}
	if len(visits) == 0 {
		return nil, errors.New("there is no frozen evidence")
	}
	return visits, nil
}

func gunzip(path string) ([]byte, error) {
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// splitVisits decodes a WARC file, in which a metadata record closes each visit.
func splitVisits(records []byte) ([]*evidence.Visit, error) {
	reader, err := gowarc.NewWarcFileReaderFromStream(bytes.NewReader(records), 0, gowarc.WithSkipParseBlock())
	if err != nil {
		return nil, err
	}
	defer reader.Close()

	var visits []*evidence.Visit
	var start int64
	for record, err := range reader.Records() {
		if err != nil {
			return nil, err
		}
		closesVisit := record.WarcRecord.Type() == gowarc.Metadata
		if err := record.Close(); err != nil {
			return nil, err
		}
		if !closesVisit {
			continue
		}
		end := record.Offset + record.Size
		visit, err := evidence.Decode(records[start:end])
		if err != nil {
			return nil, err
		}
		visits = append(visits, visit)
		start = end
	}
	return visits, nil
}
