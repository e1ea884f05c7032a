package demoweb

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"time"
)

// keyedCertificate is a certificate with its private key.
type keyedCertificate struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// newCertificates returns a new certificate authority, and one server certificate for all the hosts that it has signed.
// The authority's key is discarded, so that trusting the authority means trusting that one certificate.
func newCertificates(hosts []string) (*x509.Certificate, tls.Certificate, error) {
	authority, err := issue(nil, &x509.Certificate{
		Subject:               pkix.Name{CommonName: "Sitewave demo"},
		IsCA:                  true,
		BasicConstraintsValid: true,
		KeyUsage:              x509.KeyUsageCertSign,
		PermittedDNSDomains:   []string{"example"},
	})
	if err != nil {
		return nil, tls.Certificate{}, err
	}

	server, err := issue(authority, &x509.Certificate{
		DNSNames:    hosts,
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	})
	if err != nil {
		return nil, tls.Certificate{}, err
	}
	return authority.certificate, tls.Certificate{Certificate: [][]byte{server.certificate.Raw}, PrivateKey: server.key}, nil
}

// issue makes a certificate for a new key, valid for a day. With a nil issuer it is self-signed.
func issue(issuer *keyedCertificate, template *x509.Certificate) (*keyedCertificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if issuer == nil {
		issuer = &keyedCertificate{certificate: template, key: key}
	}

	template.NotBefore = time.Now().Add(-time.Hour)
	template.NotAfter = time.Now().Add(24 * time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.certificate, key.Public(), issuer.key)
	if err != nil {
		return nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	return &keyedCertificate{certificate: certificate, key: key}, nil
}
