// Package browser loads pages in headless Chromium. The browser has no way to the
// network but a proxy inside this process, so all that a page loads obeys the host policy.
package browser

import (
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

const (
	viewportWidth  = 1280
	viewportHeight = 800

	maxTabs = 8
	// startupTimeout is how long Chromium may take to start, or to open a tab.
	startupTimeout = time.Minute
)

// Tabs returns how many pages load at once. Each gets two cores: pages that competed for one would be timed as slow.
func Tabs() int { return min(max(1, runtime.GOMAXPROCS(0)/2), maxTabs) }

// Network carries what a page loads. Both methods must apply the host policy.
type Network interface {
	// Tunnel opens a TCP connection, for https and WebSockets.
	Tunnel(ctx context.Context, hostPort string) (net.Conn, error)
	// Transport returns a transport for plain http.
	Transport() http.RoundTripper
}

// Browser is one Chromium, started again if it dies. It is safe for concurrent use.
type Browser struct {
	path        string
	userAgent   string
	network     Network
	relay       *relay
	quietPeriod time.Duration // how long a loaded page must make no request before it is read
	openTabs    chan struct{} // has an element for each

	// Each tab has a proxy of its own. The default one gets only Chromium's background requests, and refuses them all.
	defaultProxy        *http.Server
	defaultProxyAddress string

	mu      sync.Mutex
	current *process
}

// process is one run of Chromium.
type process struct {
	ctx     context.Context // done once it has died
	stop    func()          // may be called more than once
	product string          // its name and version
	profile string          // the path of its folder
}

// Start starts the Chromium at path. Roots are the authorities that the crawler trusts, or nil for the system's.
// The caller must close it, though it also ends with this process.
func Start(path, userAgent string, network Network, roots *x509.CertPool) (*Browser, error) {
	relay, err := newRelay(roots)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}

	b := &Browser{
		path:                path,
		userAgent:           userAgent,
		network:             network,
		relay:               relay,
		quietPeriod:         defaultQuietPeriod,
		openTabs:            make(chan struct{}, Tabs()),
		defaultProxy:        &http.Server{Handler: http.NotFoundHandler()},
		defaultProxyAddress: listener.Addr().String(),
	}
	go func() { _ = b.defaultProxy.Serve(listener) }() // until Close

	if _, err := b.ensureRunning(); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Close ends Chromium and removes its profile.
func (b *Browser) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()

	if b.current != nil {
		b.current.stop()
	}
	_ = b.defaultProxy.Close() // it has nothing to lose
}

// ensureRunning returns the running Chromium, and starts one if there is none or the last has died.
func (b *Browser) ensureRunning() (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()

	if b.current != nil {
		if b.current.ctx.Err() == nil {
			return b.current, nil
		}
		b.current.stop()
	}

	started, err := startProcess(b.options())
	if err != nil {
		return nil, fmt.Errorf("%s does not start: %w", b.path, err)
	}
	b.current = started
	return started, nil
}

func startProcess(options []chromedp.ExecAllocatorOption) (*process, error) {
	profile, err := profiles.New(os.TempDir())
	if err != nil {
		return nil, err
	}
	options = append(options, chromedp.UserDataDir(profile.Path))

	discard := func(string, ...any) {}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator, chromedp.WithErrorf(discard), chromedp.WithLogf(discard))
	stop := sync.OnceFunc(func() {
		stopAllocator()
		cancel()
		_ = profile.Remove() // the next start clears what is left
	})

	watchdog := time.AfterFunc(startupTimeout, stop)
	defer watchdog.Stop()

	// The first command is what starts the process.
	version, err := chromedp.Call(ctx, cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		stop()
		return nil, err
	}
	return &process{ctx: ctx, stop: stop, product: version.Product, profile: profile.Path}, nil
}
