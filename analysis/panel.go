package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Limits of agreement lie this many standard deviations from the mean difference (Bland and Altman).
const limitsOfAgreement = 1.96

// Panel follows the same sites through several waves under one rubric.
type Panel struct {
	Waves    []PanelWave `json:"waves"`
	Steps    []PanelStep `json:"steps"` // one for each consecutive pair
	Warnings []string    `json:"warnings"`
}

// PanelWave is a wave of a panel, with the statistics of all its scored sites.
type PanelWave struct {
	Basis
	Statistics
}

// PanelStep compares two waves on the sites that are scored in both.
type PanelStep struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Paired  int    `json:"paired"`
	Entered int    `json:"entered"` // scored in the later wave alone
	Left    int    `json:"left"`

	OverallChange *float64 `json:"overall_change"` // of the mean of all scored sites: MeanChange + Composition
	MeanChange    *float64 `json:"mean_change"`    // among the paired sites
	Low           *float64 `json:"ci_low"`
	High          *float64 `json:"ci_high"`
	Composition   *float64 `json:"composition"` // the part that is due to who entered and left
	Draws         int      `json:"draws"`
	Seed          int64    `json:"seed"`

	Spearman *float64      `json:"spearman"`
	Limits   Limits        `json:"limits"`
	Checks   []CheckChange `json:"checks"`
	Notes    []string      `json:"notes"`
}

// Limits of agreement are the mean change ± 1.96 standard deviations of the paired sites' changes.
type Limits struct {
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	SD   *float64 `json:"sd"`
}

// CheckChange is how a check's credit moved between none, partial and full at the paired sites.
type CheckChange struct {
	Check     string   `json:"check"`
	N         int      `json:"n"`      // paired sites at which it was seen both times
	Unseen    int      `json:"unseen"` // the other paired sites; a skip is neither a gain nor a loss
	Gained    int      `json:"gained"`
	Lost      int      `json:"lost"`
	Agreement *float64 `json:"agreement"`
	Kappa     *float64 `json:"kappa"` // Cohen's
	Note      string   `json:"note,omitempty"`
}

// Follow compares each wave with the one before it. It refuses waves whose scores do not mean the same.
func Follow(ctx context.Context, rubric *rubrics.Rubric, options Options, waves ...finding.Source) (Panel, error) {
	if len(waves) < 2 {
		return Panel{}, badinput.Errorf("a panel needs two waves or more")
	}
	var warnings []string
	for i, later := range waves[1:] {
		doubts, err := comparability(waves[i].Wave(), later.Wave(), rubric, options.AllowMissing)
		if err != nil {
			return Panel{}, cannotCompare(i, waves[i].Wave(), later.Wave(), err)
		}
		warnings = append(warnings, doubts...)
	}
	var panel Panel
	var earlier *Scores
	for i, wave := range waves {
		all, err := reading{Options: options, credits: true}.load(ctx, wave, rubric)
		if err != nil {
			return Panel{}, err
		}
		later := all[0]
		panel.Waves, warnings = append(panel.Waves, PanelWave{later.basis(), later.standing.statistics()}), append(warnings, later.Warnings()...)
		if earlier != nil {
			pairs, shared := pairUp(earlier, later)
			if !shared {
				return Panel{}, cannotCompare(i-1, earlier.wave, later.wave, errors.New("no site was audited in both"))
			}
			step, err := panelStep(ctx, earlier, later, pairs, options)
			if err != nil {
				return Panel{}, err
			}
			panel.Steps = append(panel.Steps, step)
		}
		earlier = later
	}
	panel.Warnings = sentences(warnings...)
	return panel, nil
}

func cannotCompare(index int, earlier, later finding.Wave, why error) error {
	return badinput.Errorf("waves %d (%s) and %d (%s) cannot be compared: %w", index+1, earlier.ID, index+2, later.ID, why)
}

// comparability refuses what would pass for change at every site, and warns of what might.
func comparability(earlier, later finding.Wave, rubric *rubrics.Rubric, allowMissing bool) (warnings []string, err error) {
	if earlier.Vertical != later.Vertical {
		return nil, fmt.Errorf("one vertical is %s and the other %s, so their scores come from different checks", earlier.Vertical, later.Vertical)
	}
	var revised, onlyOnce []string
	for _, id := range rubric.Scorer(earlier.Vertical).Reads() {
		before := describe(earlier, id)
		after := describe(later, id)
		switch inEarlier, inLater := slices.Contains(earlier.Collected, id), slices.Contains(later.Collected, id); {
		case inEarlier != inLater:
			onlyOnce = append(onlyOnce, id)
		case inEarlier && before.Revision != after.Revision:
			revised = append(revised, fmt.Sprintf("%s (%d and %d)", id, before.Revision, after.Revision))
		}
	}
	switch {
	case revised != nil:
		return nil, fmt.Errorf("they were judged by different revisions of %s; run recheck on both", strings.Join(revised, ", "))
	case onlyOnce != nil && !allowMissing:
		return nil, fmt.Errorf("only one of them collected %s, which would pass for change; use a rubric without them, or pass --allow-missing", strings.Join(onlyOnce, ", "))
	}
	warn := func(applies bool, format string, args ...any) {
		if applies {
			warnings = append(warnings, fmt.Sprintf("waves %s and %s: ", earlier.ID, later.ID)+fmt.Sprintf(format, args...))
		}
	}
	const confounded = ", so some of the change may be in the measuring"
	first, second := earlier.Provenance, later.Provenance
	crawled := len(earlier.Collectors) > 0 && len(later.Collectors) > 0
	warn(onlyOnce != nil, "only one collected %s"+confounded, strings.Join(onlyOnce, ", "))
	warn(!crawled && len(earlier.Collectors)+len(later.Collectors) > 0, "one was crawled and the other imported"+confounded)
	warn(crawled && earlier.PagesPerSite != later.PagesPerSite, "pages_per_site is %d and then %d"+confounded, earlier.PagesPerSite, later.PagesPerSite)
	warn(crawled && earlier.MaxRedirects != later.MaxRedirects, "max_redirects is %d and then %d"+confounded, earlier.MaxRedirects, later.MaxRedirects)
	warn(crawled && first.BotList != second.BotList, "the list of bots is %s and then %s"+confounded, first.BotList, second.BotList)
	warn(crawled && second.LastScan.Before(first.FirstScan), "the second was crawled before the first, so changes run backwards in time")
	return warnings, nil
}

