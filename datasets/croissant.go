package datasets

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// croissantContext maps the terms that are used here, as the Croissant 1.0 specification does.
const croissantContext = `{
	"@language": "en", "@vocab": "https://schema.org/", "sc": "https://schema.org/",
	"cr": "http://mlcommons.org/croissant/", "dct": "http://purl.org/dc/terms/",
	"citeAs": "cr:citeAs", "column": "cr:column", "conformsTo": "dct:conformsTo",
	"dataType": {"@id": "cr:dataType", "@type": "@vocab"},
	"extract": "cr:extract", "field": "cr:field", "fileObject": "cr:fileObject",
	"recordSet": "cr:recordSet", "source": "cr:source"
}`

type croissant struct {
	Context       json.RawMessage       `json:"@context"`
	Type          string                `json:"@type"`
	ConformsTo    string                `json:"conformsTo"`
	Name          string                `json:"name"`
	Description   string                `json:"description"`
	Version       string                `json:"version"`
	License       string                `json:"license"`
	URL           string                `json:"url,omitempty"`
	Identifier    string                `json:"identifier,omitempty"`
	DatePublished string                `json:"datePublished,omitempty"`
	Keywords      []string              `json:"keywords"`
	Creator       []croissantNode       `json:"creator"`
	Distribution  []croissantFileObject `json:"distribution"`
	RecordSet     []croissantRecordSet  `json:"recordSet"`
}

type croissantNode struct {
	Type        string `json:"@type,omitempty"`
	ID          string `json:"@id,omitempty"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
}

type croissantFileObject struct {
	croissantNode
	ContentURL     string `json:"contentUrl"`
	ContentSize    string `json:"contentSize"`
	EncodingFormat string `json:"encodingFormat"`
	SHA256         string `json:"sha256"`
}

type croissantRecordSet struct {
	croissantNode
	Field []croissantField `json:"field"`
}

type croissantField struct {
	croissantNode
	DataType string `json:"dataType"`
	Source   struct {
		FileObject croissantNode `json:"fileObject"`
		Extract    struct {
			Column string `json:"column"`
		} `json:"extract"`
	} `json:"source"`
}

var croissantTypes = map[string]string{"integer": "sc:Integer", "number": "sc:Float", "boolean": "sc:Boolean", "datetime": "sc:DateTime"}

func (d *Dataset) croissant(files inventory) croissant {
	m := d.Meta()
	c := croissant{
		Context: json.RawMessage(croissantContext), Type: "sc:Dataset", ConformsTo: "http://mlcommons.org/croissant/1.0",
		Name: m.Title, Description: d.description(), Version: m.Version, License: licenceURL,
		URL: cmp.Or(m.URL, m.doiURL()), Identifier: m.doiURL(), DatePublished: m.Date, Keywords: keywords,
	}
	for _, a := range m.Authors {
		creator := croissantNode{Type: "sc:Person", ID: a.ORCID, Name: a.cited()}
		if a.Name != "" {
			creator.Type = "sc:Organization"
		}
		c.Creator = append(c.Creator, creator)
	}
	distribute := func(name, mediaType string) {
		if file, exists := files[name]; exists {
			c.Distribution = append(c.Distribution, croissantFileObject{
				croissantNode{Type: "cr:FileObject", ID: name, Name: name}, name, fmt.Sprint(file.bytes, " B"), mediaType, file.sha256,
			})
		}
	}
	for _, table := range d.Tables() {
		distribute(table.Name+".csv", "text/csv")
		distribute(table.Name+".parquet", "application/x-parquet")
		set := croissantRecordSet{croissantNode: croissantNode{"cr:RecordSet", table.Name, table.Name, table.Description}}
		for _, column := range table.Columns {
			f := croissantField{
				croissantNode: croissantNode{"cr:Field", table.Name + "/" + column.Name, column.Name, column.Description},
				DataType:      cmp.Or(croissantTypes[column.Type], "sc:Text"),
			}
			f.Source.FileObject.ID, f.Source.Extract.Column = table.Name+".csv", column.Name
			set.Field = append(set.Field, f)
		}
		c.RecordSet = append(c.RecordSet, set)
	}
	return c
}
