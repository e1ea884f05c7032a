package fetch

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// maxWaitingSites is how many sites may wait for a full address while those after them in the list go ahead.
const maxWaitingSites = 5000

// slotPool bounds the sites that are crawled at once, in all and on each address. A site
// that waits for its address gives up its worker meanwhile. It is safe for concurrent use.
type slotPool struct {
	sessions *semaphore.Weighted // those at work and those waiting
	workers  *semaphore.Weighted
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
		workers:   semaphore.NewWeighted(int64(concurrency)),
		perIP:     int64(perIP),
		addresses: map[string]*sharedAddress{},
	}
}

// acquire waits for a free worker, and returns a slot that has no address yet. The slot must be released.
func (p *slotPool) acquire(ctx context.Context) (*slot, error) {
	if err := p.sessions.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := p.workers.Acquire(ctx, 1); err != nil {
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

	if err := s.pool.workers.Acquire(ctx, 1); err != nil {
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
		s.pool.workers.Release(1)
		s.hasWorker = false
	}
}
