package checks

import (
	"slices"
	"strings"

	"github.com/temoto/robotstxt"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/robots"
)

const sariBotPolicy = "RFC 9309; SARI's AI Bot Policy category"

var robotsChecks = []check{
	{Check: finding.Check{
		ID: "robots.present", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "robots.txt",
		PassesWhen:  "robots.txt is served, and is not HTML",
		Source:      "RFC 9309",
		Severity:    finding.SeverityMedium,
		Remediation: "Serve /robots.txt as plain text, even if it allows everything.",
	}, site: func(s *site) verdict { return s.judgeDocument(robotsOf(s).seen, judgeRobotsPresent) }},

	{Check: finding.Check{
		ID: "robots.ai_directives", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "robots.txt names AI bots",
		PassesWhen:  "a group names any of the counted AI bots, to allow or to forbid",
		Unit:        "bots named",
		Source:      sariBotPolicy,
		Severity:    finding.SeverityLow,
		Remediation: "State your policy in robots.txt, with a User-agent group for each AI bot that you allow or forbid.",
	}, site: onRobots(naming("AI bot", robots.Training, robots.Citation, robots.UserTriggered, robots.OtherAI))},

	{Check: finding.Check{
		ID: "robots.training_named", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "robots.txt names training bots",
		PassesWhen:  "a group names GPTBot, ClaudeBot or Google-Extended",
		Unit:        "bots named",
		Source:      sariBotPolicy,
		Severity:    finding.SeverityLow,
		Remediation: "Say in robots.txt whether GPTBot, ClaudeBot and Google-Extended may use your pages for training.",
	}, site: onRobots(naming("training bot", robots.Training))},

	{Check: finding.Check{
		ID: "robots.citation_named", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "robots.txt names citation bots",
		PassesWhen:  "a group names OAI-SearchBot, Claude-SearchBot or PerplexityBot",
		Unit:        "bots named",
		Source:      sariBotPolicy,
		Severity:    finding.SeverityLow,
		Remediation: "Say in robots.txt whether OAI-SearchBot, Claude-SearchBot and PerplexityBot may read your pages to cite them.",
	}, site: onRobots(naming("citation bot", robots.Citation))},

	{Check: finding.Check{
		ID: "robots.differentiated", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Training and citation are told apart",
		PassesWhen:  "bots of both classes are named, and the named training bots' verdicts on / differ from the named citation bots'",
		Source:      sariBotPolicy,
		Severity:    finding.SeverityLow,
		Remediation: "Decide on training and on citation separately, and give each class of bot its own group in robots.txt.",
	}, site: onRobots(judgeDifferentiated)},

	{Check: finding.Check{
		ID: "robots.citation_only", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Citation without training",
		PassesWhen:  "some training bot is shut out of / while every citation bot may fetch it, named or not",
		Source:      sariBotPolicy,
		Severity:    finding.SeverityLow,
		Remediation: "To be cited but not trained on, disallow the training bots and leave every citation bot allowed.",
	}, site: onRobots(judgeCitationOnly)},

	{Check: finding.Check{
		ID: "robots.agents_allowed", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Agents are allowed",
		PassesWhen:  "all citation and user-triggered bots may fetch /; warns if some may",
		Unit:        "share allowed",
		Source:      "RFC 9309",
		Severity:    finding.SeverityHigh,
		Remediation: "Allow the bots that cite pages or fetch them for a user. Forbidding training does not require forbidding them.",
	}, site: onRobots(judgeAgentsAllowed)},

	{Check: finding.Check{
		ID: "robots.no_inherited_block", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "No AI bot is shut out by default",
		PassesWhen:  "no counted AI bot is shut out of / merely by the * group",
		Source:      "RFC 9309",
		Severity:    finding.SeverityHigh,
		Remediation: "Narrow the Disallow of the * group, or give each AI bot a group of its own, so that any block is a choice.",
	}, site: onRobots(judgeInheritedBlock)},

	{Check: finding.Check{
		ID: "robots.content_signals", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Content signals",
		PassesWhen:  "a Content-Signal or Content-Usage line states a preference",
		Source:      "Cloudflare's Content Signals; IETF AI Preferences drafts",
		Severity:    finding.SeverityLow,
		Remediation: `Say how your content may be used, with a line such as "Content-Signal: search=yes, ai-input=yes, ai-train=no".`,
	}, site: onRobots(judgeContentSignals)},

	{Check: finding.Check{
		ID: "robots.portable", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "robots.txt reads the same in other parsers",
		PassesWhen:  "temoto/robotstxt, standing for parsers in the field, gives our verdicts on / for the counted bots; else it warns",
		Source:      "Sitewave",
		Severity:    finding.SeverityLow,
		Remediation: "Put every rule under a User-agent line, name bots by their bare tokens, and avoid rules that tie.",
	}, site: onRobots(judgePortable)},
}

