package report

import (
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// SensitivityText opens with plain sentences on what is and is not robust; the tables follow.
func SensitivityText(s analysis.Sensitivity) (d Text) {
	d.Title("%s: how robust are its scores under %s?", waveName(s.Basis), s.Rubric)
	d.Add(robustnessSentences(s))
	if s.Scored > 1 {
		d = slices.Concat(d, bootstrapSection(s.Bootstrap), rankIntervalsSection(s), leaveOneOutSection(s), weightsSection(s), classesSection(s),
			methodsSection(s), sweepSection(s), redundancySection(s.Redundancy))
	}
	return slices.Concat(d, exclusionBiasSection(s.Exclusion), partialSection(s.Notes, s.Warnings), basisSection(s.Basis))
}

func bootstrapSection(b analysis.Bootstrap) document.Document {
	table := document.Table{Columns: []string{"Figure", "Estimate", "95% interval"}}
	table.Add(document.Text("Mean"), score(b.Mean.Value), span(b.Mean.Low, b.Mean.High, score))
	table.Add(document.Text("Median"), score(b.Median.Value), span(b.Median.Low, b.Median.High, score))
	return unlessEmpty(fmt.Sprintf("Headlines (n = %d; %s, seed %d)", b.N, document.Count(b.Draws, "resample"), b.Seed),
		"For a list that was picked and not sampled, the intervals measure stability, not the web at large.", table)
}

func rankIntervalsSection(s analysis.Sensitivity) document.Document {
	table := document.Table{Columns: []string{"Site", "Score", "Rank", "5th", "50th", "95th", fmt.Sprintf("In the top %d", s.K)}}
	shown := min(len(s.Ranks), max(2*s.K, 20))
	for _, r := range s.Ranks[:shown] {
		table.Add(document.Text(r.Site), document.Score(r.Score), document.Int(r.Rank),
			document.Number(r.P05, 0), document.Number(r.P50, 0), document.Number(r.P95, 0), document.Percent(r.TopShare))
	}
	p := s.Perturbation
	lead := fmt.Sprintf("Percentiles of each rank when the weights of the %s vary by up to %.0f%%. They are not confidence intervals.", p.Level, 100*p.Spread)
	if shown < len(s.Ranks) {
		lead += fmt.Sprintf(" These are the first %d sites; JSON and CSV give %d.", shown, len(s.Ranks))
	}
	return unlessEmpty(fmt.Sprintf("Ranks under varied weights (n = %d; %s, seed %d)", p.N, document.Count(p.Draws, "draw"), p.Seed), lead, table)
}

// variantTable compares variants of the rubric with the rubric itself.
func variantTable(first string, k int) document.Table {
	return document.Table{Columns: []string{first, "n", "Mean", "Median", "Spearman", "Mean shift", "Max", fmt.Sprintf("Top %d kept", k)}}
}

func variantRow(name document.Cell, s analysis.Statistics, a analysis.Agreement) []document.Cell {
	kept := fmt.Sprintf("%d of %d", a.Top.Overlap, a.Top.Before)
	if entered := a.Top.After - a.Top.Overlap; entered > 0 {
		kept += fmt.Sprintf(", %d new", entered)
	}
	return []document.Cell{name, document.Int(s.N), score(s.Mean), score(s.Median), correlation(a.Spearman), score(a.MeanRankShift), whole(a.MaxRankShift), document.Text(kept)}
}

func leaveOneOutSection(s analysis.Sensitivity) (d document.Document) {
	for _, kind := range []analysis.Kind{analysis.KindCheck, analysis.KindCategory} {
		table := variantTable("Without", s.K)
		for _, o := range byShift(s.LeaveOneOut) {
			if o.Kind == kind {
				table.Add(variantRow(document.Text(o.ID), o.Statistics, o.Agreement)...)
			}
		}
		d = append(d, unlessEmpty(fmt.Sprintf("Leaving out one %s", kind), "", table)...)
	}
	return d
}

func weightsSection(s analysis.Sensitivity) document.Document {
	table := document.Table{Columns: []string{"Check", "Category", "Nominal", "Realised", "Influence"}}
	for _, w := range s.Weights {
		table.Add(document.Text(w.Check), document.Text(w.Category), document.Percent(w.Nominal), percent(w.Realised), percent(w.Influence))
	}
	return unlessEmpty(fmt.Sprintf("Effective weights (n = %d)", s.Scored),
		"Realised is the weight once skips have dropped out. Influence is the check's share of the variance of the raw totals.", table)
}

func classesSection(s analysis.Sensitivity) document.Document {
	table := document.Table{Columns: []string{"Class", "Nominal", "Realised", "Policy", "Sites outside it"}}
	for _, c := range s.Classes {
		name, policy, outside := "imported", "", document.Int(c.Outside)
		if c.Class != nil {
			name = string(*c.Class)
		}
		switch {
		case c.Min != nil:
			policy = fmt.Sprintf("at least %s", percent(c.Min))
		case c.Max != nil:
			policy = fmt.Sprintf("at most %s", percent(c.Max))
		default:
			policy, outside = "none", document.Undefined()
		}
		table.Add(document.Text(name), document.Percent(c.Nominal), percent(c.Realised), document.Text(policy), outside)
	}
	return unlessEmpty(fmt.Sprintf("Weight by class (n = %d)", s.Scored), "D follows an outside specification, H is our own heuristic, and M is model-assisted.", table)
}

func methodsSection(s analysis.Sensitivity) document.Document {
	table := variantTable("Choice", s.K)
	for _, m := range s.Methods {
		table.Add(variantRow(document.Text(m.ID), m.Statistics, m.Agreement)...)
	}
	return unlessEmpty("Other choices of method", "Correlations and shifts are over the sites that both methods score.", table)
}

func sweepSection(s analysis.Sensitivity) document.Document {
	table := variantTable("Weight", s.K)
	for _, step := range s.Sweep.Steps {
		table.Add(variantRow(figure(&step.Weight), step.Statistics, step.Agreement)...)
	}
	return unlessEmpty(fmt.Sprintf("Sweeping the weight of %s (%s in the rubric)", s.Sweep.ID, figure(&s.Sweep.Weight)), "", table)
}

func redundancySection(r analysis.Redundancy) document.Document {
	const strongest = 10
	pairs := document.Table{Columns: []string{"Check", "and", "n", "Correlation"}}
	for _, p := range r.Pairs[:min(strongest, len(r.Pairs))] {
		if p.Correlation != nil {
			pairs.Add(document.Text(p.A), document.Text(p.B), document.Int(p.N), correlation(p.Correlation))
		}
	}
	alphas := document.Table{Columns: []string{"Category", "Checks", "n", "Alpha", "Note"}}
	for _, c := range r.Categories {
		alphas.Add(document.Text(c.Category), document.Int(c.Checks), document.Int(c.N), correlation(c.Alpha), document.Text(c.Note))
	}
	if !slices.ContainsFunc(r.Categories, func(c analysis.Consistency) bool { return c.Note != "" }) {
		alphas.Columns = alphas.Columns[:4]
		for i, row := range alphas.Rows {
			alphas.Rows[i] = row[:4]
		}
	}
	return append(unlessEmpty(fmt.Sprintf("The most alike of %s of checks", document.Count(len(r.Pairs), "pair")), "", pairs),
		unlessEmpty("Consistency within categories (Cronbach's alpha)", "", alphas)...)
}

func exclusionBiasSection(e analysis.ExclusionBias) document.Document {
	if e.Audited == 0 {
		return nil
	}
	bounds := document.Table{Columns: []string{"Assuming none, then all, of", "Low", "High"}}
	bounds.Add(document.Text("the unobserved points of the excluded sites"), score(e.Bounds.Low), score(e.Bounds.High))
	bounds.Add(document.Text("the unobserved points of every site"), score(e.AllBounds.Low), score(e.AllBounds.High))
	bounds.Add(document.Text("the 100 points of each excluded site"), score(e.CrudeBounds.Low), score(e.CrudeBounds.High))
	thresholds := statisticsTable("Least confidence")
	for _, t := range e.Thresholds {
		thresholds.Add(statisticsRow(t.Statistics, document.Text(t.MinConfidence))...)
	}
	d := append(unlessEmpty(fmt.Sprintf("Bounds on the mean of all audited sites (n = %d)", e.Audited), "", bounds),
		unlessEmpty("Headlines at each threshold of confidence", "", thresholds)...)
	if e.Excluded == 0 {
		return d
	}
	rates := func(by string, rows []analysis.ExclusionRate) document.Table {
		table := document.Table{Columns: []string{by, "Excluded", "of", "Rate"}}
		for _, r := range rows {
			table.Add(document.Text(r.Name), document.Int(r.Excluded), document.Int(r.N), document.Percent(r.Rate))
		}
		return table
	}
	adoption := document.Table{Columns: []string{"Check", "Included pass", "unknown", "Excluded pass", "unknown"}}
	for _, a := range e.Adoption {
		adoption.Add(document.Text(a.Check), percent(a.Included.Share), document.Int(a.Included.Unknown), percent(a.Excluded.Share), document.Int(a.Excluded.Unknown))
	}
	return slices.Concat(d, unlessEmpty("Exclusions by reason", "", rates("Reason", e.Reasons)), unlessEmpty("Exclusions by cohort", "", rates("Cohort", e.Cohorts)),
		unlessEmpty(fmt.Sprintf("Adoption among the included (n = %d) and the excluded (n = %d)", e.Audited-e.Excluded, e.Excluded), "", adoption))
}
