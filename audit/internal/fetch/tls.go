package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
)

// cipherSuites are those that browsers offer for TLS 1.2. Go's default leaves out the last four, whose key exchange is RSA.
// Like browsers, Go refuses TLS 1.0 and 1.1.
var cipherSuites = []uint16{
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,
	tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,
	tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA,
	tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA,
	tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA,
	tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA,
	tls.TLS_RSA_WITH_AES_128_GCM_SHA256,
	tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_RSA_WITH_AES_128_CBC_SHA,
	tls.TLS_RSA_WITH_AES_256_CBC_SHA,
}

// startTLS makes a TLS handshake with the named host. If that fails, it closes the connection.
func (c *Client) startTLS(ctx context.Context, conn net.Conn, name string) (net.Conn, error) {
	secure := tls.Client(conn, &tls.Config{
		ServerName:    name,
		RootCAs:       c.options.RootCAs,
		CipherSuites:  cipherSuites,
		Renegotiation: tls.RenegotiateFreelyAsClient, // IIS renegotiates to ask for an optional client certificate
	})

	err := secure.HandshakeContext(ctx)
	if err == nil {
		return secure, nil
	}
	_ = conn.Close()
	if ctx.Err() != nil || isBrokenConnection(err) {
		return nil, err
	}
	return nil, tlsError{cause: err}
}

// isBrokenConnection reports whether a handshake failed because the connection under it did, which says nothing of the host's TLS.
func isBrokenConnection(err error) bool {
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return operation.Op == "read" || operation.Op == "write" // an alert has this type too
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
