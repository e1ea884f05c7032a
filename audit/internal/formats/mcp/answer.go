package mcp

import (
	"bytes"
	"encoding/json"
	"slices"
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
	Data    struct {
		Code      string   // UCP names the error here
		Supported []string // the revisions of a server that does not speak ours
	}
}

// The codes of the errors that have a meaning for us.
const (
	codeInternal            = -32603
	codeHeaderMismatch      = -32020
	codeMissingCapability   = -32021
	codeUnsupportedRevision = -32022
)

// IsInternal reports whether the error is the server's own trouble, as HTTP 500 is. The error may be nil.
func (e *Error) IsInternal() bool { return e != nil && e.Code == codeInternal && !e.WantsCredentials() }

// RulesOutHandshake reports whether the error shows a server that speaks only stateless revisions. The error may be nil.
func (e *Error) RulesOutHandshake() bool {
	if e == nil {
		return false
	}
	if e.Code == codeUnsupportedRevision {
		hasHandshake := func(revision string) bool { return revision < statelessRevision }
		return len(e.Data.Supported) > 0 && !slices.ContainsFunc(e.Data.Supported, hasHandshake)
	}
	return e.Code == codeHeaderMismatch || e.Code == codeMissingCapability
}

// WantsCredentials reports whether the server knows the call, but answers only agents that identify
// themselves, as UCP servers do that ask for an agent's profile.
func (e *Error) WantsCredentials() bool {
	if e == nil {
		return false
	}
	words := strings.ToLower(e.Data.Code + " " + e.Message)
	for _, keyword := range []string{"profile", "ucp discovery", "unauthori", "authenticat", "authoriz", "forbidden", "api key"} {
		if strings.Contains(words, keyword) {
			return true
		}
	}
	return false
}

// ReadAnswer finds the answer to a call in a reply's body, whether JSON or an event stream.
func ReadAnswer(body []byte, id int) (answer Answer, found bool) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	answer, found = readMessage(body, id)
	if found {
		return answer, true
	}

	stream := Stream{ID: id}
	// A server that closes the stream often leaves out the blank line after its last event.
	terminated := append(slices.Clip(body), "\n\n"...)
	found = stream.Answered(terminated)
	return stream.answer, found
}

// Stream watches an event stream for the answer to one call, since a server need never close it.
type Stream struct {
	ID int // of the call

	start   []byte // the body's first bytes, which show whether the next body continues this one
	read    int    // the length of the whole lines that were read
	scanned int    // the length that was searched for a line's end
	afterCR bool   // the last line ended in CR, so an LF that follows ends no further line
	data    []byte // of the current event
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
		completesCRLF := len(line) == 0 && s.afterCR && soFar[end] == '\n'
		if !completesCRLF {
			s.readLine(line)
		}
		s.read = end + 1
		s.scanned = s.read
		s.afterCR = soFar[end] == '\r'
	}
	return s.found
}

// readLine adds a data line to the current event. A blank line ends the event.
func (s *Stream) readLine(line []byte) {
	if len(line) == 0 {
		s.answer, s.found = readMessage(s.data, s.ID)
		s.data = s.data[:0]
	} else if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
		s.data = append(s.data, value...)
		s.data = append(s.data, '\n')
	}
}

// response is what is read of a JSON-RPC message.
type response struct {
	JSONRPC string
	ID      json.RawMessage // a number, or a string
	Error   *Error
	Result  *result
}

// result has the fields of both a tools/list and an initialize result.
type result struct {
	Tools           []struct{ Name string }
	NextCursor      *string
	ProtocolVersion string
}

// readMessage decodes one JSON-RPC message, and reports whether it answers the call with this id.
func readMessage(data []byte, id int) (Answer, bool) {
	var message response
	_ = json.Unmarshal(data, &message) // a field of the wrong type is left out, and the rest is judged
	givenID := strings.Trim(string(message.ID), `"`)
	isOurs := givenID == strconv.Itoa(id)

	if message.Error != nil && message.JSONRPC != "" {
		// An error that was raised before the request was read cannot repeat its id.
		_, err := strconv.Atoi(givenID)
		namesNoCall := err != nil
		return Answer{Error: message.Error}, isOurs || namesNoCall
	}
	if message.Result == nil || !isOurs {
		return Answer{}, false
	}
	return message.Result.answer(), true
}

func (r *result) answer() Answer {
	answer := Answer{NextCursor: r.NextCursor}
	if isRevision(r.ProtocolVersion) {
		answer.Revision = r.ProtocolVersion
	}

	if r.Tools != nil {
		answer.Tools = []string{} // an empty list is still a tools/list result
	}
	for _, tool := range r.Tools {
		if tool.Name != "" {
			answer.Tools = append(answer.Tools, tool.Name)
		}
	}
	return answer
}

// isRevision accepts nothing but a date, since a revision goes into a header of our next request.
func isRevision(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}
