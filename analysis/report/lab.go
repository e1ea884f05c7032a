package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Lab returns a page with a slider for each weight of the rubric, which rescores the wave as one moves.
// It is meant for a loopback listener, and answers to no other host's name. A top of 0 means 10.
func Lab(scores *analysis.Scores, top int) http.Handler {
	l := &lab{scores: scores, baseline: scores.Summary(), top: top}
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", answer("text/html; charset=utf-8", l.index))
	mux.Handle("GET /outcome", answer("text/html; charset=utf-8", l.outcome))
	mux.Handle("GET /proposal.yaml", answer("application/yaml", l.proposal))
	for _, name := range []string{"style.css", "lab.js"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/"+name) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Any site can point its own name at 127.0.0.1 and so reach us through the user's browser. The name gives it away.
		host := (&url.URL{Host: r.Host}).Hostname()
		if !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
			http.Error(w, "The lab answers only to localhost and loopback addresses.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

type lab struct {
	scores   *analysis.Scores
	baseline analysis.Summary
	top      int
}

// answer serves what respond makes of the weights in the query.
func answer(contentType string, respond func(weights map[string]float64) ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var settings []string
		for id, values := range r.URL.Query() {
			for _, value := range values {
				settings = append(settings, id+"="+value)
			}
		}
		var body []byte
		weights, err := rubrics.ParseWeights(settings)
		if err == nil {
			body, err = respond(weights)
		}
		switch {
		case badinput.Is(err):
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		default:
			w.Header().Set("Content-Type", contentType)
			_, _ = w.Write(body) // a browser that has gone needs no answer
		}
	}
}

func (l *lab) index(map[string]float64) ([]byte, error) {
	b := l.baseline
	p := &page{
		Title: "Weight lab", Wave: waveName(b.Basis), Engine: version.Engine,
		Colophon: "Trying weights until a ranking pleases is no test. To get intervals for a proposal, download it and run: sitewave rescore RUN --rubric proposal.yaml",
	}
	outcome, err := l.outcome(nil)
	p.keep(err)
	p.text(document.Heading{Level: 1, Text: "Weight lab"},
		paragraph(fmt.Sprintf("Move a weight of %s to score the wave again from its saved findings.", b.Rubric)))
	p.warn(b.Warnings)
	p.part("lab", struct {
		Groups  []sliderGroup
		Outcome template.HTML
	}{l.sliders(), template.HTML(outcome)})
	return p.finish()
}

func (l *lab) outcome(weights map[string]float64) ([]byte, error) {
	preview, err := l.scores.Preview(weights, l.top)
	if err != nil {
		return nil, err
	}
	if preview.PointsAfter == 0 {
		return nil, badinput.Errorf("No weight is left above zero, so nothing can be scored.")
	}
	var p page
	top := preview.Top
	p.part("headlines", []headline{
		{"Median", score(preview.Median), fmt.Sprintf("was %s; n = %d", score(l.baseline.Median), preview.N)},
		{"Spearman", correlation(preview.Spearman), fmt.Sprintf("rank correlation; n = %d", preview.Paired)},
		{fmt.Sprintf("Top %d kept", top.K), document.Text(fmt.Sprintf("%d of %d", top.Overlap, top.Before)), fmt.Sprintf("%d new", top.After-top.Overlap)},
	})
	var d document.Document
	if len(weights) > 0 {
		d.Add(paragraph(preview.RankNote, shiftSentence(preview.Agreement, preview.Movers)))
	}
	p.text(append(d, demoted(slices.Concat(leadersSection(top, preview.Leaders, ""), moversSection(preview.Paired, preview.Movers, ""), reweightingSection(preview.Reweighting, "")))...)...)
	return []byte(p.Body()), p.err
}

func (l *lab) proposal(weights map[string]float64) ([]byte, error) {
	proposal, err := l.scores.Rubric().Propose(weights)
	if err != nil {
		return nil, err
	}
	return []byte(proposal.Text()), nil
}

type sliderGroup struct {
	Name    string
	Sliders []slider
}

type slider struct {
	ID, Label, Title  string
	Weight, Max, Step document.Cell
}

// sliders gives a category one of its own only where the rubric states its weight; otherwise it follows its checks.
func (l *lab) sliders() (groups []sliderGroup) {
	wave := l.scores.Wave()
	scorer := l.scores.Rubric().Scorer(wave.Vertical)
	method := scorer.Method()
	for i, category := range scorer.Categories() {
		group := sliderGroup{Name: category.ID}
		if method.Categories[i] != rubrics.SumOfChecks {
			group.Sliders = append(group.Sliders, newSlider(category.ID, "the whole category", "", category.Weight, slices.Max(method.Categories)))
		}
		for _, check := range scorer.Checks() {
			if check.Category == category.ID {
				group.Sliders = append(group.Sliders, newSlider(check.Check, check.Check, describeCheck(wave, check.Check).Title, check.Weight, slices.Max(method.Checks)))
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// newSlider runs to twice the heaviest weight of its kind. A browser would move a weight
// that lies between two steps, so the steps are made fine enough to meet it.
func newSlider(id, label, title string, weight, heaviest float64) slider {
	const mostSteps = 80
	limit := 2 * cmp.Or(heaviest, 1)
	step := math.Pow10(int(math.Ceil(math.Log10(limit / mostSteps))))
	if step/2 >= limit/mostSteps {
		step /= 2
	}
	for steps := weight / step; math.Abs(steps-math.Round(steps)) > 1e-6 && step > 1e-9; steps = weight / step {
		step = math.Pow10(int(math.Ceil(math.Log10(step)-1e-9)) - 1)
	}
	return slider{id, label, title, figure(&weight), figure(&limit), figure(&step)}
}
