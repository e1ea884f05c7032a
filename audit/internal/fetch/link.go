package fetch

import (
	"slices"
	"sync"
	"time"
)

const (
	linkTestInterval = 200 * time.Millisecond  // between the link tests of a whole crawl, but for those of timed requests
	linkTestLifetime = 1500 * time.Millisecond // how long a result says something about the link
)

// linkMonitor tells from link tests whether our own link has a queue. A late test at one address may be that
// host's doing, but late tests at several have only our link in common. It is safe for concurrent use.
type linkMonitor struct {
	mu       sync.Mutex
	results  []linkResult // the latest for each address, oldest first
	lastTest time.Time
}

type linkResult struct {
	address string
	late    bool
	at      time.Time
}

// takeTurn reports whether another link test is due, and if so counts it as begun.
func (l *linkMonitor) takeTurn(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()

	if now.Sub(l.lastTest) < linkTestInterval {
		return false
	}
	l.lastTest = now
	return true
}

func (l *linkMonitor) add(result linkResult) {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.results = slices.DeleteFunc(l.results, func(earlier linkResult) bool { return earlier.address == result.address })
	l.results = append(l.results, result)
}

// isCongested reports whether the recent tests were late at two or more addresses, and at a third of all.
// It asks for no majority, because a site that we first reached through the queue does not show it.
func (l *linkMonitor) isCongested(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.results = slices.DeleteFunc(l.results, func(result linkResult) bool { return now.Sub(result.at) > linkTestLifetime })
	late := 0
	for _, result := range l.results {
		if result.late {
			late++
		}
	}
	return late >= 2 && 3*late >= len(l.results)
}
