package reply

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

func decode(body []byte, contentType string) []byte {
	// The library sees only the first kilobyte, and would take much undeclared UTF-8 for windows-1252.
	if encoding, name, certain := charset.DetermineEncoding(body, contentType); certain && name != "utf-8" || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}
