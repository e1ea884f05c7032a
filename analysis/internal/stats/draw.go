package stats

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
)

// Draws is a seeded experiment that is repeated N times.
type Draws struct {
	N    int
	Seed int64
	Done func() // if set, called after each draw, from any goroutine
}

// Run makes the draws on all cores. Each core calls newWorker once, for a function with
// memory of its own. A draw's random numbers depend only on the seed and its index.
func (d Draws) Run(ctx context.Context, newWorker func() func(draw int, random *rand.PCG)) error {
	seeds, source := make([][2]uint64, d.N), rand.NewPCG(uint64(d.Seed), 0)
	for i := range seeds {
		seeds[i] = [2]uint64{source.Uint64(), source.Uint64()}
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), d.N) {
		workers.Go(func() {
			work := newWorker()
			for draw := int(next.Add(1)) - 1; draw < d.N && ctx.Err() == nil; draw = int(next.Add(1)) - 1 {
				work(draw, rand.NewPCG(seeds[draw][0], seeds[draw][1]))
				if d.Done != nil {
					d.Done()
				}
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
