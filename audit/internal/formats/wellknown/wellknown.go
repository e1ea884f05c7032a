// Package wellknown reads the documents through which a site announces its
// servers, APIs, keys and terms to agents. Each reader tells the document from
// a broken one and from some other reply, such as a JSON error sent with 200.
package wellknown

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Readers take UTF-8 text. Any other error from a reader means that the document is malformed. No error quotes the site.
var (
	ErrOther = errors.New("the reply is not that document")
	ErrEmpty = errors.New("the document lists nothing")
)

// The kinds of document that a site may point to, besides keeping them at a fixed path.
const (
	LinkedCatalog     = "catalog"      // by an Agentmap line or rel="ard"
	LinkedDescription = "service-desc" // by the API catalog or the home page
)

var errSyntax = errors.New("it is not well-formed JSON")

// object is a JSON object whose values are not yet decoded.
type object map[string]json.RawMessage

func (o object) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o[key] != nil })
}

// isError reports whether the object is an API's way of saying "not found".
func (o object) isError() bool {
	return o.hasAny("error", "errors") || o.hasAny("message", "detail") && o.hasAny("code", "status", "statusCode")
}

// decode fills a document from a JSON object that has at least one of its telltale keys.
// A value of the wrong type is left out, and so is missed only if it was required.
func decode(body []byte, document any, telltales ...string) error {
	body = bytes.TrimSpace(body)
	if !bytes.HasPrefix(body, []byte("{")) {
		return ErrOther
	}
	var fields object
	if json.Unmarshal(body, &fields) != nil {
		return errSyntax
	}
	if !fields.hasAny(telltales...) || fields.isError() {
		return ErrOther
	}
	_ = json.Unmarshal(body, document)
	return nil
}

// as decodes what fits of a value that comes in several shapes.
func as[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// required maps each field that a document must have to whether it is usable.
type required map[string]bool

func (r required) check() error {
	var lacking []string
	for name, usable := range r {
		if !usable {
			lacking = append(lacking, name)
		}
	}
	if lacking == nil {
		return nil
	}
	slices.Sort(lacking)
	return fmt.Errorf("it lacks a usable %s", strings.Join(lacking, ", "))
}

// countUsable counts a list's usable entries. A tolerant agent passes over the others, unless they are all there is.
func countUsable[T any](name string, list []T, check func(T) error) (int, error) {
	if list == nil {
		return 0, fmt.Errorf("it lacks a list of %s", name)
	}
	usable, problem := 0, ErrEmpty
	for _, entry := range list {
		if err := check(entry); err != nil {
			problem = fmt.Errorf("none of its %s is whole; of the last, %w", name, err)
		} else {
			usable++
		}
	}
	if usable == 0 {
		return 0, problem
	}
	return usable, nil
}

func isWebURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
}
