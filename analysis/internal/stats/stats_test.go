package stats

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

var undefined = math.NaN()

func expectNear(t *testing.T, label string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-12 {
		t.Errorf("%s = %v, want %v", label, got, want)
	}
}

// The expected figures are SciPy 1.10.1's.
func TestCorrelationsMatchSciPy(t *testing.T) {
	for name, c := range map[string]struct {
		x, y              []float64
		spearman, kendall float64
	}{
		"none":               {nil, nil, undefined, undefined},
		"one":                {[]float64{57}, []float64{60.3}, undefined, undefined},
		"two reversed":       {[]float64{15, 81}, []float64{70, 20}, -1, -1},
		"constant":           {[]float64{40, 40, 40}, []float64{10, 20, 30}, undefined, undefined},
		"no ties":            {[]float64{15, 42, 57, 63, 81}, []float64{18, 50, 60.3, 59, 84}, 0.9, 0.8},
		"reversed with ties": {[]float64{10, 10, 20, 20, 20, 30}, []float64{30, 30, 20, 20, 20, 10}, -1, -1},
		"heavy ties": {
			[]float64{28, 28, 28, 28, 10, 10, 65, 28, 30, 30, 10, 28}, []float64{30, 30, 30, 33, 12, 12, 60, 30, 30, 35, 12, 27},
			0.8744495835104831, 0.8214799971933826,
		},
	} {
		pairs := Pair(c.x, c.y)
		expectNear(t, name+" Spearman", pairs.Spearman(), c.spearman)
		expectNear(t, name+" Kendall", pairs.Kendall(), c.kendall)
	}
}

func TestSummariesMatchSciPy(t *testing.T) {
	x := []float64{10, 22, 28, 31, 47, 65}
	for p, want := range map[float64]float64{0: 10, 0.25: 23.5, 0.5: 29.5, 0.75: 43, 1: 65} {
		expectNear(t, "quantile", Quantile(x, p), want)
	}
	expectNear(t, "sd", SD(x), 19.467066205945535)
	expectNear(t, "sd of one", SD(x[:1]), undefined)
	expectNear(t, "mean of none", Mean(nil), undefined)
	expectNear(t, "median of none", Quantile(x[:0], 0.5), undefined)
	for _, c := range []struct {
		k, n      int
		low, high float64
	}{
		{6, 103, 0.026968497328357148, 0.12130221139792421},
		{0, 20, 0, 0.16112515805281935},
		{20, 20, 0.8388748419471808, 1},
		{0, 0, undefined, undefined},
	} {
		low, high := Wilson(c.k, c.n)
		expectNear(t, "Wilson low", low, c.low)
		expectNear(t, "Wilson high", high, c.high)
	}
}

func TestRanksIgnoreRoundingNoise(t *testing.T) {
	tenth := 0.1 // a variable, since the compiler would add constants exactly
	got := Rank([]float64{0.3, 100, undefined, tenth + 0.2, 0})
	want := []int32{2, 1, 0, 2, 4}
	if !slices.Equal(got, want) {
		t.Errorf("ranks = %v, want %v", got, want)
	}
	expectNear(t, "correlation with noise", Pearson([]float64{0.3, tenth + 0.2}, []float64{1, 2}), undefined)
}

func TestAlphaAndKappa(t *testing.T) {
	expectNear(t, "alpha of copies", Alpha([][]float64{{0, 1, 1, 0}, {0, 1, 1, 0}}), 1)
	expectNear(t, "alpha of independent items", Alpha([][]float64{{0, 1, 1, 0}, {0, 1, 0, 1}}), 0)
	expectNear(t, "alpha of a constant total", Alpha([][]float64{{0, 1}, {1, 0}}), undefined)

	var ratings, unanimous Agreement[bool]
	for cell, count := range map[[2]bool]int{{true, true}: 20, {true, false}: 5, {false, true}: 10, {false, false}: 15} {
		for range count {
			ratings.Add(cell[0], cell[1])
			unanimous.Add(true, true)
		}
	}
	expectNear(t, "agreement", ratings.Observed(), 0.7)
	expectNear(t, "kappa", ratings.Kappa(), 0.4)
	expectNear(t, "kappa without variation", unanimous.Kappa(), undefined)
}