// pairUp lists the positions, in either wave, of the sites that both score.
func pairUp(earlier, later *Scores) (pairs [][2]int, sharedAny bool) {
	position := make(map[string]int, len(earlier.sites))
	for i, at := range earlier.sites {
		position[at.key] = i
	}
	for j, at := range later.sites {
		if i, shared := position[at.key]; shared {
			if sharedAny = true; earlier.totals[i].Included() && later.totals[j].Included() {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	return pairs, sharedAny
}

func panelStep(ctx context.Context, earlier, later *Scores, pairs [][2]int, options Options) (PanelStep, error) {
	x, y := make([]float64, len(pairs)), make([]float64, len(pairs))
	for n, pair := range pairs {
		x[n], y[n] = earlier.totals[pair[0]].Score, later.totals[pair[1]].Score
	}
	paired := stats.Pair(x, y)
	draws, fewer := options.draws("the bootstrap", usualResamples, len(pairs), comparisonBudget)
	intervals, err := paired.Bootstrap(ctx, draws)
	if err != nil {
		return PanelStep{}, err
	}
	before, after, changes := earlier.standing.statistics(), later.standing.statistics(), paired.Differences()
	mean, sd := quantum.Round(stats.Mean(changes)), stats.SD(changes)
	step := PanelStep{
		From: earlier.wave.ID, To: later.wave.ID, Paired: len(pairs), Entered: after.N - len(pairs), Left: before.N - len(pairs),
		OverallChange: difference(before.Mean, after.Mean), MeanChange: defined(mean),
		Low: defined(intervals.Mean.Low), High: defined(intervals.Mean.High), Draws: draws.N, Seed: draws.Seed,
		Spearman: defined(paired.Spearman()), Limits: Limits{defined(mean - limitsOfAgreement*sd), defined(mean + limitsOfAgreement*sd), defined(sd)},
		Checks: checkChanges(earlier, later, pairs), Notes: sentences(fewer),
	}
	if step.Entered+step.Left == 0 { // the two differ at most in their rounding
		step.OverallChange = step.MeanChange
	}
	step.Composition = difference(step.MeanChange, step.OverallChange)
	switch {
	case step.Paired == 0:
		step.Notes = append(step.Notes, "No site is scored in both waves, so real change cannot be told from a changed sample.")
	case step.Paired == 1:
		step.Notes = append(step.Notes, "Only one site is scored in both waves, so there is no interval, correlation or limit of agreement.")
	case step.Spearman == nil:
		step.Notes = append(step.Notes, "The paired sites all tie in at least one wave, so there is no rank correlation.")
	}
	return step, nil
}

func checkChanges(earlier, later *Scores, pairs [][2]int) []CheckChange {
	checks := earlier.scorer.Checks()
	changes, ratings := make([]CheckChange, len(checks)), make([]stats.Agreement[finding.Status], len(checks))
	for _, pair := range pairs {
		then, now := earlier.scorer.ScoreAt(earlier.sheet, pair[0]).Checks, later.scorer.ScoreAt(later.sheet, pair[1]).Checks
		for j := range checks {
			if then[j].Skipped || now[j].Skipped {
				changes[j].Unseen++
				continue
			}
			before, after := statusOf(then[j].Credit), statusOf(now[j].Credit)
			switch ratings[j].Add(before, after); {
			case before == after:
			case now[j].Credit > then[j].Credit:
				changes[j].Gained++
			default:
				changes[j].Lost++
			}
		}
	}
	for j := range changes {
		c := &changes[j]
		c.Check, c.N, c.Agreement, c.Kappa = checks[j].Check, ratings[j].N, defined(ratings[j].Observed()), defined(ratings[j].Kappa())
		switch {
		case c.N == 0:
			c.Note = "The check was seen in both waves at no paired site."
		case c.Kappa == nil:
			c.Note = "Every site got the same verdict both times, so there is no agreement beyond chance to measure."
		}
	}
	return changes
}
