package datasets

import (
	"time"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
)

// Table is one of a release's CSV files. It has a header, an empty cell is null, and a text cell
// that a spreadsheet would take for a formula has an apostrophe put before it.
type Table struct {
	Name        string
	Path        string
	Description string
	Columns     []Column
}

// Column describes a column of a [Table].
type Column struct {
	Name string `json:"name"`
	// Type is a Table Schema type: string, integer, number, boolean, datetime, or object or array for JSON.
	Type        string `json:"type"`
	Description string `json:"description"`
}

// Tables describes the release's tables.
func (d *Dataset) Tables() []Table {
	return []Table{sitesTable.in(d), findingsTable.in(d), scoresTable.in(d), botsTable.in(d)}
}

// Each table is declared once, for writing, reading, the descriptors and the data dictionary.

var sitesTable = table[finding.Site]{"sites", "A row for each listed site, in the order of the list, whether or not it has a score.", []column[finding.Site]{
	text("site", "Its lower-case host, without www. Empty for a withheld site.", func(s *finding.Site) *string { return &s.Key }),
	text("cohort", "The group that the list puts it in.", func(s *finding.Site) *string { return &s.Cohort }),
	object("labels", "The list's other facts about it.", func(s *finding.Site) *map[string]string { return &s.Labels }),
	word("state", "Only an audited site has a score.", func(s *finding.Site) *finding.State { return &s.State },
		finding.Audited, finding.Unreachable, finding.OptedOut, finding.Rejected, finding.Duplicate, finding.Withheld),
	text("reason", "Why no page was read.", func(s *finding.Site) *finding.Reason { return &s.Reason }),
	text("origin", "Where its home page is, after redirects.", func(s *finding.Site) *string { return &s.Origin }),
	text("duplicate_of", "The listed site that counts instead.", func(s *finding.Site) *string { return &s.DuplicateOf }),
	count("pages", "How many sampled pages were read.", func(s *finding.Site) *int { return &s.Pages }),
	word("confidence", "From three pages or more, one or two, or none.", func(s *finding.Site) *finding.Confidence { return &s.Confidence }, confidences...),
	flag("scanner_blocked", "Even an ordinary browser was turned away from our address.", func(s *finding.Site) *bool { return &s.ScannerBlocked }),
	text("platform", "The software that it runs on, where known.", func(s *finding.Site) *string { return &s.Platform }),
	text("cdn", "The network that serves it, where known.", func(s *finding.Site) *string { return &s.CDN }),
	ordinal("attempt", "Which attempt at the site this is, from 1.", func(s *finding.Site) *int { return &s.Attempt }),
	text("scan_id", "The attempt's identifier, for citations.", func(s *finding.Site) *string { return &s.ScanID }),
	moment("scanned_at", "When it was scanned, in UTC.", func(s *finding.Site) *time.Time { return &s.ScannedAt }),
}}

var confidences = []finding.Confidence{finding.High, finding.Medium, finding.Low, ""}

// A finding's Quote has no column: the sites' own words are not ours to license.
var findingsTable = table[finding.Finding]{"findings", "A row for each check's verdict on a site or on one of its pages, in the order of the sites.", []column[finding.Finding]{
	text("site", "As in sites.csv.", func(f *finding.Finding) *string { return &f.Site }),
	text("check", "The check's id. release.json describes each check.", func(f *finding.Finding) *string { return &f.Check }),
	count("revision", "The check's revision.", func(f *finding.Finding) *int { return &f.Revision }),
	word("role", "What was judged.", func(f *finding.Finding) *finding.Role { return &f.Role }, finding.RoleSite, finding.RoleHome, finding.RoleSample),
	text("page", "The page's URL.", func(f *finding.Finding) *string { return &f.Page }),
	word("status", "A fail means that we looked and it is not there; a skip, that we could not look.", func(f *finding.Finding) *finding.Status { return &f.Status },
		finding.Pass, finding.Warn, finding.Fail, finding.Skip, finding.Blocked),
	number("value", "What was measured, in the check's unit.", func(f *finding.Finding) **float64 { return &f.Value }),
	text("reason", "Why it is not a pass.", func(f *finding.Finding) *finding.Reason { return &f.Reason }),
	word("confidence", "From whole evidence; from cut or repaired evidence; or unseen, self-reported or model-assisted.", func(f *finding.Finding) *finding.Confidence { return &f.Confidence }, confidences...),
	text("detail", "What was found, in our own words.", func(f *finding.Finding) *string { return &f.Detail }),
	text("evidence", "The WARC record that was judged, which the authors hold.", func(f *finding.Finding) *string { return &f.Evidence }),
}}

