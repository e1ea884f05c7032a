package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdpfetch "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

const (
	maxDOM       = 10 << 20
	toolsTimeout = 5 * time.Second
	// eventsQueued is room for every event of a page within its limits.
	eventsQueued = 8 * maxRequests
)

// tab is a page in a profile of its own, with a proxy of its own.
type tab struct {
	ctx    context.Context // done once the tab or Chromium is gone
	close  func()
	frame  cdp.FrameID // the main one
	events chan any
	proxy  *proxy

	alive     context.Context // done, too, once the page has crashed
	noteCrash context.CancelCauseFunc
}

// openTab opens an empty tab, which is closed when ctx ends. The relay is nil unless it is to check certificates.
func (p *process) openTab(ctx context.Context, network Network, relay *relay) (*tab, error) {
	proxy, err := startProxy(ctx, network, relay)
	if err != nil {
		return nil, err
	}

	t := &tab{events: make(chan any, eventsQueued), proxy: proxy}
	ownProfile := chromedp.WithNewBrowserContext(func(profile *target.CreateBrowserContextParams) {
		profile.ProxyServer = proxy.Addr().String()
		profile.ProxyBypassList = noBypass
	})
	tabCtx, cancel := chromedp.NewContext(p.ctx, chromedp.WithListener(t.enqueue), chromedp.WithRuntimeDisabled(), ownProfile)
	t.ctx = tabCtx
	t.alive, t.noteCrash = context.WithCancelCause(tabCtx)
	t.close = sync.OnceFunc(func() {
		proxy.close()
		cancel()
	})
	context.AfterFunc(proxy.ctx, t.close)

	// A Chromium that hangs here is stopped, and so is started again.
	watchdog := time.AfterFunc(startupTimeout, p.stop)
	defer watchdog.Stop()

	if err := t.prepare(); err != nil {
		t.close()
		return nil, fmt.Errorf("opening a tab: %w", err)
	}
	go p.limitMemory(t.ctx)
	return t, nil
}

// prepare sets the viewport, forbids downloads, and has Chromium ask us before it requests a document.
func (t *tab) prepare() error {
	viewport := emulation.SetDeviceMetricsOverrideParams{Width: viewportWidth, Height: viewportHeight, DeviceScaleFactor: 1}
	if err := send(t.ctx, emulation.SetDeviceMetricsOverride, viewport); err != nil {
		return err
	}

	// The tab has its ids only after its first command.
	opened := chromedp.FromContext(t.ctx)
	t.frame = cdp.FrameID(opened.Target.TargetID)

	noDownloads := cdpbrowser.SetDownloadBehaviorParams{
		Behavior:         cdpbrowser.SetDownloadBehaviorBehaviorDeny,
		BrowserContextID: opened.BrowserContextID,
	}
	if _, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior, noDownloads); err != nil {
		return err
	}

	documents := []*cdpfetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	return send(t.ctx, cdpfetch.Enable, cdpfetch.EnableParams{Patterns: documents})
}

// enqueue keeps the events that a load needs. It runs on the goroutine that reads
// Chromium's messages and so must not block: a page that fills the queue is cut off.
func (t *tab) enqueue(event any) {
	if _, crashed := event.(*inspector.EventTargetCrashed); crashed {
		t.noteCrash(errCrashed)
	}
	switch event.(type) {
	case *network.EventRequestWillBeSent, *network.EventResponseReceived, *network.EventLoadingFinished, *network.EventLoadingFailed,
		*cdpfetch.EventRequestPaused, *page.EventLoadEventFired, *page.EventJavascriptDialogOpening, *inspector.EventTargetCrashed:
		select {
		case t.events <- event:
		default:
			t.proxy.cut.Store(true)
		}
	}
}

// sendAsync sends a command without waiting: a page that hangs would never answer, and shows as a timeout anyway.
func sendAsync[P, R any](t *tab, command cdp.Command[P, R], params P) {
	go func() { _ = send(t.ctx, command, params) }()
}

// send sends a command whose result is not needed, and waits for it.
func send[P, R any](ctx context.Context, command cdp.Command[P, R], params P) error {
	_, err := chromedp.Call(ctx, command, params)
	return err
}

//go:embed snapshot.js
var snapshotScript string

// snapshot returns the DOM as HTML, and whether it was cut at our limit.
func (t *tab) snapshot(timeout time.Duration) (dom []byte, cut bool, err error) {
	call := fmt.Sprintf("(%s)(%d)", snapshotScript, maxDOM+1) // one more, to show whether there was more
	html, err := evaluate[string](t, call, timeout)
	if err != nil {
		return nil, false, err
	}
	if len(html) > maxDOM {
		return []byte(html[:maxDOM]), true, nil
	}
	return []byte(html), false, nil
}

//go:embed tools.js
var toolsScript string

// tools returns the WebMCP tools that the page has registered, or nil if the browser cannot say.
func (t *tab) tools() *evidence.Tools {
	tools, _ := evaluate[*evidence.Tools](t, toolsScript, toolsTimeout) // the DOM is evidence even without them
	return tools
}

// evaluate returns the value of a script. It runs in an isolated world, where the page's scripts cannot have redefined anything.
func evaluate[T any](t *tab, script string, timeout time.Duration) (value T, err error) {
	ctx, cancel := context.WithTimeout(t.alive, timeout)
	defer cancel()

	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.frame})
	if err != nil {
		return value, err
	}
	result, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{
		Expression:    script,
		ContextID:     world.ExecutionContextID,
		ReturnByValue: new(true),
		AwaitPromise:  new(true),
	})
	if err != nil {
		return value, err
	}
	if result.ExceptionDetails != nil {
		return value, errors.New("the page could not be read: " + result.ExceptionDetails.Text)
	}
	err = json.Unmarshal(result.Result.Value, &value)
	return value, err
}
