package checks

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/llms"
)

const llmsProposal = "The llms.txt proposal, v2.1"

var llmsPath = []evidence.Document{{Path: "/llms.txt"}}

var llmsChecks = []check{
	documentCheck(finding.Check{
		ID: "llms.present", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "llms.txt",
		PassesWhen:  "/llms.txt is non-empty text, not HTML",
		Unit:        "bytes",
		Source:      llmsProposal,
		Severity:    finding.SeverityLow,
		Remediation: "Serve /llms.txt: a Markdown title, a short summary, and lists of links to your main pages.",
	}, llmsPath, judgeTextDocument),

	documentCheck(finding.Check{
		ID: "llms.valid", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "llms.txt follows the proposal",
		PassesWhen:  "it has an H1 title and Markdown links; warns on a title without links",
		Source:      llmsProposal,
		Severity:    finding.SeverityLow,
		Remediation: `Open llms.txt with "# Your name", and list pages as "- [name](url): notes" under H2 headings.`,
	}, llmsPath, onLLMS(judgeLLMSForm)),

	documentCheck(finding.Check{
		ID: "llms.full", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "llms-full.txt",
		PassesWhen:  "/llms-full.txt is non-empty text, not HTML",
		Unit:        "bytes",
		Source:      "A convention that grew from the llms.txt proposal",
		Severity:    finding.SeverityLow,
		Remediation: "Serve the text of your main pages, as one Markdown file, at /llms-full.txt.",
	}, []evidence.Document{{Path: "/llms-full.txt"}}, judgeTextDocument),

	documentCheck(finding.Check{
		ID: "llms.key_links", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "llms.txt leads to documentation and pricing",
		PassesWhen:  "it links to documentation and to pricing; warns if to one",
		Source:      "AgentSpeed's discoverability category",
		Severity:    finding.SeverityLow,
		Remediation: "Link to your documentation and to your prices from llms.txt.",
	}, llmsPath, onLLMS(judgeKeyLinks)),
}

// judgeTextDocument passes text of any form that is not an error message.
func judgeTextDocument(s *site, seen sight) verdict {
	body := seen.Text()
	switch {
	case len(bytes.TrimSpace(body)) == 0:
		return fail("empty", "the file is empty")
	case bytes.IndexByte(body[:min(len(body), 1<<10)], 0) >= 0:
		return fail(finding.Malformed, "the file is not text").asRead()
	case isErrorMessage(body):
		return fail(finding.Soft404, "an error message stands in its place")
	}
	return creditShopify(s, seen, pass("served as text").measuring(float64(len(seen.Body()))))
}

var errorLine = regexp.MustCompile(`(?i)^((error|http)\W*)?(404\W*)?((page|file|resource) )?(404|not found|no such file|cannot get /|no input file)[^\n]{0,60}$`)

// isErrorMessage knows what a server says in JSON, XML or a line of text when it has no such file but sends 200.
func isErrorMessage(body []byte) bool {
	if body = bytes.TrimSpace(body); len(body) == 0 || len(body) > 1<<10 {
		return false
	}
	return json.Valid(body) || bytes.HasPrefix(body, []byte("<?xml")) || errorLine.Match(body)
}

// creditShopify marks the files that Shopify serves for every store.
func creditShopify(s *site, seen sight, v verdict) verdict {
	if body := seen.Body(); bytes.Contains(body[:min(len(body), 8<<10)], []byte("https://shop.app/SKILL.md")) {
		return v.saying("%s (via Shopify)", v.detail)
	}
	return s.creditPlatform(v, "")
}

var llmsOf = once(func(s *site) llms.File { return llms.Parse(string(s.documents(llmsPath)[0].Text())) })

// onLLMS judges what llms.txt says, once it is known to be there.
func onLLMS(judge func(llms.File) verdict) func(*site, sight) verdict {
	return func(s *site, seen sight) verdict {
		if present := judgeTextDocument(s, seen); present.status != finding.Pass {
			return present
		}
		return creditShopify(s, seen, judge(llmsOf(s)))
	}
}

func judgeLLMSForm(file llms.File) verdict {
	switch {
	case file.Title == "":
		return fail(finding.Malformed, "it does not open with an H1 title").asRead()
	case len(file.Links) == 0:
		return warn("no_links", "a title, but no Markdown links").quoting(file.Title)
	}
	return pass("a title, and links: %d", len(file.Links)).quoting(file.Title)
}

var (
	documentationWords = strings.Fields(`docs doc documentation guide guides manual handbook reference api developer developers
		quickstart tutorial tutorials dokumentation anleitung documentación documentacion documentação documentazione
		documentatie документация ドキュメント 文档 文檔`)
	pricingWords = strings.Fields(`pricing price prices plans preise tarife tarifs prix precios preços precos prezzi prijzen
		priser cennik цены тарифы 料金 価格 价格 定价`)
)

func judgeKeyLinks(file llms.File) verdict {
	var documentation, pricing bool
	for _, link := range slices.Concat(file.Links, file.Bare) {
		labels := append(strings.FieldsFunc(link.Target, func(c rune) bool { return c == '/' || c == '.' }), link.Name)
		if hasLabel(labels, pricingWords) {
			pricing = true
		} else {
			documentation = documentation || hasLabel(append(labels, link.Section), documentationWords)
		}
	}
	switch {
	case documentation && pricing:
		return pass("links to documentation and to pricing")
	case documentation:
		return warn("partial", "links to documentation, but not to pricing")
	case pricing:
		return warn("partial", "links to pricing, but not to documentation")
	}
	return fail(finding.Absent, "links to neither documentation nor pricing")
}

// hasLabel looks for a word in short labels only, since a headline about oil prices is no price list.
func hasLabel(labels, wanted []string) bool {
	return slices.ContainsFunc(labels, func(label string) bool {
		words := strings.FieldsFunc(strings.ToLower(label), func(c rune) bool { return !unicode.IsLetter(c) })
		return len(words) <= 3 && slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	})
}
