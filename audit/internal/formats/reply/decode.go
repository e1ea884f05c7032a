package reply

import (
	"bytes"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// decode turns a body into UTF-8. The library reads it by its byte-order mark or, without one, by the label that is declared for it.
func decode(body []byte, contentType string) []byte {
	encoding, name, _ := charset.DetermineEncoding(body, "text/html; charset="+declaredEncoding(body, contentType))
	// Decoding valid UTF-8 would only copy it, which takes a twelfth of the CPU time spent on a site.
	if name != "utf-8" || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}

// declaredEncoding names the encoding that a body's header, its format or the body itself declares, or returns "".
func declaredEncoding(body []byte, contentType string) string {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // a broken header declares nothing
	_, inHeader := charset.Lookup(parameters["charset"])
	switch {
	case hasUTF16Mark(body):
		return ""
	case strings.HasSuffix(mediaType, "json"): // RFC 8259 gives a charset parameter no effect
		return "utf-8"
	case inHeader != "":
		return inHeader
	case looksLikeHTML(body, mediaType == "text/html"):
		return encodingInPage(body)
	}
	// The other formats that we read as text are JSON, YAML, robots.txt and llms.txt, which are all UTF-8.
	return "utf-8"
}

func hasUTF16Mark(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
}

var (
	contentLabel = regexp.MustCompile(`(?i)charset\s*=\s*["']?([^\s"';]+)`)
	xmlLabel     = regexp.MustCompile(`^<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)
)

// encodingInPage names the encoding in the first meta tag that has one, however late, or else in the XML declaration.
// A browser that meets such a tag starts the page again.
func encodingInPage(body []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for tokens.Next() != html.ErrorToken {
		if tag, _ := tokens.TagName(); string(tag) != "meta" {
			continue
		}
		if name := encodingOfLabel(labelInMeta(tokens)); name != "" {
			return name
		}
	}
	if match := xmlLabel.FindSubmatch(prefix(body, sniffLength)); match != nil {
		return encodingOfLabel(string(match[1]))
	}
	return ""
}

// labelInMeta returns the encoding's label in the meta tag that the tokenizer is at, or "".
func labelInMeta(tokens *html.Tokenizer) string {
	var content []byte
	isContentType := false
	for more := true; more; {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "charset":
			return string(value)
		case "http-equiv":
			isContentType = strings.EqualFold(string(value), "content-type")
		case "content":
			content = value
		}
	}
	if match := contentLabel.FindSubmatch(content); isContentType && match != nil {
		return string(match[1])
	}
	return ""
}

// encodingOfLabel names the encoding that a label within a page stands for, by the HTML Standard, or returns "".
func encodingOfLabel(label string) string {
	_, name := charset.Lookup(label)
	switch name {
	case "utf-16le", "utf-16be": // the label could be read as ASCII, so it is wrong
		return "utf-8"
	case "x-user-defined":
		return "windows-1252"
	}
	return name
}
