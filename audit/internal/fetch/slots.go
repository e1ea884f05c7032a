package fetch

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// maxWaitingSites is how many sites may wait for a full address while those after them in the list go ahead.
	maxWaitingSites = 5000
	// maxPausedSites is how many may sit out a Retry-After without a worker. It is lower, since each holds its replies in memory.
	maxPausedSites = 256
)

// slotPool bounds the sites that are crawled at once, in all and on each address. A site
// that waits for its address gives up its worker meanwhile. It is safe for concurrent use.
type slotPool struct {
	sessions *semaphore.Weighted // those at work and those waiting
	paused   *semaphore.Weighted
	workers  *workerPool
	perIP    int64

	mu        sync.Mutex
	addresses map[string]*sharedAddress // only those in use
}

// sharedAddress is what the sites on one IP address share. Behind a proxy, each host name counts as an address.
type sharedAddress struct {
	key      string
	places   *semaphore.Weighted
	throttle throttle
	users    int // the sites that hold a place or wait for one; guarded by slotPool.mu
}

func newSlotPool(concurrency, perIP int) *slotPool {
	return &slotPool{
		sessions:  semaphore.NewWeighted(int64(concurrency) + maxWaitingSites),
		paused:    semaphore.NewWeighted(maxPausedSites),
		workers:   newWorkerPool(concurrency),
		perIP:     int64(perIP),
		addresses: map[string]*sharedAddress{},
	}
}

// acquire waits for a free worker, and returns a slot that has no address yet. The slot must be released.
func (p *slotPool) acquire(ctx context.Context) (*slot, error) {
	if err := p.sessions.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := p.workers.start(ctx); err != nil {
		p.sessions.Release(1)
		return nil, err
	}
	return &slot{pool: p, hasWorker: true}, nil
}

// addUser returns the address with a key, which the pool keeps until its last user is removed.
func (p *slotPool) addUser(key string) *sharedAddress {
	p.mu.Lock()
	defer p.mu.Unlock()

	address := p.addresses[key]
	if address == nil {
		address = &sharedAddress{key: key, places: semaphore.NewWeighted(p.perIP)}
		p.addresses[key] = address
	}
	address.users++
	return address
}

func (p *slotPool) removeUser(address *sharedAddress) {
	p.mu.Lock()
	defer p.mu.Unlock()

	address.users--
	if address.users == 0 {
		delete(p.addresses, address.key)
	}
}

// slot is one site's hold on a worker and, once that is known, on a place at its address.
type slot struct {
	pool      *slotPool
	hasWorker bool
	address   *sharedAddress
	// keepsWorker is set while the site may hold a browser's tab. If it gave
	// up its worker then, all the workers could go to sites that wait for that tab.
	keepsWorker bool
}

// moveTo gives up the slot's place, and waits for one at another address.
func (s *slot) moveTo(ctx context.Context, key string) error {
	if s.address != nil && s.address.key == key {
		return nil
	}
	s.releaseAddress()

	address := s.pool.addUser(key)
	if address.places.TryAcquire(1) {
		s.address = address
		return nil
	}

	// The address is full, so a site on another address can use the worker.
	s.releaseWorker()
	if err := address.places.Acquire(ctx, 1); err != nil {
		s.pool.removeUser(address)
		return err
	}
	s.address = address
	return s.regainWorker(ctx)
}

// withoutWorker lets another site use the slot's worker during a wait.
func (s *slot) withoutWorker(ctx context.Context, wait func() error) error {
	if s.keepsWorker {
		return wait()
	}

	s.releaseWorker()
	waitErr := wait()
	if err := s.regainWorker(ctx); err != nil {
		return err
	}
	return waitErr
}

// sitOut is like withoutWorker, for a pause that a site asked for.
func (s *slot) sitOut(ctx context.Context, pause func() error) error {
	if !s.pool.paused.TryAcquire(1) {
		return pause()
	}
	defer s.pool.paused.Release(1)
	return s.withoutWorker(ctx, pause)
}

// giveWay waits for another turn if more sites are at work than the limit allows.
func (s *slot) giveWay(ctx context.Context) error {
	if s.keepsWorker || !s.hasWorker || !s.pool.workers.releaseIfOverLimit() {
		return nil
	}
	s.hasWorker = false
	return s.regainWorker(ctx)
}

func (s *slot) regainWorker(ctx context.Context) error {
	if err := s.pool.workers.resume(ctx); err != nil {
		return err
	}
	s.hasWorker = true
	return nil
}

func (s *slot) release() {
	s.releaseAddress()
	s.releaseWorker()
	s.pool.sessions.Release(1)
}

func (s *slot) releaseAddress() {
	if s.address != nil {
		s.address.places.Release(1)
		s.pool.removeUser(s.address)
		s.address = nil
	}
}

func (s *slot) releaseWorker() {
	if s.hasWorker {
		s.pool.workers.release()
		s.hasWorker = false
	}
}
