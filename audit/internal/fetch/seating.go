package fetch

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// waitingRoom is how many sites may wait for a full address while those after them in the list go ahead.
	waitingRoom = 5000
	// Each rate limit that an address imposes adds a step to the pause between its sites' requests.
	slowdownStep = 250 * time.Millisecond
	slowdownMost = 2 * time.Second
)

// seating bounds the sites that are crawled at once, in all and on each address.
// A site that waits for its address gives up its worker meanwhile.
type seating struct {
	open    *semaphore.Weighted // sessions, at work or waiting
	workers *semaphore.Weighted
	perIP   int64

	mu        sync.Mutex
	addresses map[string]*address
}

// address is what the sites on one IP address share. Behind a proxy, each host name stands for one.
type address struct {
	key   string
	seats *semaphore.Weighted
	users int // guarded by seating.mu

	mu         sync.Mutex
	quietUntil time.Time
	slowdown   time.Duration
}

func newSeating(concurrency, perIP int) *seating {
	return &seating{
		open: semaphore.NewWeighted(int64(concurrency) + waitingRoom), workers: semaphore.NewWeighted(int64(concurrency)),
		perIP: int64(perIP), addresses: map[string]*address{},
	}
}

// seat is one site's hold on a worker and, once known, on its address.
type seat struct {
	seating *seating
	working bool
	at      *address
}

func (s *seating) admit(ctx context.Context) (*seat, error) {
	if err := s.open.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := s.workers.Acquire(ctx, 1); err != nil {
		s.open.Release(1)
		return nil, err
	}
	return &seat{seating: s, working: true}, nil
}

// moveTo takes a place on an address in exchange for the one held.
func (s *seat) moveTo(ctx context.Context, key string) error {
	if s.at != nil && s.at.key == key {
		return nil
	}
	s.leaveAddress()
	at := s.seating.join(key)
	if at.seats.TryAcquire(1) {
		s.at = at
		return nil
	}
	s.leaveWorker()
	if err := at.seats.Acquire(ctx, 1); err != nil {
		s.seating.part(at)
		return err
	}
	s.at = at
	err := s.seating.workers.Acquire(ctx, 1)
	s.working = err == nil
	return err
}

func (s *seat) leaveAddress() {
	if s.at != nil {
		s.at.seats.Release(1)
		s.seating.part(s.at)
		s.at = nil
	}
}

func (s *seat) leaveWorker() {
	if s.working {
		s.seating.workers.Release(1)
		s.working = false
	}
}

func (s *seat) leave() {
	s.leaveAddress()
	s.leaveWorker()
	s.seating.open.Release(1)
}

func (s *seating) join(key string) *address {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := s.addresses[key]
	if at == nil {
		at = &address{key: key, seats: semaphore.NewWeighted(s.perIP)}
		s.addresses[key] = at
	}
	at.users++
	return at
}

func (s *seating) part(at *address) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at.users--; at.users == 0 {
		delete(s.addresses, at.key)
	}
}

// backOff keeps every site on the address quiet for a while, and slower afterwards.
func (a *address) backOff(pause time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if until := time.Now().Add(pause); until.After(a.quietUntil) {
		a.quietUntil = until
	}
	a.slowdown = min(a.slowdown+slowdownStep, slowdownMost)
}

// ease forgets a little of the slowdown after a request that was not rate-limited.
func (a *address) ease() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.slowdown = max(0, a.slowdown-slowdownStep/10)
}

// wait returns how long a site must still wait whose own pacing allows a request at due.
func (a *address) wait(due time.Time) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return max(time.Until(due.Add(a.slowdown)), time.Until(a.quietUntil))
}
