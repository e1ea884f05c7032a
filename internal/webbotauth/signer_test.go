package webbotauth

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	httpsig "github.com/remitly-oss/httpsig-go"
	"github.com/remitly-oss/httpsig-go/keyman"
)

// The test key of RFC 9421, appendix B.1.4, and its thumbprint.
const (
	testX     = "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs"
	testD     = "n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU"
	testKeyID = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testKey(t *testing.T) ed25519.PrivateKey {
	t.Helper()
	seed, err := base64.RawURLEncoding.DecodeString(testD)
	succeed(t, err)
	return ed25519.NewKeyFromSeed(seed)
}

func testSigner(t *testing.T, form Form) *Signer {
	t.Helper()
	agent, err := ParseAgent("https://signature-agent.test")
	succeed(t, err)
	return NewSigner(testKey(t), agent, form)
}

// The vectors are web_bot_auth_architecture_v1.json and _v2.json of github.com/cloudflare/web-bot-auth.
func TestPublishedVectors(t *testing.T) {
	for _, vector := range []struct {
		form        Form
		label       string
		covered     string
		expires     int64
		nonce       string
		agentField  string
		signedBytes string
	}{
		{
			form:        Deployed,
			label:       "sig2",
			covered:     `("@authority" "signature-agent")`,
			expires:     1735693200,
			nonce:       "e8N7S2MFd/qrd6T2R3tdfAuuANngKI7LFtKYI/vowzk4lAZYadIX6wW25MwG7DCT9RUKAJ0qVkU0mEeLElW1qg==",
			agentField:  `"https://signature-agent.test"`,
			signedBytes: "jdq0SqOwHdyHr9+r5jw3iYZH6aNGKijYp/EstF4RQTQdi5N5YYKrD+mCT1HA1nZDsi6nJKuHxUi/5Syp3rLWBA==",
		},
		{
			form:        Draft,
			label:       "agent2",
			covered:     `("@authority" "signature-agent";key="agent2")`,
			expires:     4889289600,
			nonce:       "n9p433xm+NJ3ph3upfBIGmsuwHw387YV7Q/F+6BSpGCVjYCqQw6rznNA8PVVLySrAWsv0hQtFioQb6E1YsauiA==",
			agentField:  `agent2="https://signature-agent.test"`,
			signedBytes: "RdNFx5Bj6au3YgAMQL/RzmUlZE8QZLIaXGRpw985hWnwPfMxT228NMk6ehRS1PSl4e8PhbNZACSanGdhEwYCCg==",
		},
	} {
		signer := testSigner(t, vector.form)
		agentField, agent := signer.agentComponent(vector.label)
		header := http.Header{}
		signature{
			label:   "sig2",
			covered: []component{{name: `"@authority"`, value: "example.com"}, agent},
			created: time.Unix(1735689600, 0),
			expires: time.Unix(vector.expires, 0),
			keyID:   signer.KeyID(),
			nonce:   vector.nonce,
			tag:     "web-bot-auth",
		}.addTo(header, signer.key)

		input := fmt.Sprintf(`sig2=%s;created=1735689600;keyid="%s";alg="ed25519";expires=%d;nonce="%s";tag="web-bot-auth"`,
			vector.covered, testKeyID, vector.expires, vector.nonce)
		if agentField != vector.agentField || header.Get("Signature-Input") != input {
			t.Errorf("%s: got %s and %s", vector.form, agentField, header.Get("Signature-Input"))
		}
		if got := header.Get("Signature"); got != "sig2=:"+vector.signedBytes+":" {
			t.Errorf("%s: the signature is %s", vector.form, got)
		}
	}
}

// verifyIndependently verifies a request with the library that Cloudflare's own Caddy plug-in uses.
func verifyIndependently(request *http.Request, key ed25519.PrivateKey) error {
	keys := keyman.NewKeyFetchInMemory(map[string]httpsig.KeySpec{
		testKeyID: {KeyID: testKeyID, Algo: httpsig.Algo_ED25519, PubKey: key.Public()},
	})
	_, err := httpsig.Verify(request, keys, httpsig.VerifyProfile{
		SignatureLabel:    "sig1",
		AllowedAlgorithms: []httpsig.Algorithm{httpsig.Algo_ED25519},
		RequiredFields:    httpsig.Fields("@authority", "signature-agent"),
		RequiredMetadata:  []httpsig.Metadata{httpsig.MetaCreated, httpsig.MetaExpires, httpsig.MetaKeyID, httpsig.MetaTag},
	})
	return err
}

func TestAnIndependentLibraryVerifiesWhatCrossesTheWire(t *testing.T) {
	signer := testSigner(t, Deployed)
	// The server is the client's proxy, so no name is looked up.
	arrived := make(chan *http.Request, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { arrived <- r }))
	defer server.Close()
	proxy, err := url.Parse(server.URL)
	succeed(t, err)
	transport := &http.Transport{Proxy: http.ProxyURL(proxy)}
	defer transport.CloseIdleConnections()

	for address, authority := range map[string]string{
		"http://shop.example/a?b":      "shop.example",
		"http://SHOP.Example:80/":      "shop.example",
		"http://shop.example:443/":     "shop.example:443",
		"http://shop.example.:8080/":   "shop.example.:8080",
		"http://Bücher.example:8080/":  "xn--bcher-kva.example:8080",
		"http://under_score.example:/": "under_score.example",
		"http://[2001:DB8::1]:80/":     "[2001:db8::1]",
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		succeed(t, err)
		response, err := transport.RoundTrip(signer.Sign(request))
		succeed(t, err)
		succeed(t, response.Body.Close())

		received := <-arrived
		if err := verifyIndependently(received, signer.key); err != nil || received.Host != authority {
			t.Errorf("%s arrived for %s, want %s; error: %v", address, received.Host, authority, err)
		}
		received.Host = "other.example"
		if verifyIndependently(received, signer.key) == nil {
			t.Errorf("the signature for %s holds at another host", address)
		}
	}
}

