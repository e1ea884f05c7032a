package main

import (
	"sync"
	"time"
)

const (
	progressDelay        = time.Second // work that ends sooner shows no progress
	progressLineInterval = 5 * time.Second
)

// progress shows how far long work has come: as a bar on a terminal, and as plain lines elsewhere.
// It is safe for concurrent use. Call end before printing a result.
type progress struct {
	console *console

	mu         sync.Mutex
	stage      string
	quietUntil time.Time
}

func (a *app) startProgress() *progress {
	return &progress{console: a.stderr, quietUntil: time.Now().Add(progressDelay)}
}

// update reports that done of a stage's total steps are finished. A new stage replaces the last one's bar.
func (p *progress) update(stage string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if stage != p.stage {
		p.console.removeBar()
		p.stage = stage
	}

	now := time.Now()
	if now.Before(p.quietUntil) || total <= 0 {
		return
	}
	if p.console.isTerminal {
		p.console.showBar(stage, done, total)
		return
	}
	p.console.printf("%s: %d of %d", stage, done, total)
	p.quietUntil = now.Add(progressLineInterval)
}

// forStage returns the callback for work that has only one stage.
func (p *progress) forStage(stage string) func(done, total int) {
	return func(done, total int) { p.update(stage, done, total) }
}

// end takes the bar off the screen.
func (p *progress) end() {
	p.console.removeBar()
}
