package webbotauth

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func ask(directory Directory, method, address string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	directory.Handler().ServeHTTP(reply, httptest.NewRequest(method, address, nil))
	return reply
}

func TestTheDirectoryListsThePublicKeyAndIsSignedForItsHost(t *testing.T) {
	key := testKey(t)
	reply := ask(Directory{Keys: []ed25519.PrivateKey{key}, Form: Deployed}, http.MethodGet, "https://Bot.example:443"+DirectoryPath)

	want := `{"keys":[{"kty":"OKP","crv":"Ed25519","x":"` + testX + `","kid":"` + testKeyID + `"}]}`
	if reply.Body.String() != want || reply.Header().Get("Content-Type") != "application/http-message-signatures-directory+json" {
		t.Errorf("got %v and %s", reply.Header(), reply.Body)
	}
	if input := reply.Header().Get("Signature-Input"); !strings.HasSuffix(input, `;tag="http-message-signatures-directory"`) {
		t.Errorf("the tag is wrong in %s", input)
	}
	expectSigned(t, reply.Header(), "sig1", key, `"@authority";req: bot.example`)
}

func TestEveryKeySignsADraftDirectoryForTheAgentBehindAProxy(t *testing.T) {
	agent, err := ParseAgent("https://bot.example")
	succeed(t, err)
	keys := []ed25519.PrivateKey{testKey(t), ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))}
	reply := ask(Directory{Keys: keys, Form: Draft, Agent: agent}, http.MethodGet, "http://127.0.0.1:8080"+DirectoryPath)

	sum := sha256.Sum256(reply.Body.Bytes())
	digest := "sha-256=:" + base64.StdEncoding.EncodeToString(sum[:]) + ":"
	for i, label := range []string{"sig1", "sig2"} {
		expectSigned(t, reply.Header(), label, keys[i], `"@authority";req: bot.example`, `"content-digest": `+digest)
	}
}

func TestTheDirectoryAnswersNothingElse(t *testing.T) {
	directory := Directory{Keys: []ed25519.PrivateKey{testKey(t)}}
	if status := ask(directory, http.MethodGet, "/").Code; status != http.StatusNotFound {
		t.Errorf("another path got %d", status)
	}
	if status := ask(directory, http.MethodPost, DirectoryPath).Code; status != http.StatusMethodNotAllowed {
		t.Errorf("a POST got %d", status)
	}
}
