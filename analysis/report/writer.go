package report

import (
	"context"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report/internal/chart"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

var menu = []menuItem{
	{"index.html", "Overview"}, {"index.html#leaderboard", "Sites"}, {"checks.html", "Checks"},
	{"sensitivity.html", "Sensitivity"}, {"methodology.html", "Method"},
}

// writer writes a study's pages.
type writer struct {
	*study
	out     folder
	written Written

	rows   []analysis.SiteScore // the sites that get a page, from the best down
	checks []finding.Check      // those that get a page
	paths  map[string]string    // by site key or check id
}

func newWriter(s *study, out folder, sitePages int) *writer {
	w := &writer{study: s, out: out, paths: map[string]string{}}
	for row := range s.scores.Sites(false) {
		if len(w.rows) == sitePages {
			break
		}
		w.rows, w.paths[row.Site] = append(w.rows, row), sitePath(row.Site)
	}
	if len(w.rows)+len(s.unaudited) <= sitePages {
		for _, site := range s.unaudited {
			w.paths[site.Key] = sitePath(site.Key)
		}
	}
	w.written = Written{
		Index: filepath.Join(out.dir, menu[0].Path), Rubric: s.summary.Rubric, Audited: s.summary.Audited,
		SitePages: len(w.paths), Warnings: s.summary.Warnings,
	}
	ids := slices.Concat(s.scores.Rubric().Scorer(s.wave.Vertical).Reads(), s.wave.Collected)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		w.checks = append(w.checks, s.check(id))
		if _, isSite := w.paths[id]; !isSite { // llms.full could be a host's name
			w.paths[id] = checkPath(id)
		}
	}
	return w
}

func (w *writer) writeAll(ctx context.Context, source finding.Source) error {
	for _, name := range []string{"style.css", "leaderboard.js"} {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			return err
		}
		if err := w.out.write(name, content); err != nil {
			return err
		}
	}
	sensitivity, err := w.scores.Sensitivity(ctx, w.options)
	if err != nil {
		return err
	}
	shortfalls, err := w.writeSitePages(ctx, source)
	if err != nil {
		return err
	}
	pages := []*page{w.overviewPage(sensitivity.Bootstrap), w.sensitivityPage(sensitivity), w.methodologyPage(), w.checksPage()}
	for _, check := range w.checks {
		pages = append(pages, w.checkPage(check, shortfalls[check.ID]))
	}
	for _, p := range pages {
		if err := w.save(p); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (w *writer) newPage(path, title string) *page {
	m := w.summary
	return &page{
		Path: path, Title: title, Wave: w.title(), Engine: m.Engine, Menu: menu, paths: w.paths,
		Colophon: fmt.Sprintf("Scored under %s: %s. Wave %s, finding set %d. Made with Sitewave %s.", m.Rubric, m.RubricTitle, m.Wave, m.FindingSet, m.Engine),
	}
}

func (w *writer) save(p *page) error {
	content, err := p.finish()
	if err != nil {
		return err
	}
	w.written.Pages++
	return w.out.write(p.Path, content)
}

// draw puts a figure on a page, and saves it as SVG and PDF under a name.
func (w *writer) draw(p *page, name, title, note string, f chart.Figure) {
	file := "figures/" + fileName(name)
	for extension, encode := range map[string]func() ([]byte, error){".svg": f.SVG, ".pdf": f.PDF} {
		content, err := encode()
		p.keep(err)
		p.keep(w.out.write(file+extension, content))
	}
	drawing, err := f.Inline()
	p.keep(err)
	p.part("figure", struct {
		Title, Note, File string
		Drawing           template.HTML
	}{title, note, p.Root() + file, drawing})
	w.written.Figures++
}

func (w *writer) methodologyPage() *page {
	p, text := w.newPage("methodology.html", "Methodology"), w.methodology()
	var sections []document.Heading
	for _, block := range text {
		if heading, ok := block.(document.Heading); ok && heading.Level == 2 {
			sections = append(sections, heading)
		}
	}
	opening := slices.IndexFunc(text, func(block document.Block) bool { return block == document.Block(sections[0]) })
	p.text(text[:opening]...)
	p.part("contents", sections)
	p.text(text[opening:]...)
	return p
}
