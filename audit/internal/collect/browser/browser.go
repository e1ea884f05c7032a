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
	"slices"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

const (
	viewportWidth, viewportHeight = 1280, 800

	mostTabs = 8
	// patience is how long Chromium may take over work of its own, such as starting or opening a tab.
	patience = time.Minute
)

// Network is the way out for what a page loads. Both parts must apply the host policy.
type Network interface {
	Tunnel(ctx context.Context, hostPort string) (net.Conn, error)
	Transport() http.RoundTripper
}

// Browser is one Chromium, started again if it dies. It is safe for concurrent use.
type Browser struct {
	path, userAgent string
	network         Network
	relay           *relay
	quiet           time.Duration // how long a loaded page must make no request before it is read
	tabs            chan struct{}
	deadEnd         *http.Server // the proxy for Chromium's own requests, which refuses them all
	deadEndAddress  string

	mu      sync.Mutex
	current *process
}

// process is one run of Chromium.
type process struct {
	ctx     context.Context // done once it has died
	stop    func()
	product string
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
		path: path, userAgent: userAgent, network: network, relay: relay, quiet: quietFor,
		tabs:    make(chan struct{}, Tabs()),
		deadEnd: &http.Server{Handler: http.NotFoundHandler()}, deadEndAddress: listener.Addr().String(),
	}
	go func() { _ = b.deadEnd.Serve(listener) }() // until Close
	if _, err := b.running(); err != nil {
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
	_ = b.deadEnd.Close() // it holds nothing
}

func (b *Browser) running() (*process, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		if b.current.ctx.Err() == nil {
			return b.current, nil
		}
		b.current.stop()
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), b.options()...)
	ctx, cancel := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}), chromedp.WithLogf(func(string, ...any) {}))
	p := &process{ctx: ctx, stop: sync.OnceFunc(func() { stopAllocator(); cancel() })}
	defer time.AfterFunc(patience, p.stop).Stop()
	version, err := chromedp.Call(ctx, cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		p.stop()
		return nil, fmt.Errorf("%s does not start: %w", b.path, err)
	}
	p.product, b.current = version.Product, p
	return p, nil
}

// options leave the sandbox, site isolation and the pop-up blocker on. The library drops the sandbox for
// root alone, and speaks to Chromium over a pipe, whose closing ends it even if we are killed.
func (b *Browser) options() []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(b.path), chromedp.Headless, chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck,
		chromedp.UserAgent(b.userAgent), chromedp.WindowSize(viewportWidth, viewportHeight),
		chromedp.NoInheritEnv, chromedp.Env(slices.DeleteFunc(os.Environ(), mayHoldSecret)...),

		// No way around the proxy: not for loopback, name look-ups, QUIC or WebRTC.
		chromedp.ProxyServer(b.deadEndAddress),
		chromedp.Flag("proxy-bypass-list", noBypass),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("ignore-certificate-errors-spki-list", b.relay.pin),

		// No requests but the page's, no second try of an http address as https, and no process for each window's address bar.
		chromedp.Flag("disable-features", "AutofillServerCommunication,MediaRouter,OptimizationHints,Translate,WebRtcHideLocalIpsWithMdns,"+
			"HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
		chromedp.Flag("password-store", "basic"),
	}
	for _, flag := range []string{
		"disable-quic", "disable-background-networking", "disable-component-update", "disable-domain-reliability", "disable-sync",
		"disable-breakpad", "disable-default-apps", "disable-extensions", "disable-dev-shm-usage", "disable-auto-reload",
		"disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding",
		"block-new-web-contents", "deny-permission-prompts", "use-mock-keychain",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	return options
}

// noBypass withdraws Chromium's built-in exception for loopback.
const noBypass = "<-loopback>"

func mayHoldSecret(variable string) bool {
	name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
	return strings.HasPrefix(name, "ANTHROPIC_") || strings.HasPrefix(name, "PG") || strings.HasSuffix(name, "_PROXY")
}

// Tabs is how many pages load at once. Each gets two cores: pages that competed for one would be timed as slow.
func Tabs() int { return min(max(1, runtime.GOMAXPROCS(0)/2), mostTabs) }
