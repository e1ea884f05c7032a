package checks

import (
	"fmt"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestPrimaryProbe(t *testing.T) {
	const id = "journey.primary_probe"
	said := func(stop, text string) []byte {
		return fmt.Appendf(nil, `{"stop_reason": %q, "content": [{"type": "text", "text": %q}]}`, stop, text)
	}
	answer := func(offering, action bool) string {
		return fmt.Sprintf(`{"offering_found": %v, "offering_quote": "teapots", "price_or_action_found": %v}`, offering, action)
	}
	probed := func(probe *evidence.Probe) *evidence.Visit {
		visit := visitOf(finding.Publisher, homePage("<!DOCTYPE html><p>We sell teapots."))
		visit.Probe = probe
		return visit
	}
	for _, c := range []struct {
		probe *evidence.Probe
		want  string
	}{
		{&evidence.Probe{Reply: said("end_turn", answer(true, true))}, "pass"},
		{&evidence.Probe{Reply: said("end_turn", answer(true, false))}, "warn"},
		{&evidence.Probe{Reply: said("end_turn", answer(false, true))}, "warn"},
		{&evidence.Probe{Reply: said("end_turn", answer(false, false))}, "fail/absent"},
		{&evidence.Probe{Reply: said("end_turn", answer(true, true)), InputCut: true}, "pass"},
		{&evidence.Probe{Reply: said("end_turn", answer(true, false)), InputCut: true}, "skip/too_large"},
		{&evidence.Probe{Reply: said("refusal", answer(false, false))}, "skip/model_error"},
		{&evidence.Probe{Reply: said("end_turn", `{"offering_found": true}`)}, "skip/model_error"},
		{&evidence.Probe{Reply: said("end_turn", "I would give it 87.")}, "skip/model_error"},
		{&evidence.Probe{Reply: []byte("<html>")}, "skip/model_error"},
		{&evidence.Probe{Error: "HTTP 529"}, "skip/model_error"},
		{nil, "skip/not_collected"},
	} {
		expect(t, probed(c.probe), id, c.want)
	}
	f := findingOf(t, probed(&evidence.Probe{ID: "id:probe", Reply: said("end_turn", answer(true, true))}), id)
	if f.Confidence != finding.Low || f.Evidence != "id:probe" || f.Quote != "teapots" {
		t.Errorf("got %+v", f)
	}
	expect(t, visitOf(finding.Publisher, homePage(`<!DOCTYPE html><div id="root"></div>`)), id, "fail/absent")
}
