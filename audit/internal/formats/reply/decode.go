package reply

import (
	"bytes"

	"golang.org/x/net/html/charset"
)

func decode(body []byte, contentType string) []byte {
	encoding, _, _ := charset.DetermineEncoding(body, contentType)
	text, _ := encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	return bytes.TrimPrefix(text, []byte("\ufeff"))
}
