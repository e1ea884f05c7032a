package checks

import (
	"fmt"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// modelReply is the model service's reply, with one block of text.
func modelReply(stopReason, text string) []byte {
	return fmt.Appendf(nil, `{"stop_reason": %q, "content": [{"type": "text", "text": %q}]}`, stopReason, text)
}

// classification is the text of a model's whole answer.
func classification(offering, action bool) string {
	return fmt.Sprintf(`{"offering_found": %v, "offering_quote": "teapots", "price_or_action_found": %v}`, offering, action)
}

func TestPrimaryProbe(t *testing.T) {
	const id = "journey.primary_probe"
	probed := func(probe *evidence.Probe) *evidence.Visit {
		visit := visitOf(finding.Publisher, homePage("<!DOCTYPE html><p>We sell teapots."))
		visit.Probe = probe
		return visit
	}
	for _, c := range []struct {
		probe *evidence.Probe
		want  string
	}{
		{&evidence.Probe{Reply: modelReply("end_turn", classification(true, true))}, "pass"},
		{&evidence.Probe{Reply: modelReply("end_turn", classification(true, false))}, "warn"},
		{&evidence.Probe{Reply: modelReply("end_turn", classification(false, true))}, "warn"},
		{&evidence.Probe{Reply: modelReply("end_turn", classification(false, false))}, "fail/absent"},
		{&evidence.Probe{Reply: modelReply("end_turn", classification(true, true)), InputCut: true}, "pass"},
		{&evidence.Probe{Reply: modelReply("end_turn", classification(true, false)), InputCut: true}, "skip/too_large"},
		{&evidence.Probe{Reply: modelReply("refusal", classification(false, false))}, "skip/model_error"},
		{&evidence.Probe{Reply: modelReply("end_turn", `{"offering_found": true}`)}, "skip/model_error"},
		{&evidence.Probe{Reply: modelReply("end_turn", "I would give it 87.")}, "skip/model_error"},
		{&evidence.Probe{Reply: []byte("<html>")}, "skip/model_error"},
		{&evidence.Probe{Error: "HTTP 529"}, "skip/model_error"},
		{nil, "skip/not_collected"},
	} {
		expect(t, probed(c.probe), id, c.want)
	}

	f := findingOf(t, probed(&evidence.Probe{ID: "id:probe", Reply: modelReply("end_turn", classification(true, true))}), id)
	if f.Confidence != finding.Low || f.Evidence != "id:probe" || f.Quote != "teapots" {
		t.Errorf("got %+v", f)
	}
	expect(t, visitOf(finding.Publisher, homePage(`<!DOCTYPE html><div id="root"></div>`)), id, "fail/absent")
}

func TestAFailedCallIsTransientButAnUnusableReplyIsNot(t *testing.T) {
	for probe, want := range map[*evidence.Probe]bool{{Error: "HTTP 529"}: true, {Reply: []byte("<html>")}: false} {
		visit := visitOf(finding.Publisher, homePage("<p>Teapots"))
		visit.Probe = probe

		if got := run(t, visit).Transient; got != want {
			t.Errorf("%+v: transient is %v", probe, got)
		}
	}
}
