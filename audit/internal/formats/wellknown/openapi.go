package wellknown

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
)

// unread stands for a value of which only the presence matters, so that a large description is never built in memory.
type unread struct{}

func (*unread) UnmarshalJSON([]byte) error { return nil }

// openAPI is what is read of a description.
type openAPI struct {
	OpenAPI, Swagger            scalar
	Info                        struct{ Title, Version scalar }
	Paths, Components, Webhooks map[string]unread
}

// CountOpenAPIPaths reads an OpenAPI 3 or Swagger 2 description, in JSON or YAML.
func CountOpenAPIPaths(body []byte) (int, error) {
	var api openAPI
	var err error
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")) {
		err = decode(body, &api, "openapi", "swagger")
	} else {
		err = decodeOpenAPIYAML(body, &api)
	}
	if err != nil {
		return 0, err
	}

	// From version 3.1, components or webhooks may stand in place of paths.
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
	switch {
	case !mayDeclareOpenAPI(body):
		return ErrOther
	case len(body) > yamlLimit:
		return ErrTooLarge
	}

	// The library takes quadratic time to decode a mapping into a Go value, so only its tree of nodes is used.
	var root yaml.Node
	if err := yaml.Unmarshal(withoutVersionDirective(body), &root); err != nil || len(root.Content) == 0 {
		return errors.New("it is not well-formed YAML")
	}

	top := root.Content[0]
	api.OpenAPI = scalar(valueOf(top, "openapi").Value)
	api.Swagger = scalar(valueOf(top, "swagger").Value)
	if api.OpenAPI == "" && api.Swagger == "" {
		return ErrOther // the key that was seen is a nested one
	}
	info := valueOf(top, "info")
	api.Info.Title = scalar(valueOf(info, "title").Value)
	api.Info.Version = scalar(valueOf(info, "version").Value)
	api.Paths = keysOf(valueOf(top, "paths"))
	api.Components = keysOf(valueOf(top, "components"))
	api.Webhooks = keysOf(valueOf(top, "webhooks"))
	return nil
}

// withoutVersionDirective drops a first line of "%YAML 1.2", the version that OpenAPI recommends and the library refuses to be told.
func withoutVersionDirective(body []byte) []byte {
	return bytes.TrimPrefix(bytes.TrimLeft(body, "\r\n"), []byte("%YAML 1.2"))
}

// mayDeclareOpenAPI reports whether YAML has an openapi or swagger key, without parsing it. The top level may be indented.
func mayDeclareOpenAPI(body []byte) bool {
	for line := range bytes.Lines(body) {
		key, _, _ := bytes.Cut(line, []byte(":"))
		key = bytes.Trim(key, `"' `)
		if string(key) == "openapi" || string(key) == "swagger" {
			return true
		}
	}
	return false
}

// valueOf returns the value of a key in a mapping, or an empty node.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			value := mapping.Content[i+1]
			return cmp.Or(value.Alias, value)
		}
	}
	return &yaml.Node{}
}

// keysOf returns the keys of a mapping, or nil for any other node.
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
