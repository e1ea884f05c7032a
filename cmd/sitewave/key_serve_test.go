package main

import (
	"bufio"
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
)

// serveKey runs "key serve" with a new key on a free port until the test ends, and returns the directory's address.
func (r *rig) serveKey(flags ...string) string {
	r.Helper()
	key := r.path("bot.pem")
	if status := run(r.Context(), []string{"key", "new", "--out", key}, io.Discard, io.Discard); status != exitDone {
		r.Fatalf("key new ended with status %d", status)
	}

	ctx, interrupt := context.WithCancel(context.Background())
	notes, stderr := io.Pipe()
	ended := make(chan int, 1)
	go func() {
		defer stderr.Close()
		ended <- run(ctx, append([]string{"key", "serve", "--sign-key", key, "--listen", "127.0.0.1:0"}, flags...), io.Discard, stderr)
	}()
	r.Cleanup(func() {
		interrupt()
		if status := <-ended; status != exitDone {
			r.Errorf("key serve ended with status %d", status)
		}
	})

	announcement := regexp.MustCompile(`^Serving (\S+)`)
	lines := bufio.NewScanner(notes)
	for lines.Scan() {
		if match := announcement.FindStringSubmatch(lines.Text()); match != nil {
			return match[1]
		}
		r.Log(lines.Text())
	}
	r.Fatal("key serve never said where it listens")
	return ""
}

func (r *rig) expectSignedDirectory(client *http.Client, address, covered string) {
	r.Helper()
	response, err := client.Get(address)
	r.must(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Signature-Input"), "sig1="+covered) {
		r.Errorf("%s answered %s with %v", address, response.Status, response.Header)
	}
}

func TestKeyServeAnswersBehindAProxy(t *testing.T) {
	r := &rig{T: t, dir: t.TempDir()}
	address := r.serveKey("--sign-agent", "https://bot.example")
	r.expectSignedDirectory(&http.Client{}, address, `("@authority";req)`)
}

func TestKeyServeAnswersWithACertificate(t *testing.T) {
	r := &rig{T: t, dir: t.TempDir()}
	lender := httptest.NewTLSServer(nil) // of a certificate for loopback, and a client that trusts it
	defer lender.Close()
	certificate := lender.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	r.must(err)
	r.must(os.WriteFile(r.path("chain.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}), 0o600))
	r.must(os.WriteFile(r.path("tls.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))

	address := r.serveKey("--sign-draft", "--tls-cert", r.path("chain.pem"), "--tls-key", r.path("tls.pem"))
	r.expectSignedDirectory(lender.Client(), address, `("@authority";req "content-digest")`)
}
