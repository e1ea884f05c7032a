package reply

import (
	"bytes"

	"golang.org/x/net/html/charset"
)

// decode follows the HTML Standard, which goes by the header and the first kilobyte alone.
func decode(body []byte, contentType string) []byte {
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	text, _ := encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	return bytes.TrimPrefix(text, []byte("\ufeff"))
}
