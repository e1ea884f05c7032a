// Package robots reads robots.txt as RFC 9309 lays down, says which line decided
// each verdict, and lists the AI bots whose verdicts Sitewave records.
package robots

import (
	"math"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that [Parse] reads. RFC 9309 asks for at least 500 KiB.
const MaxSize = 2 << 20

// File is a parsed robots.txt, safe for concurrent reading. The zero value allows everything.
type File struct {
	Sitemaps    []string // the values of Sitemap lines, as written
	Licenses    []string // the values of RSL's License lines
	Agentmaps   []string // the values of Agentmap lines
	Preferences []Preference
	Truncated   bool // the body was longer than MaxSize

	groups map[string][]*group      // by lower-case product token, or "*"
	delays map[string]time.Duration // likewise
}

// group is the rules that follow a run of User-agent lines.
type group struct {
	rules []rule
}

// Parse reads every line that it can; there is no such thing as an invalid file.
func Parse(body []byte) *File {
	p := parser{file: &File{groups: map[string][]*group{}, delays: map[string]time.Duration{}}}
	if len(body) > MaxSize {
		body, p.file.Truncated = body[:MaxSize], true
	}
	body, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), body) // it replaces what it cannot decode
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(body))
	if p.file.Truncated {
		text = text[:strings.LastIndexByte(text, '\n')+1] // half a pattern would match too much
	}
	for line := range strings.SplitSeq(text, "\n") {
		p.line++
		p.record(splitRecord(line))
	}
	return p.file
}

type parser struct {
	file      *File
	line      int
	group     *group
	closed    bool     // the group has had a rule, so a User-agent line starts another
	undelayed []string // the group's tokens since its last Crawl-delay
}

func (p *parser) record(key, value string) {
	switch key {
	case "user-agent":
		p.agent(value)
	case "allow", "disallow":
		p.closed = true
		if p.group != nil && value != "" {
			p.group.rules = append(p.group.rules, newRule(key == "allow", value, p.line))
		}
	case "crawl-delay":
		p.delay(value)
	case "sitemap":
		p.file.Sitemaps = appendValue(p.file.Sitemaps, value)
	case "license":
		p.file.Licenses = appendValue(p.file.Licenses, value)
	case "agentmap":
		p.file.Agentmaps = appendValue(p.file.Agentmaps, value)
	case "content-signal":
		p.file.Preferences = append(p.file.Preferences, contentSignal.read(value, p.line)...)
	case "content-usage":
		p.file.Preferences = append(p.file.Preferences, contentUsage.read(value, p.line)...)
	}
}

func (p *parser) agent(value string) {
	if p.group == nil || p.closed {
		p.group, p.closed, p.undelayed = &group{}, false, nil
	}
	token := productToken(value)
	known := p.file.groups[token]
	if token == "" || len(known) > 0 && known[len(known)-1] == p.group {
		return
	}
	p.file.groups[token] = append(known, p.group)
	p.undelayed = append(p.undelayed, token)
}

func (p *parser) delay(value string) {
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || seconds < 0 || math.IsNaN(seconds) {
		return
	}
	delay := time.Duration(min(seconds, (24*time.Hour).Seconds()) * float64(time.Second))
	for _, token := range p.undelayed {
		p.file.delays[token] = max(p.file.delays[token], delay)
	}
	p.undelayed = nil
}

// splitRecord gives a line's lower-case key and its value. Two words with no colon count as a record.
func splitRecord(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if !found {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// productToken cuts a name such as "GPTBot/1.0" to what RFC 9309 compares.
func productToken(name string) string {
	if name == "*" || strings.HasPrefix(name, "* ") || strings.HasPrefix(name, "*\t") {
		return "*"
	}
	rest := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_-")
	return strings.ToLower(name[:len(name)-len(rest)])
}

func appendValue(values []string, value string) []string {
	if value == "" {
		return values
	}
	return append(values, value)
}

// CrawlDelay returns the pause that the file asks of a bot between requests, or zero.
// A Crawl-delay line speaks to the agents named above it in its group, and the longest counts.
func (f *File) CrawlDelay(token string) time.Duration {
	if token = strings.ToLower(token); f.groups[token] != nil {
		return f.delays[token]
	}
	return f.delays["*"]
}
