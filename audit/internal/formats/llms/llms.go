// Package llms reads an llms.txt file: a Markdown title, then lists of links.
package llms

import (
	"regexp"
	"slices"
	"strings"
)

// File is the title and links of an llms.txt file.
type File struct {
	Title string // the H1; empty unless it is the first heading
	Links []Link
	Bare  []Link // addresses that are not written as links; a Name is the text before one
}

// Link is a Markdown link.
type Link struct {
	Name    string
	Target  string // as written, so perhaps relative
	Section string // the heading above it
}

var (
	// inlineLink captures the "!" of an image, the name, which may hold brackets, and the target.
	inlineLink   = regexp.MustCompile(`(!?)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*<?([^\s)>]+)`)
	bareAddress  = regexp.MustCompile(`https?://[^\s<>)]+`)
	robotsRecord = regexp.MustCompile(`(?i)^(user-agent|disallow)\s*:`)
)

// Parse reads the text, leaving out front matter and fenced code.
func Parse(text string) File {
	lines := strings.FieldsFunc(strings.TrimPrefix(text, "\ufeff"), func(c rune) bool { return c == '\n' || c == '\r' })
	lines = withoutFrontMatter(lines)

	var file File
	var section string
	pastTitle := false // a heading or a link came before, so no later H1 is the title
	fenced := false
	hasRobotsRecord := false

	for i, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if fenced || line == "" || strings.HasPrefix(line, "<!--") {
			continue
		}

		level, heading := headingOf(line)
		if level == 0 && i+1 < len(lines) && isUnderline(lines[i+1]) {
			level = 1
			heading = line
		}
		if level == 1 && !pastTitle {
			file.Title = heading
		} else if level > 0 {
			section = heading
		}

		// Plain text may come before the title, since plug-ins put a line of credit there.
		pastTitle = pastTitle || level > 0 || len(file.Links) > 0
		hasRobotsRecord = hasRobotsRecord || robotsRecord.MatchString(line)
		file.addLinks(line, section)
	}

	if hasRobotsRecord && len(file.Links) == 0 {
		file.Title = "" // the file is a robots.txt, in which "#" starts a comment
	}
	return file
}

// withoutFrontMatter drops an opening block between two lines of "---".
func withoutFrontMatter(lines []string) []string {
	if len(lines) == 0 || lines[0] != "---" {
		return lines
	}
	rest := lines[1:]
	end := slices.Index(rest, "---")
	if end < 0 {
		return lines
	}
	return rest[end+1:]
}

// headingOf reads a heading that starts with "#". The level is 0 for any other line.
func headingOf(line string) (level int, heading string) {
	rest := strings.TrimLeft(line, "#")
	level = len(line) - len(rest)
	hasSpace := strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "\t")
	if level == 0 || !hasSpace {
		return 0, ""
	}
	return level, strings.TrimSpace(rest)
}

// isUnderline reports whether a line is a row of "=", which makes the line above it an H1.
func isUnderline(line string) bool {
	return strings.HasPrefix(line, "=") && strings.Trim(line, "= \t") == ""
}

// addLinks adds a line's Markdown links or, if it has none, its first bare address.
func (f *File) addLinks(line, section string) {
	if strings.Contains(line, "](") {
		for _, match := range inlineLink.FindAllStringSubmatch(line, -1) {
			if isImage := match[1] != ""; !isImage {
				f.Links = append(f.Links, Link{Name: match[2], Target: match[3], Section: section})
			}
		}
		return
	}

	if bounds := bareAddress.FindStringIndex(line); bounds != nil {
		start, end := bounds[0], bounds[1]
		f.Bare = append(f.Bare, Link{Name: line[:start], Target: line[start:end], Section: section})
	}
}
