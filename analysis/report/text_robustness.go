package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// A site's place in the top is called secure when it holds in this share of the draws.
const secureShare = 0.95

// robustnessSentences say in plain words what is and is not robust.
func robustnessSentences(s analysis.Sensitivity) document.Bullets {
	lines := []string{samplingSentence(s.Bootstrap)}
	if s.Scored > 1 {
		lines = append(lines, perturbationSentences(s), relianceSentence(s), influenceSentence(s.Weights), sweepSentence(s))
	}
	lines = append(lines, methodSentences(s), exclusionSentences(s.Exclusion), classSentence(s.Classes))
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func samplingSentence(b analysis.Bootstrap) string {
	switch b.N {
	case 0:
		return "No site is scored, so there is neither a headline nor a ranking to test."
	case 1:
		return fmt.Sprintf("Only one site is scored, at %s, so there is neither an interval nor a ranking to test.", score(b.Mean.Value))
	}
	return fmt.Sprintf("The %d scored sites have a mean of %s%s and a median of %s%s.", b.N,
		score(b.Mean.Value), interval(b.Mean.Low, b.Mean.High, score), score(b.Median.Value), interval(b.Median.Low, b.Median.High, score))
}

func perturbationSentences(s analysis.Sensitivity) string {
	top, secure, widths := 0, 0, make([]float64, len(s.Ranks))
	for i, r := range s.Ranks {
		if widths[i] = r.P95 - r.P05; r.Rank <= s.K {
			if top++; r.TopShare >= secureShare {
				secure++
			}
		}
	}
	widest := s.Ranks[slices.Index(widths, slices.Max(widths))]
	slices.Sort(widths)
	varied := fmt.Sprintf("when every weight varies by up to %.0f%%", 100*s.Perturbation.Spread)
	draws := document.Count(s.Perturbation.Draws, "draw")
	typical := "keep their rank"
	if places := int(math.Ceil(widths[(len(widths)-1)/2])); places > 0 {
		typical = "stay within a range of " + document.Count(places, "place")
	}
	spread := fmt.Sprintf("From the 5th to the 95th percentile, at least half of the %d sites %s, and none ranges further than %s, from rank %s to %s.",
		len(s.Ranks), typical, widest.Site, document.Number(widest.P05, 0), document.Number(widest.P95, 0))
	if widest.P05 == widest.P95 {
		spread = fmt.Sprintf("Each of the %d ranks is the same from the 5th to the 95th percentile.", len(s.Ranks))
	}
	switch {
	case top == len(s.Ranks) && top == s.Scored:
		return fmt.Sprintf("All %d sites are in the top %d, so it says nothing %s. %s", top, s.K, varied, spread)
	case secure == top:
		return fmt.Sprintf("The top %d is robust %s: each of its %s stays there in at least 95%% of %s. %s", s.K, varied, document.Count(top, "site"), draws, spread)
	}
	return fmt.Sprintf("The top %d is not settled %s: %d of its %s %s there in at least 95%% of %s. %s",
		s.K, varied, secure, document.Count(top, "site"), verb(secure, "stays", "stay"), draws, spread)
}

func relianceSentence(s analysis.Sensitivity) string {
	checks := slices.DeleteFunc(byShift(s.LeaveOneOut), func(o analysis.Omission) bool { return o.Kind != analysis.KindCheck || o.MeanRankShift == nil })
	switch {
	case len(checks) == 0:
		return ""
	case *checks[0].MeanRankShift == 0:
		return "Leaving out any one check changes no rank."
	}
	most, aside := checks[0], ""
	if most.Spearman != nil {
		aside = fmt.Sprintf("Spearman %s; ", correlation(most.Spearman))
	}
	return fmt.Sprintf("Leaving out one check shifts ranks most for %s: by %s places on average (%sn = %d).", most.ID, score(most.MeanRankShift), aside, most.Paired)
}

// byShift puts first the omissions that move the ranking most.
func byShift(omissions []analysis.Omission) []analysis.Omission {
	shift := func(o analysis.Omission) float64 { return *cmp.Or(o.MeanRankShift, new(-1.0)) }
	return slices.SortedStableFunc(slices.Values(omissions), func(a, b analysis.Omission) int { return cmp.Compare(shift(b), shift(a)) })
}

func influenceSentence(weights []analysis.EffectiveWeight) string {
	if weights[0].Influence == nil {
		return "All scored sites have the same raw total, so no check has any influence on it."
	}
	gap := func(w analysis.EffectiveWeight) float64 { return math.Abs(*w.Influence - w.Nominal) }
	most := slices.MaxFunc(weights, func(a, b analysis.EffectiveWeight) int { return cmp.Compare(gap(a), gap(b)) })
	if gap(most) < 0.01 {
		return "Each check accounts for its own share of the differences between sites, to within a percentage point."
	}
	return fmt.Sprintf("Weight and influence differ most for %s: it has %s of the weight and accounts for %s of the variance between sites (n = %d).",
		most.Check, document.Percent(most.Nominal), percent(most.Influence), most.N)
}

func sweepSentence(s analysis.Sensitivity) string {
	w := s.Sweep
	if w.FirstChange == nil {
		if w.Steps[0].Top.Before == s.Scored {
			return ""
		}
		text := fmt.Sprintf("The top %d holds the same sites at all %d weights that were tried for %s, from %s to %s.", s.K, len(w.Steps), w.ID, figure(&w.From), figure(&w.To))
		if slices.ContainsFunc(s.Weights, func(e analysis.EffectiveWeight) bool {
			return e.Check == w.ID && e.Nominal > 0 && e.Influence != nil && *e.Influence == 0
		}) {
			text += " That says little: the check accounts for none of the differences between these sites."
		}
		return text
	}
	var turns []string
	if w.ChangeBelow != nil {
		turns = append(turns, fmt.Sprintf("down to %s", figure(w.ChangeBelow)))
	}
	if w.ChangeAbove != nil {
		turns = append(turns, fmt.Sprintf("up to %s", figure(w.ChangeAbove)))
	}
	text := fmt.Sprintf("Between %s and %s, the top %d first changes when the weight of %s goes from %s %s.",
		figure(&w.From), figure(&w.To), s.K, w.ID, figure(&w.Weight), strings.Join(turns, " or "))
	if math.Abs(*w.FirstChange-w.Weight) < 1.5*w.Precision {
		text += " That is the smallest step tried: sites tie at the edge of the top, or nearly."
	}
	return text
}

func methodSentences(s analysis.Sensitivity) string {
	choices := slices.DeleteFunc(slices.Clone(s.Methods), func(m analysis.MethodChoice) bool { return m.Median == nil })
	median := s.Bootstrap.Median.Value
	if median == nil || len(choices) == 0 {
		return ""
	}
	most := slices.MaxFunc(choices, func(a, b analysis.MethodChoice) int {
		return cmp.Compare(math.Abs(*a.Median-*median), math.Abs(*b.Median-*median))
	})
	text := fmt.Sprintf("Of %s of method, the median moves most if %s: from %s to %s (n = %d).",
		document.Count(len(choices), "other choice"), most.Change, score(median), score(most.Median), most.N)
	if *most.Median == *median {
		text = fmt.Sprintf("None of %s of method moves the median.", document.Count(len(choices), "other choice"))
	}
	if choices = slices.DeleteFunc(choices, func(m analysis.MethodChoice) bool { return m.Spearman == nil }); len(choices) > 0 {
		if least := slices.MinFunc(choices, func(a, b analysis.MethodChoice) int { return cmp.Compare(*a.Spearman, *b.Spearman) }); *least.MaxRankShift > 0 {
			text += fmt.Sprintf(" The ranking changes most if %s (Spearman %s; n = %d).", least.Change, correlation(least.Spearman), least.Paired)
		}
	}
	return text
}

func exclusionSentences(e analysis.ExclusionBias) string {
	if e.Audited == 0 {
		return ""
	}
	text := fmt.Sprintf("%d of %s (%s) %s excluded. Had %s been seen in full, the mean of all %d could be anywhere from %s.",
		e.Excluded, document.Count(e.Audited, "audited site"), percent(e.Rate), verb(e.Excluded, "is", "are"), verb(e.Excluded, "it", "they"),
		e.Audited, span(e.Bounds.Low, e.Bounds.High, score))
	if e.Excluded == 0 {
		text = "No audited site is excluded."
	}
	if all := span(e.AllBounds.Low, e.AllBounds.High, score); all != span(e.Bounds.Low, e.Bounds.High, score) {
		text += fmt.Sprintf(" Counting what we could not see at the scored sites too, the mean could be anywhere from %s.", all)
	}
	return text
}

func classSentence(classes []analysis.ClassShare) string {
	var breaches []string
	for _, c := range classes {
		if c.Outside > 0 {
			breaches = append(breaches, fmt.Sprintf("for class %s at %d of %s", *c.Class, c.Outside, document.Count(c.N, "scored site")))
		}
	}
	if breaches == nil {
		return ""
	}
	return fmt.Sprintf("The weight as it is realised breaks the rubric's class policy %s.", series(breaches, len(breaches)))
}