func TestEachSignatureIsNewAndLeavesTheRequestAlone(t *testing.T) {
	signer := testSigner(t, Draft)
	request := httptest.NewRequest(http.MethodGet, "https://shop.example:443/", nil)
	first := signer.Sign(request)
	second := signer.Sign(request)

	if first.Header.Get("Signature") == second.Header.Get("Signature") || len(request.Header) > 0 {
		t.Errorf("signing twice gave %v and %v, and left %v", first.Header, second.Header, request.Header)
	}
	expectSigned(t, first.Header, "sig1", signer.key,
		`"@authority": shop.example`, `"signature-agent";key="sig1": "https://signature-agent.test"`)
	if kept := WithoutSignature(first.Header); kept.Get("Signature") != "" || first.Header.Get("Signature") == "" {
		t.Errorf("the header to keep is %v, and the one to send %v", kept, first.Header)
	}
}

// expectSigned verifies a signature over lines that the test spells out. The library above knows neither ;key nor ;req.
func expectSigned(t *testing.T, header http.Header, label string, key ed25519.PrivateKey, lines ...string) {
	t.Helper()
	member := func(field string) string {
		_, rest, _ := strings.Cut(header.Get(field), label+"=")
		value, _, _ := strings.Cut(rest, ", ")
		return value
	}
	signed, err := base64.StdEncoding.DecodeString(strings.Trim(member("Signature"), ":"))
	succeed(t, err)
	base := strings.Join(lines, "\n") + "\n" + `"@signature-params": ` + member("Signature-Input")
	if !ed25519.Verify(key.Public().(ed25519.PublicKey), []byte(base), signed) {
		t.Errorf("%s is not a signature of:\n%s", label, base)
	}
}

func TestParseAgent(t *testing.T) {
	for text, want := range map[string]string{
		"https://bot.example":                 "https://bot.example",
		"HTTPS://Bot.Example:443/":            "https://bot.example",
		"https://bücher.example:8443":         "https://xn--bcher-kva.example:8443",
		"https://bot.example" + DirectoryPath: "https://bot.example",
		"http://127.0.0.1:8080":               "http://127.0.0.1:8080",
	} {
		if agent, err := ParseAgent(text); err != nil || agent.String() != want {
			t.Errorf("%s: got %v and %v, want %s", text, agent, err, want)
		}
	}
	for _, text := range []string{
		"", "bot.example", "http://bot.example", "https://", `https://bot"example`, "https://bot.example\r\nX: secret",
		"https://me:secret@bot.example", "https://bot.example/about", "https://bot.example?secret",
	} {
		if _, err := ParseAgent(text); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v, want an error that does not quote it", text, err)
		}
	}
}
