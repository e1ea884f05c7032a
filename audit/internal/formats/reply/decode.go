package reply

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// decode follows the HTML Standard, which goes by the header and the first kilobyte alone.
func decode(body []byte, contentType string) []byte {
	// Decoding valid UTF-8 would only copy it, at a twelfth of a site's whole cost.
	if encoding, name, _ := charset.DetermineEncoding(body, contentType); name != "utf-8" || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}
