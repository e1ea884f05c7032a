package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// This file rewrites the head of a reply, which browsers read leniently, into the strict form that net/http requires.

// statusLine allows what Chromium does: up to four stray bytes, any case, and an odd or missing version.
var statusLine = regexp.MustCompile(`^.{0,4}?(?i:HTTP)(/[^ \t]*)?[ \t]+(\d{3})(?:\D|$)`)

// rewriteStatusLine returns a status line in strict form, and its status.
func rewriteStatusLine(line string) (strict []byte, status int, err error) {
	match := statusLine.FindStringSubmatch(line)
	if match == nil {
		return nil, 0, fmt.Errorf("the reply does not begin with a status line: %.40q", line)
	}

	version := "1.0"
	if match[1] >= "/1.1" {
		version = "1.1"
	}
	status, _ = strconv.Atoi(match[2]) // it is three digits
	return fmt.Appendf(nil, "HTTP/%s %03d\r\n", version, status), status, nil
}

// rewriteFields returns a head's lines after the first in strict form, with the empty line that ends them.
//
// If any needed repair, the server may not agree with us on where its reply ends. The
// connection is then marked to be closed, so that no byte of it can be taken for the next reply.
func rewriteFields(lines []string) ([]byte, error) {
	var head replyHead
	head.readFields(lines)
	if err := head.settleFraming(); err != nil {
		return nil, err
	}
	if head.repaired {
		head.add("Connection", "close")
	}

	var strict bytes.Buffer
	for _, field := range head.fields {
		fmt.Fprintf(&strict, "%s: %s\r\n", field.name, strings.Join(field.lines, " "))
	}
	strict.WriteString("\r\n")
	return strict.Bytes(), nil
}

// replyHead is the header fields of a reply.
type replyHead struct {
	fields   []headerField
	repaired bool // they differ from what the server sent
}

type headerField struct {
	name  string
	lines []string // of its value; there are several if it is folded
}

func (h *replyHead) add(name, value string) {
	h.fields = append(h.fields, headerField{name: name, lines: []string{value}})
}

// readFields joins folded lines, and leaves out any line that has no colon or no valid name. No line is empty.
func (h *replyHead) readFields(lines []string) {
	inField := false
	for _, line := range lines {
		if line[0] == ' ' || line[0] == '\t' {
			h.repaired = true
			if inField {
				last := &h.fields[len(h.fields)-1]
				last.lines = append(last.lines, h.cleanValue(line))
			}
			continue
		}

		paddedName, value, hasColon := strings.Cut(line, ":")
		name := trimBlanks(paddedName)
		inField = hasColon && httpguts.ValidHeaderFieldName(name)
		if inField {
			h.add(name, h.cleanValue(value))
		}
		if !inField || name != paddedName {
			h.repaired = true
		}
	}
}

// cleanValue replaces each control byte with a space, as RFC 9110, section 5.5, does for CR and NUL.
func (h *replyHead) cleanValue(value string) string {
	if httpguts.ValidHeaderFieldValue(value) {
		return trimBlanks(value)
	}

	h.repaired = true
	clean := []byte(value) // not runes, since a value need not be UTF-8
	for i, b := range clean {
		if b < ' ' || b == 0x7f {
			clean[i] = ' '
		}
	}
	return trimBlanks(string(clean))
}

// settleFraming leaves at most one field that says where the body ends: chunks, or else a length.
// With neither, the body ends with the connection. It refuses a reply that could be read in two ways.
func (h *replyHead) settleFraming() error {
	codings := h.takeList("Transfer-Encoding")
	lengths := h.takeList("Content-Length")
	h.takeList("Trailer") // trailers are not kept, and net/http refuses a reply that announces certain ones
	if len(codings)+len(lengths) > 1 {
		h.repaired = true
	}

	if i := slices.IndexFunc(codings, isCompression); i >= 0 {
		return fmt.Errorf("the reply has the transfer coding %s, which was not asked for", codings[i])
	}
	if slices.Contains(codings, "chunked") {
		h.add("Transfer-Encoding", "chunked")
		return nil
	}
	if len(codings) > 0 { // such as "identity", which changes nothing
		h.repaired = true
	}

	lengths = slices.Compact(lengths)
	switch {
	case len(lengths) > 1:
		return errors.New("the reply gives different values for Content-Length")
	case len(lengths) == 1 && isLength(lengths[0]):
		h.add("Content-Length", lengths[0])
	}
	return nil
}

// takeList removes the fields of a name, and returns their comma-separated items in lower case.
func (h *replyHead) takeList(name string) []string {
	hasName := func(field headerField) bool { return strings.EqualFold(field.name, name) }

	var items []string
	for _, field := range h.fields {
		if !hasName(field) {
			continue
		}
		for item := range strings.SplitSeq(strings.Join(field.lines, " "), ",") {
			item = trimBlanks(item)
			if item != "" {
				items = append(items, strings.ToLower(item))
			}
		}
	}
	h.fields = slices.DeleteFunc(h.fields, hasName)
	return items
}

// isCompression reports whether a transfer coding would leave the body unreadable if it were ignored.
func isCompression(coding string) bool {
	return slices.Contains([]string{"gzip", "x-gzip", "deflate", "compress", "x-compress", "br", "zstd"}, coding)
}

func isLength(text string) bool {
	_, err := strconv.ParseUint(text, 10, 63)
	return err == nil
}

func trimBlanks(text string) string { return strings.Trim(text, " \t") }
