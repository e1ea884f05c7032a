// Package wellknown reads the documents through which a site announces its
// servers, APIs, keys and terms to agents. Each reader tells the document from
// a broken one and from some other reply, such as a JSON error sent with 200.
//
// Readers take UTF-8 text. None of their errors quotes the site.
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

// The errors for a document that is absent or empty. Other errors mean that it is malformed, unless their comments say otherwise.
var (
	ErrOther = errors.New("the reply is not that document")
	ErrEmpty = errors.New("the document lists nothing")
)

// AcceptJSON is what a request for a JSON document accepts.
const AcceptJSON = "application/json, */*;q=0.5"

var errSyntax = errors.New("it is not well-formed JSON")

// object is a JSON object whose values are not yet decoded.
type object map[string]json.RawMessage

func (o object) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o[key] != nil })
}

// isError reports whether the object is an API's way of saying "not found".
func (o object) isError() bool {
	hasMessageAndCode := o.hasAny("message", "detail") && o.hasAny("code", "status", "statusCode")
	return hasMessageAndCode || o.hasAny("error", "errors")
}

// decode fills a document from a JSON object that has at least one of the keys that identify it.
// A value of the wrong type is left out, which is a fault only if the field is required.
func decode(body []byte, document any, identifyingKeys ...string) error {
	body = bytes.TrimSpace(body)
	if !bytes.HasPrefix(body, []byte("{")) {
		return ErrOther
	}
	var fields object
	if err := json.Unmarshal(body, &fields); err != nil {
		return errSyntax
	}
	if !fields.hasAny(identifyingKeys...) || fields.isError() {
		return ErrOther
	}
	_ = json.Unmarshal(body, document)
	return nil
}

// as decodes a value that comes in several shapes. What does not fit T is left zero.
func as[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// scalar is text that may have been written as a number, as versions often are.
type scalar string

func (s *scalar) UnmarshalJSON(value []byte) error {
	*s = scalar(as[string](value))
	if *s == "" {
		*s = scalar(as[json.Number](value))
	}
	return nil
}

// required maps each field that a document must have to whether it is usable.
type required map[string]bool

// check returns an error that names the unusable fields, if there are any.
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

	usable := 0
	problem := ErrEmpty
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
