package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/host"
)

// bodyLimit is the most bytes that are unpacked of a page.
const bodyLimit = 32 << 20

// labelledPage is a saved page, as the sampler would see it alone in a sitemap whose name says nothing.
type labelledPage struct {
	folder string
	id     string
	kind   string
	url    string
	domain string // the registrable one
	// observed has no entry for a genre if the page's address, or its being a wall or an error page, keeps it from being judged.
	observed map[genre.Genre]genre.Observation
}

func (p labelledPage) is(g genre.Genre) bool { return p.kind == string(g) }

func readFolder(folder string) ([]labelledPage, error) {
	index := filepath.Join(folder, "pages.tsv")
	text, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(strings.TrimRight(string(text), "\r\n"), "\n")
	header := splitRow(lines[0])

	var pages []labelledPage
	for i, line := range lines[1:] {
		row := splitRow(line)
		cell := func(column string) string {
			if at := slices.Index(header, column); at >= 0 && at < len(row) {
				return row[at]
			}
			return ""
		}

		p := labelledPage{folder: folder, id: cell("id"), kind: cell("kind"), url: cell("url")}
		if p.id == "" || p.kind == "" {
			return nil, fmt.Errorf("%s:%d: a page needs an id and a kind", index, i+2)
		}
		if p.kind == "home" {
			continue
		}
		if err := p.observe(cell("encoding")); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", index, i+2, err)
		}
		pages = append(pages, p)
	}
	return pages, nil
}

func splitRow(line string) []string { return strings.Split(strings.TrimSuffix(line, "\r"), "\t") }

// observe reads the page's file as the crawler reads a reply, and fills in its domain and what it shows.
func (p *labelledPage) observe(encoding string) error {
	location := address.Resolve(nil, p.url)
	if location == nil {
		return fmt.Errorf("%q is no web address", p.url)
	}
	location = address.Untracked(location)
	p.domain = host.Registrable(location.Host)

	packed, err := os.ReadFile(filepath.Join(p.folder, p.id+".html.gz"))
	if err != nil {
		return err
	}
	header := http.Header{"Content-Type": {"text/html"}, "Content-Encoding": {"gzip"}}
	if encoding != "" {
		header.Set("Content-Type", "text/html; charset="+encoding)
	}
	exchange := &evidence.Exchange{URL: location.String(), Status: http.StatusOK, Header: header, Body: packed, Limit: bodyLimit}
	view := viewOf(new(reply.Cache).Read(exchange))
	if view == nil || view.SaysNotFound() {
		return nil
	}

	p.observed = map[genre.Genre]genre.Observation{}
	for _, g := range genres {
		if fit := g.FitOf(location, address.KindOf(location)); fit != address.Unfit {
			p.observed[g] = view.Observe(g, genre.Address{URL: location, Fit: fit})
		}
	}
	return nil
}

// viewOf returns what a reply shows, or nil if the crawler could not read it as a page.
func viewOf(r *reply.Reply) *genre.View {
	if !r.OK() || !r.IsHTML() {
		return nil
	}
	parsed, err := r.Page()
	if err != nil {
		return nil
	}
	return genre.Of(&parsed.Visible)
}
