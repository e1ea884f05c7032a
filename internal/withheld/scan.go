package withheld

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/signalid"
)

// mark stands on either side of a withheld name that the scanner has found.
const mark = "\x00"

// Scanner searches finished files for withheld names. It is the last defence, and so does not
// find names as [Names.Text] does: a fault in one of them is then not a fault in both.
type Scanner struct {
	marker  *strings.Replacer // searches for all names at once; nil if there are none
	allowed map[string]bool   // the addresses that may hold a withheld name
}

// Scanner returns a scanner for what is published of a wave. It allows the wave's contact,
// the User-Agent strings, and the descriptions of the built-in checks and of the reasons.
func (n *Names) Scanner(wave finding.Wave) *Scanner {
	s := &Scanner{}
	if n.isEmpty() {
		return s
	}

	// Of the names that begin at one place the replacer takes the first, and it passes over a listed site's whole name.
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(n.withheld), longestFirst) {
		if n.withheld[name] {
			pairs = append(pairs, name, mark+name+mark)
		} else {
			pairs = append(pairs, name, name)
		}
	}
	s.marker = strings.NewReplacer(pairs...)
	s.allowed = map[string]bool{}

	s.Allow(Placeholder, wave.Contact, wave.Provenance.UserAgent)
	s.Allow(wave.Provenance.ProbeAgents...)
	for _, check := range wave.Checks {
		s.allowCheck(check)
	}
	for _, reason := range finding.Reasons() {
		s.Allow(reason.Meaning())
	}
	return s
}

// allowCheck allows what is ours of a check. An id such as x.ai_policy begins with a domain only by chance.
func (s *Scanner) allowCheck(check finding.Check) {
	isSignal := signalid.Is(check.ID)
	if !isSignal {
		s.Allow(check.Title, check.PassesWhen, check.Source, check.Remediation)
	}
	if !isSignal || s.forbiddenName(signalid.Name(check.ID)) == "" {
		s.Allow(check.ID, "checks/"+check.ID+".html")
	}
}

// Allow lets the files repeat the addresses in some texts, such as a licence's URL or an author's e-mail address.
// Any other address at the same domain is still refused.
func (s *Scanner) Allow(texts ...string) {
	if s.marker == nil {
		return
	}
	for _, text := range texts {
		for _, address := range s.mentions(text) {
			s.allowed[address] = true
		}
	}
}

// Scan returns a bad-input error if a file names a withheld site, in its path or in its text.
func (s *Scanner) Scan(ctx context.Context, files fs.FS) error {
	if s.marker == nil {
		return nil
	}
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := s.forbiddenName(path); name != "" {
			return leakError("the path "+path, name)
		}
		if entry.IsDir() {
			return nil
		}
		return s.scanFile(ctx, files, path)
	})
}

func (s *Scanner) scanFile(ctx context.Context, files fs.FS, path string) error {
	for text, err := range textsOf(files, path) {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if name := s.forbiddenName(text); name != "" {
			return leakError(fmt.Sprintf("%s, in %q,", path, excerpt(normalise(text), name)), name)
		}
	}
	return nil
}

func leakError(place, name string) error {
	return badinput.Errorf("%s would name the withheld site %s; take the name out of the text that it comes from, "+
		"such as a rubric, the meta file or the heading of an imported column, and try again", place, name)
}

// excerpt returns a name with the text around it.
func excerpt(text, name string) string {
	const margin = 30
	start := strings.Index(text, name)
	end := start + len(name)
	around := text[max(0, start-margin):min(len(text), end+margin)]
	return strings.TrimSpace(strings.ToValidUTF8(around, ""))
}

// forbiddenName returns the first withheld name in a text that is not part of an allowed address, or "".
func (s *Scanner) forbiddenName(text string) string {
	for name, address := range s.mentions(text) {
		if !s.allowed[address] {
			return name
		}
	}
	return ""
}

func normalise(text string) string {
	return strings.ReplaceAll(strings.ToLower(plainSpelling(text)), mark, " ")
}

// mentions yields each withheld name in a text, with the address that it is part of.
func (s *Scanner) mentions(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		text := normalise(text)
		end := 0
		isName := true
		for part := range strings.SplitSeq(s.marker.Replace(text), mark) {
			isName = !isName
			start := end
			end += len(part)
			if !isName || isPartOfAnotherName(text, start, end) {
				continue
			}
			if !yield(part, addressAround(text, start, end)) {
				return
			}
		}
	}
}

// isPartOfAnotherName tells "workshop.example", "shop.examples" and the clipped "shop.example…" from "shop.example".
func isPartOfAnotherName(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return isAlphanumeric(before) || before == '-' || isAlphanumeric(after) || after == '…'
}

// addressAround widens a name to its subdomains, mailbox and path.
func addressAround(text string, start, end int) string {
	inAddress := func(r rune) bool { return isAlphanumeric(r) || strings.ContainsRune("._-/@", r) }
	start = len(strings.TrimRightFunc(text[:start], inAddress))
	end = len(text) - len(strings.TrimLeftFunc(text[end:], inAddress))
	return strings.Trim(text[start:end], "./")
}
