// Package webbotauth lets a site verify who sent a request. It signs requests by Web Bot Auth, which is a profile of
// HTTP Message Signatures (RFC 9421), reads and makes the keys, and serves the directory in which verifiers find them.
package webbotauth

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"time"
)

// Form is a version of the protocol. A verifier of one form may refuse the other.
type Form string

// The forms that we can send.
const (
	Deployed Form = "deployed" // as Cloudflare and Shopify verify it
	Draft    Form = "draft"    // as the IETF draft has it, with a dictionary in Signature-Agent
)

// requestLifetime is short because a signature covers no path: until it expires, whoever sees it can use it at the same host.
const requestLifetime = time.Minute

// Signer signs requests. It is safe for concurrent use.
type Signer struct {
	key   ed25519.PrivateKey
	keyID string
	agent Agent
	form  Form
}

// NewSigner returns a signer whose public key is in the agent's directory.
func NewSigner(key ed25519.PrivateKey, agent Agent, form Form) *Signer {
	return &Signer{key: key, keyID: KeyID(key), agent: agent, form: form}
}

// Agent returns the origin as which requests are signed.
func (s *Signer) Agent() Agent { return s.agent }

// KeyID returns the public name of the signer's key.
func (s *Signer) KeyID() string { return s.keyID }

// Form returns the form of the signatures.
func (s *Signer) Form() Form { return s.form }

// Sign returns a copy of a request with a new signature, which holds for that host and port for a minute.
func (s *Signer) Sign(request *http.Request) *http.Request {
	const label = "sig1"
	signed := request.Clone(request.Context())
	// Some verifiers take the Host field as it comes, so it must be spelt as it is signed.
	signed.Host = authorityOf(request.URL)

	agentField, agent := s.agentComponent(label)
	now := time.Now()
	signed.Header.Set("Signature-Agent", agentField)
	signature{
		label:   label,
		covered: []component{{name: `"@authority"`, value: signed.Host}, agent},
		created: now,
		expires: now.Add(requestLifetime),
		keyID:   s.keyID,
		nonce:   newNonce(),
		tag:     "web-bot-auth",
	}.addTo(signed.Header, s.key)
	return signed
}

// agentComponent returns the value of the Signature-Agent field, and the part of it that a signature covers.
func (s *Signer) agentComponent(label string) (field string, covered component) {
	quoted := `"` + s.agent.String() + `"` // an agent's address has nothing to escape
	if s.form == Draft {
		return label + "=" + quoted, component{name: `"signature-agent";key="` + label + `"`, value: quoted}
	}
	return quoted, component{name: `"signature-agent"`, value: quoted}
}

// newNonce returns 64 random bytes, which is the length that the draft recommends and that Cloudflare's library expects.
func newNonce() string {
	nonce := make([]byte, 64)
	rand.Read(nonce)
	return base64.StdEncoding.EncodeToString(nonce)
}

// WithoutSignature returns a header that is safe to keep: it says who signed and when, and lacks what a replay would need.
func WithoutSignature(header http.Header) http.Header {
	if header.Get("Signature") == "" {
		return header
	}
	kept := header.Clone()
	kept.Del("Signature")
	return kept
}
