package analysis

import (
	"context"
	"errors"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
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

	// Every pair is checked before any wave is read, so that a refusal comes at once.
	panel := Panel{Warnings: []string{}}
	for i := range len(waves) - 1 {
		earlier, later := waves[i].Wave(), waves[i+1].Wave()
		warnings, err := checkComparable(earlier, later, rubric, options.AllowMissing)
		if err != nil {
			return Panel{}, incomparableError(i, earlier, later, err)
		}
		panel.Warnings = append(panel.Warnings, warnings...)
	}

	l := loader{options: options, keepCredits: true}
	var earlier *Scores
	for i, wave := range waves {
		later, err := l.loadOne(ctx, wave, rubric)
		if err != nil {
			return Panel{}, err
		}
		panel.Waves = append(panel.Waves, PanelWave{Basis: later.basis(), Statistics: later.standing.statistics()})
		panel.Warnings = append(panel.Warnings, later.Warnings()...)

		if earlier != nil {
			pair := pairWaves(earlier, later)
			if pair.auditedInBoth == 0 {
				return Panel{}, incomparableError(i-1, earlier.wave, later.wave, errors.New("no site was audited in both"))
			}
			step, err := pair.step(ctx, options)
			if err != nil {
				return Panel{}, err
			}
			panel.Steps = append(panel.Steps, step)
		}
		earlier = later
	}
	return panel, nil
}

// incomparableError refuses the wave at an index of the panel and the one after it.
func incomparableError(index int, earlier, later finding.Wave, why error) error {
	return badinput.Errorf("waves %d (%s) and %d (%s) cannot be compared: %w", index+1, earlier.ID, index+2, later.ID, why)
}

// wavePair is two consecutive waves, with their sites matched by key.
type wavePair struct {
	earlier       *Scores
	later         *Scores
	auditedInBoth int
	scoredInBoth  []pairedSite
}

// pairedSite is one site's index in each of two waves.
type pairedSite struct{ earlier, later int }

func pairWaves(earlier, later *Scores) wavePair {
	indexOf := make(map[string]int, len(earlier.sites))
	for i, site := range earlier.sites {
		indexOf[site.key] = i
	}

	pair := wavePair{earlier: earlier, later: later}
	for j, site := range later.sites {
		i, ok := indexOf[site.key]
		if !ok {
			continue
		}
		pair.auditedInBoth++
		if earlier.totals[i].Included() && later.totals[j].Included() {
			pair.scoredInBoth = append(pair.scoredInBoth, pairedSite{earlier: i, later: j})
		}
	}
	return pair
}

// scores returns both scores of each site that is scored in both waves.
func (p wavePair) scores() *stats.Pairs {
	before := make([]float64, len(p.scoredInBoth))
	after := make([]float64, len(p.scoredInBoth))
	for n, site := range p.scoredInBoth {
		before[n] = p.earlier.totals[site.earlier].Score
		after[n] = p.later.totals[site.later].Score
	}
	return stats.Pair(before, after)
}

func (p wavePair) step(ctx context.Context, options Options) (PanelStep, error) {
	paired := len(p.scoredInBoth)
	scores := p.scores()
	draws, fewerDraws := options.planDraws(pairedBootstrap, paired)
	intervals, err := scores.Bootstrap(ctx, draws)
	if err != nil {
		return PanelStep{}, err
	}

	before, after := p.earlier.standing.statistics(), p.later.standing.statistics()
	meanChange := scores.MeanDifference()
	step := PanelStep{
		From:          p.earlier.wave.ID,
		To:            p.later.wave.ID,
		Paired:        paired,
		Entered:       after.N - paired,
		Left:          before.N - paired,
		OverallChange: difference(before.Mean, after.Mean),
		MeanChange:    defined(meanChange),
		Low:           defined(intervals.Mean.Low),
		High:          defined(intervals.Mean.High),
		Draws:         draws.N,
		Seed:          draws.Seed,
		Spearman:      defined(scores.Spearman()),
		Limits:        newLimits(meanChange, stats.SD(scores.Differences())),
		Checks:        p.checkChanges(),
	}

	// With the same sites in both waves, the two changes are one figure, though they may have been rounded differently.
	if step.Entered+step.Left == 0 {
		step.OverallChange = step.MeanChange
	}
	step.Composition = difference(step.MeanChange, step.OverallChange)
	step.Notes = nonEmpty(fewerDraws, undefinedFiguresNote(step))
	return step, nil
}

func newLimits(mean, sd float64) Limits {
	return Limits{
		Low:  defined(mean - limitsOfAgreement*sd),
		High: defined(mean + limitsOfAgreement*sd),
		SD:   defined(sd),
	}
}

// undefinedFiguresNote says why some of a step's figures do not exist, or is empty when they all do.
func undefinedFiguresNote(step PanelStep) string {
	switch {
	case step.Paired == 0:
		return "No site is scored in both waves, so real change cannot be told from a changed sample."
	case step.Paired == 1:
		return "Only one site is scored in both waves, so there is no interval, correlation or limit of agreement."
	case step.Spearman == nil:
		return "The paired sites all tie in at least one wave, so there is no rank correlation."
	}
	return ""
}

func (p wavePair) checkChanges() []CheckChange {
	checks := p.earlier.scorer.Checks()
	tallies := make([]transitionTally, len(checks))
	for _, site := range p.scoredInBoth {
		before := p.earlier.scorer.ScoreAt(p.earlier.sheet, site.earlier)
		after := p.later.scorer.ScoreAt(p.later.sheet, site.later)
		for i := range tallies {
			tallies[i].add(before.Checks[i], after.Checks[i])
		}
	}

	changes := make([]CheckChange, len(checks))
	for i, check := range checks {
		changes[i] = tallies[i].change(check.Check)
	}
	return changes
}

// transitionTally counts how one check's credit moved between two waves.
type transitionTally struct {
	unseen    int
	gained    int
	lost      int
	agreement stats.Agreement[finding.Status]
}

func (t *transitionTally) add(before, after rubrics.CheckResult) {
	if before.Skipped || after.Skipped {
		t.unseen++
		return
	}
	from, to := statusOfCredit(before.Credit), statusOfCredit(after.Credit)
	t.agreement.Add(from, to)
	if from == to {
		return
	}
	if after.Credit > before.Credit {
		t.gained++
	} else {
		t.lost++
	}
}

func (t *transitionTally) change(id string) CheckChange {
	c := CheckChange{
		Check:     id,
		N:         t.agreement.N,
		Unseen:    t.unseen,
		Gained:    t.gained,
		Lost:      t.lost,
		Agreement: defined(t.agreement.Observed()),
		Kappa:     defined(t.agreement.Kappa()),
	}
	switch {
	case c.N == 0:
		c.Note = "The check was seen in both waves at no paired site."
	case c.Kappa == nil:
		c.Note = "Every site got the same verdict both times, so there is no agreement beyond chance to measure."
	}
	return c
}
