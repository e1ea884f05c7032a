package withheld

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// waveOnly is a source whose records are never read.
type waveOnly struct {
	finding.Source
	wave finding.Wave
}

func (w waveOnly) Wave() finding.Wave { return w.wave }

func TestEachTextThatAUserGaveAWaveIsRedacted(t *testing.T) {
	names := &Names{}
	names.withhold("shop.example")
	identity := finding.Identity{SignAgent: "https://bot.shop.example", Vantage: "the office of shop.example"}
	source := waveOnly{wave: finding.Wave{
		ID:     "shop.example",
		Title:  "Rivals of shop.example",
		Checks: []finding.Check{{ID: "x.a", Source: "imported from scores-shop.example.csv"}},
		Provenance: finding.Provenance{
			ImportedFrom: []string{"scores-shop.example.csv"},
			Identities:   []finding.IdentityCount{{Identity: identity}},
		},
	}}
	before := fmt.Sprint(source.wave)

	if hidden := fmt.Sprint(names.Hide(source).Wave()); strings.Contains(hidden, "shop.example") {
		t.Errorf("the wave is %s", hidden)
	}
	if after := fmt.Sprint(source.wave); after != before {
		t.Errorf("the source's own wave became %s", after)
	}
}
