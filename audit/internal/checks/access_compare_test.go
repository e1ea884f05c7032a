package checks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// inventedProse returns the same words for the same seed, and other words for another.
func inventedProse(seed uint64, words int) string {
	vocabulary := strings.Fields("river mill stone bridge lantern market harbour meadow winter copper orchard ferry tower garden")
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for range words {
		text.WriteString(vocabulary[random.IntN(len(vocabulary))] + " ")
	}
	return text.String()
}

func inTemplate(title, heading, text string) string {
	const menu = `<nav><a href="/a">Pots and pans</a> <a href="/b">Tents and tarpaulins</a></nav>`
	return fmt.Sprintf("<!doctype html><title>%s</title>%s<main><h1>%s</h1><p>%s</p></main>", title, menu, heading, text)
}

// accessAt is an access request for one path that ended with a 200 at another.
func accessAt(agent, asked, ended, body string, headers ...string) *evidence.Fetch {
	fetch := served(evidence.ForAccess, agent, ended, 200, body, headers...)
	fetch.URL = origin + asked
	return fetch
}

func TestAnAgentsPageIsComparedWithChromes(t *testing.T) {
	const (
		path    = "/products/kettle"
		shell   = `<!doctype html><title>Shop</title><script src="/app.js"></script><div id="root"></div>`
		content = finding.TreatedContent
		block   = finding.TreatedBlock
	)
	text := inventedProse(1, 200)
	kettle := inTemplate("Kettle", "Kettle", text)
	notice := strings.Repeat("Tämän sivun käyttöoikeuksista sovitaan kustantajan kanssa erikseen. ", 5)
	unspaced := strings.ReplaceAll(strings.Repeat("この やかん は 直火 で 使え ます。", 30), " ", "")

	for name, c := range map[string]struct {
		chrome, agent, ended string
		want                 finding.Treatment
	}{
		"a notice":                     {kettle, inTemplate("Lisenssit", "Lisenssit", notice), path, block},
		"a notice under the same name": {kettle, inTemplate("Kettle", "Kettle", notice), path, block},
		"a notice in plain text":       {kettle, notice, path, block},
		"a notice of two words":        {kettle, "<!doctype html><h1>Ei kiitos</h1><script></script>", path, block},
		"an unrelated page":            {kettle, inTemplate("Moss", "Moss", inventedProse(2, 200)), path, block},
		"a long maze of filler":        {kettle, inTemplate("Moss", "Moss", strings.Repeat(notice, 20)), path, block},
		"another page with our filler": {kettle, inTemplate("Licences", "Licences", text), "/licences", block},
		"sent away from a shell":       {shell, inTemplate("Lisenssit", "Lisenssit", notice), "/lisenssit", block},
		"a token in the page":          {kettle, inTemplate("Kettle", "Kettle", text+" ref 9f3ab"), path, content},
		"a token in the address":       {kettle, kettle, path + "?session=9f3ab", content},
		"the same page elsewhere":      {kettle, kettle, "/lite/17", content},
		"rotating content":             {kettle, inTemplate("Kettle", "Today", inventedProse(2, 150)), path, content},
		"a trimmed page":               {kettle, inTemplate("Shop", "", text[:400]), path, content},
		"prerendered":                  {shell, kettle, path, content},
		"prerendered past a loader":    {inTemplate("Shop", "", notice), kettle, path, content},
		"Markdown":                     {kettle, "# Kettle\n\n" + text, path, content},
		"Markdown at its own address":  {kettle, "# Kettle\n\n" + text, path + ".md", content},
		"a script that has no spaces":  {inTemplate("店", "", unspaced), inTemplate("やかん", "", "新着"+unspaced), path, content},
	} {
		visit := visitOf(finding.Ecommerce, accessAt(evidence.Browser, path, path, c.chrome), accessAt("GPTBot", path, c.ended, c.agent))
		if got := policyOf(t, run(t, visit).Bots, "GPTBot").Enforced; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASummaryServedAsMarkdownIsContent(t *testing.T) {
	visit := visitOf(finding.Ecommerce,
		accessAt(evidence.Browser, "/", "/", inTemplate("Shop", "Welcome", inventedProse(1, 200))),
		accessAt("GPTBot", "/", "/", "# Our range\n\n"+inventedProse(2, 60), "Content-Type", "text/markdown"))

	if got := policyOf(t, run(t, visit).Bots, "GPTBot").Enforced; got != finding.TreatedContent {
		t.Errorf("got %q", got)
	}
}

func TestOneTextForTwoPagesIsANotice(t *testing.T) {
	notice := inTemplate("Shop", "Licences", inventedProse(3, 100))
	visit := visitOf(finding.Ecommerce,
		accessAt(evidence.Browser, "/", "/", inTemplate("Shop", "Welcome", inventedProse(1, 100))),
		accessAt(evidence.Browser, "/kettle", "/kettle", inTemplate("Shop", "Kettle", inventedProse(2, 100))),
		accessAt("GPTBot", "/", "/", notice),
		accessAt("GPTBot", "/kettle", "/kettle", notice))

	if got := policyOf(t, run(t, visit).Bots, "GPTBot").Enforced; got != finding.TreatedBlock {
		t.Errorf("got %q", got)
	}
}

func TestAPageThatDiffersForEveryoneIsNoNotice(t *testing.T) {
	edition := func(seed uint64) string {
		return inTemplate(inventedProse(seed, 5), inventedProse(seed, 5), inventedProse(seed, 200))
	}

	wants := map[uint64]finding.Treatment{1: finding.TreatedBlock, 2: finding.TreatedBlock, 3: finding.TreatedContent}
	for seedOfOurs, want := range wants {
		visit := visitOf(finding.Publisher,
			homePage(edition(seedOfOurs)), accessAt(evidence.Browser, "/", "/", edition(1)), accessAt("GPTBot", "/", "/", edition(2)))
		if got := policyOf(t, run(t, visit).Bots, "GPTBot").Enforced; got != want {
			t.Errorf("when we got edition %d: got %q, want %q", seedOfOurs, got, want)
		}
	}
}
