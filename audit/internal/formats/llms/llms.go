// Package llms reads an llms.txt file: a Markdown title, then lists of links.
package llms

import (
	"regexp"
	"strings"
)

// File is what the proposal asks of the text.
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
	inlineLink   = regexp.MustCompile(`(!?)\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*<?([^\s)>]+)`)
	bareAddress  = regexp.MustCompile(`https?://[^\s<>)]+`)
	robotsRecord = regexp.MustCompile(`(?i)^(user-agent|disallow)\s*:`)
)

// Parse reads the text, leaving out front matter and fenced code.
func Parse(text string) File {
	lines := strings.FieldsFunc(strings.TrimPrefix(text, "\ufeff"), func(c rune) bool { return c == '\n' || c == '\r' })
	var file File
	var section string
	var begun, fenced, robotsStyle bool
	lines = withoutFrontMatter(lines)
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
			level, heading = 1, line
		}
		if level == 1 && !begun {
			file.Title = heading
		} else if level > 0 {
			section = heading
		}
		// Plug-ins put a line of credit above the title, which hinders no reader.
		begun = begun || level > 0 || len(file.Links) > 0
		robotsStyle = robotsStyle || robotsRecord.MatchString(line)
		file.addLinks(line, section)
	}
	if robotsStyle && len(file.Links) == 0 {
		file.Title = "" // it was a comment
	}
	return file
}

func withoutFrontMatter(lines []string) []string {
	for i := 1; i < len(lines) && lines[0] == "---"; i++ {
		if lines[i] == "---" {
			return lines[i+1:]
		}
	}
	return lines
}

func headingOf(line string) (level int, heading string) {
	rest := strings.TrimLeft(line, "#")
	if rest == line || rest == "" || rest[0] != ' ' && rest[0] != '\t' {
		return 0, ""
	}
	return len(line) - len(rest), strings.TrimSpace(rest)
}

func isUnderline(line string) bool {
	return strings.HasPrefix(line, "=") && strings.Trim(line, "= \t") == ""
}

func (f *File) addLinks(line, section string) {
	if strings.Contains(line, "](") {
		for _, match := range inlineLink.FindAllStringSubmatch(line, -1) {
			if isImage := match[1] != ""; !isImage {
				f.Links = append(f.Links, Link{Name: match[2], Target: match[3], Section: section})
			}
		}
	} else if start := bareAddress.FindStringIndex(line); start != nil {
		f.Bare = append(f.Bare, Link{Name: line[:start[0]], Target: line[start[0]:start[1]], Section: section})
	}
}
