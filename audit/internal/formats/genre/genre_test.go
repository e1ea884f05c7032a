package genre

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

var essay = strings.Repeat("<p>"+strings.Repeat("The river rose in the night and fell by noon. ", 5)+"</p>", 4)

func viewOf(t *testing.T, name, body string) *View {
	t.Helper()
	const layout = `<title>%s | Estuary</title><p>Free shipping over €50</p><a href="/cart">Cart €12.00</a>
		<p>Friday 8 May 2026</p><ul><li>One<li>Two<li>Three<li>Four</ul><h1>%[1]s</h1>%s`
	return parse(t, fmt.Sprintf(layout, name, body))
}

func parse(t *testing.T, markup string) *View {
	t.Helper()
	p, err := page.Parse([]byte(markup), &url.URL{Scheme: "https", Host: "a.test"})
	if err != nil {
		t.Fatal(err)
	}
	return Of(&p.Visible)
}

// times repeats a format n times, with the numbers from 1.
func times(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i+1)
	}
	return text
}

func TestOffering(t *testing.T) {
	const buy = "<button>Add to cart</button>"
	tiles := times(4, `<div><a href="/mug-%d">Mug %[1]d</a></div><div>4 stars</div><div>€%[1]d.50</div>`)
	priceInProse := "<p>" + strings.Repeat("It cost us €24.50 to find out. ", 5) + "</p>"
	withButtons := times(4, `<li><a href="/mug-%d"><h2>Mug %[1]d</h2><span>€%[1]d.50</span></a>`+
		`<p><a href="?buy=%[1]d">Add to cart</a></li>`)
	for _, test := range []struct {
		why, name, body string
		want            Offering
	}{
		{"a price of its own", "Kettle", "<p>From €24.50 incl. VAT</p>" + tiles, OneProduct},
		{"a button but no price", "Kettle", buy + withButtons, OneProduct},
		{"an input for a button", "Чайник", `<input type="submit" value="В корзину">`, OneProduct},
		{"a link to its brand", "Kettle", `<p><a href="/acme">Acme</a></p><p>€24.50</p>` + buy + tiles, OneProduct},
		{"sizes with prices", "Kettle", times(5, "<p>%d litres €2%[1]d.00</p>") + buy, OneProduct},
		{"unlinked suggestions", "Kettle", "<p>€24.50</p>" + buy + times(5, "<p>Mug %d</p><p>€%[1]d.50</p>"+buy), OneProduct},
		{"reviews to sort", "Kettle", "<p>€24.50</p><p>Sort by</p>" + tiles, OneProduct},
		{"a price that needs JavaScript", "Enamel camping kettle in blue", tiles, OtherProducts},
		{"tiles", "Kitchen", tiles, Listing},
		{"tiles that are links, with buttons", "Kitchen", withButtons, Listing},
		{"name and price on one line", "Kitchen", times(3, `<li><a href="/mug-%d">Mug %[1]d</a> – €%[1]d.50</li>`), Listing},
		{"tiles linked by their pictures", "Kitchen", times(6, `<a href="/%d"><img></a><h3>Mug %[1]d</h3><p>€%[1]d.50</p>`), Listing},
		{"a price filter", "Kitchen", times(4, "<p>€%d0 - €%[1]d9</p>") + tiles, Listing},
		{"a way to sort", "All that a good kitchen needs", "<p>Sortieren nach</p>" + tiles, Listing},
		{"a post that names a price", "How we test", priceInProse + essay, NoneSeen},
	} {
		v := viewOf(t, test.name, test.body)
		if got := v.offeringWith(v.countBuyButtons()); got != test.want {
			t.Errorf("%s: got %d, want %d", test.why, got, test.want)
		}
	}
	for _, body := range []string{tiles, withButtons} {
		if got := viewOf(t, "Kitchen", body).Tiles(); !slices.Contains(got, "/mug-1") || !slices.Contains(got, "/mug-4") {
			t.Errorf("tiles lead to %q", got)
		}
	}
}

func TestAPagesName(t *testing.T) {
	for markup, want := range map[string]string{
		`<title>Mug - Fenland Outfitters</title><h1>Mug</h1><footer><h2>Fenland Outfitters</h2></footer>`: "Mug",
		`<title>Flood | The Estuary Post</title><h1>The Estuary Post</h1><h2>Flood</h2>`:                  "Flood",
		`<title>Estuary Notes: Flood</title><h1><a href="/">Estuary Notes</a></h1><h3>Flood</h3>`:         "Flood",
		`<title>Flood</title><h1>Sign up for our weekly letter</h1><h1>Flood</h1>`:                        "Flood",
		`<title>Post | River levels rise</title><h2>Weather</h2>`:                                         "River levels rise",
	} {
		if got := parse(t, markup).name; got != want {
			t.Errorf("%s is called %q, want %q", markup, got, want)
		}
	}
}

func TestThePageStartsAtItsHeadingAndNotAtTheSameWordsInAMenu(t *testing.T) {
	v := parse(t, `<title>Kettle</title><ul><li>Kettle<li>Mug</ul><h1>Kettle</h1><p>€24.50`)
	if got := v.lines[v.start:]; !slices.Equal(got, []string{"€24.50"}) {
		t.Errorf("the page starts with %q", got)
	}
}

func TestSaysNotFound(t *testing.T) {
	for name, want := range map[string]bool{
		"Page not found": true, "404": true, "Sorry, we can’t find that page": true, "Страница не найдена": true,
		"Missing hiker not found": false, "Levi's 404 jeans": false, "Why “page not found” is the web’s best page": false,
	} {
		if viewOf(t, name, essay).SaysNotFound() != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}

func TestANoticeUnderTheUsualTitle(t *testing.T) {
	const notice = "<p>Sorry, the page you are looking for could not be found.</p>"
	for body, want := range map[string]bool{notice: true, notice + essay: false, "<p>€24.50</p><p>Nothing found</p>": false} {
		p, err := page.Parse([]byte("<title>Estuary</title><h1>Estuary</h1>"+body), &url.URL{})
		if err != nil {
			t.Fatal(err)
		}
		if Of(&p.Visible).SaysNotFound() != want {
			t.Errorf("%.80s: want %t", body, want)
		}
	}
}

func TestRepeats(t *testing.T) {
	notice := viewOf(t, "Estuary", `<p>Nothing at /a.</p><p><a href="/1">The latest story</a></p>`)
	if !viewOf(t, "Estuary", `<p>Nothing at /b.</p><p><a href="/2">A later story</a></p>`).Repeats(notice) {
		t.Error("two notices that differ only in the path and a link were taken for different pages")
	}
	if viewOf(t, "Estuary", essay).Repeats(notice) {
		t.Error("an article was taken for the notice whose title it shares")
	}
}
