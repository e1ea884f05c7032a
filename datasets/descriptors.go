package datasets

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"html"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sitewave-project/sitewave/internal/document"
)

// describe writes the descriptors of the files that are there, and last their checksums. It returns every file's name.
func (d draft) describe(ctx context.Context) ([]string, error) {
	files := inventory{}
	if err := files.addNew(ctx, d.Dataset); err != nil {
		return nil, err
	}
	citation, err := d.citation()
	err = cmp.Or(err,
		d.write(citationFile, citation),
		d.writeJSON(packageFile, d.dataPackage(files)),
		d.writeJSON(croissantFile, d.croissant(files)),
		d.writeJSON(zenodoFile, d.zenodo()),
		files.addNew(ctx, d.Dataset),
	)
	return append(files.names(), sumsFile), cmp.Or(err, d.write(sumsFile, files.sums()))
}

var keywords = []string{"AI agents", "web measurement", "agent readiness"}

func (d *Dataset) description() string {
	h := d.contents.Releases[0].Headline
	return cmp.Or(d.Meta().Description, fmt.Sprintf("An audit of how usable websites are to AI agents, made with Sitewave. "+
		"Of %s listed, it scores %d. Its README gives the rubric and the method.", document.Count(h.Listed, "site"), h.Scored))
}

func (m Meta) doiURL() string {
	if m.DOI == "" {
		return ""
	}
	return doiPrefix + m.DOI
}

// marker is how datapackage.json says that it describes a release of ours.
type marker struct {
	Format int `json:"format"`
}

// dataPackage is a Data Package v2 descriptor.
type dataPackage struct {
	Schema       string        `json:"$schema"`
	Sitewave     marker        `json:"sitewave"`
	Name         string        `json:"name"`
	ID           string        `json:"id,omitempty"`
	Title        string        `json:"title"`
	Description  string        `json:"description"`
	Version      string        `json:"version"`
	Homepage     string        `json:"homepage,omitempty"`
	Keywords     []string      `json:"keywords"`
	Licenses     []licence     `json:"licenses"`
	Contributors []contributor `json:"contributors"`
	Resources    []resource    `json:"resources"`
}

type licence struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	Title string `json:"title"`
}

type contributor struct {
	Title        string   `json:"title"`
	Path         string   `json:"path,omitempty"`
	Organization string   `json:"organization,omitempty"`
	Roles        []string `json:"roles"`
}

type resource struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Path        string `json:"path"`
	Description string `json:"description"`
	Format      string `json:"format"`
	MediaType   string `json:"mediatype"`
	Encoding    string `json:"encoding"`
	Bytes       int64  `json:"bytes"`
	Hash        string `json:"hash"`
	// The dialect is spelt out, since readers that guess it can take a guarding apostrophe for a quote.
	Dialect struct {
		Delimiter   string `json:"delimiter"`
		QuoteChar   string `json:"quoteChar"`
		DoubleQuote bool   `json:"doubleQuote"`
	} `json:"dialect"`
	Schema struct {
		Fields []Column `json:"fields"`
	} `json:"schema"`
}

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

func (d *Dataset) dataPackage(files inventory) dataPackage {
	m := d.Meta()
	p := dataPackage{
		Schema: "https://datapackage.org/profiles/2.0/datapackage.json", Sitewave: marker{format},
		Name: notInName.ReplaceAllString(strings.ToLower(cmp.Or(d.Wave().ID, "wave")), "-"), ID: m.doiURL(),
		Title: m.Title, Description: d.description(), Version: m.Version, Homepage: m.URL,
		Keywords: keywords, Licenses: []licence{{licenceID, licenceURL, licenceTitle}},
	}
	for _, a := range m.Authors {
		p.Contributors = append(p.Contributors, contributor{a.cited(), cmp.Or(a.ORCID, a.Website), a.Affiliation, []string{"creator"}})
	}
	for _, table := range d.Tables() {
		name := table.Name + ".csv"
		r := resource{
			Name: table.Name, Type: "table", Path: name, Description: table.Description, Format: "csv", MediaType: "text/csv",
			Encoding: "utf-8", Bytes: files[name].bytes, Hash: "sha256:" + files[name].sha256,
		}
		r.Dialect.Delimiter, r.Dialect.QuoteChar, r.Dialect.DoubleQuote, r.Schema.Fields = ",", `"`, true, table.Columns
		p.Resources = append(p.Resources, r)
	}
	return p
}

// citation is CITATION.cff, version 1.2.0.
func (d *Dataset) citation() ([]byte, error) {
	m := d.Meta()
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(struct {
		CFFVersion string   `yaml:"cff-version"`
		Message    string   `yaml:"message"`
		Type       string   `yaml:"type"`
		Title      string   `yaml:"title"`
		Version    string   `yaml:"version"`
		Authors    []Author `yaml:"authors"`
		Abstract   string   `yaml:"abstract"`
		Date       string   `yaml:"date-released,omitempty"`
		DOI        string   `yaml:"doi,omitempty"`
		URL        string   `yaml:"url,omitempty"`
		License    string   `yaml:"license"`
		Keywords   []string `yaml:"keywords"`
	}{"1.2.0", "If you use this dataset, please cite it as below.", "dataset", m.Title, m.Version, m.Authors, d.description(), m.Date, m.DOI, m.URL, licenceID, keywords})
	err = cmp.Or(err, encoder.Close())
	return text.Bytes(), err
}

type zenodo struct {
	UploadType  string          `json:"upload_type"`
	Title       string          `json:"title"`
	Version     string          `json:"version"`
	Creators    []zenodoCreator `json:"creators"`
	Description string          `json:"description"` // HTML
	Date        string          `json:"publication_date,omitempty"`
	DOI         string          `json:"doi,omitempty"`
	AccessRight string          `json:"access_right"`
	License     string          `json:"license"`
	Keywords    []string        `json:"keywords"`
}

type zenodoCreator struct {
	Name        string `json:"name"`
	Affiliation string `json:"affiliation,omitempty"`
	ORCID       string `json:"orcid,omitempty"`
}

func (d *Dataset) zenodo() zenodo {
	m := d.Meta()
	z := zenodo{"dataset", m.Title, m.Version, nil, html.EscapeString(d.description()), m.Date, m.DOI, "open", strings.ToLower(licenceID), keywords}
	for _, a := range m.Authors {
		z.Creators = append(z.Creators, zenodoCreator{a.cited(), a.Affiliation, strings.TrimPrefix(a.ORCID, orcidPrefix)})
	}
	return z
}