// tiedScores returns n correlated pairs with many ties on both sides.
func tiedScores(random *rand.Rand, n int) (x, y []float64) {
	for range n {
		level := float64(random.IntN(8))
		x = append(x, level*10)
		y = append(y, level*5+float64(random.IntN(6))*7.5)
	}
	return x, y
}

func TestKendallEqualsCountingEveryCouple(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		x, y := tiedScores(random, random.IntN(40))
		var balance, untiedX, untiedY float64
		for i := range x {
			for j := range i {
				dx := float64(cmp.Compare(x[i], x[j]))
				dy := float64(cmp.Compare(y[i], y[j]))
				balance += dx * dy
				untiedX += dx * dx
				untiedY += dy * dy
			}
		}
		expectNear(t, "tau-b", Pair(x, y).Kendall(), balance/math.Sqrt(untiedX*untiedY))
	}
}

func pairedBootstrap(t *testing.T, pairs *Pairs, draws Draws) PairedIntervals {
	t.Helper()
	intervals, err := pairs.Bootstrap(t.Context(), draws)
	if err != nil {
		t.Fatal(err)
	}
	return intervals
}

func TestAReplicateEqualsTheStatisticOfItsResample(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for seed := range int64(50) {
		pairs := Pair(tiedScores(random, 2+random.IntN(30)))
		draws := Draws{N: 1, Seed: seed}

		// Spell out the one resample that the bootstrap will draw.
		var x, y []float64
		err := draws.Run(t.Context(), func() Worker {
			return func(_ int, source *rand.PCG) {
				counts := make([]uint8, len(pairs.xLevel))
				resample(counts, source)
				for i, count := range counts {
					x = append(x, slices.Repeat([]float64{pairs.x.scores[pairs.xLevel[i]]}, int(count))...)
					y = append(y, slices.Repeat([]float64{pairs.y.scores[pairs.yLevel[i]]}, int(count))...)
				}
			}
		})
		if err != nil {
			t.Fatal(err)
		}

		got := pairedBootstrap(t, pairs, draws)
		expectNear(t, "Spearman", got.Spearman.Low, Pair(x, y).Spearman())
		expectNear(t, "mean", got.Mean.Low, quantum.Round(Mean(y)-Mean(x)))
		slices.Sort(x)
		slices.Sort(y)
		expectNear(t, "median", got.Median.Low, Quantile(y, 0.5)-Quantile(x, 0.5))
	}
}

func TestBootstrapIgnoresCoresAndOrder(t *testing.T) {
	x, y := tiedScores(rand.New(rand.NewPCG(3, 3)), 300)
	cores := runtime.GOMAXPROCS(1)
	defer runtime.GOMAXPROCS(cores)
	first := pairedBootstrap(t, Pair(x, y), Draws{N: 500, Seed: 1})

	runtime.GOMAXPROCS(5)
	slices.Reverse(x)
	slices.Reverse(y)
	again := pairedBootstrap(t, Pair(x, y), Draws{N: 500, Seed: 1})
	other := pairedBootstrap(t, Pair(x, y), Draws{N: 500, Seed: 2})
	if first != again || first == other {
		t.Errorf("seed 1 gave %v and %v, seed 2 %v", first, again, other)
	}
}

func TestBootstrapOfTheMeanNearsTheNormalInterval(t *testing.T) {
	x, _ := tiedScores(rand.New(rand.NewPCG(4, 4)), 400)
	slices.Sort(x)
	mean, _, err := Bootstrap(t.Context(), x, Draws{N: 4000, Seed: 1})
	margin := 1.96 * SD(x) / 20
	if err != nil || math.Abs(mean.Low-(Mean(x)-margin)) > 0.2 || math.Abs(mean.High-(Mean(x)+margin)) > 0.2 {
		t.Errorf("interval %v, %v; want %v ± %v", mean, err, Mean(x), margin)
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, _, err := Bootstrap(stopped, x, Draws{N: 10}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled bootstrap returned %v", err)
	}
}
