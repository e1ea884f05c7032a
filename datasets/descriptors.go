package datasets

import (
	"context"
	"fmt"

	"github.com/sitewave-project/sitewave/internal/document"
)

var keywords = []string{"AI agents", "web measurement", "agent readiness"}

// jsonFile is a file of a release that holds one JSON value.
type jsonFile struct {
	name  string
	value any
}

// jsonDescriptors returns the files that describe the release to programs, but for CITATION.cff, which is YAML.
func (d *Dataset) jsonDescriptors(files inventory) []jsonFile {
	return []jsonFile{
		{name: packageFile, value: d.dataPackage(files)},
		{name: croissantFile, value: d.croissant(files)},
		{name: zenodoFile, value: d.zenodo()},
	}
}

// writeDescriptorsAndSums describes the files that the draft holds, and then writes SHA256SUMS. It returns every file's name.
func (d draft) writeDescriptorsAndSums(ctx context.Context) ([]string, error) {
	files := inventory{}
	if err := files.addNew(ctx, d.Dataset); err != nil {
		return nil, err
	}

	citation, err := d.citationYAML()
	if err != nil {
		return nil, err
	}
	if err := d.write(citationFile, citation); err != nil {
		return nil, err
	}
	for _, descriptor := range d.jsonDescriptors(files) {
		if err := d.writeJSON(descriptor.name, descriptor.value); err != nil {
			return nil, err
		}
	}

	if err := files.addNew(ctx, d.Dataset); err != nil {
		return nil, err
	}
	if err := d.write(sumsFile, files.sums()); err != nil {
		return nil, err
	}
	return append(files.names(), sumsFile), nil
}

// abstract returns the authors' description of the release, or else one of ours.
func (d *Dataset) abstract() string {
	latest := d.latest()
	if latest.Description != "" {
		return latest.Description
	}
	return fmt.Sprintf("An audit of how usable websites are to AI agents, made with Sitewave. "+
		"Of %s listed, it scores %d. Its README gives the rubric and the method.",
		document.Count(latest.Headline.Listed, "site"), latest.Headline.Scored)
}
