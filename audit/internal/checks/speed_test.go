package checks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// randomText is n letters from the 26 that begin at first, in words of five. It shares no shingle with that of another seed.
func randomText(seed uint64, n int, first rune, space string) string {
	draw := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range n {
		text.WriteRune(first + draw.Int32N(26))
		if i%5 == 4 {
			text.WriteString(space)
		}
	}
	return text.String()
}

// rendered is a visit whose home page has one body as it was served, and another in the browser.
func rendered(raw, dom string, changes ...func(*evidence.Render)) *evidence.Visit {
	visit := visitOf(finding.Publisher, homePage("<!DOCTYPE html><body>"+raw, "Content-Type", "text/html; charset=utf-8"))
	visit.Render = &evidence.Render{
		ID:     "id:render",
		URL:    origin + "/",
		Status: http.StatusOK,
		Header: headerOf("Content-Encoding", "br"),
		Load:   time.Second,
		Bytes:  1000,
		DOM:    []byte("<!DOCTYPE html><body>" + dom),
	}
	for _, change := range changes {
		change(visit.Render)
	}
	return visit
}

func TestJSParity(t *testing.T) {
	a := randomText(1, 600, 'a', " ")
	b := randomText(2, 400, 'a', " ")
	han := randomText(3, 600, '一', "")
	more := randomText(4, 400, '一', "")
	for name, c := range map[string]struct{ raw, dom, want string }{
		"served":                {a, a, "pass=1"},
		"reordered and recased": {a + b, "<main>" + strings.ToUpper(b) + "<p>" + a, "pass=1"},
		"partly scripted":       {a, "<main>" + a + b, "warn=0.6"},
		"without spaces":        {han, "<main>" + han + more, "warn=0.6"},
		"scripted outside main": {a, "<main>" + a + "</main><aside>" + b, "pass=1"},
		"only in a script":      {"<script>x='" + a + "'</script>", a, "fail=0"},
		"never loaded":          {"Loading", "Loading", "skip/not_applicable"},
		"blank":                 {"", "", "skip/not_applicable"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, rendered(c.raw, c.dom), "page.js_parity", c.want) })
	}

	visit := rendered(a, a+b)
	cut(visit.Fetches[0])
	expect(t, visit, "page.js_parity", "skip/too_large")
}

func TestShareHeldIsTheShareThatWasServed(t *testing.T) {
	draw := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(100) {
		text := []rune(randomText(seed, 1000, 'a', ""))
		served := shingleLength + draw.IntN(len(text)-shingleLength)
		got := shareHeld(text, text[:served])
		want := float64(served) / 1000
		if math.Abs(got-want) > 1e-9 {
			t.Fatalf("seed %d: %v, want %v", seed, got, want)
		}
	}
}

func TestSpeedThresholds(t *testing.T) {
	text := randomText(1, 600, 'a', " ")
	for _, c := range []struct {
		ttfb, load, bytes int64
		want              string
	}{
		{800, 3000, 2e6, "pass"},
		{801, 3001, 2e6 + 1, "warn"},
		{1800, 6000, 5e6, "warn"},
		{1801, 6001, 5e6 + 1, "fail"},
	} {
		visit := rendered(text, text)
		visit.Render.Load = time.Duration(c.load) * time.Millisecond
		visit.Render.Bytes = c.bytes
		visit.Fetches[0].Last().TTFB = time.Duration(c.ttfb) * time.Millisecond
		expect(t, visit, "perf.ttfb", fmt.Sprintf("%s=%d", c.want, c.ttfb))
		expect(t, visit, "perf.render", fmt.Sprintf("%s=%d", c.want, c.load))
		expect(t, visit, "perf.weight", fmt.Sprintf("%s=%d", c.want, c.bytes))
	}
	expect(t, visitOf(finding.Publisher, served(evidence.ForHome, "", "/", 503, "")), "perf.ttfb", "skip/server_error")
}

func TestWhatTheBrowserCouldNotSeeIsASkip(t *testing.T) {
	text := randomText(1, 600, 'a', " ")
	for want, change := range map[string]func(*evidence.Render){
		"skip/timeout":     func(r *evidence.Render) { r.Failure = finding.Timeout },
		"skip/check_error": func(r *evidence.Render) { r.Failure = finding.CheckError },
		"skip/challenged":  func(r *evidence.Render) { r.Header.Set("Cf-Mitigated", "challenge") },
		"skip/no_page":     func(r *evidence.Render) { r.Status = 404 },
		"skip/too_large":   func(r *evidence.Render) { r.Cut = true },
	} {
		for _, id := range []string{"page.js_parity", "perf.render", "perf.weight"} {
			expect(t, rendered(text, text, change), id, want)
		}
	}

	endless := rendered(text, text)
	endless.Render.Cut = true
	endless.Render.Bytes = 32 << 20
	f := findingOf(t, endless, "perf.weight")
	if f.Status != finding.Fail || f.Confidence != finding.Medium || f.Evidence != "id:render" {
		t.Errorf("a page that was cut for its weight gives %+v", f)
	}
}

func TestTheFastestTimeCountsIfAnyWasCalm(t *testing.T) {
	type ask struct {
		status    int
		ms        time.Duration
		disturbed bool
	}
	for name, c := range map[string]struct {
		asks []ask
		want string
	}{
		"slow once":             {[]ask{{200, 2000, false}, {200, 90, false}}, "pass=90"},
		"slow twice":            {[]ask{{200, 1000, false}, {200, 2000, false}}, "warn=1000"},
		"slow when calm":        {[]ask{{200, 2500, true}, {200, 2600, false}}, "fail=2500"},
		"never calm":            {[]ask{{200, 2500, true}, {200, 900, true}}, "skip/overloaded"},
		"fast though disturbed": {[]ask{{200, 700, true}}, "pass=700"},
		"a quick error":         {[]ask{{200, 2000, false}, {503, 10, false}}, "fail=2000"},
		"a calm redirect":       {[]ask{{200, 2000, true}, {302, 10, false}}, "skip/overloaded"},
	} {
		t.Run(name, func(t *testing.T) {
			visit := visitOf(finding.Publisher)
			purpose := evidence.ForHome
			for _, a := range c.asks {
				fetch := served(purpose, "", "/", a.status, "<p>Hello")
				fetch.Last().TTFB = a.ms * time.Millisecond
				fetch.Last().Disturbed = a.disturbed
				visit.Fetches = append(visit.Fetches, fetch)
				purpose = evidence.ForTiming
			}

			expect(t, visit, "perf.ttfb", c.want)
			if c.want == "skip/overloaded" && !Builtin().Run(visit, &reply.Cache{}, nil).Transient {
				t.Error("--retry would not try the site again")
			}
		})
	}
}

func TestADisturbedLoadIsNotSlow(t *testing.T) {
	text := randomText(1, 600, 'a', " ")
	visit := rendered(text, text, func(r *evidence.Render) { r.Disturbed = true })
	expect(t, visit, "perf.render", "pass=1000")

	visit.Render.Load = 7 * time.Second
	expect(t, visit, "perf.render", "skip/overloaded")
	expect(t, visit, "perf.weight", "pass=1000")
	if !Builtin().Run(visit, &reply.Cache{}, nil).Transient {
		t.Error("--retry would not try the site again")
	}
}
