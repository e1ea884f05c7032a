package report

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/rubrics"
)

func askLab(lab http.Handler, url string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	lab.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, url, nil))
	return reply
}

func TestLabShowsWhatItsDownloadScores(t *testing.T) {
	for ref, query := range map[string]string{
		"sari@v0.2":             "llms.present=0.5&product.price=20",
		"agentspeed@r2026.07.1": "performance=60&page.title=0",
		"aur@v1.0.1":            "",
	} {
		w := inventWave(t, ref, 60)
		baseline := w.scores(t, nil)
		lab := Lab(baseline, 0)

		download := askLab(lab, "http://localhost/proposal.yaml?"+query)
		proposal, err := rubrics.Parse("proposal.yaml", download.Body.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		median := score(w.scores(t, proposal).Summary().Median).String()
		moved := median != score(baseline.Summary().Median).String()
		if moved != (query != "") {
			t.Errorf("%s: with the weights %q, the download's median moved: %v", ref, query, moved)
		}

		outcome := askLab(lab, "http://localhost/outcome?"+query).Body.String()
		want := "<dt>Median</dt><dd>" + median + "</dd>"
		if !strings.Contains(outcome, want) {
			t.Errorf("%s: want %s in %.200s", ref, want, outcome)
		}
	}
}

func TestLabRefuses(t *testing.T) {
	lab := Lab(inventWave(t, "sari@v0.2", 5).scores(t, nil), 0)
	for url, want := range map[string]int{
		"http://127.0.0.1:8000/":                    200,
		"http://[::1]:8000/lab.js":                  200,
		"http://localhost/style.css":                200,
		"http://other.test/":                        403,
		"http://localhost.other.test:8000/outcome":  403,
		"http://localhost/pages.html":               404,
		"http://localhost/outcome?llms.present=-1":  400,
		"http://localhost/outcome?llms.present=NaN": 400,
		"http://localhost/proposal.yaml?nothing=1":  400,
	} {
		if got := askLab(lab, url).Code; got != want {
			t.Errorf("%s: status %d, want %d", url, got, want)
		}
	}
}

func TestSliderStepsMeetTheWeight(t *testing.T) {
	for weight, want := range map[float64]string{10: "0.5", 0: "0.5", 2.3: "0.1", 0.125: "0.001"} {
		if got := newSlider("x.a", weight, 10).Step.String(); got != want {
			t.Errorf("weight %v has steps of %s, want %s", weight, got, want)
		}
	}
}

func BenchmarkLabAt10000Sites(b *testing.B) {
	lab := Lab(inventWave(b, "aur@v1.0.1", 10_000).scores(b, nil), 0)
	for b.Loop() {
		if reply := askLab(lab, "http://localhost/outcome?llms.present=7.5"); reply.Code != http.StatusOK {
			b.Fatal(reply.Body)
		}
	}
}
