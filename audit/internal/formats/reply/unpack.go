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
	defaultLimit = 10 << 20 // bytes, for an exchange that names no limit
	maxLayers    = 4        // compressions applied one over another
	zstdWindow   = 8 << 20  // the most that RFC 9659 lets a server ask for
)

var (
	gzipMagic          = []byte{0x1f, 0x8b}
	flushMarker        = []byte{0, 0, 0xff, 0xff} // the empty block with which a server flushes a deflate stream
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
	cut     bool // it is only the start of what the site has
	corrupt bool // it could not be unpacked, so nothing is known of it
}

// unpack undoes a body's content codings, and then any gzip that remains, keeping at most limit bytes.
// Cut says that the crawler stopped reading the body, so that an early end is not corruption.
func unpack(wire []byte, contentEncoding []string, limit int64, cut bool) *unpacked {
	if limit <= 0 {
		limit = defaultLimit
	}
	codings := codingsOf(contentEncoding)
	body := wire

	for layer := 0; len(body) > 0; layer++ {
		coding := "gzip"
		if last := len(codings) - 1; last >= 0 {
			coding = codings[last]
			codings = codings[:last]
		} else if !bytes.HasPrefix(body, gzipMagic) {
			break
		}
		if layer == maxLayers {
			return &unpacked{corrupt: true}
		}

		var err error
		body, err = unpackLayer(body, coding, limit+1) // one byte more shows whether the limit was passed
		endsAtCut := cut && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF))
		if err != nil && !endsAtCut {
			return &unpacked{corrupt: true}
		}
		if int64(len(body)) > limit {
			cut = true
		}
	}

	if int64(len(body)) > limit {
		return &unpacked{bytes: body[:limit], cut: true}
	}
	return &unpacked{bytes: body, cut: cut}
}

// codingsOf lists the codings in the order in which they were applied.
func codingsOf(contentEncoding []string) []string {
	list := strings.ToLower(strings.Join(contentEncoding, ","))
	codings := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	// Misconfigured servers write "none", "binary" or a charset here, and browsers overlook it.
	return slices.DeleteFunc(codings, func(coding string) bool { return !slices.Contains(compressions, coding) })
}

// unpackLayer returns at most limit bytes, and what it had unpacked before an error.
func unpackLayer(packed []byte, coding string, limit int64) ([]byte, error) {
	source := bytes.NewReader(packed)
	defer source.Reset(nil) // a pooled decoder must not keep the body alive

	const usualRatio = 6
	expected := usualRatio * int64(len(packed)) // sizes the first buffer

	switch coding {
	case "gzip", "x-gzip":
		reader := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(reader)
		if err := reader.Reset(source); err != nil {
			return nil, err
		}
		stream := packed[len(packed)-source.Len():]
		// The trailer gives the size. It is capped, since a body that was cut ends in arbitrary bytes.
		declared := int64(binary.LittleEndian.Uint32(packed[len(packed)-4:]))
		body, err := readAtMost(reader, limit, min(declared, 4*expected))
		if isStrayTail(err, packed, len(body)) || lacksOnlyItsEnd(err, stream, len(body)) {
			return body, nil
		}
		return body, err
	case "deflate":
		reader, err := zlib.NewReader(source)
		stream := packed[len(packed)-source.Len():]
		if err != nil { // many servers leave out the zlib wrapper
			stream = packed
			reader = flate.NewReader(bytes.NewReader(packed))
		}
		body, err := readAtMost(reader, limit, expected)
		if lacksOnlyItsEnd(err, stream, len(body)) {
			return body, nil
		}
		return body, err
	case "br":
		reader := brotliReaders.Get().(*brotli.Reader)
		if err := reader.Reset(source); err != nil {
			return nil, err
		}
		body, err := readAtMost(reader, limit, expected)
		if err == nil && int64(len(body)) < limit { // only a reader that reached its end can be reused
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

// isStrayTail reports whether gzip's error comes from stray bytes after a whole stream of this unpacked size.
// The reader takes such bytes for the header of a further stream, and finds it wrong or too short.
func isStrayTail(err error, packed []byte, size int) bool {
	if errors.Is(err, gzip.ErrHeader) {
		return true
	}
	if !errors.Is(err, io.ErrUnexpectedEOF) || size == 0 {
		return false
	}

	// If the stream was whole, its trailer gives the size less than a header's length from the end.
	const headerLength, sizeLength = 10, 4
	tail := packed[max(0, len(packed)-headerLength-sizeLength):]
	return bytes.Contains(tail, binary.LittleEndian.AppendUint32(nil, uint32(size)))
}

// lacksOnlyItsEnd reports whether an error comes from a deflate stream that holds all its data, of this unpacked size,
// but was never closed or has no trailer. Browsers show such a body.
func lacksOnlyItsEnd(err error, stream []byte, size int) bool {
	if !errors.Is(err, io.ErrUnexpectedEOF) || size == 0 {
		return false
	}
	if bytes.HasSuffix(stream, flushMarker) {
		return true
	}
	unpackedSize, err := io.Copy(io.Discard, flate.NewReader(bytes.NewReader(stream)))
	return err == nil && unpackedSize == int64(size)
}

// readAtMost reads up to limit bytes into a buffer that starts at the expected size.
func readAtMost(r io.Reader, limit, expected int64) ([]byte, error) {
	body := bytes.NewBuffer(make([]byte, 0, min(expected, limit)+bytes.MinRead))
	_, err := body.ReadFrom(io.LimitReader(r, limit))
	return body.Bytes(), err
}
