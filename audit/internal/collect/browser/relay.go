package browser

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net"
	"time"
)

// relay makes Chromium trust just what the crawler trusts, which it otherwise does not, since it ignores SSL_CERT_FILE.
// It terminates TLS inside a tunnel: it checks the server's certificate itself, and shows Chromium
// a certificate of its own, whose key never leaves this process.
type relay struct {
	roots       *x509.CertPool // nil for the system's
	certificate tls.Certificate
	pin         string // the key's hash, as Chromium is told it
}

func newRelay(roots *x509.CertPool) (*relay, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}

	// Chromium accepts the certificate by the hash of its key, so the name in it does not matter.
	template := &x509.Certificate{DNSNames: []string{"relay.invalid"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(1, 0, 0)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}

	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256(public)

	return &relay{
		roots:       roots,
		certificate: tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key},
		pin:         base64.StdEncoding.EncodeToString(hash[:]),
	}, nil
}

// open makes a TLS handshake with each side of a tunnel, and returns the decrypted ends.
// If the browser does not speak TLS, as for ws://, it returns the ends as they are.
func (r *relay) open(ctx context.Context, host string, browser bufferedConn, upstream net.Conn) (tunnelEnds, error) {
	if !browser.beginsWithTLS() {
		return tunnelEnds{browser: browser, server: upstream}, nil
	}

	// The server's handshake runs inside the browser's, so that the browser is offered the protocol that the server chose.
	var toServer *tls.Conn
	handshakeWithServer := func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		toServer = tls.Client(upstream, &tls.Config{ServerName: host, RootCAs: r.roots, NextProtos: hello.SupportedProtos})
		if err := toServer.HandshakeContext(ctx); err != nil {
			return nil, err
		}

		config := &tls.Config{Certificates: []tls.Certificate{r.certificate}, SessionTicketsDisabled: true}
		if protocol := toServer.ConnectionState().NegotiatedProtocol; protocol != "" {
			config.NextProtos = []string{protocol}
		}
		return config, nil
	}

	toBrowser := tls.Server(browser, &tls.Config{GetConfigForClient: handshakeWithServer})
	if err := toBrowser.HandshakeContext(ctx); err != nil {
		return tunnelEnds{}, err
	}
	return tunnelEnds{browser: toBrowser, server: toServer}, nil
}

// bufferedConn is a connection of which some may have been read ahead.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(data []byte) (int, error) { return c.reader.Read(data) }

// beginsWithTLS waits for the next byte, and reports whether it opens a TLS handshake. The byte stays unread.
func (c bufferedConn) beginsWithTLS() bool {
	const handshakeRecord = 0x16

	first, err := c.reader.Peek(1)
	return err == nil && first[0] == handshakeRecord
}
