package report

import (
	"bytes"
	"embed"
	"html/template"
	"strings"
	"sync"

	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"line": safetext.Line}).ParseFS(assets, "assets/pages.html"))
})

// page is an HTML page being put together. Like a bufio.Writer, it keeps its first error for the end.
type page struct {
	Path, Title            string
	Wave, Colophon, Engine string
	Menu                   []menuItem

	paths map[string]string // of the pages that a table's cell may name, from the report's top
	body  strings.Builder
	err   error
}

type menuItem struct{ Path, Title string }

// headline is a figure in large type.
type headline struct {
	Name  string
	Value document.Cell
	Note  string
}

// Root leads from the page to the report's top.
func (p *page) Root() string { return strings.Repeat("../", strings.Count(p.Path, "/")) }

// Body is what has been added, all of it escaped by a template or a document.
func (p *page) Body() template.HTML { return template.HTML(p.body.String()) }

func (p *page) link(name string) string {
	if path, known := p.paths[name]; known && path != p.Path {
		return p.Root() + path
	}
	return ""
}

func (p *page) text(blocks ...document.Block) {
	p.body.WriteString(string(document.Document(blocks).HTML(p.link)))
}

// part adds one of the templates in assets/pages.html.
func (p *page) part(name string, data any) {
	p.keep(templates().ExecuteTemplate(&p.body, name, data))
}

// warn sets warnings where they cannot be missed.
func (p *page) warn(warnings []string) {
	for _, warning := range warnings {
		p.part("notice", "Warning: "+warning+".")
	}
}

// fold adds detail that shows on request, and in print.
func (p *page) fold(summary string, d document.Document) {
	p.part("folded", struct {
		Summary string
		Body    template.HTML
	}{summary, d.HTML(p.link)})
}

// beside sets parts next to each other where the screen is wide enough.
func (p *page) beside(parts ...func()) {
	p.body.WriteString(`<div class="columns">`)
	for _, add := range parts {
		p.body.WriteString("<div>")
		add()
		p.body.WriteString("</div>")
	}
	p.body.WriteString("</div>\n")
}

func (p *page) keep(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *page) finish() ([]byte, error) {
	var out bytes.Buffer
	p.keep(templates().ExecuteTemplate(&out, "page", p))
	return out.Bytes(), p.err
}
