package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) sensitivityCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sensitivity RUN",
		Short: "Test how far the headlines and ranks depend on sample, weights and method",
		Long: `Sensitivity says what is and is not robust about a wave's scores: intervals on the headlines,
ranks under varied weights, leaving out each check and category, effective weights, other choices
of method, a sweep of one weight, redundancy between checks, and the bias of exclusions.
The same seed gives the same bytes. CSV has a row for each figure.`,
		Example: `  sitewave sensitivity runs/december
  sitewave sensitivity runs/december --sweep llms.present=0..20 --top 25 --format json`,
		Args: arguments,
	}
	flags := addScoringFlags(command)
	flags.addTop(command)
	flags.addDraws(command, "make `N` draws in each experiment (default 10000 resamples and 1000 weightings, fewer above 10000 sites)")
	sweep := command.Flags().String("sweep", "", "move one weight, as `CHECK=FROM..TO` (default: the heaviest check that varies, from 0 to twice its weight)")
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if command.Flags().Changed("sweep") {
			if flags.options.Sweep, err = parseSweep(*sweep); err != nil {
				return err
			}
		}
		scores, err := a.loadScores(command.Context(), flags, args[0])
		if err != nil {
			return err
		}
		options, end := a.withProgress(flags.options)
		result, err := scores.Sensitivity(command.Context(), options)
		if end(); err != nil {
			return err
		}
		return a.print(document.Result{Value: result, Table: sensitivityTable(result), Text: report.SensitivityText(result)})
	}
	return command
}

func parseSweep(text string) (*analysis.SweepRange, error) {
	id, ends, _ := strings.Cut(text, "=")
	first, last, _ := strings.Cut(ends, "..")
	from, badFrom := strconv.ParseFloat(strings.TrimSpace(first), 64)
	to, badTo := strconv.ParseFloat(strings.TrimSpace(last), 64)
	if cmp.Or(badFrom, badTo) != nil || strings.Contains(ends, "...") { // 0...5 would end at .5
		return nil, badinput.Errorf("--sweep %q: want CHECK=FROM..TO, such as llms.present=0..20", text)
	}
	return &analysis.SweepRange{ID: strings.TrimSpace(id), From: from, To: to}, nil
}

// sensitivityTable is the analysis in long form: its parts share no columns.
func sensitivityTable(s analysis.Sensitivity) document.Table {
	table := document.Table{Columns: []string{"section", "id", "figure", "value", "n"}}
	add := func(section, id string, n int, names string, values ...*float64) {
		for i, name := range strings.Fields(names) {
			table.Add(document.Text(section), document.Text(id), document.Text(name), decimal(values[i], -1), document.Int(n))
		}
	}
	count := func(n int) *float64 { return new(float64(n)) }
	variant := func(section, id string, statistics analysis.Statistics, a analysis.Agreement) {
		add(section, id, statistics.N, "mean median top_overlap top_size", statistics.Mean, statistics.Median, count(a.Top.Overlap), count(a.Top.After))
		add(section, id, a.Paired, "spearman kendall mean_rank_shift", a.Spearman, a.Kendall, a.MeanRankShift)
	}
	b, e := s.Bootstrap, s.Exclusion
	add("bootstrap", "mean", b.N, "value ci_low ci_high", b.Mean.Value, b.Mean.Low, b.Mean.High)
	add("bootstrap", "median", b.N, "value ci_low ci_high", b.Median.Value, b.Median.Low, b.Median.High)
	for _, r := range s.Ranks {
		add("ranks", r.Site, s.Scored, "rank p05 p50 p95 top_share", count(r.Rank), &r.P05, &r.P50, &r.P95, &r.TopShare)
	}
	for _, o := range s.LeaveOneOut {
		variant("leave_one_out", o.ID, o.Statistics, o.Agreement)
	}
	for _, w := range s.Weights {
		add("weights", w.Check, w.N, "nominal realised influence", &w.Nominal, w.Realised, w.Influence)
	}
	for _, c := range s.Classes {
		add("classes", optionalText(c.Class).String(), c.N, "nominal realised sites_outside_policy", &c.Nominal, c.Realised, count(c.Outside))
	}
	for _, m := range s.Methods {
		variant("methods", m.ID, m.Statistics, m.Agreement)
	}
	add("sweep", s.Sweep.ID, s.Scored, "first_change change_below change_above", s.Sweep.FirstChange, s.Sweep.ChangeBelow, s.Sweep.ChangeAbove)
	for _, step := range s.Sweep.Steps {
		variant("sweep", s.Sweep.ID+"="+decimal(&step.Weight, -1).String(), step.Statistics, step.Agreement)
	}
	for _, p := range s.Redundancy.Pairs {
		add("redundancy", p.A+" "+p.B, p.N, "correlation", p.Correlation)
	}
	for _, c := range s.Redundancy.Categories {
		add("redundancy", c.Category, c.N, "alpha", c.Alpha)
	}
	add("exclusion", "bounds", e.Audited, "low high", e.Bounds.Low, e.Bounds.High)
	add("exclusion", "all_bounds", e.Audited, "low high", e.AllBounds.Low, e.AllBounds.High)
	add("exclusion", "crude_bounds", e.Audited, "low high", e.CrudeBounds.Low, e.CrudeBounds.High)
	for _, r := range e.Reasons {
		add("exclusion.reasons", r.Name, r.N, "rate", &r.Rate)
	}
	for _, r := range e.Cohorts {
		add("exclusion.cohorts", r.Name, r.N, "rate", &r.Rate)
	}
	for _, t := range e.Thresholds {
		add("exclusion.thresholds", string(t.MinConfidence), t.N, "mean median", t.Mean, t.Median)
	}
	for _, a := range e.Adoption {
		add("exclusion.adoption", a.Check, a.Included.N, "included", a.Included.Share)
		add("exclusion.adoption", a.Check, a.Excluded.N, "excluded", a.Excluded.Share)
	}
	return table
}
