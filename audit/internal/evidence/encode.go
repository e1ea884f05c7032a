package evidence

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"
)

// NewID returns a WARC-Record-ID, without its angle brackets.
func NewID() string { return "urn:uuid:" + NewUUID() }

// NewUUID returns a random UUID. Unlike uuid.New, it reads no global that gowarc may be writing.
func NewUUID() string { return uuid.Must(uuid.NewRandomFromReader(rand.Reader)).String() }

// Records are framed here and read by gowarc, whose writer compresses every body
// again and cannot keep a site's records together. A test holds them to its strict validation.

// record is one WARC record. Its block is the head followed by the body.
type record struct {
	kind, id, target, contentType string
	date                          time.Time
	concurrentTo                  string
	truncated                     Truncation
	head, body                    []byte
	packed                        bool // the body is compressed already
}

// Encode returns a visit's WARC records, each a gzip member of its own: its
// exchanges, the browser's DOM, the model's reply, and last the record that closes it.
func (v *Visit) Encode() ([]byte, error) {
	closing, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	var records []record
	for _, fetch := range v.Fetches {
		for _, hop := range fetch.Hops {
			records = append(records, hop.responseRecord(), hop.requestRecord())
		}
	}
	if r := v.Render; r != nil && r.DOM != nil {
		records = append(records, record{kind: "resource", id: r.ID, target: "urn:sitewave:dom:" + v.ScanID, contentType: "text/html; charset=utf-8", date: r.Started, body: r.DOM})
	}
	if p := v.Probe; p != nil && p.Reply != nil {
		records = append(records, record{kind: "resource", id: p.ID, target: "urn:sitewave:probe:" + v.ScanID, contentType: "application/json", date: v.Finished, body: p.Reply})
	}
	records = append(records, record{kind: "metadata", id: NewID(), target: visitURN + v.ScanID, contentType: "application/json", date: v.Finished, body: closing})

	size := 0
	for _, r := range records {
		size += 600 + len(r.head) + len(r.body)
	}
	out := bytes.NewBuffer(make([]byte, 0, size))
	for _, r := range records {
		if err := r.writeTo(out); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

const visitURN = "urn:sitewave:visit:"

func (e *Exchange) responseRecord() record {
	var head bytes.Buffer
	fmt.Fprintf(&head, "HTTP/1.1 %03d %s\r\n", e.Status, http.StatusText(e.Status))
	// net/http has taken off any chunking. A length that the stored body does not have would mislead other readers.
	wrongLength := e.Header.Get("Content-Length") != strconv.Itoa(len(e.Body))
	_ = e.Header.WriteSubset(&head, map[string]bool{"Content-Length": wrongLength}) // a Buffer takes all
	head.WriteString("\r\n")
	return record{
		kind: "response", id: e.ID, target: e.URL, contentType: "application/http;msgtype=response", date: e.Started,
		truncated: e.Truncated, head: head.Bytes(), body: e.Body,
		packed: e.Header.Get("Content-Encoding") != "" || bytes.HasPrefix(e.Body, []byte("\x1f\x8b")),
	}
}

func (e *Exchange) requestRecord() record {
	var head bytes.Buffer
	if target, err := url.Parse(e.URL); err == nil {
		fmt.Fprintf(&head, "%s %s HTTP/1.1\r\nHost: %s\r\n", e.Method, target.RequestURI(), target.Host)
	}
	if e.RequestBody != nil {
		fmt.Fprintf(&head, "Content-Length: %d\r\n", len(e.RequestBody))
	}
	_ = e.RequestHeader.Write(&head) // a Buffer takes all
	head.WriteString("\r\n")
	return record{
		kind: "request", id: NewID(), target: e.URL, contentType: "application/http;msgtype=request", date: e.Started,
		concurrentTo: e.ID, head: head.Bytes(), body: e.RequestBody,
	}
}

func compressors(level int) *sync.Pool {
	return &sync.Pool{New: func() any {
		w, _ := gzip.NewWriterLevel(nil, level) // fails only for an unknown level
		return w
	}}
}

var storing, compressing = compressors(gzip.NoCompression), compressors(gzip.BestSpeed)

// worthCompressing is the least body for which compression saves more than it costs to start.
const worthCompressing = 2 << 10

func (r record) writeTo(out *bytes.Buffer) error {
	digest := sha256.New()
	digest.Write(r.head)
	digest.Write(r.body)
	header := append(make([]byte, 0, 512), "WARC/1.1\r\n"...)
	field := func(name, value string) {
		if value != "" && value != "<>" {
			header = append(append(append(append(header, name...), ": "...), value...), "\r\n"...)
		}
	}
	field("WARC-Type", r.kind)
	field("WARC-Record-ID", "<"+r.id+">")
	field("WARC-Date", r.date.UTC().Format(time.RFC3339Nano))
	field("WARC-Target-URI", r.target)
	field("WARC-Concurrent-To", "<"+r.concurrentTo+">")
	field("WARC-Truncated", string(r.truncated))
	field("WARC-Block-Digest", "sha256:"+hex.EncodeToString(digest.Sum(nil)))
	field("Content-Type", r.contentType)
	field("Content-Length", strconv.Itoa(len(r.head)+len(r.body)))
	header = append(header, "\r\n"...)

	pool := compressing
	if r.packed || len(r.body) < worthCompressing {
		pool = storing
	}
	member := pool.Get().(*gzip.Writer)
	defer pool.Put(member)
	member.Reset(out)
	for _, part := range [][]byte{header, r.head, r.body, []byte("\r\n\r\n")} {
		if _, err := member.Write(part); err != nil {
			return err
		}
	}
	return member.Close()
}
