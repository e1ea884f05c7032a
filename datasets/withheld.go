package datasets

import (
	"context"

	"github.com/sitewave-project/sitewave/rubrics"
)

// ownAddresses are the words of a release's fixed texts that are domains, or look like them.
// A test holds the list to what a release says.
var ownAddresses = []string{
	licenceTemplate, licenceURL, readmeFile, changelogFile,
	"schema.org", "mlcommons.org/croissant", "mlcommons.org/croissant/1.0", "purl.org/dc/terms",
	"datapackage.org/profiles/2.0/datapackage.json",
}

// scanDraft refuses a finished draft that names a withheld site.
func (p *publisher) scanDraft(ctx context.Context) error {
	scanner := p.hidden.Scanner(p.draft.Wave())
	scanner.Allow(ownAddresses...)
	for _, rubric := range rubrics.Builtin() {
		scanner.Allow(rubric.Text())
	}
	for _, entry := range p.draft.contents.Releases {
		scanner.Allow(entry.addresses()...)
	}
	return scanner.Scan(ctx, p.draft.root.FS())
}

// addresses returns the fields that say who the authors are and where to find them and the release.
func (m Meta) addresses() []string {
	addresses := []string{m.URL, m.DOI, m.doiURL(), m.Contact}
	for _, author := range m.Authors {
		addresses = append(addresses, author.cited(), author.Alias, author.Affiliation, author.ORCID, author.Email, author.Website)
	}
	return addresses
}
