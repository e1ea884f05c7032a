package robots_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/robots"
)

func ExampleFile_Check() {
	file := robots.Parse([]byte("User-agent: GPTBot\nDisallow: /\nAllow: /press/\n"))
	fmt.Printf("%+v\n", file.Check("GPTBot", "/2026/a-story"))
	fmt.Printf("%+v\n", file.Check("CCBot", "/2026/a-story"))
	// Output:
	// {Allowed:false Named:true Line:2 Rule:Disallow: /}
	// {Allowed:true Named:false Line:0 Rule:}
}

func ExampleBots() {
	for _, bot := range robots.Bots() {
		if bot.Counted && bot.Class == robots.Training {
			fmt.Println(bot.Token, bot.Operator)
		}
	}
	// Output:
	// GPTBot OpenAI
	// ClaudeBot Anthropic
	// Google-Extended Google
}

func TestCheck(t *testing.T) {
	const all = "User-agent: *\n"
	for _, test := range []struct {
		name, file, token, path string
		allowed                 bool
		line                    int
	}{
		{"a rule before any group", "Disallow: /\n" + all, "A", "/", true, 0},
		{"a named group inherits nothing", all + "Disallow: /\nUser-agent: A\nDisallow:", "A", "/", true, 0},
		{"a last group with no rules", all + "Disallow: /\nUser-agent: A", "A", "/", true, 0},
		{"groups merge", "User-agent: A\nDisallow: /x\nUser-agent: B\nAllow: /\nUser-agent: a\nDisallow: /y", "A", "/y", false, 6},
		{"other records end no group", "User-agent: A\nCrawl-delay: 5\n\nUser-agent: B\nDisallow: /", "A", "/", false, 5},
		{"whole tokens", "User-agent: Applebot\nDisallow: /", "Applebot-Extended", "/", true, 0},
		{"a version is no part of a token", "User-agent: GPTBot/1.0\nDisallow: /", "gptbot", "/", false, 2},
		{"the longest wins", all + "Allow: /a\nDisallow: /a/b", "A", "/a/b/c", false, 3},
		{"Allow wins a tie", all + "Disallow: /a\nAllow: /a", "A", "/a", true, 3},
		{"an anchor counts", all + "Disallow: /\nAllow: /$", "A", "/", true, 3},
		{"paths have case", all + "Disallow: /A", "A", "/a", true, 0},
		{"a wildcard is anchored at the start", all + "Disallow: /a*z", "A", "/x/abz", true, 0},
		{"the query counts", all + "Disallow: /*?sort=", "A", "/a?sort=up", false, 2},
		{"raw against escaped", all + "Disallow: /ツ", "A", "/%e3%83%84", false, 2},
		{"escaped against raw", all + "Disallow: /%E3%83%84", "A", "/ツ", false, 2},
		{"an unreserved escape", all + "Disallow: /%62az", "A", "/ba%7A", false, 2},
		{"an escaped slash is no slash", all + "Disallow: /a/b", "A", "/a%2Fb", true, 0},
		{"a literal star", all + "Disallow: /a%2Ab", "A", "/a*b", false, 2},
		{"which is no wildcard", all + "Disallow: /a%2Ab", "A", "/axb", true, 0},
		{"a dollar inside", all + "Disallow: /a$b", "A", "/a$b", false, 2},
		{"a comment touching", all + "Disallow: /a#b", "A", "/ax", false, 2},
		{"robots.txt itself", all + "Disallow: /", "A", "/robots.txt", true, 0},
		{"a BOM, CR and no colon", "\ufeffUser-agent A\r\r\nDisallow /", "A", "/", false, 3},
		{"UTF-16", "\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /\n", ""), "\x00") + "\x00", "A", "/", false, 2},
		{"beyond 500 KiB", all + strings.Repeat("# padding\n", 60_000) + "Disallow: /", "A", "/", false, 60_002},
	} {
		got := robots.Parse([]byte(test.file)).Check(test.token, test.path)
		if got.Allowed != test.allowed || got.Line != test.line {
			t.Errorf("%s: got %+v, want allowed %t by line %d", test.name, got, test.allowed, test.line)
		}
	}
}

func TestHalfALineAtTheLimitIsNoRule(t *testing.T) {
	head := "User-agent: *\n#"
	// The limit falls just after the slash of the last line.
	padding := strings.Repeat("x", robots.MaxSize-len(head+"\nDisallow: /"))
	file := robots.Parse([]byte(head + padding + "\nDisallow: /private\n"))
	if !file.Truncated || !file.Check("A", "/").Allowed {
		t.Errorf("truncated %t, verdict %+v", file.Truncated, file.Check("A", "/"))
	}
}

func TestWildcardsAgreeWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := "/"
		for range random.IntN(7) {
			text += string(letters[random.IntN(len(letters))])
		}
		return text
	}
	for range 5000 {
		pattern := word("ab/*")
		if random.IntN(2) == 1 {
			pattern += "$"
		}
		path := word("ab/")

		want := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*")).MatchString(path)
		file := robots.Parse([]byte("User-agent: *\nDisallow: " + pattern))
		matched := !file.Check("A", path).Allowed
		if matched != want {
			t.Fatalf("%s against %s: want a match: %t", pattern, path, want)
		}
	}
}

func TestWildcardsDoNotBacktrack(t *testing.T) {
	file := robots.Parse([]byte("User-agent: *\nDisallow: /" + strings.Repeat("*a", 5000) + "b$"))
	if !file.Check("A", "/"+strings.Repeat("a", 100_000)).Allowed { // a backtracking matcher would never return
		t.Error("the pattern matched")
	}
}

