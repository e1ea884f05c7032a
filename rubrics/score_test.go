package rubrics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
)

const head = "id: t\nversion: v1\ntitle: T\n"

func parse(t testing.TB, text string) *Rubric {
	t.Helper()
	r, err := Parse("t.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// site makes a record of findings written as [role:]check=status[/reason][@value].
func site(findings string) finding.Record {
	record := finding.Record{Site: finding.Site{Confidence: finding.High}}
	for word := range strings.FieldsSeq(findings) {
		f := finding.Finding{Role: finding.RoleSite}
		if role, rest, ok := strings.Cut(word, ":"); ok {
			f.Role, word = finding.Role(role), rest
		}
		if rest, value, ok := strings.Cut(word, "@"); ok {
			f.Value, word = new(float64), rest
			_, _ = fmt.Sscan(value, f.Value)
		}
		word, reason, _ := strings.Cut(word, "/")
		check, status, _ := strings.Cut(word, "=")
		f.Check, f.Status, f.Reason = check, finding.Status(status), finding.Reason(reason)
		record.Findings = append(record.Findings, f)
	}
	return record
}

func TestArithmetic(t *testing.T) {
	one := func(terms string) string {
		return "categories: [{id: c, checks: [{check: a, weight: 1" + terms + "}]}]\n"
	}
	const (
		pair  = "categories: [{id: c, checks: [{check: a, weight: 3}, {check: b, weight: 1}]}]\n"
		two   = "categories: [{id: c, weight: 1, checks: [{check: a, weight: 5}]}, {id: d, weight: 3, checks: [{check: b, weight: 1}]}]\n"
		opt   = "categories: [{id: c, checks: [{check: a, weight: 1}, {check: b, weight: 1, optional: true}]}]\n"
		drop  = "missing: drop\n"
		curve = "curve: {exponent: 1.5}\nround: 0\n"
		gate  = "gates: [{id: g, all_zero: [x, y], cap: 60}]\n"
	)
	percent, lower, higher := one(", scale: {zero: 0, full: 100}"), one(", steps: {pass: 800, warn: 1800}"), one(", steps: {pass: 0.8, warn: 0.5}")
	for _, c := range []struct{ name, rubric, findings, want string }{
		{"weights", pair, "a=pass b=fail", "75 seen 1"},
		{"warn", pair, "a=warn b=pass", "62.5 seen 1"},
		{"another warn", "warn: 0.2\n" + pair, "a=warn b=fail", "15 seen 1"},
		{"a skip earns zero", pair, "a=pass b=skip", "75 seen 0.75"},
		{"a skip is dropped", drop + pair, "a=pass b=skip", "100 seen 0.75"},
		{"no finding is a skip", drop + pair, "b=pass", "100 seen 0.25"},
		{"blocked is a skip", drop + pair, "a=blocked b=pass", "100 seen 0.25"},
		{"stated category weights", two, "a=pass b=fail", "25 seen 1"},
		{"a null category", drop + two, "a=warn b=skip", "50 seen 0.25"},
		{"all null", drop + two, "", "none seen 0 no_score"},
		{"all skipped is zero", two, "", "0 seen 0"},
		{"too little seen", drop + "min_coverage: 0.5\n" + two, "a=pass", "100 seen 0.25 low_coverage"},
		{"just enough seen", drop + "min_coverage: 0.75\n" + two, "b=pass", "100 seen 0.75"},
		{"mean over pages seen", one(""), "sample:a=pass sample:a=warn sample:a=skip home:a=fail", "75 seen 1"},
		{"home alone", "pages: home\n" + one(""), "sample:a=pass home:a=warn", "50 seen 1"},
		{"a check's own pages", "pages: home\n" + one(", pages: sample"), "sample:a=pass home:a=warn", "100 seen 1"},
		{"optional absent", opt, "a=pass b=fail/absent", "100 seen 1"},
		{"optional soft 404", opt, "a=pass b=fail/soft_404", "100 seen 1"},
		{"optional malformed", opt, "a=pass b=fail/malformed", "50 seen 1"},
		{"optional unseen", opt, "a=pass b=skip", "50 seen 0.5"},
		{"optional on one page", opt, "a=fail sample:b=fail/absent sample:b=pass sample:b=fail/absent", "50 seen 1"},
		{"on the pass step", lower, "a=fail@800", "100 seen 1"},
		{"on the warn step", lower, "a=pass@1800", "50 seen 1"},
		{"past both steps", lower, "a=pass@1801", "0 seen 1"},
		{"higher is better", higher, "a=fail@0.7999999999999", "100 seen 1"},
		{"below both steps", higher, "a=pass@0.49", "0 seen 1"},
		{"steps with no value", lower, "a=warn", "50 seen 1"},
		{"a skip's value is not judged", lower, "a=skip@5", "0 seen 0"},
		{"scale", percent, "a=warn@30", "30 seen 1"},
		{"scale is clamped", percent, "sample:a=pass@250 sample:a=pass@-70", "50 seen 1"},
		{"falling scale", one(", scale: {zero: 10, full: 2}"), "a=pass@4", "75 seen 1"},
		{"halves go up", curve + percent, "a=pass@25", "13 seen 1"},
		{"raw is not rounded first", curve + percent, "a=pass@70.5", "59 seen 1"},
		{"a half that floats fall short of", "round: 2\n" + percent, "a=pass@1.005", "1.01 seen 1"},
		{"the cap comes last", curve + gate + percent, "a=pass@80 x=fail y=skip", "60 seen 1 g"},
		{"a gate fires below its cap", gate + percent, "a=pass@10 x=fail y=fail", "10 seen 1 g"},
		{"a warn opens a gate", gate + percent, "a=pass@80 x=fail y=warn", "80 seen 1"},
		{"a worthless warn does not", "warn: 0\n" + gate + percent, "a=pass@80 x=fail y=warn", "60 seen 1 g"},
		{"a gate on skips alone", gate + percent, "a=pass@80", "60 seen 1 g on skips"},
		{"dropped checks leave a gate", drop + gate + percent, "a=pass@80 x=fail", "60 seen 1 g"},
		{"a gate with none left", drop + gate + percent, "a=pass@80", "80 seen 1"},
		{"the lowest cap", "gates: [{id: g, all_zero: x, cap: 20}, {id: h, all_zero: x, cap: 50}]\n" + percent, "a=pass@80 x=fail", "20 seen 1 g h"},
		{"graded before display", "display: 1\nbands: {levels: [{min: 0, label: F}, {min: 90, label: A}]}\n" + percent, "a=pass@89.96", "89.96 seen 1 F"},
		{"a band's edge", "bands: {levels: [{min: 57, label: A}, {min: 0, label: F}]}\n" + percent, "a=pass@57", "57 seen 1 A"},
		{"another vertical", strings.Replace(pair, "weight: 1", "weight: 1, vertical: ecommerce", 1), "a=pass b=fail", "100 seen 1"},
		{"deprecated", strings.Replace(pair, "weight: 1", "weight: 1, deprecated_in: v0.10", 1), "a=pass b=fail", "100 seen 1"},
		{"not deprecated yet", strings.Replace(pair, "weight: 1", "weight: 1, deprecated_in: v1.1", 1), "a=pass b=fail", "75 seen 1"},
	} {
		result := parse(t, head+c.rubric).Scorer(finding.Publisher).Score(site(c.findings))
		score := "none"
		if result.Scored {
			score = fmt.Sprint(result.Score)
		}
		got := fmt.Sprintln(score, "seen", result.Coverage, result.Exclusion, result.Grade)
		for _, g := range result.Gates {
			if got += " " + g.ID; g.OnSkips {
				got += " on skips"
			}
		}
		if got = strings.Join(strings.Fields(got), " "); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLegibleStoreWithNoCheckout(t *testing.T) {
	s := named(builtin(), "aur@v1.0.1").Scorer(finding.Ecommerce)
	var findings string
	for _, c := range s.Checks() {
		findings += " " + c.Check + map[bool]string{true: "=fail", false: "=pass"}[c.Category == "buy"]
	}
	r := s.Score(site(findings))
	if r.Raw != 75 || r.Score != 65 || r.Grade != "Legible" || len(r.Gates) != 1 || r.Gates[0].ID != "no_agent_checkout" {
		t.Errorf("got %+v, grade %s, gates %v", r.Total, r.Grade, r.Gates)
	}
}

func randomSite(random *rand.Rand, s *Scorer) finding.Record {
	record := finding.Record{Site: finding.Site{Confidence: confidences[random.IntN(3)]}}
	statuses := []finding.Status{finding.Pass, finding.Pass, finding.Warn, finding.Fail, finding.Fail, finding.Skip}
	for _, e := range s.entries {
		for range random.IntN(4) {
			f := finding.Finding{Check: e.Check, Role: e.Pages, Status: statuses[random.IntN(len(statuses))]}
			if f.Status == finding.Fail && random.IntN(2) == 0 {
				f.Reason = finding.Absent
			}
			if random.IntN(2) == 0 {
				f.Value = new(random.Float64())
			}
			record.Findings = append(record.Findings, f)
		}
	}
	return record
}

// forRandomSites tries a property under every built-in rubric.
func forRandomSites(t *testing.T, property func(*rand.Rand, *Scorer, finding.Record) string) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for _, r := range builtin() {
		s := r.Scorer(finding.Ecommerce)
		for i := range 300 {
			if problem := property(random, s, randomSite(random, s)); problem != "" {
				t.Fatalf("%s, site %d: %s", r.Ref(), i, problem)
			}
		}
	}
}

func near(a, b Total) bool {
	return a.Exclusion == b.Exclusion && max(math.Abs(a.Score-b.Score), math.Abs(a.Raw-b.Raw), math.Abs(a.Coverage-b.Coverage)) < 2e-9
}

func TestScalingAllWeightsChangesNothing(t *testing.T) {
	forRandomSites(t, func(random *rand.Rand, s *Scorer, record finding.Record) string {
		m, factor := s.Method(), math.Exp(random.NormFloat64()*3)
		for _, weights := range [][]float64{m.Checks, m.Categories} {
			for i := range weights {
				if weights[i] != SumOfChecks {
					weights[i] *= factor
				}
			}
		}
		if was, is := s.Total(record), s.With(m).Total(record); !near(was, is) {
			return fmt.Sprintf("times %v, %+v became %+v", factor, was, is)
		}
		return ""
	})
}

func TestAPassNeverScoresBelowAFail(t *testing.T) {
	forRandomSites(t, func(_ *rand.Rand, s *Scorer, record finding.Record) string {
		for i, f := range record.Findings {
			if was := s.Total(record); f.Status == finding.Fail {
				record.Findings[i] = finding.Finding{Check: f.Check, Role: f.Role, Status: finding.Pass}
				if is := s.Total(record); is.Score < was.Score {
					return fmt.Sprintf("passing %s took %v to %v", f.Check, was.Score, is.Score)
				}
			}
		}
		return ""
	})
}

func TestTheOrderOfFindingsNeverMatters(t *testing.T) {
	forRandomSites(t, func(random *rand.Rand, s *Scorer, record finding.Record) string {
		was, f := s.Score(record), record.Findings
		random.Shuffle(len(f), func(i, j int) { f[i], f[j] = f[j], f[i] })
		if is := s.Score(record); fmt.Sprint(was.Total, was.Checks) != fmt.Sprint(is.Total, is.Checks) {
			return cmp.Diff(was, is)
		}
		return ""
	})
}

func TestPointsAddUpAndBoundsHold(t *testing.T) {
	forRandomSites(t, func(_ *rand.Rand, s *Scorer, record finding.Record) string {
		result := s.Score(record)
		var earned, possible float64
		for _, c := range result.Checks {
			earned, possible = earned+c.Earned, possible+c.Possible
		}
		if math.Abs(earned-result.Raw) > 1e-8 || math.Abs(possible-100) > 1e-8 {
			return fmt.Sprintf("%v of %v points, but raw is %v", earned, possible, result.Raw)
		}
		low, high := s.Method(), s.Method()
		low.Missing, high.Missing = MissingZero, MissingFull
		if least, most := s.With(low).Total(record).Score, s.With(high).Total(record).Score; result.Score < least || result.Score > most {
			return fmt.Sprintf("%v is not from %v to %v", result.Score, least, most)
		}
		return ""
	})
}

// Rescoring a sheet under another method must give what a rubric file with that method gives from the findings.
func TestAVariantEqualsItsProposal(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, r := range builtin() {
		s := r.Scorer(finding.Ecommerce)
		for _, change := range []string{
			"warn: 0", "warn: 0.9", "missing: drop", "missing: zero", "min_confidence: high", "curve:", "gates: []",
			"weights: {llms.present: 0}", "weights: {" + s.categories[1].ID + ": 77}",
		} {
			proposal := parse(t, fmt.Sprintf("extends: %s\nid: p\n%s\n", r.Ref(), change)).Scorer(finding.Ecommerce)
			variant, sheet := s.With(proposal.Method()), s.NewSheet(0)
			for i := range 100 {
				record := randomSite(random, s)
				sheet.Add(record)
				got, want := variant.TotalAt(sheet, i), proposal.Score(record).Total
				if !near(got, want) || got != variant.ScoreAt(sheet, i).Total {
					t.Fatalf("%s with %s: got %+v, want %+v", r.Ref(), change, got, want)
				}
			}
		}
	}
}

func TestTotalsAllocateNothing(t *testing.T) {
	s := named(builtin(), "aur@v1.0.1").Scorer(finding.Ecommerce)
	record, sheet := randomSite(rand.New(rand.NewPCG(5, 6)), s), s.NewSheet(1)
	sheet.Add(record)
	if n := testing.AllocsPerRun(10, func() { s.Total(record); s.TotalAt(sheet, 0) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkDraw is one draw of a sensitivity analysis: 10,000 sites under new weights.
func BenchmarkDraw(b *testing.B) {
	for _, r := range builtin()[1:] {
		s, random := r.Scorer(finding.Ecommerce), rand.New(rand.NewPCG(7, 8))
		sheet := s.NewSheet(10_000)
		for range 10_000 {
			sheet.Add(randomSite(random, s))
		}
		b.Run(r.Ref(), func(b *testing.B) {
			for b.Loop() {
				variant := s.With(s.Method())
				for i := range sheet.Len() {
					variant.TotalAt(sheet, i)
				}
			}
		})
	}
}
