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

// Worker makes the draw with the given index. It is called from one goroutine only, so it can reuse its buffers.
type Worker func(draw int, random *rand.PCG)

// Run makes the draws on all cores, with one worker for each. A draw's random numbers depend only on the seed and its index.
func (d Draws) Run(ctx context.Context, newWorker func() Worker) error {
	source := rand.NewPCG(uint64(d.Seed), 0)
	seeds := make([][2]uint64, d.N)
	for i := range seeds {
		seeds[i] = [2]uint64{source.Uint64(), source.Uint64()}
	}

	var claimed atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), d.N) {
		workers.Go(func() {
			work := newWorker()
			for ctx.Err() == nil {
				draw := int(claimed.Add(1)) - 1
				if draw >= d.N {
					return
				}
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
