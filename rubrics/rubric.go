// Package rubrics turns findings into scores. A [Rubric] is data: a YAML file
// that is built in, stored with a wave or written by a user. A [Scorer] applies
// one to a site's findings, and is the only place where that arithmetic is done.
//
// Most programs need only [Load] and package analysis. For experiments of your own, fill a
// [Sheet] once and score it under any [Method].
//
// The built-in rubrics are reconstructions. Their sources publish formulas and
// rules but few weights, so they do not reproduce the sources' scores.
package rubrics

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

// Rubric is one version of a scoring method, known to be well-formed. It never changes.
type Rubric struct {
	definition Definition
	text       string
	sha256     string
	extends    string                    // see [Rubric.Extends]
	places     map[string]yamlfile.Value // where a user's file first names each check
}

// setText sets the rubric's text, which has "\n" line ends and no byte-order mark, and its hash.
func (r *Rubric) setText(text string) {
	r.text = strings.TrimRight(text, "\n") + "\n"
	digest := sha256.Sum256([]byte(r.text))
	r.sha256 = hex.EncodeToString(digest[:])
}

// Ref returns the rubric's name, as id@version.
func (r *Rubric) Ref() string { return r.definition.ref() }

// Title returns the rubric's title.
func (r *Rubric) Title() string { return r.definition.Title }

// SHA256 returns the hash of [Rubric.Text], in hexadecimal.
func (r *Rubric) SHA256() string { return r.sha256 }

// Text returns the rubric as a file that needs no other: [Parse] gives the same rubric and hash from it.
// It is the text as written, unless that extends a rubric which is not built in; then it is the two made one.
func (r *Rubric) Text() string { return r.text }

// Extends returns the id@version that the rubric is a proposal on, or "".
func (r *Rubric) Extends() string { return r.extends }

// Definition returns a copy of all that the rubric says.
func (r *Rubric) Definition() Definition { return r.definition.clone() }

// Stored returns the rubric in the form in which a wave keeps it.
func (r *Rubric) Stored(listed bool) finding.Rubric {
	return finding.Rubric{Ref: r.Ref(), SHA256: r.sha256, Listed: listed, Text: r.text}
}

// Distinct refuses rubrics of which two share an id@version and differ in content.
func Distinct(all ...*Rubric) error {
	for i, r := range all {
		for _, other := range all[:i] {
			if r.clashesWith(other.Ref(), other.sha256) {
				return badinput.Errorf("two different rubrics are both called %s: give one a new id or version", r.Ref())
			}
		}
	}
	return nil
}

// clashesWith reports whether another rubric has the same name and other content.
// It ignores case, since the name is also a file's name in a dataset.
func (r *Rubric) clashesWith(ref, sha256 string) bool {
	return strings.EqualFold(r.Ref(), ref) && r.sha256 != sha256
}
