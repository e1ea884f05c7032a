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
	type ticket struct {
		lot   uint64
		index int
	}
	cohorts := map[string][]ticket{}
	for i := range w.Len() {
		site := w.Site(i)
		cohorts[site.Cohort] = append(cohorts[site.Cohort], ticket{lot(seed, site.Key), i})
	}

	// Each cohort gets the whole part of its share, and the largest remainders get the places left.
	names := slices.Sorted(maps.Keys(cohorts))
	remainder := func(name string) int { return n * len(cohorts[name]) % w.Len() }
	slices.SortStableFunc(names, func(a, b string) int {
		if order := cmp.Compare(remainder(b), remainder(a)); order != 0 {
			return order
		}
		return cmp.Compare(lot(seed, a), lot(seed, b))
	})
	left := n
	for _, tickets := range cohorts {
		left -= n * len(tickets) / w.Len()
	}
	var drawn []int
	var missed []string
	for i, name := range names {
		tickets := cohorts[name]
		places := n * len(tickets) / w.Len()
		if i < left {
			places++
		}
		if places == 0 {
			missed = append(missed, name)
		}
		slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.lot, b.lot) })
		for _, t := range tickets[:places] {
			drawn = append(drawn, t.index)
		}
	}
	slices.Sort(drawn)

	sample := *w
	sample.sites.records = make([]string, n)
	for i, index := range drawn {
		sample.sites.records[i] = w.sites.records[index]
	}
	if len(missed) > 0 {
		sample.Warnings = append(slices.Clone(w.Warnings),
			fmt.Sprintf("the sample is too small for %d of the %d cohorts to have a site in it, such as %s", len(missed), len(names), quote(missed[0])))
	}
	return &sample, nil
}

// lot is a name's place in the order that a seed draws.
func lot(seed int64, name string) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, name))
	return binary.BigEndian.Uint64(sum[:])
}
