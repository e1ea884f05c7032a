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

// relay lets Chromium trust just what the crawler trusts, since it does not read SSL_CERT_FILE. It stands in the
// middle of a tunnel, checks the server's certificate itself, and shows Chromium one whose key never leaves this process.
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
		roots: roots, pin: base64.StdEncoding.EncodeToString(hash[:]),
		certificate: tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: key},
	}, nil
}

// open returns both ends of a tunnel without their TLS, or as they are if the browser does not speak it, as for ws://.
func (r *relay) open(ctx context.Context, host string, browser bufferedConn, upstream net.Conn) (near, far net.Conn, err error) {
	const handshakeRecord = 0x16
	if first, _ := browser.reader.Peek(1); len(first) == 0 || first[0] != handshakeRecord {
		return browser, upstream, nil
	}
	secured := tls.Server(browser, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		server := tls.Client(upstream, &tls.Config{ServerName: host, RootCAs: r.roots, NextProtos: hello.SupportedProtos})
		if err := server.HandshakeContext(ctx); err != nil {
			return nil, err
		}
		far = server
		ours := &tls.Config{Certificates: []tls.Certificate{r.certificate}, SessionTicketsDisabled: true}
		if protocol := server.ConnectionState().NegotiatedProtocol; protocol != "" {
			ours.NextProtos = []string{protocol}
		}
		return ours, nil
	}})
	err = secured.HandshakeContext(ctx)
	return secured, far, err
}

// bufferedConn is a connection of which some may have been read ahead.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(data []byte) (int, error) { return c.reader.Read(data) }
