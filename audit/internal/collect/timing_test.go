package collect

import (
	"fmt"
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// fixedLoad is a fetcher that is always calm, or never.
type fixedLoad struct {
	liveFetcher
	calm bool
}

func (f fixedLoad) AwaitCalm() bool { return f.calm }

func (fixedLoad) Err() error { return nil }

func TestHowOftenTheHomePageIsTimedAgain(t *testing.T) {
	fast := timing{took: 300 * time.Millisecond}
	slow := timing{took: 2 * time.Second}
	fastDisturbed := timing{took: fast.took, disturbed: true}
	slowDisturbed := timing{took: slow.took, disturbed: true}

	for name, c := range map[string]struct {
		first, again timing
		calm         bool
		want         int
	}{
		"fast":                  {first: fast, calm: true, want: 0},
		"slow":                  {first: slow, again: slow, calm: true, want: 1},
		"disturbed once":        {first: slowDisturbed, again: slow, calm: true, want: 1},
		"disturbed every time":  {first: slowDisturbed, again: slowDisturbed, calm: true, want: maxRetimings},
		"fast though disturbed": {first: fastDisturbed, again: fast, calm: true, want: 1},
		"fast and never calm":   {first: fastDisturbed, want: 0},
		"slow and never calm":   {first: slowDisturbed, again: slowDisturbed, want: 1},
	} {
		got := 0
		retime(fixedLoad{calm: c.calm}, c.first, evidence.SlowFirstByte, func() (timing, bool) {
			got++
			return c.again, true
		})
		if got != c.want {
			t.Errorf("%s: %d more times, want %d", name, got, c.want)
		}
	}
}

// slowOnce answers its first request after a delay.
func slowOnce(delay time.Duration, body string) http.HandlerFunc {
	var asked atomic.Bool
	return func(w http.ResponseWriter, _ *http.Request) {
		if !asked.Swap(true) {
			time.Sleep(delay)
		}
		fmt.Fprint(w, body)
	}
}

func TestASlowHomePageIsAskedForAgain(t *testing.T) {
	t.Parallel()
	site := http.NewServeMux()
	site.HandleFunc("/{$}", slowOnce(evidence.SlowFirstByte+200*time.Millisecond, wordyPage("Home", "")))

	a := auditOf(t, serve(t, site, finding.Publisher), loopbackOptions())

	if a.Find(evidence.ForTiming, "").Last() == nil {
		t.Fatal("the home page was timed only once")
	}

	// On a busy machine, any of the replies may be the fastest.
	fastest := a.Find(evidence.ForHome, "").Last()
	for _, again := range a.All(evidence.ForTiming) {
		if again.Last().TTFB < fastest.TTFB {
			fastest = again.Last()
		}
	}
	if a.findings["perf.ttfb"].Evidence != fastest.ID {
		t.Errorf("the fastest reply is %+v, and the finding %+v", fastest, a.findings["perf.ttfb"])
	}
}

func TestASlowLoadIsRepeatedAndTheFasterKept(t *testing.T) {
	path, _ := FindChromium("")
	if path == "" && os.Getenv("CI") != "" {
		t.Fatal("chromium is not installed")
	}
	if path == "" {
		t.Skip("chromium is not installed")
	}
	t.Parallel()

	options := loopbackOptions()
	options.Limits.Timeout = time.Minute
	client := fetch.NewClient(options)
	chromium, err := StartBrowser(path, client)
	if err != nil {
		t.Fatal(err)
	}
	defer chromium.Close()

	const delay = evidence.SlowLoad + time.Second
	site := filesAt(map[string]string{"/": wordyPage("Home", `<script src="/app.js"></script>`)})
	site.HandleFunc("/app.js", slowOnce(delay, ""))
	visit := serve(t, site, finding.Publisher, finding.Render)
	visitWith(t, client, Plan{Browser: chromium}, visit)

	for _, resource := range visit.Render.Waterfall {
		if resource.Elapsed >= delay {
			t.Errorf("the slow load was kept: %+v", visit.Render)
		}
	}
	if visit.Render.Failure != "" {
		t.Errorf("the render failed: %s", visit.Render.Error)
	}
}
