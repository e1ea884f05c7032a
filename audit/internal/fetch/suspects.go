package fetch

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"time"

	"github.com/sitewave-project/sitewave/internal/host"
)

const (
	// alikeSitesForOurTrouble is how many unrelated sites must show one fault, while none is free of it, for it to be ours.
	alikeSitesForOurTrouble = 10
	// suspectsWait is how long the crawl goes on looking for a site that is free of the fault.
	suspectsWait = 5 * time.Second
)

// likeness is a fault that one site may well have, but that many show at once when it is ours.
type likeness struct {
	stage       stage
	symptom     string // completes "10 unrelated sites ..."
	likelyCause string
}

// privateAddressError says that the host policy refuses every address of a name.
type privateAddressError struct {
	name    string
	address netip.Addr // the first of them
}

func (e privateAddressError) Error() string {
	return fmt.Sprintf("%v: %s has a private or reserved address", ErrPolicy, e.name)
}

func (privateAddressError) Unwrap() error { return ErrPolicy }

// likenessOf returns the fault that an error shows, if it is a bad certificate or a private address.
func likenessOf(err error) (likeness, bool) {
	if private, ok := errors.AsType[privateAddressError](err); ok {
		return likeness{
			stage:       stageLookup,
			symptom:     fmt.Sprintf("resolve to the private address %s", private.address),
			likelyCause: "The likely cause is a captive portal, or a resolver that filters names",
		}, true
	}
	if !errors.As(err, new(*tls.CertificateVerificationError)) {
		return likeness{}, false
	}

	fault := likeness{stage: stageCertificate}
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case errors.As(err, new(x509.HostnameError)):
		fault.symptom = "show a certificate for another name"
		fault.likelyCause = "The likely cause is a captive portal: open a browser and sign in to the network"
	case isInvalid && invalid.Reason == x509.Expired:
		fault.symptom = "show a certificate that has expired or is not yet valid"
		fault.likelyCause = "The likely cause is this machine's clock, or a captive portal"
	default:
		fault.symptom = "show a certificate that this machine does not trust"
		fault.likelyCause = "The likely cause is that it lacks CA certificates, or that a captive portal or firewall intercepts TLS"
	}
	return fault, true
}

// suspects are the sites that have shown each fault since our network last passed its stage.
type suspects struct {
	sites map[likeness]map[string]bool // by registrable domain, and no more than are needed
	since time.Time                    // when the first was added
}

// maxLikenesses bounds memory when each site has a private address of its own.
const maxLikenesses = 1000

func (s *suspects) add(fault likeness, site string) {
	if len(s.sites) == 0 {
		s.sites = map[likeness]map[string]bool{}
		s.since = time.Now()
	}
	if s.sites[fault] == nil && len(s.sites) < maxLikenesses {
		s.sites[fault] = map[string]bool{}
	}
	if alike := s.sites[fault]; alike != nil && len(alike) < alikeSitesForOurTrouble {
		alike[host.Registrable(site)] = true
	}
}

func (s *suspects) clear(passed stage) {
	maps.DeleteFunc(s.sites, func(fault likeness, _ map[string]bool) bool { return fault.stage == passed })
}

// ourTrouble returns the error that ends the crawl if enough sites have shown one fault, or else nil.
func (s *suspects) ourTrouble() error {
	for fault, alike := range s.sites {
		if len(alike) >= alikeSitesForOurTrouble {
			const format = "the trouble seems to be on our side: %d or more unrelated sites in a row %s.\n" +
				"%s. If the fault really is the sites', add --assume-online"
			return ourError{cause: fmt.Errorf(format, alikeSitesForOurTrouble, fault.symptom, fault.likelyCause)}
		}
	}
	return nil
}

// judgeSuspect is for a fault that there is no host to test. It returns nil if the fault is to be taken as the site's.
// Otherwise the visit is thrown away before it falls back to plain http, and the site stays pending until more is known.
func (m *connectivityMonitor) judgeSuspect(fault likeness, site string) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.suspects.add(fault, site)
	trouble := m.suspects.ourTrouble()
	if m.lenient {
		return trouble
	}

	// If the stage has ever worked, the site that it worked for is about to become a reference host.
	hasNeverWorked := m.stages[fault.stage].worked.IsZero()
	if trouble != nil && hasNeverWorked && time.Since(m.suspects.since) > suspectsWait {
		return trouble
	}
	return fmt.Errorf("%w, and some %s", ErrNoReferenceHost, fault.symptom)
}

// trustsNoCertificate reports whether the system's store is in use and is empty, which needs no ten sites to show.
func (c *Client) trustsNoCertificate() bool {
	if c.options.RootCAs != nil {
		return false
	}
	system, err := x509.SystemCertPool()
	return err != nil || system.Equal(x509.NewCertPool())
}
