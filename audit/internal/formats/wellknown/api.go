package wellknown

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// APICatalogPath is where RFC 9727 puts the catalog.
const APICatalogPath = "/.well-known/api-catalog"

// APICatalog is a linkset of a site's APIs.
type APICatalog struct {
	Links        int
	Descriptions []string // the targets of its service-desc links, as written
}

// ReadAPICatalog reads an RFC 9727 catalog.
func ReadAPICatalog(body []byte) (APICatalog, error) {
	type link struct{ Href string }
	var document struct {
		Linkset []struct {
			Item     []link
			Desc     []link `json:"service-desc"`
			Doc      []link `json:"service-doc"`
			Meta     []link `json:"service-meta"`
			Catalogs []link `json:"api-catalog"`
		}
	}
	var catalog APICatalog
	if err := decode(body, &document, "linkset"); err != nil {
		return catalog, err
	}
	for _, api := range document.Linkset {
		for i, target := range slices.Concat(api.Desc, api.Item, api.Doc, api.Meta, api.Catalogs) {
			if target.Href == "" {
				continue
			}
			catalog.Links++
			if i < len(api.Desc) {
				catalog.Descriptions = append(catalog.Descriptions, target.Href)
			}
		}
	}
	if document.Linkset != nil && len(document.Linkset) == 0 {
		return catalog, ErrEmpty
	}
	return catalog, required{"linkset with a link to an API": catalog.Links > 0}.check()
}

// unread stands for a value of which only the presence matters, so that a large description is never built in memory.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// scalar is text that may have been written as a number, as versions often are.
type scalar string

func (s *scalar) UnmarshalJSON(value []byte) error {
	if *s = scalar(as[string](value)); *s == "" {
		*s = scalar(as[json.Number](value))
	}
	return nil
}

type openAPI struct {
	OpenAPI, Swagger            scalar
	Info                        struct{ Title, Version scalar }
	Paths, Components, Webhooks map[string]unread
}

// CountOpenAPIPaths reads an OpenAPI 3 or Swagger 2 description, in JSON or YAML.
func CountOpenAPIPaths(body []byte) (int, error) {
	var api openAPI
	err := decode(body, &api, "openapi", "swagger")
	if body = bytes.TrimSpace(body); !bytes.HasPrefix(body, []byte("{")) {
		err = decodeOpenAPIYAML(body, &api)
	}
	if err != nil {
		return 0, err
	}
	version := string(api.OpenAPI)
	pathsOptional := strings.HasPrefix(version, "3.") && !strings.HasPrefix(version, "3.0")
	withoutPaths := pathsOptional && len(api.Components)+len(api.Webhooks) > 0
	err = required{
		"version number": strings.HasPrefix(version, "3.") || strings.HasPrefix(string(api.Swagger), "2"),
		"info.title":     api.Info.Title != "",
		"info.version":   api.Info.Version != "",
		"paths":          api.Paths != nil || withoutPaths,
	}.check()
	if err == nil && len(api.Paths) == 0 && !withoutPaths {
		err = ErrEmpty
	}
	return len(api.Paths), err
}

// yamlLimit bounds the cost of YAML's parser, which needs dozens of bytes of memory for each that it reads.
const yamlLimit = 4 << 20

// ErrTooLarge is the error for a description in YAML that is beyond our limit.
var ErrTooLarge = errors.New("the YAML is over 4 MiB")

func decodeOpenAPIYAML(body []byte, api *openAPI) error {
	declared := false
	for line := range bytes.Lines(body) {
		key, _, _ := bytes.Cut(line, []byte(":"))
		if key = bytes.Trim(key, `"'`); string(key) == "openapi" || string(key) == "swagger" {
			declared = true
			break
		}
	}
	switch {
	case !declared:
		return ErrOther
	case len(body) > yamlLimit:
		return ErrTooLarge
	}
	// The library's own decoding of a mapping compares every key with every other, so only its tree is used.
	var root yaml.Node
	if yaml.Unmarshal(body, &root) != nil || len(root.Content) == 0 {
		return errors.New("it is not well-formed YAML")
	}
	top := root.Content[0]
	api.OpenAPI, api.Swagger = scalar(valueOf(top, "openapi").Value), scalar(valueOf(top, "swagger").Value)
	info := valueOf(top, "info")
	api.Info.Title, api.Info.Version = scalar(valueOf(info, "title").Value), scalar(valueOf(info, "version").Value)
	api.Paths, api.Components, api.Webhooks = keysOf(valueOf(top, "paths")), keysOf(valueOf(top, "components")), keysOf(valueOf(top, "webhooks"))
	return nil
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return &yaml.Node{}
}

func keysOf(mapping *yaml.Node) map[string]unread {
	if mapping.Kind != yaml.MappingNode {
		return nil
	}
	keys := map[string]unread{}
	for i := 0; i < len(mapping.Content); i += 2 {
		keys[mapping.Content[i].Value] = unread{}
	}
	return keys
}
