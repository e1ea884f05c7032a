package main

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	quietAtFirst = time.Second // quick work shows no progress at all
	betweenLines = 5 * time.Second
)

// progress shows how far long work has come: as a bar on a terminal, and as plain lines elsewhere.
type progress struct {
	app   *app
	label string

	mu   sync.Mutex
	next time.Time
	bar  *progressbar.ProgressBar
}

func (a *app) progress(label string) *progress {
	return &progress{app: a, label: label, next: time.Now().Add(quietAtFirst)}
}

// update is safe to call from several goroutines.
func (p *progress) update(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Before(p.next) || total <= 0 {
		return
	}
	if file, ok := p.app.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		p.next = now.Add(betweenLines)
		p.app.note("%s: %d of %d", p.label, done, total)
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.app.stderr), progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	if p.bar.GetMax() != total {
		p.bar.ChangeMax(total)
	}
	_ = p.bar.Set(done) // a bar that cannot be drawn stops nothing
}

// end takes the bar off the screen.
func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
