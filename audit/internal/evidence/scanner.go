package evidence

import (
	"bufio"
	"bytes"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
)

// These match how [record.header] begins for the record that opens a file, and for the one that closes a visit.
var (
	opensFile   = regexp.MustCompile(`^WARC/1\.1\r\nWARC-Type: warcinfo\r\n`)
	closesVisit = regexp.MustCompile(`^WARC/1\.1\r\nWARC-Type: metadata\r\n(?:.+\n)*?WARC-Target-URI: urn:sitewave:visit:(.*)\r\n`)
)

// scanner finds where visits begin and end in a part of a WARC file. It verifies each record's gzip checksum, and decodes nothing.
type scanner struct {
	part     *io.SectionReader
	buffered *bufio.Reader
	member   gzip.Reader
	opening  bytes.Buffer // the first bytes of the last record
}

// scannedVisit is a whole visit. Its offsets count from the start of the scanner's part.
type scannedVisit struct {
	scanID     string
	start, end int64
}

func newScanner(part *io.SectionReader) *scanner {
	return &scanner{part: part, buffered: bufio.NewReader(part)}
}

// nextVisit reads to the end of the next visit. It fails if no whole visit follows.
func (s *scanner) nextVisit() (scannedVisit, error) {
	start := s.offset()
	for {
		if err := s.nextRecord(); err != nil {
			return scannedVisit{}, err
		}
		if opensFile.Match(s.opening.Bytes()) {
			start = s.offset()
		}
		if match := closesVisit.FindSubmatch(s.opening.Bytes()); match != nil {
			return scannedVisit{scanID: string(match[1]), start: start, end: s.offset()}, nil
		}
	}
}

// nextRecord reads one gzip member, and keeps its opening.
func (s *scanner) nextRecord() error {
	if err := s.member.Reset(s.buffered); err != nil {
		return err
	}
	s.member.Multistream(false)

	s.opening.Reset()
	if _, err := s.opening.ReadFrom(io.LimitReader(&s.member, framingBytes)); err != nil {
		return err
	}
	// The wrapper hides the reader's WriteTo, which cannot go on from a Read.
	_, err := io.Copy(io.Discard, struct{ io.Reader }{&s.member})
	return err
}

// offset is how far the scanner has read.
func (s *scanner) offset() int64 {
	fetched, _ := s.part.Seek(0, io.SeekCurrent) // cannot fail, since it does not move
	return fetched - int64(s.buffered.Buffered())
}

// closesAnyVisit reports whether a sound record that closes a visit begins at any byte of a part of a WARC file.
func closesAnyVisit(part *io.SectionReader) (bool, error) {
	const gzipOpening = "\x1f\x8b\x08"
	search := newScanner(part)
	for {
		next, err := search.buffered.Peek(len(gzipOpening))
		if err == io.EOF {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		if string(next) == gzipOpening {
			offset := search.offset()
			trial := newScanner(io.NewSectionReader(part, offset, part.Size()-offset))
			if trial.nextRecord() == nil && closesVisit.Match(trial.opening.Bytes()) {
				return true, nil
			}
		}
		_, _ = search.buffered.Discard(1) // cannot fail after Peek
	}
}
