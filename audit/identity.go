package audit

// This file holds how a crawl appears to sites: its signature, its vantage and its route.

import (
	"crypto/ed25519"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/identity"
	"github.com/sitewave-project/sitewave/internal/webbotauth"
)

const maxVantageLength = 200 // characters

func (o CrawlOptions) validateVantage() error {
	if !utf8.ValidString(o.Vantage) || strings.ContainsFunc(o.Vantage, unicode.IsControl) {
		return badinput.Errorf(`--vantage must be one line of UTF-8 text, such as "a university network in Leeds, UK"`)
	}
	if length := utf8.RuneCountInString(o.Vantage); length > maxVantageLength {
		return badinput.Errorf("--vantage may have at most %d characters, not %d", maxVantageLength, length)
	}
	return nil
}

// signer returns nil if requests are not to be signed.
func (o CrawlOptions) signer() (*webbotauth.Signer, error) {
	switch {
	case o.SignKey == nil && o.SignAgent == "" && !o.SignDraft:
		return nil, nil
	case o.SignKey == nil:
		return nil, badinput.Errorf(`to sign requests, give --sign-key too; "sitewave key new" makes a key`)
	case len(o.SignKey) != ed25519.PrivateKeySize:
		return nil, badinput.Errorf("an Ed25519 private key has %d bytes, not %d", ed25519.PrivateKeySize, len(o.SignKey))
	case o.SignAgent == "":
		return nil, badinput.Errorf(`to sign requests, give --sign-agent too: the https address at which "sitewave key serve" answers`)
	}

	agent, err := webbotauth.ParseAgent(o.SignAgent)
	if err != nil {
		return nil, badinput.Errorf("--sign-agent: %w", err)
	}
	form := webbotauth.Deployed
	if o.SignDraft {
		form = webbotauth.Draft
	}
	return webbotauth.NewSigner(o.SignKey, agent, form), nil
}

// identity is what each visit under these options records. The options must be valid.
func (o CrawlOptions) identity() finding.Identity {
	own := finding.Identity{Vantage: strings.TrimSpace(o.Vantage)}
	if signer, _ := o.signer(); signer != nil {
		own.Signed = true
		own.SignAgent = signer.Agent().String()
		own.SignForm = string(signer.Form())
		own.KeyID = signer.KeyID()
	}
	return own
}

func (o CrawlOptions) route() evidence.Route {
	if o.Proxy != "" {
		return evidence.Proxied
	}
	return evidence.Direct
}

// identityWarningsOnResume says how the sites that a crawl adds to a run will differ from those that the run has.
func (o CrawlOptions) identityWarningsOnResume(run finding.Provenance) []string {
	if run.FirstScan.IsZero() {
		return nil
	}
	next := []finding.IdentityCount{{Identity: o.identity()}}

	var warnings []string
	if was, will := identity.Signing(run.Identities), identity.Signing(next); was != will {
		warnings = append(warnings, fmt.Sprintf("the run's requests were %s and any more will be %s, "+
			"so its sites may not be treated alike; its methodology will count each kind", was, will))
	}
	if was, will := identity.Vantage(run.Identities), identity.Vantage(next); was != will {
		warnings = append(warnings, fmt.Sprintf("the run's vantage was %s and that of any more sites will be %s; "+
			"its methodology will count each", was, will))
	}
	const mixedRoutes = ", so its sites may not be treated alike; its methodology will say whether any went through one"
	proxied := o.route() == evidence.Proxied
	switch {
	case proxied && !run.Proxied:
		warnings = append(warnings, "the run's requests went through no proxy and any more will go through one"+mixedRoutes)
	case !proxied && run.Proxied:
		warnings = append(warnings, "the run's requests went through a proxy and any more will go through none"+mixedRoutes)
	}
	return warnings
}

// identityWarningsOnMerge says how a part of a merge appeared otherwise to sites than the first part did.
func identityWarningsOnMerge(first, part *store.DB) []string {
	ofFirst, ofPart := first.Wave().Provenance.Identities, part.Wave().Provenance.Identities

	var warnings []string
	if a, b := identity.Signing(ofFirst), identity.Signing(ofPart); a != b {
		warnings = append(warnings, fmt.Sprintf("the requests of %s were %s and those of %s %s, "+
			"so their sites may not have been treated alike; the methodology counts each kind", first.Dir(), a, part.Dir(), b))
	}
	if a, b := identity.Vantage(ofFirst), identity.Vantage(ofPart); a != b {
		warnings = append(warnings, fmt.Sprintf("the vantage of %s is %s and that of %s is %s; the methodology counts each",
			first.Dir(), a, part.Dir(), b))
	}
	return warnings
}
