package fetch

import (
	"context"
	"log/slog"
	"runtime"
	"sync"
	"time"
)

const (
	lagInterval   = 50 * time.Millisecond  // between measurements of the scheduling lag
	minCountedLag = 100 * time.Millisecond // a shorter one is ordinary scheduling
	// A lag or a queue up to this long leaves us calm. It cannot make a quick site slow, and slowing down for it would cost throughput.
	maxCalmDelay = 200 * time.Millisecond

	// Lag builds up a backlog, which time without lag works off. One lag
	// adds too little to be an overload, since fewer sites at once would not prevent a pause.
	maxBacklogPerLag = time.Second
	overloadBacklog  = 1500 * time.Millisecond
	recoveredBacklog = 250 * time.Millisecond

	lowerInterval = 2 * time.Second // long enough for the signs of the last overload to expire
	raiseInterval = 500 * time.Millisecond

	calmPeriod = 500 * time.Millisecond // without delay of our own, before we count as calm
	// While the crawl is slowed, the sites that wait for calm go on this far apart. All at once, they would end it.
	calmTurnInterval = 250 * time.Millisecond
	// After this long without calm, nobody waits for it: the load is not the crawl's, and may never end.
	maxWaitForCalm = time.Minute
)

// loadMonitor measures our own delay, which is scheduling lag and queueing on our link, and
// moves the limit on workers to keep it low. It runs while any session is open, and is safe for concurrent use.
type loadMonitor struct {
	workers *workerPool
	link    linkMonitor
	minLag  time.Duration // the shortest that counts
	log     *slog.Logger

	mu       sync.Mutex
	sessions int
	stop     context.CancelFunc

	measuredAt time.Time
	total      time.Duration // all the time for which we were delayed
	backlog    time.Duration
	delayedAt  time.Time     // the last measurement that found a delay
	busyFor    time.Duration // since we were last calm
	adjustedAt time.Time     // when the limit last moved
	turnAt     time.Time     // when a site last went on after waiting for calm
	loweredAt  time.Time
}

func (m *loadMonitor) addSession() {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.sessions++
	if m.sessions == 1 {
		ctx, stop := context.WithCancel(context.Background())
		m.stop = stop
		m.measuredAt = time.Now()
		go m.run(ctx)
	}
}

func (m *loadMonitor) removeSession() {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.sessions--
	if m.sessions == 0 {
		m.stop()
	}
}

func (m *loadMonitor) run(ctx context.Context) {
	for sleep(ctx, lagInterval) == nil {
		// A timer's goroutine jumps the run queue. This sends it to the back, where one that the network wakes would wait.
		runtime.Gosched()
		m.measure(time.Now())
	}
}

// measure accounts for the time since the last measurement, and moves the limit.
func (m *loadMonitor) measure(now time.Time) {
	congested := m.link.isCongested(now)

	m.mu.Lock()
	defer m.mu.Unlock()

	lag := m.lagAt(now)
	m.measuredAt = now
	m.total += lag
	if congested {
		m.total += lagInterval
	}

	lagging := lag > maxCalmDelay
	countedLag := min(lag, maxBacklogPerLag)
	if lagging {
		m.backlog = min(m.backlog+countedLag, overloadBacklog)
	} else {
		m.backlog = max(m.backlog-lagInterval-lag, 0)
	}

	if lagging || congested {
		m.delayedAt = now
	}
	if m.isCalm(now) {
		m.busyFor = 0
	} else {
		m.busyFor += lagInterval + countedLag
	}
	m.adjustLimit(now, congested)
}

// lagAt returns how overdue the next measurement is, or 0 if that is too little to count. The caller holds the lock.
func (m *loadMonitor) lagAt(now time.Time) time.Duration {
	// Round(0) drops the monotonic clock, which stands still while the machine sleeps.
	elapsed := max(now.Sub(m.measuredAt), now.Round(0).Sub(m.measuredAt))
	lag := elapsed - lagInterval
	if lag < m.minLag {
		return 0
	}
	return lag
}

// isCalm reports whether we have had no delay of late. The caller holds the lock.
func (m *loadMonitor) isCalm(now time.Time) bool {
	return now.Sub(m.delayedAt) >= calmPeriod && m.lagAt(now) <= maxCalmDelay
}

// adjustLimit halves the limit under overload, and otherwise raises it by steps. The caller holds the lock.
func (m *loadMonitor) adjustLimit(now time.Time, congested bool) {
	sinceAdjusted := now.Sub(m.adjustedAt)
	overloaded := congested || m.backlog >= overloadBacklog

	switch {
	case overloaded && now.Sub(m.loweredAt) >= lowerInterval:
		if !m.workers.lowerLimit() {
			return
		}
		m.loweredAt = now
		m.adjustedAt = now
		m.log.Debug("slowing down", "sites_at_once", m.workers.loweredLimit(), "link_congested", congested)
	case !overloaded && m.backlog <= recoveredBacklog && sinceAdjusted >= raiseInterval:
		m.workers.raiseLimit()
		m.adjustedAt = now
	}
}

// ownDelay returns all the time for which we have been delayed. It includes a lag that
// has not been measured yet, since after a pause the caller may be the first to wake.
func (m *loadMonitor) ownDelay() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.total + m.lagAt(time.Now())
}

// takeCalmTurn reports whether we are calm, and whether a site that waits for that may go on.
func (m *loadMonitor) takeCalmTurn(now time.Time) (calm, mayGoOn bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if !m.isCalm(now) {
		return false, m.busyFor >= maxWaitForCalm
	}
	if m.workers.loweredLimit() != 0 && now.Sub(m.turnAt) < calmTurnInterval {
		m.adjustedAt = now // this calm comes of sites waiting, and is no reason to raise the limit
		return true, false
	}
	m.turnAt = now
	return true, true
}
