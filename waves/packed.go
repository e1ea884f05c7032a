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
//
// A record has these fields, with fieldEnd between them:
//
//	key
//	domain, or nothing if it equals the key
//	cohort
//	labels, each the number of its name, a space and its value
//	self-reported protocols
//	pages; a site that is not pinned lacks this field
//
// In the last three, itemEnd follows each item.
type packedSites struct {
	records      []string
	labelNames   []string
	labelNumbers map[string]string // by name, its index in labelNames, in decimal
	scratch      []byte            // reused to build each record
}

// add appends a clean site. It returns the site's key as a part of the record, so that keeping it costs nothing.
func (p *packedSites) add(site Site) string {
	record := p.scratch[:0]
	write := func(parts ...string) {
		for _, part := range parts {
			record = append(record, part...)
		}
	}

	write(site.Key, fieldEnd)
	if site.Domain != site.Key {
		write(site.Domain)
	}
	write(fieldEnd, site.Cohort, fieldEnd)
	for name, value := range site.Labels {
		write(p.labelNumber(name), " ", value, itemEnd)
	}
	write(fieldEnd)
	for _, protocol := range site.SelfReported {
		write(protocol, itemEnd)
	}
	if site.Pinned {
		write(fieldEnd)
		for _, page := range site.Pages {
			write(page, itemEnd)
		}
	}

	p.scratch = record
	packed := string(record)
	p.records = append(p.records, packed)
	return packed[:len(site.Key)]
}

// labelNumber returns the number that stands for a label's name, and gives a new name the next one.
func (p *packedSites) labelNumber(name string) string {
	if number, known := p.labelNumbers[name]; known {
		return number
	}
	if p.labelNumbers == nil {
		p.labelNumbers = map[string]string{}
	}
	number := strconv.Itoa(len(p.labelNames))
	p.labelNames = append(p.labelNames, name)
	p.labelNumbers[name] = number
	return number
}

// at unpacks the site at an index.
func (p *packedSites) at(i int) Site {
	key, rest, _ := strings.Cut(p.records[i], fieldEnd)
	domain, rest, _ := strings.Cut(rest, fieldEnd)
	cohort, rest, _ := strings.Cut(rest, fieldEnd)
	labels, rest, _ := strings.Cut(rest, fieldEnd)
	selfReported, pages, pinned := strings.Cut(rest, fieldEnd)
	if domain == "" {
		domain = key
	}

	site := Site{Key: key, Domain: domain, Cohort: cohort, Pinned: pinned, Pages: items(pages), SelfReported: items(selfReported)}
	for _, label := range items(labels) {
		digits, value, _ := strings.Cut(label, " ")
		number, _ := strconv.Atoi(digits) // labelNumber wrote it
		site.setLabel(p.labelNames[number], value)
	}
	return site
}

// items splits a field that is a list. It returns nil for an empty one.
func items(field string) []string {
	if field == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(field, itemEnd), itemEnd)
}
