package webbotauth

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// signature describes one signature of an HTTP message, by RFC 9421. None of its texts may need escaping.
type signature struct {
	label   string
	covered []component
	created time.Time
	expires time.Time
	keyID   string
	nonce   string
	tag     string
}

// component is a part of a message that a signature covers.
type component struct {
	name  string // with its quotes and parameters
	value string
}

// addTo signs, and adds the result to a message's Signature-Input and Signature fields.
func (s signature) addTo(header http.Header, key ed25519.PrivateKey) {
	parameters := s.parameters()

	var base strings.Builder
	for _, c := range s.covered {
		base.WriteString(c.name + ": " + c.value + "\n")
	}
	base.WriteString(`"@signature-params": ` + parameters)
	signed := ed25519.Sign(key, []byte(base.String()))

	addMember(header, "Signature-Input", s.label+"="+parameters)
	addMember(header, "Signature", s.label+"="+byteSequence(signed))
}

func (s signature) parameters() string {
	names := make([]string, len(s.covered))
	for i, c := range s.covered {
		names[i] = c.name
	}
	return fmt.Sprintf(`(%s);created=%d;keyid="%s";alg="ed25519";expires=%d;nonce="%s";tag="%s"`,
		strings.Join(names, " "), s.created.Unix(), s.keyID, s.expires.Unix(), s.nonce, s.tag)
}

// addMember adds to a field that is a dictionary. It keeps the field on one line, since some verifiers read only the first.
func addMember(header http.Header, field, member string) {
	members := append(header.Values(field), member)
	header.Set(field, strings.Join(members, ", "))
}

// byteSequence writes bytes as a structured field does (RFC 9651).
func byteSequence(data []byte) string {
	return ":" + base64.StdEncoding.EncodeToString(data) + ":"
}