type botRow struct {
	site string
	finding.BotPolicy
}

var botsTable = table[botRow]{"bots", "A row for each site's stated and enforced policy towards each bot, in the order of the sites.", []column[botRow]{
	text("site", "As in sites.csv.", func(b *botRow) *string { return &b.site }),
	text("bot", "Its robots.txt token.", func(b *botRow) *string { return &b.Bot }),
	text("class", "What it fetches for, such as training or citation.", func(b *botRow) *string { return &b.Class }),
	verdict("named", "A robots.txt group names it. Empty when the file could not be seen.", func(b *botRow) **bool { return &b.Named }),
	verdict("allowed", "It may fetch the home page. Empty when the file could not be seen.", func(b *botRow) **bool { return &b.Allowed }),
	ordinal("line", "The number of the deciding line.", func(b *botRow) *int { return &b.Line }),
	text("rule", "The deciding rule.", func(b *botRow) *string { return &b.Rule }),
	word("enforced", "What a request under its User-Agent string got. Empty when it was not probed.", func(b *botRow) *finding.Treatment { return &b.Enforced },
		finding.TreatedContent, finding.TreatedBlock, finding.TreatedChallenge, finding.TreatedShell, ""),
}}

type scoreRow struct {
	analysis.SiteScore
	rubric, sha256, engine, grade, exclusion string
	rank, findingSet                         int
	coverage                                 *float64
}

var scoresTable = table[scoreRow]{"scores", "A row for each audited site under each rubric, from the best down. Excluded sites are flagged, and come last.", []column[scoreRow]{
	text("site", "As in sites.csv.", func(s *scoreRow) *string { return &s.Site }),
	text("rubric", "As id@version. Its file is in rubrics/.", func(s *scoreRow) *string { return &s.rubric }),
	number("score", "Out of 100, after any curve, rounding and gates. Empty when nothing was seen.", func(s *scoreRow) **float64 { return &s.Score }),
	number("raw", "The weighted mean of the categories.", func(s *scoreRow) **float64 { return &s.Raw }),
	ordinal("rank", "Among the included. Ties share a rank, as in 1, 2, 2, 4.", func(s *scoreRow) *int { return &s.rank }),
	text("grade", "The score's band, where the rubric has bands.", func(s *scoreRow) *string { return &s.grade }),
	flag("included", "It counts in statistics and ranks.", func(s *scoreRow) *bool { return &s.Included }),
	text("exclusion", "Why it does not.", func(s *scoreRow) *string { return &s.exclusion }),
	word("confidence", "The site's.", func(s *scoreRow) *finding.Confidence { return &s.Confidence }, confidences...),
	number("coverage", "The share of the rubric's weight whose checks are not skips.", func(s *scoreRow) **float64 { return &s.coverage }),
	object("categories", "Each category's score out of 100, or null.", func(s *scoreRow) *map[string]*float64 { return &s.Categories }),
	array("gates", "The gates that fired.", func(s *scoreRow) *[]string { return &s.Gates }),
	text("rubric_sha256", "The hash of the rubric's file.", func(s *scoreRow) *string { return &s.sha256 }),
	count("finding_set", "Which of the run's finding sets was scored.", func(s *scoreRow) *int { return &s.findingSet }),
	text("engine", "The version of Sitewave that scored it.", func(s *scoreRow) *string { return &s.engine }),
}}
