package fetch

import (
	"crypto/tls"
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestTLSIsAcceptedAsABrowserAcceptsIt(t *testing.T) {
	for _, c := range []struct {
		name    string
		config  *tls.Config
		trusted bool
		want    finding.Reason
	}{
		{"RSA key exchange", &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_256_CBC_SHA}}, true, ""},
		{"an optional client certificate", &tls.Config{ClientAuth: tls.RequestClientCert}, true, ""},
		{"3DES", &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_3DES_EDE_CBC_SHA}}, true, finding.TLS},
		{"TLS 1.1", &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS11}, true, finding.TLS},
		{"an unknown authority", nil, false, finding.TLS},
	} {
		server, roots := serveTLS(t, text("hello"), c.config)
		if !c.trusted {
			roots = nil
		}

		client := newClient(func(o *Options) {
			o.RootCAs = roots
			o.AssumeOnline = true
		})
		fetch := fetchOnce(open(t, client), server.URL)

		if fetch.Failure != c.want || strings.Contains(fetch.Error, "127.0.0.1") {
			t.Errorf("%s: got %q, %s, want %q", c.name, fetch.Failure, fetch.Error, c.want)
		}
	}
}

func TestAProxyThatCannotBeUsedIsOurTrouble(t *testing.T) {
	untrusted, _ := serveTLS(t, text(""), nil)
	stopped := serve(t, nil)
	stopped.Close()

	for _, proxy := range []*url.URL{
		{Scheme: "https", Host: untrusted.Listener.Addr().String()},
		{Scheme: "socks5", Host: stopped.Listener.Addr().String()},
	} {
		for _, address := range []string{"http://site.test/", "https://site.test/"} {
			s := open(t, newClient(func(o *Options) { o.Proxy = proxy }))
			fetchOnce(s, address)

			if err := s.Err(); !errors.Is(err, ErrOurTrouble) {
				t.Errorf("%s through %s: got %v", address, proxy, err)
			}
		}
	}
}
