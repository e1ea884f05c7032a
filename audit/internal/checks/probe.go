package checks

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

var probeChecks = []check{{
	Check: finding.Check{
		ID: "journey.primary_probe", Revision: 1, Class: finding.ModelAssisted, Collector: finding.Probe, Scope: finding.OncePerSite,
		Title:       "A model finds the offering and the next step",
		PassesWhen:  "a language model finds, in the home page's text, the main offering and a price or call to action; warn if one",
		Source:      "AgentSpeed methodology, with our own prompt",
		Severity:    finding.SeverityMedium,
		Remediation: "Say in plain text on the home page what you offer, and give a price or a clear next step beside it.",
	},
	site: onHome(primaryProbe),
}}

func primaryProbe(s *site, home sight) verdict {
	if home.page.Text == "" {
		return fail(finding.Absent, "the home page has no text for a model to read")
	}
	if s.Probe == nil {
		return skip(finding.NotCollected)
	}
	if s.Probe.Error != "" {
		return skip(finding.ModelError).saying("the call failed").quoting(s.Probe.Error)
	}
	v := skip(finding.ModelError).saying("the model's reply is no classification")
	if answer, ok := probeAnswer(s.Probe.Reply); ok {
		v = judgeAnswer(answer).atMost(finding.Low)
	}
	if v.status.Seen() && v.status != finding.Pass && s.Probe.InputCut {
		v = skip(finding.TooLarge).saying("not in the part that the model read")
	}
	v.evidence = s.Probe.ID
	return v
}

func judgeAnswer(answer evidence.ProbeAnswer) verdict {
	quotes := slices.DeleteFunc([]string{answer.OfferingQuote, answer.PriceOrActionQuote}, func(quote string) bool { return quote == "" })
	v := fail(finding.Absent, "the model found no offering, price or call to action")
	switch offering, action := *answer.OfferingFound, *answer.PriceOrActionFound; {
	case offering && action:
		v = pass("the model found the offering, and a price or call to action")
	case offering:
		v = warn("partial", "the model found the offering, but no price or call to action")
	case action:
		v = warn("partial", "the model found a price or call to action, but not what is offered")
	}
	return v.quoting(strings.Join(quotes, " | "))
}

// probeAnswer reads the service's reply. A refusal, or an answer that was cut off or leaves a question out, is none.
func probeAnswer(reply []byte) (answer evidence.ProbeAnswer, ok bool) {
	var message struct {
		StopReason string `json:"stop_reason"`
		Content    []struct {
			Text string `json:"text"`
		} `json:"content"`
	}
	if json.Unmarshal(reply, &message) != nil || message.StopReason != "end_turn" {
		return answer, false
	}
	var text strings.Builder
	for _, block := range message.Content {
		text.WriteString(block.Text)
	}
	err := json.Unmarshal([]byte(text.String()), &answer)
	return answer, err == nil && answer.OfferingFound != nil && answer.PriceOrActionFound != nil
}
