package reply

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
)

// decode turns a body into UTF-8. The library reads it by its byte-order mark or, without one, by the label.
func decode(body []byte, label string) []byte {
	encoding, name, _ := charset.DetermineEncoding(body, "text/html; charset="+label)
	// Decoding valid UTF-8 would only copy it, which takes a twelfth of the CPU time spent on a site.
	if name != "utf-8" || !utf8.Valid(body) {
		body, _ = encoding.NewDecoder().Bytes(body) // decoders replace what they cannot read
	}
	return bytes.TrimPrefix(body, []byte("\ufeff"))
}

// utf8Files are UTF-8 by their standards, whatever charset a server adds to all its text files.
var utf8Files = []string{"robots.txt", "llms.txt", "llms-full.txt"}

// declaredEncoding names the encoding that the reply's format, its header or its body declares, or returns "".
func (r *Reply) declaredEncoding() string {
	_, inHeader := charset.Lookup(labelInContentType(r.Header.Get("Content-Type")))
	switch {
	case strings.HasSuffix(r.MediaType(), "json"): // RFC 8259 gives a charset parameter no effect
		return "utf-8"
	case slices.Contains(utf8Files, path.Base(r.URL.Path)) && !r.IsHTML():
		return "utf-8"
	case inHeader != "":
		return inHeader
	case r.IsHTML():
		return encodingInPage(r.Body())
	}
	// The other formats that we read as text are YAML and Markdown.
	return "utf-8"
}

// labelInContentType returns the charset in a Content-Type, or "". Like a browser, it reads past a malformed parameter.
func labelInContentType(contentType string) string {
	if match := contentLabel.FindStringSubmatch(contentType); match != nil {
		return match[1]
	}
	return ""
}

var (
	contentLabel = regexp.MustCompile(`(?i)charset\s*=\s*["']?([^\s"';,]+)`)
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
	var content string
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
			content = string(value)
		}
	}
	if !isContentType {
		return ""
	}
	return labelInContentType(content)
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
