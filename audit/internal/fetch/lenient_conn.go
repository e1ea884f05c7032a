package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
)

// lenientConn is a connection that hands net/http the head of each reply in strict form.
// Bodies pass through untouched, so net/http alone decides where a reply ends.
type lenientConn struct {
	net.Conn
	requestSent atomic.Bool // the next bytes to arrive begin a reply

	// Only Read uses these.
	incoming  *bufio.Reader
	next      replyPart
	interim   bool   // the current head is that of a 1xx reply, so another follows
	headBytes int    // read since the request was sent
	rewritten []byte // not yet handed on
	err       error  // is kept because net/http drops an error that it meets in looking ahead, and reads again
}

// replyPart is a part of a reply, as it is read.
type replyPart int

const (
	bodyPart replyPart = iota // also whatever arrives between replies
	statusLinePart
	fieldsPart
)

func newLenientConn(conn net.Conn) *lenientConn {
	const largestTLSRecord = 16 << 10
	return &lenientConn{Conn: conn, incoming: bufio.NewReaderSize(conn, largestTLSRecord)}
}

// expectReply must be called before each request is written. A Read may be waiting at the time.
func (c *lenientConn) expectReply() { c.requestSent.Store(true) }

func (c *lenientConn) Read(p []byte) (int, error) {
	if c.err == nil && len(c.rewritten) == 0 {
		c.err = c.advance()
	}
	if c.err != nil {
		return 0, c.err
	}
	if len(c.rewritten) == 0 {
		return c.incoming.Read(p)
	}

	n := copy(p, c.rewritten)
	c.rewritten = c.rewritten[n:]
	return n, nil
}

// advance waits for bytes and, if they belong to a head, rewrites its next part.
// The status line is a part of its own, so that the time to first byte does not wait for the fields.
func (c *lenientConn) advance() error {
	if _, err := c.incoming.Peek(1); err != nil {
		return err
	}
	if c.requestSent.Swap(false) {
		c.next = statusLinePart
		c.headBytes = 0
	}

	switch c.next {
	case statusLinePart:
		return c.readStatusLine()
	case fieldsPart:
		return c.readFields()
	default:
		return nil
	}
}

func (c *lenientConn) readStatusLine() error {
	var line string
	for line == "" { // some servers send a line break after a body
		var err error
		line, err = c.readLine()
		if err != nil {
			return err
		}
	}

	strict, status, err := rewriteStatusLine(line)
	if err != nil {
		return err
	}
	c.rewritten = strict
	c.interim = status/100 == 1 && status != http.StatusSwitchingProtocols
	c.next = fieldsPart
	return nil
}

func (c *lenientConn) readFields() error {
	var lines []string
	for {
		line, err := c.readLine()
		if err != nil {
			return err
		}
		if line == "" {
			break
		}
		lines = append(lines, line)
	}

	strict, err := rewriteFields(lines)
	if err != nil {
		return err
	}
	c.rewritten = strict
	c.next = bodyPart
	if c.interim {
		c.next = statusLinePart
	}
	return nil
}

// readLine returns a line of a head without its ending, which is CRLF or a bare LF.
func (c *lenientConn) readLine() (string, error) {
	var line strings.Builder
	for {
		piece, err := c.incoming.ReadSlice('\n')
		c.headBytes += len(piece)
		if c.headBytes > headerBytes {
			return "", fmt.Errorf("the reply's headers are larger than %d KiB", headerBytes>>10)
		}
		line.Write(piece)

		switch {
		case err == nil:
			withoutLF := strings.TrimSuffix(line.String(), "\n")
			return strings.TrimSuffix(withoutLF, "\r"), nil
		case errors.Is(err, io.EOF):
			return "", io.ErrUnexpectedEOF
		case !errors.Is(err, bufio.ErrBufferFull):
			return "", err
		}
	}
}