func TestCrawlDelay(t *testing.T) {
	file := robots.Parse([]byte("User-agent: Slow\nCrawl-delay: 1e99\nUser-agent: *\nCrawl-delay: 0.5\nDisallow: /x\n" +
		"User-agent: Free\nCrawl-delay: soon\nCrawl-delay: NaN\nCrawl-delay: -1\n"))
	for token, want := range map[string]time.Duration{"Slow": 24 * time.Hour, "Other": time.Second / 2, "Free": 0} {
		if got := file.CrawlDelay(token); got != want {
			t.Errorf("%s waits %v, want %v", token, got, want)
		}
	}
}

func TestOtherRecords(t *testing.T) {
	file := robots.Parse([]byte(`# Content-Signal: ai-train=yes
Sitemap: https://a.test/map.xml
Sitemap:
License: https://a.test/license.xml
Agentmap: https://a.test/catalog.json
Content-Signal: search=yes,ai-train = No, colour=yes, ai-input=maybe
Content-Usage: /shop train-ai=y, train-ai=n;why=because, search=yes
`))
	gotAddresses := [][]string{file.Sitemaps, file.Licenses, file.Agentmaps}
	wantAddresses := [][]string{{"https://a.test/map.xml"}, {"https://a.test/license.xml"}, {"https://a.test/catalog.json"}}
	if diff := cmp.Diff(wantAddresses, gotAddresses); diff != "" {
		t.Error(diff)
	}

	wantPreferences := []robots.Preference{
		{Record: "Content-Signal", Key: "search", Value: "yes", Line: 6},
		{Record: "Content-Signal", Key: "ai-train", Value: "no", Line: 6},
		{Record: "Content-Usage", Path: "/shop", Key: "train-ai", Value: "n", Line: 7},
	}
	if diff := cmp.Diff(wantPreferences, file.Preferences); diff != "" {
		t.Error(diff)
	}
}

// A change to the counted bots, or to those that access requests name, moves scores.
// It needs a new revision of the checks that read them.
func TestBotList(t *testing.T) {
	counts := map[string]int{}
	seen := map[string]bool{}
	for _, bot := range robots.Bots() {
		if seen[strings.ToLower(bot.Token)] || bot.Operator == "" || bot.Class == "" {
			t.Errorf("%+v is repeated or incomplete", bot)
		}
		seen[strings.ToLower(bot.Token)] = true
		if (bot.UserAgent != "" || bot.Probe != "") && !strings.Contains(bot.UserAgent, bot.Token) {
			t.Errorf("the User-Agent string of %s does not name it", bot.Token)
		}
		if bot.Counted {
			counts[string(bot.Class)]++
		}
		if bot.Probe != "" {
			counts[string(bot.Probe)]++
		}
	}
	want := map[string]int{"training": 3, "citation": 3, "user_triggered": 3, "other_ai": 4, "shopping": 4, "crawler": 4}
	if diff := cmp.Diff(want, counts); diff != "" || robots.BotsVersion() == "" {
		t.Errorf("version %q: %s", robots.BotsVersion(), diff)
	}
}

func TestEveryListedBotCanBeNamed(t *testing.T) {
	for _, bot := range robots.Bots() {
		file := robots.Parse([]byte("User-agent: " + bot.Token))
		if !file.Check(bot.Token, "/").Named {
			t.Errorf("%s is no product token", bot.Token)
		}
	}
}

func TestApplebotFollowsGooglebotUnlessItIsNamed(t *testing.T) {
	const others = "User-agent: *\nAllow: /\nUser-agent: Googlebot\nDisallow: /\n"
	for _, c := range []struct {
		body, token string
		want        robots.Verdict
	}{
		{others, "applebot", robots.Verdict{Line: 4, Rule: "Disallow: /"}},
		{others, "Applebot-Extended", robots.Verdict{Allowed: true, Line: 2, Rule: "Allow: /"}},
		{others + "User-agent: Applebot\nDisallow:", "Applebot", robots.Verdict{Allowed: true, Named: true}},
		{"User-agent: *\nDisallow: /", "Applebot", robots.Verdict{Line: 2, Rule: "Disallow: /"}},
	} {
		got := robots.Parse([]byte(c.body)).Check(c.token, "/")
		if got != c.want {
			t.Errorf("%s under %q: got %+v, want %+v", c.token, c.body, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%7Ea\nCrawl-delay: 2", "/axb")
	f.Add("\ufeffuser-agent A\rdisallow /ツ # no\nContent-Usage: /p train-ai=n", "/%E3%83%84?q=%")
	f.Fuzz(func(t *testing.T, body, path string) {
		file := robots.Parse([]byte(body))
		verdict := file.Check("A", path)
		if !verdict.Allowed && !strings.HasPrefix(verdict.Rule, "Disallow: ") {
			t.Fatalf("%+v refuses without a Disallow rule", verdict)
		}
		if (verdict.Line == 0) != (verdict.Rule == "") {
			t.Fatalf("%+v has only one of a line and a rule", verdict)
		}
		if file.CrawlDelay("A") < 0 {
			t.Fatal("a negative delay")
		}
		// The deciding rule, alone in a file, decides the same.
		alone := robots.Parse([]byte("User-agent: A\n"+verdict.Rule)).Check("A", path)
		if alone.Allowed != verdict.Allowed {
			t.Fatalf("%+v, but alone %+v", verdict, alone)
		}
	})
}
