package webbotauth

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"strings"
)

// KeyID returns the name by which verifiers know a key: the thumbprint of its public half (RFC 7638).
func KeyID(key ed25519.PrivateKey) string {
	digest := sha256.Sum256([]byte(`{"crv":"Ed25519","kty":"OKP","x":"` + publicHalf(key) + `"}`))
	return base64.RawURLEncoding.EncodeToString(digest[:])
}

// publicHalf returns the x of a key's JWK.
func publicHalf(key ed25519.PrivateKey) string {
	return base64.RawURLEncoding.EncodeToString(key.Public().(ed25519.PublicKey))
}

// EncodeKey returns a key as a PEM file, in the PKCS #8 form that openssl writes.
func EncodeKey(key ed25519.PrivateKey) ([]byte, error) {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), nil
}

// These errors are fixed texts, because a parser's own error may quote the key.
var (
	errNotAKey    = errors.New("it is not a private key in PEM (PKCS #8) or JWK form")
	errPublicKey  = errors.New("it holds only a public key, and signing needs the private one")
	errNotEd25519 = errors.New("its key is not of the type Ed25519, the only one that Cloudflare verifies")
	errEncrypted  = errors.New(`its key is encrypted; "openssl pkey -in FILE" decrypts it`)
	errOpenSSH    = errors.New("it is an SSH key, and a bot should have a key of its own")
	errSeveral    = errors.New("it holds several keys, and must hold one")
	errMismatch   = errors.New("its public half, x, does not belong to its private half, d")
)

// ParseKey reads an Ed25519 private key from a PEM file, a JWK, or a JWK set of one key. No error quotes the data.
func ParseKey(data []byte) (ed25519.PrivateKey, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff")) // the byte order mark of some Windows editors
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return parseJWK(data)
	}
	return parsePEM(data)
}

func parsePEM(data []byte) (ed25519.PrivateKey, error) {
	var private []*pem.Block
	missing := errNotAKey
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		switch {
		case strings.HasSuffix(block.Type, "PRIVATE KEY"):
			private = append(private, block)
		case strings.HasSuffix(block.Type, "PUBLIC KEY"), block.Type == "CERTIFICATE":
			missing = errPublicKey
		}
	}
	if len(private) == 0 {
		return nil, missing
	}
	if len(private) > 1 {
		return nil, errSeveral
	}

	switch block := private[0]; block.Type {
	case "PRIVATE KEY":
		return parsePKCS8(block.Bytes)
	case "ENCRYPTED PRIVATE KEY":
		return nil, errEncrypted
	case "OPENSSH PRIVATE KEY":
		return nil, errOpenSSH
	default:
		return nil, errNotEd25519
	}
}

func parsePKCS8(der []byte) (ed25519.PrivateKey, error) {
	parsed, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		return nil, errNotAKey
	}
	key, isEd25519 := parsed.(ed25519.PrivateKey)
	if !isEd25519 {
		return nil, errNotEd25519
	}
	return key, nil
}

// publicJWK is the public half of a JSON Web Key (RFC 8037).
type publicJWK struct {
	Type  string `json:"kty"`
	Curve string `json:"crv"`
	X     string `json:"x"`
}

type privateJWK struct {
	publicJWK
	D string `json:"d"`
}

func parseJWK(data []byte) (ed25519.PrivateKey, error) {
	var file struct {
		privateJWK
		Set []privateJWK `json:"keys"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, errNotAKey
	}

	switch len(file.Set) {
	case 0:
		return file.key()
	case 1:
		return file.Set[0].key()
	default:
		return nil, errSeveral
	}
}

func (j privateJWK) key() (ed25519.PrivateKey, error) {
	switch {
	case j.Type == "":
		return nil, errNotAKey
	case j.Type != "OKP" || j.Curve != "Ed25519":
		return nil, errNotEd25519
	case j.D == "":
		return nil, errPublicKey
	}

	seed, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(j.D, "="))
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, errNotAKey
	}
	key := ed25519.NewKeyFromSeed(seed)
	if j.X != "" && strings.TrimRight(j.X, "=") != publicHalf(key) {
		return nil, errMismatch
	}
	return key, nil
}
