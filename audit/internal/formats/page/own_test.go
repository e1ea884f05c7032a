package page

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var (
	menu      = strings.Repeat("<a href=/c>Boots</a> ", 6)
	smallText = strings.Repeat("We have sold boots since the old days. ", 6)
)

func TestOwnContentLeavesOutTheSurroundings(t *testing.T) {
	for _, surrounding := range []string{
		"<nav>" + menu + "</nav>",
		"<div role=navigation>" + menu + "</div>",
		"<ul class='main-menu'>" + menu + "</ul>",
		"<div id=siteHeader>" + smallText + menu + "</div>",
		"<div class='shopify-section-header'>" + smallText + "</div>",
		"<footer>" + smallText + "</footer>",
		"<div class='page-footer__legal'>" + smallText + "</div>",
		"<aside>" + smallText + "</aside>",
		"<div class=cookie-notice>" + smallText + "</div>",
		"<div aria-modal=true><h1>Your choices</h1>" + smallText + "</div>",
		"<div class=announcement-bar>Sale</div>",
		"<div class=promo-banner>" + smallText + "</div>",
		"<cart-drawer>Total €12</cart-drawer>",
		"<section class=related-products><h2>More</h2><a href=/p>Sock</a> €4</section>",
		"<select>" + strings.Repeat("<option>Some country", 60) + "</select>",
	} {
		for _, layout := range []string{"%s<h1>Boot</h1>%[1]s", "<main>%s<h1>Boot</h1>%[1]s</main>", "%s<main><h1>Boot</h1></main>%[1]s"} {
			text := fmt.Sprintf(layout, surrounding)
			if own := parsed(t, text).Own(); own.Text != "Boot" || len(own.Anchors) > 0 {
				t.Errorf("%s has the own text %q and %d anchors", text, own.Text, len(own.Anchors))
			}
		}
	}
}

func TestOwnContentKeepsWhatOnlyLooksLikeSurroundings(t *testing.T) {
	for _, text := range []string{
		"<main><header><h1>Boot</h1>kept</header></main>",
		"<header><h1>Boots for all</h1>kept</header>",
		"<ul><li><header>Boot</header><footer>kept</footer></ul>",
		"<div class=card-header>kept</div>",
		"<div class='has-sidebar md:pt-[var(--header)]'>" + menu[:21] + "kept</div>",
		"<div class=modal-root><h1>Boot</h1>kept</div>",
		"<div class='post tag-cookies'>kept</div>",
		"<main><div class=gdpr-text>kept" + strings.Repeat(smallText, 10),
		"<div class=menu><h2>Soups</h2>kept</div>",
		"<div class=banner><h2>Autumn</h2>kept</div>",
		"<nav>Unclosed<main>kept</main>",
		"<main><h1>Boot</h1><aside>€80 <button>kept</button></aside></main>",
		"<h1>kept</h1><main>" + smallText + "</main>",
		"<main></main><div><h1>Boot</h1>kept</div>",
		"<main>Wait</main><div hidden>kept</div>",
		"<main><h1>Boot</h1><aside>€80 <button>kept</button><a href=/a>Sizes</a><a href=/b>Care</a></aside></main>",
		"<h1>Privacy</h1><div class=gdpr-text>kept" + strings.Repeat(smallText, 4),
		"<h1>Boot</h1><div class=promo>kept €80</div>",
		"<p>Copyright kept<br>is our subject",
		"<div id=root><main><template id=B:0></template></main><div hidden id=S:0>kept</div></div>",
		"<x-story><template shadowrootmode=open>kept</template></x-story>",
	} {
		if own := parsed(t, text).Own(); !strings.Contains(own.Text, "kept") {
			t.Errorf("%s has the own text %q", text, own.Text)
		}
	}
}

func TestOwnContentIsNarrowed(t *testing.T) {
	for text, want := range map[string]string{
		"<p>all<p>of it":                                   "all\nof it",
		"<p>own<p>© 2026 Boots Ltd":                        "own",
		"<p>Hello</p><div role=main>own</div><p>Bye":       "own",
		"<div>" + menu + "</div><p>own":                    "own",
		"<article>one</article><article>two</article>":     "one\ntwo",
		"<article><h1>Tide</h1>It rose.</article><p>Reply": "Tide\nIt rose.",
	} {
		if got := parsed(t, text).Own().Text; got != want {
			t.Errorf("%s has the own text %q, want %q", text, got, want)
		}
	}
}

func TestStreamedPiecesStandAtTheirPlaceholders(t *testing.T) {
	p := parsed(t, `<nav><template id=B:0></template></nav><main><template id=B:1></template></main><p>End</p>
		<div hidden id=S:1><h1>Boot</h1><template id=P:2></template><template id=B:1></template></div>
		<div hidden id=S:0>Menu</div><div hidden id=S:2>Leather</div>`)
	if p.Text != "Menu\nBoot\nLeather\nEnd" || p.Own().Text != "Boot\nLeather" || !p.HasMain {
		t.Errorf("the text is %q, of which %q is its own; HasMain is %t", p.Text, p.Own().Text, p.HasMain)
	}
}

func TestAShellHasNextToNothingOfItsOwn(t *testing.T) {
	for own, want := range map[string]bool{
		"Loading":                         true,
		"<h1>Boot</h1>Loading":            true,
		smallText[:150]:                   true,
		"<h1>Boot</h1>" + smallText[:150]: false,
		"<h1>Boot</h1>€80":                false,
		smallText:                         false,
	} {
		if got := parsed(t, "<main>"+own+"</main><footer>"+smallText).Own().IsShell(); got != want {
			t.Errorf("%s: IsShell is %t", own, got)
		}
	}
}

func TestAnSVGNamesItsHeading(t *testing.T) {
	p := parsed(t, `<h1><svg aria-label=Tide></svg></h1><h2><svg><title>Moon</title></svg></h2><h3><svg></svg></h3>`)
	if len(p.Headings) != 2 || p.Headings[0].Text != "Tide" || p.Headings[1].Text != "Moon" {
		t.Errorf("the headings are %+v", p.Headings)
	}
}

// expectOwnIsPartOfPage checks that the own content has only the page's lines, and that its offsets lead to its links' text.
func expectOwnIsPartOfPage(t *testing.T, p *Page) {
	t.Helper()
	own := p.Own()
	for line := range strings.SplitSeq(own.Text, "\n") {
		if !strings.Contains(p.Text, line) {
			t.Fatalf("the own line %q is no part of %q", line, p.Text)
		}
	}
	for _, anchor := range own.Anchors {
		name := anchor.nameIn(own.Text)
		if name != anchor.Text && own.Text == p.Text {
			t.Fatalf("the link %q has the offsets of %q", anchor.Text, name)
		}
		if first, _, _ := strings.Cut(name, " "); !strings.Contains(anchor.Text, first) && len(anchor.Text) < longestName/2 {
			t.Fatalf("the link %q has the offsets of %q", anchor.Text, name)
		}
	}
}

func TestOwnContentIsPartOfAnyPage(t *testing.T) {
	pieces := []string{
		"one ", "two", "<p>", "<a href=/a>", "</a>", "<h1>", "</h1>", "<main>", "</main>", "<nav>", "</nav>", "<article>", "</article>",
		"<div class=footer>", "<div hidden id=S:0>", "</div>", "<template id=B:0></template>", "<span role=dialog>", "</span>", menu,
	}
	draw := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var text strings.Builder
		for range 1 + draw.IntN(20) {
			text.WriteString(pieces[draw.IntN(len(pieces))])
		}
		expectOwnIsPartOfPage(t, parsed(t, text.String()))
	}
}
