package address

import (
	"net/url"
	"slices"
	"strings"
)

// parameters holds one value for each key of a query, both in lower case.
type parameters map[string]string

func (p parameters) hasAny(keys []string) bool { return p.first(keys) != "" }

// first returns the value of the first of these keys that has one, or "".
func (p parameters) first(keys []string) string {
	for _, key := range keys {
		if value := p[key]; value != "" {
			return value
		}
	}
	return ""
}

// readQuery returns the kind that a query settles, or "". It also adds to the segments
// the values that stand for a path, so that ?view=article&id=7 reads as /article/7.
func (r *route) readQuery(query url.Values) Kind {
	values := make(parameters, len(query))
	for key, given := range query {
		// Of keys that differ only in case the greatest value is kept, so that the map's order does not matter.
		key = strings.ToLower(key)
		values[key] = max(values[key], strings.ToLower(given[0]))
	}

	atRoot := len(r.segments) == 0
	for _, key := range routingKeys {
		if value := values[key]; !isNumber(value) {
			r.segments = append(r.segments, splitPath(value)...)
		}
	}

	isAccountAction := serviceSegments[values.first(verbKeys)] // ?id=front&do=login
	switch {
	case isAccountAction, values.hasAny(actionKeys), slices.ContainsFunc(r.segments, serviceSegments.has):
		return Service
	case values.hasAny(productKeys) && (values["pid"] == "" || r.kindByShape() != Slug): // pid is also a tracking parameter
		return Product
	case values.hasAny(articleKeys), atRoot && isNumber(values["p"]): // WordPress's /?p=123
		return Article
	}

	if id := values.first(recordKeys); id != "" {
		r.segments = append(r.segments, id)
		if r.saysNothing() {
			return Numbered
		}
		return ""
	}

	isUnderProduct := len(r.segments) > 1 && slices.ContainsFunc(r.segments[:len(r.segments)-1], isProductKeyword)
	switch {
	case values.hasAny(listingKeys) && !isUnderProduct: // a product's link may say from which category it was reached
		return Listing
	case values.hasAny(sectionKeys), isNumber(values["page"]), isNumber(values["p"]):
		return Section
	case values.hasAny(searchKeys) && r.saysNothing(): // on other pages, ?s= is added by a share button
		return Search
	}
	return ""
}

func isProductKeyword(segment string) bool {
	return keywordKinds[segment] == Product || keywordKinds[segment] == Item
}
