package report

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

// botTally counts the audited sites by what they state to one bot, and by what they do.
type botTally struct {
	bot, class string

	read, named, barred int // sites whose robots.txt was seen

	// Sites at which both the statement and the treatment are known.
	allowedAndServed, allowedButRefused, barredButServed, barredAndRefused int
}

func (s *study) tallyBots(record finding.Record) {
	for i, policy := range record.Bots {
		if record.Site.ScannerBlocked { // it refuses our address, whatever the name
			policy.Enforced = ""
		}
		// Sites list the bots in the same order, unless the list changed during the wave.
		if i >= len(s.bots) || s.bots[i].bot != policy.Bot {
			if i = slices.IndexFunc(s.bots, func(t *botTally) bool { return t.bot == policy.Bot }); i < 0 {
				i, s.bots = len(s.bots), append(s.bots, &botTally{bot: policy.Bot, class: policy.Class})
			}
		}
		s.bots[i].add(policy)
	}
}

func (t *botTally) add(policy finding.BotPolicy) {
	if policy.Allowed == nil {
		return
	}
	t.read++
	if policy.Named != nil && *policy.Named {
		t.named++
	}
	if !*policy.Allowed {
		t.barred++
	}
	switch refused := policy.Enforced == finding.TreatedBlock || policy.Enforced == finding.TreatedChallenge; {
	case policy.Enforced == "":
	case *policy.Allowed && refused:
		t.allowedButRefused++
	case *policy.Allowed:
		t.allowedAndServed++
	case refused:
		t.barredAndRefused++
	default:
		t.barredButServed++
	}
}

func (t *botTally) probed() int {
	return t.allowedAndServed + t.allowedButRefused + t.barredButServed + t.barredAndRefused
}

// botSection sets stated policy against enforced policy.
func (s *study) botSection() (d document.Document) {
	stated := document.Table{Columns: []string{"Bot", "Class", "Named", "Shut out", "n"}}
	enforced := document.Table{Columns: []string{"Bot", "Allowed and served", "Allowed but refused", "Shut out but served", "Shut out and refused", "n"}}
	unnamed := 0
	for _, t := range s.bots {
		if t.named > 0 || t.probed() > 0 {
			stated.Add(document.Text(t.bot), document.Text(t.class), document.Int(t.named), document.Int(t.barred), document.Int(t.read))
		} else if t.read > 0 {
			unnamed++
		}
		if t.probed() > 0 {
			enforced.Add(document.Text(t.bot), document.Int(t.allowedAndServed), document.Int(t.allowedButRefused),
				document.Int(t.barredButServed), document.Int(t.barredAndRefused), document.Int(t.probed()))
		}
	}
	if len(stated.Rows)+unnamed == 0 {
		return nil
	}
	d.Section("What sites tell bots, and what they do")
	d.Say("The audited sites whose robots.txt names a bot, and those where it shuts the bot out of the home page, by name or not. n counts the sites whose robots.txt we could see.")
	if len(stated.Rows) > 0 {
		d.Add(stated)
	}
	if unnamed > 0 {
		d.Say("Left out: %s on our list that no site names.", document.Count(unnamed, "bot"))
	}
	d.Add(subsection("Stated against enforced"))
	if len(enforced.Rows) == 0 {
		d.Say("No site that admits a browser was seen answering a request under a bot's name, so enforcement is unknown. The access collector measures it.")
		return d
	}
	d.Say("We then asked for pages under each bot's User-Agent string. Refused means a block or a challenge; served includes an empty JavaScript page. " +
		"A site may refuse our imitation and admit the real bot.")
	if blocked := s.summary.ScannerBlocked; blocked > 0 {
		d.Say("Left out: %s where even an ordinary browser was turned away, so that a refusal says nothing about a particular bot.", document.Count(blocked, "site"))
	}
	d.Add(enforced)
	return d
}
