package challenge

import (
	"net/url"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

const (
	passwordForm = `<form method=post><input type=password name=p><button>Go</button></form>`
	cookieTalk   = `<p>We and our partners keep cookies on your device to count visits and to choose ads.</p>`
	acceptForm   = `<form method=post><button>Accept all</button></form>`
	appShell     = `<div id=root></div><script src=/app.js></script>`
	link         = `<a href=/tea>Tea</a>`
	menu         = `<nav><a href=/tea>Tea</a> <a href=/pots>Pots</a> <a href=/cups>Cups</a> <a href=/trays>Trays</a></nav>`
)

// prose returns a paragraph of about so many characters.
func prose(characters int) string {
	const sentence = "The tide came in over the flats. "
	return "<p>" + strings.Repeat(sentence, characters/len(sentence)) + "</p>"
}

func headed(headline string) string {
	return "<title>" + headline + "</title><h1>" + headline + "</h1>"
}

func kindAt(t *testing.T, status int, location, body string) Kind {
	t.Helper()
	served, err := (&url.URL{Scheme: "https", Host: "teahouse.example"}).Parse(location)
	if err != nil {
		t.Fatal(err)
	}
	p, err := page.Parse([]byte(body), served)
	if err != nil {
		t.Fatal(err)
	}
	return InPage(status, p, served).Kind
}

func TestWallsAreKnownByTheirWording(t *testing.T) {
	for name, c := range map[string]struct {
		location, body string
		want           Kind
	}{
		"a title and a script":      {"/", `<title>Teahouse | Browser check</title><script src=/c.js></script>`, Challenge},
		"a title that asks to wait": {"/", `<title>Einen Moment bitte…</title>`, Challenge},
		"a request for proof":       {"/", `<title>Teahouse</title><p>Merci de confirmer que vous n'êtes pas un robot.`, Challenge},
		"a challenge with advice":   {"/", headed("Security check") + `<p>Show us that you’re human.` + prose(1200), Challenge},
		"a challenge in Chinese":    {"/", `<title>茶馆</title><p>请拖动滑块完成验证`, Challenge},
		"a request being checked":   {"/", `<h1>Wir prüfen Ihre Anfrage</h1>`, Challenge},
		"a challenge with a link":   {"/", headed("Show us that you are human") + link, Challenge},
		"a challenge after Oops":    {"/", headed("Oops") + `<p>Prove that you are human.`, Challenge},
		"a lone CAPTCHA":            {"/", `<p>Karibu<script src=https://js.hcaptcha.example/1/api.js></script>`, Challenge},
		"at an article's address":   {"/2026/01/02/tides-turn-early", headed("Are you a robot?"), Challenge},
		"a CAPTCHA's form":          {"/", `<form><button>Go</button></form><script src=/captcha.js></script>` + appShell, Challenge},
		"a test and a wait":         {"/", headed("Hang on") + `<p>Opening a secure connection. You will be redirected.`, Challenge},

		"suspicion and an id":    {"/", headed("Oh dear") + `<p>That looked suspicious.<p>Incident ID: 7`, Block},
		"denial and authority":   {"/", `<p>Conteúdo bloqueado por ordem judicial.`, Block},
		"a bare refusal":         {"/", headed("Acceso denegado"), Block},
		"a court's order":        {"/", `<title>Notice</title><p>This website has been blocked by order of the court.` + prose(400), Block},
		"a provider's notice":    {"/", headed("Доступ ограничен") + `<p>Сайт заблокирован по решению суда.` + menu + prose(900), Block},
		"a notice for a country": {"/", `<title>Teahouse</title><p>Sorry, this site is not available in your region.`, Block},
		"a notice in Korean":     {"/", `<p>접속하려는 사이트는 법에 따라 차단되었습니다.`, Block},

		"consent in place":            {"/", headed("Bevor Sie fortfahren") + `<p>Mit Cookies.<p><a href=/ok>Zustimmen</a>`, Gate},
		"consent with no headline":    {"/", headed("Teahouse") + cookieTalk + acceptForm, Gate},
		"long consent at its address": {"https://consent.group.example/", cookieTalk + prose(3000) + acceptForm, Gate},
		"consent drawn by script":     {"https://group.example/consent?site=1", appShell, Gate},
		"a language that we lack":     {"/lango?returnUrl=%2F", prose(600) + `<form><button>Ndiyo</button></form>`, Gate},
		"a lone password":             {"/", headed("Teahouse") + passwordForm, Gate},
		"a closed store":              {"/", headed("Opening soon") + prose(300) + passwordForm, Gate},
		"a sign-in page among menus":  {"/account/login", menu + prose(300) + passwordForm + "<footer>" + prose(6000), Gate},
		"a sign-in page in place":     {"/", headed("Inloggen") + prose(300) + passwordForm, Gate},
		"a sign-in with no password":  {"/", headed("Sign in") + `<a href=https://id.example/>Use your work account</a>`, Gate},
		"a private site":              {"/", headed("This site is private") + `<a href=/request-access>Ask</a>`, Gate},
		"a question of age":           {"/", headed("Are you over 18?") + `<button>Yes</button>`, Gate},
		"age asked in the text":       {"/", headed("Hello") + `<p>Please confirm your age.<form><button>Enter</button></form>`, Gate},
		"consent under any heading":   {"/", headed("Hello") + cookieTalk + `<a href=/go>I agree</a><script src=/cmp.js></script>`, Gate},

		"an offer among menus":    {"/", headed("teahouse.example is now for sale") + menu + prose(3000), Placeholder},
		"work and a wait":         {"/", headed("Teahouse") + `<p>Almost ready. Stay tuned.<a href=/login>Staff</a>`, Placeholder},
		"a host's next step":      {"/", headed("Well done") + `<p>Your hosting account is live. Replace this page.`, Placeholder},
		"for sale by name":        {"/", headed("teahouse.example is for sale"), Placeholder},
		"for sale in German":      {"/", headed("teahouse.example") + `<p>Diese Domain steht zum Verkauf.` + prose(300), Placeholder},
		"parked among links":      {"/", headed("teahouse.example") + `<p>This domain may be for sale.` + menu, Placeholder},
		"a marketplace's page":    {"https://www.hugedomains.com/domain_profile.cfm?d=a", menu + prose(6000), Placeholder},
		"coming soon":             {"/", `<title>Teahouse</title><h1>Something new is coming soon</h1><input type=email>`, Placeholder},
		"under construction":      {"/", `<title>Teahouse</title><p>Notre site est en construction.`, Placeholder},
		"a server's long default": {"/", `<title>Apache2 Debian Default Page: It works</title>` + prose(3000), Placeholder},
		"a server's short one":    {"/", `<h1>It works!</h1>`, Placeholder},
	} {
		if got := kindAt(t, 200, c.location, c.body); got != c.want {
			t.Errorf("%s: kind %d, want %d", name, got, c.want)
		}
	}
}

func TestPagesOfTheSiteAreNoWalls(t *testing.T) {
	banner := `<div class=cookie-banner><h2>We value your privacy</h2>` + cookieTalk + acceptForm + `</div>`
	for name, c := range map[string]struct{ location, body string }{
		"a shell":                       {"/", `<title>Teahouse</title>` + appShell},
		"a shell that is loading":       {"/", `<title>Loading…</title><p>One moment, please` + appShell},
		"a shell that needs script":     {"/", `<title>Teahouse</title><p>This site will not work while JavaScript is blocked.` + appShell},
		"a shell under a banner":        {"/", `<title>Teahouse</title>` + appShell + banner},
		"a shell under a login box":     {"/", `<title>Teahouse</title><dialog><h1>Sign in</h1>` + passwordForm + `</dialog>` + appShell},
		"a shell with a hidden form":    {"/", `<title>Teahouse</title><form><input type=password></form>`},
		"a short page":                  {"/", headed("Teahouse") + `<p>Open daily. Access to the garden is restricted in winter.`},
		"a short page and a banner":     {"/", banner + headed("Teahouse") + prose(200)},
		"a page and a login box":        {"/", headed("Teahouse") + prose(300) + `<h2>Log in</h2>` + passwordForm},
		"a page under a login box":      {"/", `<title>Teahouse</title><div><h1>Sign in</h1>` + passwordForm + `</div>` + prose(1200)},
		"a form with a CAPTCHA":         {"/contact", headed("Write to us") + `<textarea></textarea>I am not a robot`},
		"a form that asks for a number": {"/", headed("Teahouse") + `<input type=tel>I am not a robot`},
		"a shell that loads a CAPTCHA":  {"/", `<script src=/recaptcha.js></script>` + appShell},
		"a shell under a plain banner":  {"/", `<title>Teahouse</title>` + appShell + `<h2>Hello</h2>` + cookieTalk + acceptForm},
		"a shell of a marketplace":      {"/", `<title>Pots for sale at teahouse.example</title>` + appShell},
		"a marketplace's name first":    {"/", headed("teahouse.example: pots for sale") + menu + prose(900)},
		"a registrar's advice":          {"/", headed("Names") + `<p>If the domain is registered, we bid for it.`},
		"a shop to come, in passing":    {"/", headed("Teahouse") + `<p>Our shop is coming soon.` + link},
		"a trade in a wall's words":     {"/", headed("Your spout is blocked?") + link},
		"cues on a site of one page":    {"/", headed("Teahouse") + `<p>Our new shop is open. Stay tuned.<a href=tel:1>Call</a>`},
		"a maker of challenges":         {"/", headed("Bot protection for shops") + `<p>Nobody must say I am not a robot.` + menu},
		"a greeting":                    {"/", headed("Welcome back") + link},
		"a login box in the header":     {"/", `<header>` + passwordForm + `</header><h1>Tea</h1>` + link + acceptForm},
		"a picture under a banner":      {"/", headed("Teahouse") + cookieTalk + acceptForm + link},
		"one cue alone":                 {"/", headed("Teahouse") + `<p>Stay tuned for the spring harvest.`},
		"cues on a page with a way on":  {"/", headed("Teahouse") + `<p>Our new shop has opened. Stay tuned.` + link},
		"cues in a policy":              {"/privacy", headed("Data") + `<p>We keep your IP to find suspicious visits.`},
		"a loading shell with a form":   {"/", `<p>Loading<input type=text>` + passwordForm + appShell},
		"a short guide":                 {"/", headed("How it works")},
		"goods on their way":            {"/", headed("Teahouse") + `<p>Green teas are coming soon to our shop.`},
		"short terms":                   {"/terms", headed("Terms") + `<p>Access to this site is denied to those who abuse it.`},
		"a policy under a banner":       {"/cookies", headed("Cookies") + cookieTalk + cookieTalk + cookieTalk + banner},
		"a cookie policy":               {"/cookies", headed("Cookie policy") + cookieTalk + acceptForm},
		"a privacy policy":              {"/privacy", headed("Your privacy") + cookieTalk + prose(900) + banner},
		"an article on CAPTCHAs":        {"/?p=7", headed("Puzzles that waste time") + `<p>They say “prove you are human”.` + prose(300)},
		"an article on blocking":        {"/2026/01/02/access-denied", headed("Access denied") + `<p>This site was blocked.` + prose(600)},
		"a long one at any address":     {"/?p=7", headed("Access denied") + `<p>This site was blocked.` + prose(2500)},
		"a guide to a server":           {"/blog/welcome-to-nginx", headed("Welcome to nginx") + prose(900)},
		"a product":                     {"/products/coming-soon-poster", headed("Coming soon poster")},
		"a store's next goods":          {"/new", headed("Coming soon") + menu + prose(100)},
		"a page that is missing":        {"/x", headed("Page not found") + `<p>The page you asked for is gone, or access is denied.`},
		"a stub that redirects":         {"/", `<title>One moment, please</title><meta http-equiv=refresh content="0;url=/en/">`},
	} {
		if got := kindAt(t, 200, c.location, c.body); got != None {
			t.Errorf("%s: taken for a wall of kind %d", name, got)
		}
	}
}

func TestWordingUnderAnErrorStatus(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   Kind
	}{
		{403, headed("Access denied"), None},
		{503, headed("Down for maintenance"), None},
		{503, headed("Checking your browser"), Challenge},
		{503, headed("Coming soon"), Placeholder},
		{403, headed("Test Page for the HTTP Server on Fedora"), Placeholder},
		{401, `<input type=password>` + appShell, Gate},
		{401, headed("Teahouse") + passwordForm, Gate},
	} {
		if got := kindAt(t, c.status, "/", c.body); got != c.want {
			t.Errorf("%d %q: kind %d, want %d", c.status, c.body, got, c.want)
		}
	}
}

func TestSuggestedBy(t *testing.T) {
	for location, want := range map[string]bool{
		"https://consent.group.example/":                 true,
		"https://group.example/wp-login.php":             true,
		"https://group.example/a?callbackUrl=https://b/": true,
		"https://blocked.provider.example/":              true,
		"https://login.example/":                         false,
		"https://id.teahouse.example/":                   false,
		"https://new.example/?ref=https://old.example/":  false,
		"https://new.example/en/?redirected=true":        false,
	} {
		u, err := url.Parse(location)
		if err != nil {
			t.Fatal(err)
		}
		if got := SuggestedBy(u); got != want {
			t.Errorf("%s: %t, want %t", location, got, want)
		}
	}
}

func BenchmarkInPage(b *testing.B) {
	served := &url.URL{Scheme: "https", Host: "teahouse.example", Path: "/"}
	for name, body := range map[string]string{"shell": appShell, "short": menu + prose(1400), "middling": menu + prose(4000)} {
		p, err := page.Parse([]byte(headed("Teahouse")+body), served)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				InPage(200, p, served)
			}
		})
	}
}