// robotsFile is the origin's robots.txt. Unless it is blind, a missing one is an empty file.
type robotsFile struct {
	*robots.File
	seen    sight
	body    []byte
	counted stances
}

var robotsOf = once(func(s *site) robotsFile {
	file := robotsFile{seen: s.look(s.Find(evidence.ForRobots, s.Origin))}
	if file.seen.ok() && !file.seen.IsHTML() {
		file.body = file.seen.Body()
	}
	file.File = robots.Parse(file.body)
	file.counted = countedStances(file.File)
	return file
})

// onRobots makes a site's check of a function that reads robots.txt.
func onRobots(judge func(robotsFile) verdict) func(*site) verdict {
	return func(s *site) verdict {
		file := robotsOf(s)
		if file.seen.blind != "" {
			return file.seen.skipped()
		}
		v := judge(file)
		if file.Truncated {
			if v.status != finding.Pass && !v.settled {
				v = skip(finding.TooLarge).saying("not in the part that was read")
			}
			v = v.atMost(finding.Medium)
		}
		return v.from(file.seen)
	}
}

func judgeRobotsPresent(_ *site, seen sight) verdict {
	if isErrorMessage(seen.Body()) {
		return fail(finding.Soft404, "an error message stands in its place")
	}
	return pass("served")
}

func naming(kind string, classes ...robots.Class) func(robotsFile) verdict {
	return func(file robotsFile) verdict {
		named := file.counted.of(classes...).where(isNamed)
		if len(named) == 0 {
			return fail(finding.Absent, "no group names any %s", kind).measuring(0)
		}
		return pass("names %s", named).measuring(float64(len(named)))
	}
}

func judgeDifferentiated(file robotsFile) verdict {
	training, citation := file.counted.of(robots.Training).where(isNamed), file.counted.of(robots.Citation).where(isNamed)
	switch {
	case len(training) == 0 || len(citation) == 0:
		return fail(finding.Absent, "bots of both classes must be named; it names %d for training and %d for citation", len(training), len(citation))
	case training.treatment() == citation.treatment():
		return fail("undifferentiated", "the named bots of both classes are %s", training.treatment())
	}
	return pass("the named training bots are %s, and the named citation bots are %s", training.treatment(), citation.treatment())
}

func judgeCitationOnly(file robotsFile) verdict {
	training, citation := file.counted.of(robots.Training).where(isShutOut), file.counted.of(robots.Citation).where(isShutOut)
	switch {
	case len(citation) > 0:
		return citation.cite(fail("disallowed", "shuts out %s", citation))
	case len(training) == 0:
		return fail(finding.Absent, "no training bot is shut out")
	}
	return training.cite(pass("shuts out %s, and no citation bot", training))
}

func judgeAgentsAllowed(file robotsFile) verdict {
	agents := file.counted.of(robots.Citation, robots.UserTriggered)
	shutOut := agents.where(isShutOut)
	share := float64(len(agents)-len(shutOut)) / float64(len(agents))
	switch len(shutOut) {
	case 0:
		return pass("all %d may fetch /", len(agents)).measuring(share)
	case len(agents):
		return shutOut.cite(fail("disallowed", "all %d are shut out", len(agents))).measuring(share)
	}
	return shutOut.cite(warn("partial", "shuts out %s", shutOut)).measuring(share)
}

func judgeInheritedBlock(file robotsFile) verdict {
	inherited := file.counted.where(func(s stance) bool { return isShutOut(s) && !isNamed(s) })
	if len(inherited) > 0 {
		return inherited.cite(fail("disallowed", "the * group shuts out %s", inherited))
	}
	return pass("the * group shuts no AI bot out")
}

func judgeContentSignals(file robotsFile) verdict {
	if len(file.Preferences) == 0 {
		return fail(finding.Absent, "no Content-Signal or Content-Usage line states a preference")
	}
	var stated []string // keys and values come from a closed vocabulary, so they are our words too
	for _, preference := range file.Preferences {
		if text := preference.Key + "=" + preference.Value; !slices.Contains(stated, text) {
			stated = append(stated, text)
		}
	}
	return pass("from line %d: %s", file.Preferences[0].Line, strings.Join(stated, ", "))
}

func judgePortable(file robotsFile) verdict {
	// The other parser compiles a regular expression for every wildcard, so a huge file costs it dear.
	if len(file.body) > 512<<10 {
		return skip(finding.TooLarge).saying("beyond the size that RFC 9309 asks parsers to read")
	}
	other, err := robotstxt.FromBytes(file.body)
	if err != nil {
		return warn("rejected", "the second parser refuses the whole file").quoting(err.Error()).asRead()
	}
	differing := file.counted.where(func(s stance) bool { return other.TestAgent("/", s.Token) != s.Allowed })
	if len(differing) > 0 {
		return warn("ambiguous", "the second parser gives the opposite verdict for %s", differing).asRead()
	}
	return pass("both parsers agree on %d bots", len(file.counted))
}
