package report

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tab is a page in a real Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	path, err := exec.LookPath("chromium")
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"),
	)

	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return tab{T: t, ctx: ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// press sends keys to an element, as someone without a mouse would.
func (b tab) press(selector, keys string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// expect waits for a JavaScript expression to have a value.
func (b tab) expect(expression, want string) {
	b.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err != nil {
			b.Fatalf("%s: %v", expression, err)
		}
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("%s is %q, want %q", expression, got, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestInChromium(t *testing.T) {
	b := openTab(t)
	w := inventWave(t, "sari@v0.2", 30)
	dir := t.TempDir()
	scores := w.scores(t, nil)
	summary := scores.Summary()
	writeReport(t, w, dir, Options{})
	lab := httptest.NewServer(Lab(scores, 0))
	defer lab.Close()

	// The leaderboard sorts and filters.
	cell := func(row, column string) string {
		return `[...board.tBodies[0].rows].filter((r) => !r.hidden).at(` + row + `).cells[` + column + `].textContent`
	}
	b.do(chromedp.Navigate("file://" + dir + "/index.html"))
	b.expect(cell("0", "2"), score(summary.Max).String())
	b.press("#board th:nth-child(1) button", kb.Enter)
	b.expect(cell("0", "2"), score(summary.Min).String())
	b.expect(cell("-1", "0"), "–") // the unranked stay last
	b.press("#board th:nth-child(2) button", kb.Enter)
	b.expect(cell("2", "1"), "shop-2.test")
	b.press("#filters input", "SHOP-2")
	b.expect("filters.elements.shown.value", "11 of 30 shown")
	b.press("#filters select", kb.ArrowDown)
	b.expect("filters.elements.shown.value", "3 of 30 shown")
	b.expect(cell("0", "1"), "shop-21.test")

	// A slider of the lab moves the median and the download, and can be reset.
	const median = `outcome.querySelector("dd").textContent`
	preview, err := scores.Preview(map[string]float64{"llms.present": 0}, 0)
	if err != nil || score(preview.Median) == score(summary.Median) {
		t.Fatalf("the weight must move the median for the test to show anything (%v)", err)
	}
	b.do(chromedp.Navigate(lab.URL))
	b.expect(median, score(summary.Median).String())
	b.press(`input[name="llms.present"]`, strings.Repeat(kb.ArrowLeft, 20))
	b.expect(median, score(preview.Median).String())
	b.expect("download.search", "?llms.present=0")
	b.press("button[type=reset]", kb.Enter)
	b.expect(median, score(summary.Median).String())

	// Every kind of page fits a phone.
	urls := []string{lab.URL}
	for _, path := range []string{
		"index.html", "sensitivity.html", "methodology.html", "checks.html", sitePath("shop-1.test"), checkPath("llms.present"),
	} {
		urls = append(urls, "file://"+dir+"/"+path)
	}
	b.do(chromedp.EmulateViewport(360, 740))
	for _, url := range urls {
		b.do(chromedp.Navigate(url))
		b.expect("document.documentElement.scrollWidth > innerWidth ? location.href : 'fits a phone'", "fits a phone")
	}
}
