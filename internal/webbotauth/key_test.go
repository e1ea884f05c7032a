package webbotauth

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"
	"testing"
)

// The test key as RFC 9421 prints it, and as a JWK.
const (
	testPEM = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIJ+DYvh6SEqVTm50DFtMDoQikTmiCqirVv9mWG9qfSnF\n-----END PRIVATE KEY-----\n"
	testJWK = `{"kty": "OKP", "crv": "Ed25519", "kid": "mine", "d": "` + testD + `", "x": "` + testX + `"}`
)

func pemOf(kind string, data []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
}

func TestKeysAreReadAsPeopleHaveThem(t *testing.T) {
	for name, file := range map[string]string{
		"PEM":                     testPEM,
		"PEM from Windows":        "\ufeff" + strings.ReplaceAll(testPEM, "\n", "\r\n"),
		"PEM after a certificate": pemOf("CERTIFICATE", []byte("any")) + testPEM,
		"JWK":                     "\n" + testJWK,
		"padded JWK without x":    `{"kty": "OKP", "crv": "Ed25519", "d": "` + testD + `="}`,
		"JWK set":                 `{"keys": [` + testJWK + `]}`,
	} {
		key, err := ParseKey([]byte(file))
		if err != nil || KeyID(key) != testKeyID {
			t.Errorf("%s does not give the test key: %v", name, err)
		}
	}
}

func TestAKeyIsWrittenAsOpenSSLWritesIt(t *testing.T) {
	file, err := EncodeKey(testKey(t))
	if err != nil || string(file) != testPEM {
		t.Errorf("got %q and %v", file, err)
	}
}

func TestAnUnfitKeyIsRefusedWithAFixedText(t *testing.T) {
	other, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	succeed(t, err)
	otherDER, err := x509.MarshalPKCS8PrivateKey(other)
	succeed(t, err)

	for file, want := range map[string]error{
		"":                                       errNotAKey,
		testD:                                    errNotAKey,
		testPEM[:60]:                             errNotAKey,
		testJWK[:80]:                             errNotAKey,
		strings.Replace(testJWK, testD, "AA", 1): errNotAKey,
		pemOf("PRIVATE KEY", []byte("junk")):     errNotAKey,
		pemOf("PUBLIC KEY", nil):                 errPublicKey,
		strings.Replace(testJWK, testD, "", 1):   errPublicKey,
		pemOf("PRIVATE KEY", otherDER):           errNotEd25519,
		pemOf("RSA PRIVATE KEY", nil):            errNotEd25519,
		strings.Replace(testJWK, "Ed25", "X25", 1): errNotEd25519,
		pemOf("ENCRYPTED PRIVATE KEY", nil):        errEncrypted,
		pemOf("OPENSSH PRIVATE KEY", nil):          errOpenSSH,
		testPEM + testPEM:                          errSeveral,
		`{"keys": [` + testJWK + `, {}]}`:          errSeveral,
		strings.Replace(testJWK, testX, testD, 1):  errMismatch,
	} {
		if _, err := ParseKey([]byte(file)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", file, err, want)
		}
	}
}
