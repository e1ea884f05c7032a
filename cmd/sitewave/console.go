package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// console is stderr, which notes, log lines and the progress bar share.
// It keeps the bar below the lines, and is safe for concurrent use.
type console struct {
	out        io.Writer
	isTerminal bool

	mu  sync.Mutex
	bar *progressbar.ProgressBar // nil when none is shown
}

func newConsole(out io.Writer) *console {
	file, isFile := out.(*os.File)
	return &console{out: out, isTerminal: isFile && term.IsTerminal(int(file.Fd()))}
}

// Write writes whole lines. It erases the progress bar first, and draws it again below them.
func (c *console) Write(lines []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar == nil || c.bar.IsFinished() {
		return c.out.Write(lines)
	}

	// Errors in drawing the bar are ignored throughout, since no work depends on it.
	_ = c.bar.Clear()
	written, err := c.out.Write(lines)
	fmt.Fprint(c.out, c.bar.String())
	return written, err
}

// printf writes a message of one or more lines. It removes control characters, since a message may quote a file or a site.
func (c *console) printf(format string, args ...any) {
	var message strings.Builder
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(&message, safetext.Line(line))
	}
	fmt.Fprint(c, message.String())
}

// showBar draws the progress bar, or moves the one that is shown.
func (c *console) showBar(label string, done, total int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar == nil {
		c.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(c.out),
			progressbar.OptionSetDescription(label),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
	if c.bar.GetMax() != total {
		c.bar.ChangeMax(total)
	}
	_ = c.bar.Set(done)
}

// removeBar takes the progress bar off the screen, if one is shown.
func (c *console) removeBar() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}
