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
)

// babble is n letters from a range, in words, and shares no run with that of another seed.
func babble(seed uint64, n int, first rune, space string) string {
	draw := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range n {
		if text.WriteRune(first + draw.Int32N(26)); i%5 == 4 {
			text.WriteString(space)
		}
	}
	return text.String()
}

func rendered(raw, dom string, change ...func(*evidence.Render)) *evidence.Visit {
	visit := visitOf(finding.Publisher, homePage("<!DOCTYPE html><body>"+raw, "Content-Type", "text/html; charset=utf-8"))
	visit.Render = &evidence.Render{ID: "id:render", URL: origin + "/", Status: http.StatusOK, Header: http.Header{"Content-Encoding": {"br"}},
		Load: time.Second, Bytes: 1000, DOM: []byte("<!DOCTYPE html><body>" + dom)}
	for _, apply := range change {
		apply(visit.Render)
	}
	return visit
}

func TestJSParity(t *testing.T) {
	a, b := babble(1, 600, 'a', " "), babble(2, 400, 'a', " ")
	han, more := babble(3, 600, '一', ""), babble(4, 400, '一', "")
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
		text := []rune(babble(seed, 1000, 'a', ""))
		served := parityRun + draw.IntN(len(text)-parityRun)
		if got, want := shareHeld(text, text[:served]), float64(served)/1000; math.Abs(got-want) > 1e-9 {
			t.Fatalf("seed %d: %v, want %v", seed, got, want)
		}
	}
}

func TestSpeedThresholds(t *testing.T) {
	text := babble(1, 600, 'a', " ")
	for _, c := range []struct {
		ttfb, load, bytes int64
		want              string
	}{{800, 3000, 2e6, "pass"}, {801, 3001, 2e6 + 1, "warn"}, {1800, 6000, 5e6, "warn"}, {1801, 6001, 5e6 + 1, "fail"}} {
		visit := rendered(text, text, func(r *evidence.Render) { r.Load, r.Bytes = time.Duration(c.load)*time.Millisecond, c.bytes })
		visit.Fetches[0].Last().TTFB = time.Duration(c.ttfb) * time.Millisecond
		expect(t, visit, "perf.ttfb", fmt.Sprintf("%s=%d", c.want, c.ttfb))
		expect(t, visit, "perf.render", fmt.Sprintf("%s=%d", c.want, c.load))
		expect(t, visit, "perf.weight", fmt.Sprintf("%s=%d", c.want, c.bytes))
	}
	expect(t, visitOf(finding.Publisher, served(evidence.ForHome, "", "/", 503, "")), "perf.ttfb", "skip/server_error")
}

func TestWhatTheBrowserCouldNotSeeIsASkip(t *testing.T) {
	text := babble(1, 600, 'a', " ")
	for want, change := range map[string]func(*evidence.Render){
		"skip/timeout":     func(r *evidence.Render) { r.Failure, r.DOM = finding.Timeout, nil },
		"skip/check_error": func(r *evidence.Render) { r.Failure, r.DOM = finding.CheckError, nil },
		"skip/challenged":  func(r *evidence.Render) { r.Status, r.Header = 403, http.Header{"Cf-Mitigated": {"challenge"}} },
		"skip/no_page":     func(r *evidence.Render) { r.Status = 404 },
		"skip/too_large":   func(r *evidence.Render) { r.Cut = true },
	} {
		for _, id := range []string{"page.js_parity", "perf.render", "perf.weight"} {
			expect(t, rendered(text, text, change), id, want)
		}
	}
	endless := rendered(text, text, func(r *evidence.Render) { r.Cut, r.Bytes = true, 32<<20 })
	if f := findingOf(t, endless, "perf.weight"); f.Status != finding.Fail || f.Confidence != finding.Medium || f.Evidence != "id:render" {
		t.Errorf("a page that was cut for its weight gives %+v", f)
	}
}
