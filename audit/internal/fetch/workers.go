package fetch

import (
	"context"
	"slices"
	"sync"
)

// minWorkers is the fewest sites at once to which a crawl slows down. Fewer would gain little, and one that hangs would stall it.
const minWorkers = 4

// workerPool is a semaphore whose limit can move below its ceiling. It is safe for concurrent use.
type workerPool struct {
	ceiling int

	mu       sync.Mutex
	limit    int
	lowest   int // that the limit has been lowered to, or 0
	busy     int // above the limit after that is lowered, until enough sites have given way
	resuming waitList
	starting waitList
}

// waitList holds a channel for each waiting site, in order. A site is given a worker by closing its channel.
type waitList []chan struct{}

func newWorkerPool(ceiling int) *workerPool { return &workerPool{ceiling: ceiling, limit: ceiling} }

// start waits for a worker for a new site.
func (p *workerPool) start(ctx context.Context) error { return p.acquire(ctx, &p.starting) }

// resume waits for a worker for a site that had one before. It goes ahead of new sites, so that few visits are open at once.
func (p *workerPool) resume(ctx context.Context) error { return p.acquire(ctx, &p.resuming) }

func (p *workerPool) acquire(ctx context.Context, list *waitList) error {
	if err := ctx.Err(); err != nil {
		return err
	}

	granted := make(chan struct{})
	p.mu.Lock()
	*list = append(*list, granted)
	p.grant()
	p.mu.Unlock()

	select {
	case <-granted:
		return nil
	case <-ctx.Done():
		p.withdraw(list, granted)
		return ctx.Err()
	}
}

// withdraw takes a site off a list or, if it was given a worker in the meantime, passes that on.
func (p *workerPool) withdraw(list *waitList, granted chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()

	if i := slices.Index(*list, granted); i >= 0 {
		*list = slices.Delete(*list, i, i+1)
		return
	}
	p.busy--
	p.grant()
}

// grant hands out the free workers. The caller holds the lock.
func (p *workerPool) grant() {
	for _, list := range []*waitList{&p.resuming, &p.starting} {
		for p.busy < p.limit && len(*list) > 0 {
			close((*list)[0])
			*list = (*list)[1:]
			p.busy++
		}
	}
}

func (p *workerPool) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.busy--
	p.grant()
}

// releaseIfOverLimit takes the caller's worker back if more are busy than the limit allows, and reports whether it did.
func (p *workerPool) releaseIfOverLimit() bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.busy <= p.limit {
		return false
	}
	p.busy--
	return true
}

// lowerLimit halves the sites at work, and reports whether it did. It does nothing until the last lowering has taken effect.
func (p *workerPool) lowerLimit() bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.busy > p.limit || p.busy <= minWorkers {
		return false
	}
	p.limit = max(minWorkers, p.busy/2)
	if p.lowest == 0 || p.limit < p.lowest {
		p.lowest = p.limit
	}
	return true
}

// raiseLimit moves the limit a step towards the ceiling.
func (p *workerPool) raiseLimit() {
	p.mu.Lock()
	defer p.mu.Unlock()

	step := max(1, p.limit/8)
	p.limit = min(p.ceiling, p.limit+step)
	p.grant()
}

// SlowedTo returns the fewest sites at once to which our own load has held the client, or 0 if it never has.
func (c *Client) SlowedTo() int {
	workers := c.slots.workers
	workers.mu.Lock()
	defer workers.mu.Unlock()
	return workers.lowest
}

// loweredLimit returns the limit, or 0 if that is at the ceiling.
func (p *workerPool) loweredLimit() int {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.limit == p.ceiling {
		return 0
	}
	return p.limit
}
