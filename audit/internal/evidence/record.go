package evidence

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
)

const (
	// framingBytes is about what a record's WARC header and gzip framing take.
	framingBytes = 600
	// minCompressedBytes is the least body for which compression saves more than it costs to start.
	minCompressedBytes = 2 << 10
)

// record is one WARC record. Its block is the head followed by the body.
//
// Records are written here, since gowarc's writer compresses every body again and cannot keep
// a site's records together. gowarc reads them, and a test holds them to its strict validation.
type record struct {
	kind         string // its WARC-Type
	id           string
	target       string
	contentType  string
	date         time.Time
	concurrentTo string // for a request, the id of its response
	truncated    Truncation
	head         []byte // an HTTP message's first line and header
	body         []byte
	compressed   bool // the body is compressed already
}

// Making a gzip writer is costly, so they are reused.
var (
	storingWriters     = gzipWriters(gzip.NoCompression)
	compressingWriters = gzipWriters(gzip.BestSpeed)
)

func gzipWriters(level int) *sync.Pool {
	return &sync.Pool{New: func() any {
		w, _ := gzip.NewWriterLevel(nil, level) // fails only for an unknown level
		return w
	}}
}

// writeTo writes the record as a gzip member of its own.
func (r record) writeTo(out *bytes.Buffer) error {
	writers := compressingWriters
	if r.compressed || len(r.body) < minCompressedBytes {
		writers = storingWriters
	}
	member := writers.Get().(*gzip.Writer)
	defer writers.Put(member)

	member.Reset(out)
	for _, part := range [][]byte{r.header(), r.head, r.body, []byte("\r\n\r\n")} {
		if _, err := member.Write(part); err != nil {
			return err
		}
	}
	return member.Close()
}

// header returns the record's WARC header, with the blank line that ends it.
func (r record) header() []byte {
	digest := sha256.New()
	digest.Write(r.head)
	digest.Write(r.body)

	header := bytes.NewBuffer(make([]byte, 0, framingBytes))
	field := func(name, value string) {
		if value == "" {
			return
		}
		header.WriteString(name)
		header.WriteString(": ")
		header.WriteString(value)
		header.WriteString("\r\n")
	}
	header.WriteString("WARC/1.1\r\n")
	field("WARC-Type", r.kind)
	field("WARC-Record-ID", bracketed(r.id))
	field("WARC-Date", r.date.UTC().Format(time.RFC3339Nano))
	field("WARC-Target-URI", r.target)
	field("WARC-Concurrent-To", bracketed(r.concurrentTo))
	field("WARC-Truncated", string(r.truncated))
	field("WARC-Block-Digest", "sha256:"+hex.EncodeToString(digest.Sum(nil)))
	field("Content-Type", r.contentType)
	field("Content-Length", strconv.Itoa(len(r.head)+len(r.body)))
	header.WriteString("\r\n")
	return header.Bytes()
}

// bracketed writes a record's id as WARC's fields have it, or "" for none.
func bracketed(id string) string {
	if id == "" {
		return ""
	}
	return "<" + id + ">"
}
