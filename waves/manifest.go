package waves

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

const maxManifestBytes = 128 << 20

type manifest struct {
	Settings  `yaml:",inline"`
	Sites     yamlfile.Value `yaml:"sites"`
	SitesFile string         `yaml:"sites_file"`
}

type entry struct {
	Domain       string            `yaml:"domain" json:"domain"`
	Cohort       string            `yaml:"cohort" json:"cohort,omitzero"`
	Labels       map[string]string `yaml:"labels" json:"labels,omitzero"`
	Pages        []string          `yaml:"pages" json:"pages,omitzero"`
	SelfReported []string          `yaml:"self_reported" json:"self_reported,omitzero"`
}

// Read reads and validates the manifest at path, and the sites_file that it may name.
func Read(path string) (*Wave, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv", ".tsv", ".xlsx":
		return nil, badinput.Errorf(`%s is a site list, not a manifest; make one from it with "sitewave wave init"`, path)
	}
	file, err := yamlfile.Read(path, maxManifestBytes)
	if err != nil {
		return nil, err
	}
	if !file.IsMapping() {
		return nil, file.Errorf(`a manifest has fields such as id, vertical and sites; to make one from a site list, use "sitewave wave init"`)
	}
	m := manifest{Settings: Defaults("", "")}
	if err := file.Decode(&m); err != nil {
		return nil, err
	}
	if err := m.clean(); err != nil {
		return nil, locate(file.Value, err)
	}
	b := newBuilder(m.Settings)
	b.wave.Dir = filepath.Dir(path)
	for i := 0; file.Field("rubrics").Exists() && i < len(m.Rubrics); i++ {
		b.wave.rubricLines = append(b.wave.rubricLines, fmt.Sprintf("%s:%d", path, file.Field("rubrics").Index(i).Line()))
	}
	switch {
	case m.SitesFile != "" && m.Sites.Exists():
		err = file.Field("sites_file").Errorf("give sites or sites_file, not both")
	case m.SitesFile != "":
		place := file.Field("sites_file")
		if err = b.addList(resolve(b.wave.Dir, m.SitesFile)); err != nil {
			err = place.Errorf("sites_file: %w", err)
		}
	default:
		err = b.addEntries(path, file.Field("sites"))
	}
	if err != nil {
		return nil, err
	}
	return b.finish(), nil
}

func (b *builder) addEntries(path string, list yamlfile.Value) error {
	if list.Exists() && !list.IsList() {
		return list.Errorf(`sites must be a list, with "- " before each site; a file goes under sites_file`)
	}
	for item := range list.Items() {
		if b.wave.Len() == MaxSites {
			return item.Errorf("sites lists more than the limit of %d", MaxSites)
		}
		var e entry
		var err error
		if item.IsMapping() {
			err = item.Decode(&e)
		} else {
			err = item.Decode(&e.Domain)
		}
		if err != nil {
			return err
		}
		if e.Domain == "" {
			return item.Errorf("this site has no domain")
		}
		site := Site{Domain: e.Domain, Cohort: e.Cohort, Labels: e.Labels, Pinned: e.Pages != nil, Pages: e.Pages, SelfReported: e.SelfReported}
		if err := site.clean(); err != nil {
			return locate(item, err)
		}
		if first, repeated := b.add(site, item.Line()); repeated {
			return item.Errorf("%s is repeated; it is already listed on line %d", site.Key, first)
		}
		if address, _ := parseAddress(e.Domain); address.hasPath {
			b.remark("%s:%d: the whole of %s is audited, not the path; to pin a page, list it under pages", path, item.Line(), site.Key)
		}
	}
	if b.wave.Len() == 0 {
		return list.Errorf("the wave has no sites; list them under sites, or name a sites_file")
	}
	return nil
}

// locate gives an error the line of its field.
func locate(fields yamlfile.Value, err error) error {
	if f, ok := errors.AsType[fault](err); ok {
		fields = fields.Field(f.field).Index(f.item)
	}
	return fields.Errorf("%w", err)
}
