package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

// Meta is what a release's authors say about it. It needs a title, a version and an author.
type Meta struct {
	Title       string   `yaml:"title" json:"title"`
	Version     string   `yaml:"version" json:"version"`
	Authors     []Author `yaml:"authors" json:"authors"`
	Description string   `yaml:"description" json:"description,omitempty"`
	URL         string   `yaml:"url" json:"url,omitempty"`
	DOI         string   `yaml:"doi" json:"doi,omitempty"`
	Date        string   `yaml:"date" json:"date,omitempty"`       // of the release, as YYYY-MM-DD
	Contact     string   `yaml:"contact" json:"contact,omitempty"` // for corrections and removals; by default the wave's
}

// Author is a person or, with Name instead of FamilyNames and GivenNames, an organisation, as in CITATION.cff.
type Author struct {
	Name         string `yaml:"name,omitempty" json:"name,omitempty"`
	FamilyNames  string `yaml:"family-names,omitempty" json:"family-names,omitempty"`
	GivenNames   string `yaml:"given-names,omitempty" json:"given-names,omitempty"`
	NameParticle string `yaml:"name-particle,omitempty" json:"name-particle,omitempty"`
	NameSuffix   string `yaml:"name-suffix,omitempty" json:"name-suffix,omitempty"`
	Alias        string `yaml:"alias,omitempty" json:"alias,omitempty"`
	Affiliation  string `yaml:"affiliation,omitempty" json:"affiliation,omitempty"`
	ORCID        string `yaml:"orcid,omitempty" json:"orcid,omitempty"`
	Email        string `yaml:"email,omitempty" json:"email,omitempty"`
	Website      string `yaml:"website,omitempty" json:"website,omitempty"`
	Address      string `yaml:"address,omitempty" json:"address,omitempty"`
	City         string `yaml:"city,omitempty" json:"city,omitempty"`
	Region       string `yaml:"region,omitempty" json:"region,omitempty"`
	PostCode     string `yaml:"post-code,omitempty" json:"post-code,omitempty"`
	Country      string `yaml:"country,omitempty" json:"country,omitempty"`
	Tel          string `yaml:"tel,omitempty" json:"tel,omitempty"`
	Fax          string `yaml:"fax,omitempty" json:"fax,omitempty"`
}

// cited gives the name as a bibliography does: "van Dijk, Anna".
func (a Author) cited() string {
	family := strings.TrimSpace(a.NameParticle + " " + a.FamilyNames)
	parts := slices.DeleteFunc([]string{family, a.GivenNames, a.NameSuffix}, func(part string) bool { return part == "" })
	return cmp.Or(a.Name, strings.Join(parts, ", "), a.Alias)
}

const (
	doiPrefix   = "https://doi.org/"
	orcidPrefix = "https://orcid.org/"
)

// The patterns are those that CITATION.cff enforces, with room for what people put before an identifier.
var (
	doiPattern   = regexp.MustCompile(`^(?i:(?:https?://)?(?:dx\.)?doi\.org/|doi: ?)?(10\.\d{4,9}(?:\.\d+)?/[A-Za-z0-9:/_;.()\[\]\\-]+)$`)
	orcidPattern = regexp.MustCompile(`^(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dXx])$`)
	emailPattern = regexp.MustCompile(`^\S+@\S+\.\S{2,}$`)
)

// ReadMeta reads and validates a YAML file with the fields of [Meta].
func ReadMeta(path string) (Meta, error) {
	file, err := yamlfile.Read(path, 1<<20)
	if err != nil {
		return Meta{}, err
	}
	for author := range file.Field("authors").Items() {
		if !author.IsMapping() {
			return Meta{}, author.Errorf("an author needs name, or family-names and given-names")
		}
	}
	var meta Meta
	if err := file.Decode(&meta); err != nil {
		return Meta{}, err
	}
	if fault := meta.normalise(); fault != nil && fault.field == "authors" {
		return Meta{}, file.Field("authors").Index(fault.author).Errorf("%w", fault)
	} else if fault != nil {
		return Meta{}, file.Field(fault.field).Errorf("%w", fault)
	}
	return meta, nil
}

// metaFault is an error with its place in a meta file.
type metaFault struct {
	error
	field  string
	author int
}

// normalise validates the fields, and writes identifiers as the descriptors need them.
func (m *Meta) normalise() *metaFault {
	fault := func(field, format string, args ...any) *metaFault {
		return &metaFault{error: fmt.Errorf(format, args...), field: field}
	}
	const needed = "%s is missing: a release needs title, version and authors"
	doi := doiPattern.FindStringSubmatch(m.DOI)
	switch _, notDate := time.Parse(time.DateOnly, m.Date); {
	case m.Title == "":
		return fault("title", needed, "title")
	case m.Version == "":
		return fault("version", needed, "version")
	case len(m.Authors) == 0:
		return fault("authors", needed, "authors")
	case m.Date != "" && notDate != nil:
		return fault("date", "date must be year-month-day, such as 2026-12-25, not %q", m.Date)
	case m.URL != "" && !isWebAddress(m.URL):
		return fault("url", "url must be an address that begins with https://, not %q", m.URL)
	case m.DOI != "" && doi == nil:
		return fault("doi", "doi must be like 10.5281/zenodo.1234, not %q", m.DOI)
	case doi != nil:
		m.DOI = doi[1]
	}
	m.Authors = slices.Clone(m.Authors)
	for i := range m.Authors {
		err := m.Authors[i].normalise()
		if err == nil && slices.Contains(m.Authors[:i], m.Authors[i]) {
			err = fmt.Errorf("the author %s is repeated", m.Authors[i].cited())
		}
		if err != nil {
			return &metaFault{err, "authors", i}
		}
	}
	return nil
}

func (a *Author) normalise() error {
	orcid := orcidPattern.FindStringSubmatch(a.ORCID)
	country, unknown := language.ParseRegion(a.Country)
	switch {
	case a.cited() == "":
		return errors.New("an author needs name, or family-names and given-names")
	case a.Name != "" && a.FamilyNames+a.GivenNames+a.NameParticle+a.NameSuffix+a.Affiliation != "":
		return fmt.Errorf("name is for an organisation; if %s is a person, give family-names and given-names instead", a.Name)
	case a.ORCID != "" && orcid == nil:
		return fmt.Errorf("orcid must be like %s0000-0002-1825-0097, not %q", orcidPrefix, a.ORCID)
	case a.Email != "" && !emailPattern.MatchString(a.Email):
		return fmt.Errorf("email must be an e-mail address, not %q", a.Email)
	case a.Website != "" && !isWebAddress(a.Website):
		return fmt.Errorf("website must be an address that begins with https://, not %q", a.Website)
	case a.Country != "" && (unknown != nil || !country.Canonicalize().IsCountry()):
		return fmt.Errorf("country must be a two-letter code, such as DE, not %q", a.Country)
	}
	if orcid != nil {
		a.ORCID = orcidPrefix + strings.ToUpper(orcid[1])
	}
	if a.Country != "" {
		a.Country = country.Canonicalize().String()
	}
	return nil
}

func isWebAddress(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://"))
}
