package datasets

import (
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

func (a Author) isOrganisation() bool { return a.Name != "" }

// cited returns the name as a bibliography gives it: "van Dijk, Anna".
func (a Author) cited() string {
	if a.isOrganisation() {
		return a.Name
	}
	family := strings.TrimSpace(a.NameParticle + " " + a.FamilyNames)
	parts := slices.DeleteFunc([]string{family, a.GivenNames, a.NameSuffix}, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return a.Alias
	}
	return strings.Join(parts, ", ")
}

func (m Meta) citedAuthors() []string {
	var names []string
	for _, author := range m.Authors {
		names = append(names, author.cited())
	}
	return names
}

// doiURL returns the address of the release's DOI, or nothing if it has none.
func (m Meta) doiURL() string {
	if m.DOI == "" {
		return ""
	}
	return doiPrefix + m.DOI
}

const (
	doiPrefix    = "https://doi.org/"
	orcidPrefix  = "https://orcid.org/"
	maxMetaBytes = 1 << 20
)

// These are the patterns that CITATION.cff enforces. The first two also accept
// the prefixes that people put before an identifier, and capture the identifier alone.
var (
	doiPattern   = regexp.MustCompile(`^(?i:(?:https?://)?(?:dx\.)?doi\.org/|doi: ?)?(10\.\d{4,9}(?:\.\d+)?/[A-Za-z0-9:/_;.()\[\]\\-]+)$`)
	orcidPattern = regexp.MustCompile(`^(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dXx])$`)
	emailPattern = regexp.MustCompile(`^\S+@\S+\.\S{2,}$`)
)

var errUnnamedAuthor = errors.New("an author needs name, or family-names and given-names")

// ReadMeta reads and validates a YAML file with the fields of [Meta].
func ReadMeta(path string) (Meta, error) {
	file, err := yamlfile.Read(path, maxMetaBytes)
	if err != nil {
		return Meta{}, err
	}
	for author := range file.Field("authors").Items() {
		if !author.IsMapping() {
			return Meta{}, author.Errorf("%w", errUnnamedAuthor)
		}
	}

	var meta Meta
	if err := file.Decode(&meta); err != nil {
		return Meta{}, err
	}
	invalid := meta.normalise()
	if invalid == nil {
		return meta, nil
	}

	place := file.Field(invalid.field)
	if invalid.field == "authors" {
		place = place.Index(invalid.author)
	}
	return Meta{}, place.Errorf("%w", invalid)
}

// metaError is an error in a [Meta], with the field that it is in.
type metaError struct {
	error
	field  string
	author int // the index of the author, if the field is "authors"
}

func invalidField(field, format string, args ...any) *metaError {
	return &metaError{error: fmt.Errorf(format, args...), field: field}
}

func missingField(field string) *metaError {
	return invalidField(field, "%s is missing: a release needs title, version and authors", field)
}

// normalise validates the fields, and writes identifiers as the descriptors need them.
func (m *Meta) normalise() *metaError {
	switch {
	case m.Title == "":
		return missingField("title")
	case m.Version == "":
		return missingField("version")
	case len(m.Authors) == 0:
		return missingField("authors")
	case m.Date != "" && !isDate(m.Date):
		return invalidField("date", "date must be year-month-day, such as 2026-12-25, not %q", m.Date)
	case m.URL != "" && !isWebAddress(m.URL):
		return invalidField("url", "url must be an address that begins with https://, not %q", m.URL)
	case m.DOI != "" && !doiPattern.MatchString(m.DOI):
		return invalidField("doi", "doi must be like 10.5281/zenodo.1234, not %q", m.DOI)
	}
	if m.DOI != "" {
		m.DOI = doiPattern.FindStringSubmatch(m.DOI)[1]
	}

	m.Authors = slices.Clone(m.Authors) // the caller's slice is not ours to change
	for i := range m.Authors {
		author := &m.Authors[i]
		err := author.normalise()
		if err == nil && slices.Contains(m.Authors[:i], *author) {
			err = fmt.Errorf("the author %s is repeated", author.cited())
		}
		if err != nil {
			return &metaError{error: err, field: "authors", author: i}
		}
	}
	return nil
}

// normalise validates the fields, and writes the ORCID and the country as CITATION.cff needs them.
func (a *Author) normalise() error {
	personalFields := a.FamilyNames + a.GivenNames + a.NameParticle + a.NameSuffix + a.Affiliation
	switch {
	case a.cited() == "":
		return errUnnamedAuthor
	case a.isOrganisation() && personalFields != "":
		return fmt.Errorf("name is for an organisation; if %s is a person, give family-names and given-names instead", a.Name)
	case a.ORCID != "" && !orcidPattern.MatchString(a.ORCID):
		return fmt.Errorf("orcid must be like %s0000-0002-1825-0097, not %q", orcidPrefix, a.ORCID)
	case a.Email != "" && !emailPattern.MatchString(a.Email):
		return fmt.Errorf("email must be an e-mail address, not %q", a.Email)
	case a.Website != "" && !isWebAddress(a.Website):
		return fmt.Errorf("website must be an address that begins with https://, not %q", a.Website)
	}

	if a.ORCID != "" {
		id := orcidPattern.FindStringSubmatch(a.ORCID)[1]
		id = strings.ToUpper(id)
		if !hasValidCheckDigit(id) {
			return fmt.Errorf("orcid %q has a mistyped digit, as its check digit shows; copy it from orcid.org", a.ORCID)
		}
		a.ORCID = orcidPrefix + id
	}
	if a.Country != "" {
		region, err := language.ParseRegion(a.Country)
		if err != nil || !region.Canonicalize().IsCountry() {
			return fmt.Errorf("country must be a two-letter code, such as DE, not %q", a.Country)
		}
		a.Country = region.Canonicalize().String()
	}
	return nil
}

// hasValidCheckDigit checks the last character of an ORCID, which ISO 7064 MOD 11-2 computes from the others.
func hasValidCheckDigit(orcid string) bool {
	digits := strings.ReplaceAll(orcid, "-", "")
	last := len(digits) - 1
	sum := 0
	for _, digit := range digits[:last] {
		sum = (sum + int(digit-'0')) * 2
	}
	return digits[last] == "0123456789X"[(12-sum%11)%11]
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func isWebAddress(address string) bool {
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return false
	}
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != ""
}
