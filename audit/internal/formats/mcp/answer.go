package mcp

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// Answer is a server's JSON-RPC response.
type Answer struct {
	Tools      []string // the names in a tools/list result; nil for any other answer
	NextCursor *string  // nil on the last page; an empty string is a cursor like any other
	Revision   string   // the revision that an initialize result settles on
	Error      *Error
}

// Error is a JSON-RPC error.
type Error struct {
	Code    int
	Message string
	Data    struct{ Code string }
}

// WantsCredentials reports whether the server knows the call, but answers only agents that identify
// themselves, as UCP servers do that ask for an agent's profile.
func (e *Error) WantsCredentials() bool {
	if e == nil {
		return false
	}
	words := strings.ToLower(e.Data.Code + " " + e.Message)
	for _, sign := range []string{"profile", "ucp discovery", "unauthori", "authenticat", "authoriz", "forbidden", "api key"} {
		if strings.Contains(words, sign) {
			return true
		}
	}
	return false
}

// ReadAnswer finds the answer to a call in a reply's body, whether JSON or an event stream.
func ReadAnswer(body []byte, id int) (answer Answer, found bool) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if answer, found = readMessage(body, id); found {
		return answer, true
	}
	stream := Stream{ID: id}
	// A server that closes the stream often leaves out the blank line after its last event.
	found = stream.Answered(append(body[:len(body):len(body)], "\n\n"...))
	return stream.answer, found
}

// Stream watches an event stream for the answer to one call, since a server need never close it.
type Stream struct {
	ID int

	start   []byte // by which a new body is told from more of the last
	read    int    // bytes of whole lines
	scanned int    // bytes that were searched for a line's end
	afterCR bool   // so that the LF of a CRLF is no blank line, even in the next read
	data    []byte
	answer  Answer
	found   bool
}

// Answered reports whether the stream so far holds the answer. Each call reads only what is new,
// unless the request was retried and the body is another.
func (s *Stream) Answered(soFar []byte) bool {
	const startLength = 256
	if len(soFar) < s.scanned || !bytes.HasPrefix(soFar, s.start) {
		*s = Stream{ID: s.ID}
	}
	s.start = append(s.start[:0], soFar[:min(len(soFar), startLength)]...)
	for !s.found {
		end := bytes.IndexAny(soFar[s.scanned:], "\r\n")
		if end < 0 {
			s.scanned = len(soFar)
			break
		}
		end += s.scanned
		line := soFar[s.read:end]
		if len(line) > 0 || !s.afterCR || soFar[end] != '\n' {
			s.readLine(line)
		}
		s.read, s.scanned, s.afterCR = end+1, end+1, soFar[end] == '\r'
	}
	return s.found
}

func (s *Stream) readLine(line []byte) {
	if len(line) == 0 {
		s.answer, s.found = readMessage(s.data, s.ID)
		s.data = s.data[:0]
	} else if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		s.data = append(append(s.data, value...), '\n')
	}
}

func readMessage(data []byte, id int) (Answer, bool) {
	var message struct {
		JSONRPC string
		ID      json.RawMessage
		Error   *Error
		Result  *struct {
			Tools           []struct{ Name string }
			NextCursor      *string
			ProtocolVersion string
		}
	}
	// What has the wrong type is left out, and the rest is judged.
	_ = json.Unmarshal(data, &message)
	answers := strings.Trim(string(message.ID), `"`)
	ours := answers == strconv.Itoa(id)
	switch {
	case message.Error != nil && message.JSONRPC != "":
		// An error that was raised before the request was read cannot repeat its id.
		_, notANumber := strconv.Atoi(answers)
		return Answer{Error: message.Error}, ours || notANumber != nil
	case message.Result == nil || !ours:
		return Answer{}, false
	}
	answer := Answer{NextCursor: message.Result.NextCursor}
	// It goes into a header of ours, so nothing but a date will do.
	if _, err := time.Parse(time.DateOnly, message.Result.ProtocolVersion); err == nil {
		answer.Revision = message.Result.ProtocolVersion
	}
	if message.Result.Tools != nil {
		answer.Tools = []string{}
	}
	for _, tool := range message.Result.Tools {
		if tool.Name != "" {
			answer.Tools = append(answer.Tools, tool.Name)
		}
	}
	return answer, true
}
