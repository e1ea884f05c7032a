package waves

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// Sample returns a wave of n of the sites, in their listed order, with each cohort in
// proportion to its size. The draw depends on the seed and the sites' keys, not on their order.
func (w *Wave) Sample(n int, seed int64) (*Wave, error) {
	if n < 1 || n > w.Len() {
		return nil, badinput.Errorf("cannot sample %d of %d sites; choose from 1 to %d", n, w.Len(), w.Len())
	}

	strata := w.strata(seed)
	allocate(strata, n, w.Len(), seed)

	var drawn []int
	var unsampled []string
	for _, s := range strata {
		if s.quota == 0 {
			unsampled = append(unsampled, s.cohort)
		}
		slices.SortFunc(s.members, func(a, b candidate) int { return cmp.Compare(a.rank, b.rank) })
		for _, member := range s.members[:s.quota] {
			drawn = append(drawn, member.index)
		}
	}
	slices.Sort(drawn)

	sample := *w
	sample.sites.records = make([]string, n)
	for i, index := range drawn {
		sample.sites.records[i] = w.sites.records[index]
	}
	if len(unsampled) > 0 {
		const format = "the sample is too small for %d of the %d cohorts to have a site in it, such as %s"
		warning := fmt.Sprintf(format, len(unsampled), len(strata), quote(unsampled[0]))
		sample.Warnings = append(slices.Clone(w.Warnings), warning)
	}
	return &sample, nil
}

// stratum is the sites of one cohort.
type stratum struct {
	cohort  string
	members []candidate
	quota   int // how many of them the sample takes
}

// candidate is a site that may be drawn. Those of the lowest rank in their stratum are.
type candidate struct {
	index int // in the wave's list
	rank  uint64
}

// strata groups the sites by cohort, in the order of the cohorts' names.
func (w *Wave) strata(seed int64) []stratum {
	byCohort := map[string][]candidate{}
	for i := range w.Len() {
		site := w.Site(i)
		byCohort[site.Cohort] = append(byCohort[site.Cohort], candidate{index: i, rank: randomRank(seed, site.Key)})
	}

	var strata []stratum
	for _, cohort := range slices.Sorted(maps.Keys(byCohort)) {
		strata = append(strata, stratum{cohort: cohort, members: byCohort[cohort]})
	}
	return strata
}

// allocate sets the quotas for a sample of n out of total, by the method of largest remainders: each stratum gets the
// whole part of its share, and the largest remainders get one more. It sorts the strata by remainder; the seed breaks ties.
func allocate(strata []stratum, n, total int, seed int64) {
	remainder := func(s stratum) int { return n * len(s.members) % total }
	slices.SortStableFunc(strata, func(a, b stratum) int {
		if remainder(a) != remainder(b) {
			return cmp.Compare(remainder(b), remainder(a))
		}
		return cmp.Compare(randomRank(seed, a.cohort), randomRank(seed, b.cohort))
	})

	left := n
	for i := range strata {
		strata[i].quota = n * len(strata[i].members) / total
		left -= strata[i].quota
	}
	for i := range left {
		strata[i].quota++
	}
}

// randomRank is a name's place in a random order that depends only on the seed.
func randomRank(seed int64, name string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, name))
	return binary.BigEndian.Uint64(sum[:])
}
