package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

type rescoreFlags struct {
	*scoringFlags // its rubric is the baseline
	alternatives  []string
	weights       []string
	save          bool
}

func (a *app) rescoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rescore RUN",
		Short: "Compare other rubrics or weights with the wave's own, with no new crawl",
		Long: `Rescore scores the saved findings under a baseline and under each alternative, and says how far
the headlines and the ranking hold. All --set flags together make one more alternative: the baseline
with those weights. CSV has a row for each rubric; JSON holds everything.`,
		Example: `  sitewave rescore runs/december --rubric sari@v0.3
  sitewave rescore runs/december --set llms.present=3 --set sitemap.present=7
  sitewave rescore runs/december --rubric proposal.yaml --top 25 --save`,
		Args: arguments,
	}
	flags := &rescoreFlags{scoringFlags: addScoringFlagsAs(command, "baseline", "compare with `RUBRIC`, an id@version or a file (default: the wave's own)")}
	command.Flags().StringArrayVar(&flags.alternatives, "rubric", nil, "an alternative `RUBRIC`; repeat the flag for more")
	command.Flags().StringArrayVar(&flags.weights, "set", nil, "give a check or category another weight, as `KEY=WEIGHT`; repeat the flag for more")
	command.Flags().BoolVar(&flags.save, "save", false, "store the scores in the run, beside the old ones")
	command.MarkFlagsOneRequired("rubric", "set")
	completeRubrics(command, "rubric")
	flags.addTop(command)
	flags.addDraws(command, "resample the sites `N` times (default 10000, fewer above 1000 sites)")
	command.RunE = func(command *cobra.Command, args []string) error { return a.rescore(command.Context(), args[0], flags) }
	return command
}

func (a *app) rescore(ctx context.Context, dir string, flags *rescoreFlags) error {
	comparison, compared, err := a.compare(ctx, dir, flags)
	if err != nil {
		return err
	}
	warnings := slices.Clone(comparison.Baseline.Warnings)
	for _, alternative := range comparison.Alternatives {
		warnings = append(warnings, alternative.Warnings...)
	}
	for _, r := range compared[1:] {
		if base := r.Extends(); flags.rubric == "" && base != "" && base != compared[0].Ref() && !slices.Contains(rubrics.Builtin(), r) {
			warnings = append(warnings, fmt.Sprintf("%s is a proposal on %s, but is compared with the wave's own %s; to see only what it changes, name its base with --baseline", r.Ref(), base, compared[0].Ref()))
		}
	}
	a.warn(withoutRepeats(warnings)...)
	if flags.save {
		if err := audit.SaveScores(ctx, dir, comparison.Baseline.FindingSet, compared...); err != nil {
			return err
		}
		for _, alternative := range comparison.Alternatives {
			a.note("Saved the scores under %s in %s.", alternative.Rubric, dir)
		}
	}
	return a.print(document.Result{Value: comparison, Table: comparisonTable(comparison), Text: report.ComparisonText(comparison)})
}

// compare also returns the rubrics. It closes the run, which saving needs to itself.
func (a *app) compare(ctx context.Context, dir string, flags *rescoreFlags) (analysis.Comparison, []*rubrics.Rubric, error) {
	opened, baseline, err := flags.open(ctx, dir)
	if err != nil {
		return analysis.Comparison{}, nil, err
	}
	defer opened.Close()
	if _, isRun := opened.(*audit.Run); flags.save && !isRun {
		return analysis.Comparison{}, nil, badinput.Errorf("%s is a published dataset, which never changes; leave out --save", dir)
	}
	all, err := flags.rubrics(opened.Wave(), baseline)
	if err != nil {
		return analysis.Comparison{}, nil, err
	}
	options, end := a.withProgress(flags.options)
	defer end()
	options.AllowMissing = true // each rubric was fitted above
	comparison, err := analysis.Rescore(ctx, opened, options, all[0], all[1:]...)
	return comparison, all, err
}

// rubrics lists the baseline and its alternatives. The proposal that --set makes has
// the baseline's checks, so it may lack whatever the baseline may.
func (f *rescoreFlags) rubrics(wave finding.Wave, baseline *rubrics.Rubric) ([]*rubrics.Rubric, error) {
	all := []*rubrics.Rubric{baseline}
	for _, name := range f.alternatives {
		alternative, err := rubrics.Library{Stored: wave.Rubrics}.Load(name)
		if err != nil {
			return nil, err
		}
		all = append(all, alternative)
	}
	for _, rubric := range all {
		if _, err := rubric.Fit(wave, f.options.AllowMissing); err != nil {
			return nil, err
		}
	}
	if len(f.weights) == 0 {
		return all, nil
	}
	weights, err := rubrics.ParseWeights(f.weights)
	if err != nil {
		return nil, err
	}
	proposal, err := baseline.Propose(weights)
	if err != nil {
		return nil, err
	}
	// A weight of the other vertical would change nothing, and so look robust.
	counted, scorer := map[string]bool{}, baseline.Scorer(wave.Vertical)
	for _, check := range scorer.Checks() {
		counted[check.Check], counted[check.Category] = true, true
	}
	for _, id := range slices.Sorted(maps.Keys(weights)) {
		if !counted[id] {
			return nil, badinput.Errorf("%s does not score %s in a wave of the %s vertical, so its weight would change nothing", baseline.Ref(), id, wave.Vertical)
		}
	}
	return append(all, proposal), nil
}

func withoutRepeats(lines []string) (distinct []string) {
	for _, line := range lines {
		if !slices.Contains(distinct, line) {
			distinct = append(distinct, line)
		}
	}
	return distinct
}

func comparisonTable(c analysis.Comparison) document.Table {
	contrasts := []string{
		"paired", "top_k", "top_overlap", "max_rank_shift", "mean_rank_shift", "spearman", "kendall",
		"mean_change", "mean_change_ci_low", "mean_change_ci_high", "median_change", "median_change_ci_low", "median_change_ci_high",
	}
	table := document.Table{Columns: slices.Concat([]string{"rubric"}, statisticsColumns, contrasts)}
	table.Add(slices.Concat([]document.Cell{document.Text(c.Baseline.Rubric)}, statisticsCells(c.Baseline.Statistics), exact(make([]*float64, len(contrasts))...))...)
	for _, a := range c.Alternatives {
		mean, median := a.Differences.Mean, a.Differences.Median
		table.Add(slices.Concat([]document.Cell{document.Text(a.Rubric)}, statisticsCells(a.Statistics),
			[]document.Cell{document.Int(a.Paired), document.Int(a.Top.K), document.Int(a.Top.Overlap), document.Optional(a.MaxRankShift, document.Int)},
			exact(a.MeanRankShift, a.Spearman, a.Kendall, mean.Value, mean.Low, mean.High, median.Value, median.Low, median.High))...)
	}
	return table
}
