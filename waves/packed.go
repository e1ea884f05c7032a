package waves

import (
	"strconv"
	"strings"
)

// Clean sites hold no control characters, which leaves these free to separate a record's parts.
const (
	fieldEnd = "\x00"
	itemEnd  = "\x01"
)

// packedSites holds each site as one string. As structs with a map each, a million sites would take half a gigabyte.
type packedSites struct {
	records      []string
	labelNames   []string
	labelNumbers map[string]string // by name, its index in labelNames
	scratch      []byte
}

// add appends a clean site. It returns the site's key as a part of the record, so that keeping it costs nothing.
func (p *packedSites) add(site Site) string {
	record := p.scratch[:0]
	put := func(text, end string) { record = append(append(record, text...), end...) }
	put(site.Key, fieldEnd)
	if site.Domain == site.Key {
		site.Domain = ""
	}
	put(site.Domain, fieldEnd)
	put(site.Cohort, fieldEnd)
	for name, value := range site.Labels {
		put(p.labelNumber(name), " ")
		put(value, itemEnd)
	}
	put("", fieldEnd)
	for _, protocol := range site.SelfReported {
		put(protocol, itemEnd)
	}
	if site.Pinned {
		put("", fieldEnd)
		for _, page := range site.Pages {
			put(page, itemEnd)
		}
	}
	p.scratch = record
	p.records = append(p.records, string(record))
	return p.key(len(p.records) - 1)
}

func (p *packedSites) labelNumber(name string) string {
	number, known := p.labelNumbers[name]
	if !known {
		if p.labelNumbers == nil {
			p.labelNumbers = map[string]string{}
		}
		number = strconv.Itoa(len(p.labelNames))
		p.labelNames, p.labelNumbers[name] = append(p.labelNames, name), number
	}
	return number
}

func (p *packedSites) key(i int) string {
	key, _, _ := strings.Cut(p.records[i], fieldEnd)
	return key
}

func (p *packedSites) at(i int) Site {
	var site Site
	rest, more := p.records[i], true
	next := func() (field string) {
		field, rest, more = strings.Cut(rest, fieldEnd)
		return field
	}
	site.Key = next()
	if site.Domain = next(); site.Domain == "" {
		site.Domain = site.Key
	}
	site.Cohort = next()
	for _, label := range items(next()) {
		if site.Labels == nil {
			site.Labels = map[string]string{}
		}
		digits, value, _ := strings.Cut(label, " ")
		number, _ := strconv.Atoi(digits)
		site.Labels[p.labelNames[number]] = value
	}
	site.SelfReported = items(next())
	site.Pinned, site.Pages = more, items(rest)
	return site
}

func items(field string) []string {
	if field == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(field, itemEnd), itemEnd)
}
