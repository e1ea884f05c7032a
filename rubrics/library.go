package rubrics

import (
	"embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

// Default is the rubric of a wave that names none.
const Default = "sari@v0.2"

const (
	maxFileBytes = 1 << 20
	maxExtends   = 16 // proposals on proposals
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

var builtin = sync.OnceValue(func() []*Rubric {
	var all []*Rubric
	// A rubric comes after any that it extends.
	for _, ref := range []string{Default, "sari@v0.3", "agentspeed@r2026.07.1", "aur@v1.0.1"} {
		text, err := builtinFiles.ReadFile("builtin/" + ref + ".yaml")
		if err != nil {
			panic(err)
		}
		file, err := yamlfile.Parse(ref, text)
		if err != nil {
			panic(err)
		}
		r, err := build(file, named(all, extendsOf(file)), true)
		if err != nil {
			panic(err)
		}
		r.places = nil
		all = append(all, r)
	}
	return all
})

// Builtin lists the rubrics that are built in.
func Builtin() []*Rubric { return list(builtin()) }

func named(among []*Rubric, ref string) *Rubric {
	for _, r := range among {
		if strings.EqualFold(r.Ref(), ref) {
			return r
		}
	}
	return nil
}

// Library finds rubrics by name. The zero value knows the built-in ones and files.
type Library struct {
	Dir    string           // what a relative path is relative to; by default the working directory
	Stored []finding.Rubric // those that a wave holds
}

// Load is [Library.Load] for built-in rubrics and files alone.
func Load(name string) (*Rubric, error) { return Library{}.Load(name) }

// Parse reads a rubric from its text, which may extend a built-in rubric and no other. Errors call it by name.
func Parse(name string, text []byte) (*Rubric, error) {
	file, err := yamlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	base := named(builtin(), extendsOf(file))
	if base == nil && extendsOf(file) != "" {
		return nil, file.Field("extends").Errorf("%s is not a built-in rubric", extendsOf(file))
	}
	return Library{}.build(file, base)
}

// Load returns the rubric with an id@version, or the one in a file.
// It refuses a file that reuses a built-in or stored id@version with other content.
func (l Library) Load(name string) (*Rubric, error) { return l.load(strings.TrimSpace(name), 0) }

func (l Library) load(name string, depth int) (*Rubric, error) {
	for _, stored := range l.Stored {
		if strings.EqualFold(stored.Ref, name) {
			return parseStored(stored)
		}
	}
	if r := named(builtin(), name); r != nil {
		return r, nil
	}
	path := name
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.Dir, name)
	}
	if info, err := os.Stat(path); (err != nil || info.IsDir()) && !looksLikePath(name) {
		return nil, l.unknown(name)
	}
	file, err := yamlfile.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	var base *Rubric
	if extends := extendsOf(file); extends != "" {
		if depth == maxExtends {
			return nil, badinput.Errorf("more than %d proposals stand on each other; does one extend itself?", maxExtends)
		}
		if base, err = (Library{filepath.Dir(path), l.Stored}).load(extends, depth+1); err != nil && depth > 0 {
			return nil, err
		} else if err != nil {
			return nil, file.Field("extends").Errorf("%w", err)
		}
	}
	return l.build(file, base)
}

func looksLikePath(name string) bool {
	return strings.ContainsAny(name, `/\`) || slices.Contains([]string{".yaml", ".yml", ".json", ".txt"}, strings.ToLower(filepath.Ext(name)))
}

func (l Library) unknown(name string) error {
	var known []string
	for _, r := range builtin() {
		known = append(known, r.Ref())
	}
	for _, stored := range l.Stored {
		if !slices.Contains(known, stored.Ref) {
			known = append(known, stored.Ref)
		}
	}
	return badinput.Errorf("unknown rubric %q: give a file or one of %s", name, strings.Join(known, ", "))
}

func (l Library) build(file *yamlfile.File, base *Rubric) (*Rubric, error) {
	r, err := build(file, base, base == nil || slices.Contains(builtin(), base))
	if err != nil {
		return nil, err
	}
	const fix = "a published version never changes, so give this file a new id or version"
	if other := named(builtin(), r.Ref()); other != nil && other.sha256 != r.sha256 {
		return nil, file.Field("version").Errorf("%s is built in with other content; %s", r.Ref(), fix)
	}
	for _, stored := range l.Stored {
		if r.reuses(stored.Ref, stored.SHA256) {
			return nil, file.Field("version").Errorf("%s is stored with this wave with other content; %s", r.Ref(), fix)
		}
	}
	return r, nil
}

func parseStored(stored finding.Rubric) (*Rubric, error) {
	if r := named(builtin(), stored.Ref); r != nil && r.text == stored.Text && r.sha256 == stored.SHA256 {
		return r, nil
	}
	r, err := Parse(stored.Ref, []byte(stored.Text))
	if err != nil {
		return nil, err
	}
	if r.Ref() != stored.Ref || r.sha256 != stored.SHA256 {
		return nil, badinput.Errorf("the stored text of %s does not have the name and SHA-256 that were recorded for it", stored.Ref)
	}
	return r, nil
}
