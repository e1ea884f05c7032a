package webbotauth

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// DirectoryPath is where verifiers look for an agent's keys.
const DirectoryPath = "/.well-known/http-message-signatures-directory"

const (
	directoryType = "application/http-message-signatures-directory+json"
	// A cache may keep the directory for much less than its signatures last, so it never serves one that has expired.
	directoryMaxAge   = time.Hour
	directoryLifetime = 24 * time.Hour
)

// Directory lists public keys. Each key signs the reply, which shows that whoever runs the host holds it.
type Directory struct {
	Keys []ed25519.PrivateKey
	Form Form
	// Agent is the origin that replies are signed for, whatever Host a proxy passes on.
	// With the zero value, each is signed for the Host of its request.
	Agent Agent
}

// Handler answers GET and HEAD at [DirectoryPath], and nothing else.
func (d Directory) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+DirectoryPath, d.serve)
	return mux
}

func (d Directory) serve(w http.ResponseWriter, request *http.Request) {
	body, err := d.body()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	digest := sha256.Sum256(body)

	header := w.Header()
	header.Set("Content-Type", directoryType)
	header.Set("Content-Digest", "sha-256="+byteSequence(digest[:]))
	header.Set("Cache-Control", fmt.Sprintf("max-age=%.0f", directoryMaxAge.Seconds()))
	d.sign(header, d.authorityFor(request))
	_, _ = w.Write(body) // an error means that the client has gone
}

func (d Directory) body() ([]byte, error) {
	type listedKey struct {
		publicJWK
		ID string `json:"kid"`
	}
	var set struct {
		Keys []listedKey `json:"keys"`
	}
	for _, key := range d.Keys {
		public := publicJWK{Type: "OKP", Curve: "Ed25519", X: publicHalf(key)}
		set.Keys = append(set.Keys, listedKey{publicJWK: public, ID: KeyID(key)})
	}
	return json.Marshal(set)
}

func (d Directory) authorityFor(request *http.Request) string {
	if d.Agent != (Agent{}) {
		return d.Agent.authority
	}
	// A verifier asks over https, even where a proxy passes the request on over http.
	return authorityOf(&url.URL{Scheme: "https", Host: request.Host})
}

func (d Directory) sign(header http.Header, authority string) {
	covered := []component{{name: `"@authority";req`, value: authority}}
	if d.Form == Draft {
		covered = append(covered, component{name: `"content-digest"`, value: header.Get("Content-Digest")})
	}

	now := time.Now()
	for i, key := range d.Keys {
		signature{
			label:   fmt.Sprintf("sig%d", i+1),
			covered: covered,
			created: now,
			expires: now.Add(directoryLifetime),
			keyID:   KeyID(key),
			nonce:   newNonce(),
			tag:     "http-message-signatures-directory",
		}.addTo(header, key)
	}
}
