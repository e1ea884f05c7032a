package reply

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	defaultLimit = 10 << 20 // for an exchange that names none
	mostLayers   = 4
	zstdWindow   = 8 << 20 // the most that RFC 9659 lets a server ask for
)

var (
	gzipMagic          = []byte{0x1f, 0x8b}
	compressions       = strings.Fields("gzip x-gzip deflate br zstd compress x-compress dcb dcz")
	errUnknownEncoding = errors.New("a content encoding that we did not ask for")

	gzipReaders   = sync.Pool{New: func() any { return new(gzip.Reader) }}
	brotliReaders = sync.Pool{New: func() any { return brotli.NewReader(nil) }}
	zstdReaders   = sync.Pool{New: func() any {
		// The options are valid, and a decoder with a concurrency of 1 has no goroutine to close.
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
		return decoder
	}}
)

// unpacked is a body without its encodings.
type unpacked struct {
	bytes   []byte
	cut     bool
	corrupt bool // it could not be unpacked, so nothing is known of it
}

func unpack(wire []byte, contentEncoding []string, limit int64, cut bool) *unpacked {
	if limit <= 0 {
		limit = defaultLimit
	}
	codings := codingsOf(contentEncoding)
	body := wire
	for layer := 0; len(body) > 0 && (len(codings) > 0 || bytes.HasPrefix(body, gzipMagic)); layer++ {
		coding := "gzip"
		if last := len(codings) - 1; last >= 0 {
			coding, codings = codings[last], codings[:last]
		}
		var err error
		body, err = unpackLayer(body, coding, limit+1)
		brokeOff := cut && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF))
		if err != nil && !brokeOff || layer == mostLayers {
			return &unpacked{corrupt: true}
		}
		cut = cut || int64(len(body)) > limit
	}
	if int64(len(body)) > limit {
		body, cut = body[:limit], true
	}
	return &unpacked{bytes: body, cut: cut}
}

// codingsOf lists the codings in the order in which they were applied.
func codingsOf(contentEncoding []string) []string {
	codings := strings.FieldsFunc(strings.ToLower(strings.Join(contentEncoding, ",")), func(r rune) bool { return r == ',' || r == ' ' })
	// Misconfigured servers write "none", "binary" or a charset here, and browsers overlook it.
	return slices.DeleteFunc(codings, func(coding string) bool { return !slices.Contains(compressions, coding) })
}

// unpackLayer returns at most limit bytes, and what it had unpacked before an error.
func unpackLayer(packed []byte, coding string, limit int64) ([]byte, error) {
	source := bytes.NewReader(packed)
	defer source.Reset(nil) // a pooled decoder must not keep the body alive
	expected := int64(len(packed)) * 6
	switch coding {
	case "gzip", "x-gzip":
		reader := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(reader)
		if err := reader.Reset(source); err != nil {
			return nil, err
		}
		// The trailer gives the size, unless the body was cut.
		body, err := readAtMost(reader, limit, min(int64(binary.LittleEndian.Uint32(packed[len(packed)-4:])), 4*expected))
		if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF) && endsAfter(packed, len(body)) {
			err = nil // stray bytes after a whole stream
		}
		return body, err
	case "deflate":
		reader, err := zlib.NewReader(source)
		if err != nil { // many servers leave out the zlib wrapper
			reader = flate.NewReader(bytes.NewReader(packed))
		}
		return readAtMost(reader, limit, expected)
	case "br":
		reader := brotliReaders.Get().(*brotli.Reader)
		if err := reader.Reset(source); err != nil {
			return nil, err
		}
		body, err := readAtMost(reader, limit, expected)
		if err == nil && int64(len(body)) < limit { // only a reader that reached its end is clean
			brotliReaders.Put(reader)
		}
		return body, err
	case "zstd":
		reader := zstdReaders.Get().(*zstd.Decoder)
		defer zstdReaders.Put(reader)
		if err := reader.Reset(source); err != nil {
			return nil, err
		}
		return readAtMost(reader, limit, expected)
	}
	return nil, errUnknownEncoding
}

// endsAfter reports whether a gzip trailer for this size stands less than a header's length from the end.
func endsAfter(packed []byte, size int) bool {
	const headerAndSize = 10 + 4
	return size > 0 && bytes.Contains(packed[max(0, len(packed)-headerAndSize):], binary.LittleEndian.AppendUint32(nil, uint32(size)))
}

func readAtMost(r io.Reader, limit, expected int64) ([]byte, error) {
	body := bytes.NewBuffer(make([]byte, 0, min(expected, limit)+bytes.MinRead))
	_, err := body.ReadFrom(io.LimitReader(r, limit))
	return body.Bytes(), err
}
