package evidence

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/textproto"
	"strconv"
	"strings"
	"sync"

	"github.com/nlnwa/gowarc/v3"
)

// makingReader guards a global of the uuid package, which gowarc sets for each new reader.
var makingReader sync.Mutex

// Decode reads back what [Visit.Encode] wrote. Every record's gzip checksum is verified.
func Decode(encoded []byte) (*Visit, error) {
	makingReader.Lock()
	// Without WithBufferMaxMemBytes, large blocks would go through temporary files.
	reader, err := gowarc.NewWarcFileReaderFromStream(bytes.NewReader(encoded), 0,
		gowarc.WithSyntaxErrorPolicy(gowarc.ErrFail), gowarc.WithSkipParseBlock(), gowarc.WithBufferMaxMemBytes(1<<30))
	makingReader.Unlock()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	// A request's block is kept under the id of its response.
	blocks, requests := map[string][]byte{}, map[string][]byte{}
	for r, err := range reader.Records() {
		if err != nil {
			return nil, err
		}
		header, kind := r.WarcRecord.WarcHeader(), r.WarcRecord.Type()
		block, err := readBlock(r)
		if err != nil {
			return nil, err
		}
		switch kind {
		case gowarc.Request:
			requests[header.GetId(gowarc.WarcConcurrentTo)] = block
		case gowarc.Metadata:
			visit := &Visit{}
			if err := json.Unmarshal(block, visit); err != nil {
				return nil, err
			}
			return visit, visit.attach(blocks, requests)
		default:
			blocks[header.GetId(gowarc.WarcRecordID)] = block
		}
	}
	return nil, errors.New("the record that closes the site is missing")
}

func readBlock(r gowarc.Record) (block []byte, err error) {
	defer func() { err = errors.Join(err, r.Close()) }()
	raw, err := r.WarcRecord.Block().RawBytes()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(raw)
}

// attach gives the visit the headers and bodies that its closing record only names.
func (v *Visit) attach(blocks, requests map[string][]byte) (err error) {
	for _, fetch := range v.Fetches {
		for _, hop := range fetch.Hops {
			var statusLine string
			if statusLine, hop.Header, hop.Body, err = splitMessage(blocks[hop.ID]); err != nil {
				return fmt.Errorf("the reply from %s: %w", hop.URL, err)
			}
			status, _, _ := strings.Cut(strings.TrimPrefix(statusLine, "HTTP/1.1 "), " ")
			if hop.Status, err = strconv.Atoi(status); err != nil {
				return fmt.Errorf("the reply from %s: %w", hop.URL, err)
			}
			if _, hop.RequestHeader, hop.RequestBody, err = splitMessage(requests[hop.ID]); err != nil {
				return fmt.Errorf("the request for %s: %w", hop.URL, err)
			}
			delete(hop.RequestHeader, "Host") // the URL has it
		}
	}
	if v.Render != nil {
		v.Render.DOM = blocks[v.Render.ID]
	}
	if v.Probe != nil {
		v.Probe.Reply = blocks[v.Probe.ID]
	}
	return nil
}

func splitMessage(message []byte) (firstLine string, header http.Header, body []byte, err error) {
	const blankLine = "\r\n\r\n"
	end := bytes.Index(message, []byte(blankLine))
	if end < 0 {
		return "", nil, nil, errors.New("its record is missing or has no header")
	}
	end += len(blankLine)
	head := textproto.NewReader(bufio.NewReaderSize(bytes.NewReader(message[:end]), end))
	if firstLine, err = head.ReadLine(); err != nil {
		return "", nil, nil, err
	}
	fields, err := head.ReadMIMEHeader()
	return firstLine, http.Header(fields), message[end:], err
}
