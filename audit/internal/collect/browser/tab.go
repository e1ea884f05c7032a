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
)

const (
	maxDOM = 10 << 20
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
}

func (p *process) openTab(ctx context.Context, network Network, relay *relay) (*tab, error) {
	proxy, err := startProxy(ctx, network, relay)
	if err != nil {
		return nil, err
	}
	t := &tab{events: make(chan any, eventsQueued), proxy: proxy}
	tabCtx, cancel := chromedp.NewContext(p.ctx, chromedp.WithListener(t.queue), chromedp.WithRuntimeDisabled(),
		chromedp.WithNewBrowserContext(func(profile *target.CreateBrowserContextParams) {
			profile.ProxyServer, profile.ProxyBypassList = proxy.Addr().String(), noBypass
		}))
	t.ctx, t.close = tabCtx, sync.OnceFunc(func() { proxy.close(); cancel() })
	context.AfterFunc(proxy.ctx, t.close)

	defer time.AfterFunc(patience, p.stop).Stop() // a Chromium that hangs is started again
	if err := t.prepare(); err != nil {
		t.close()
		return nil, fmt.Errorf("opening a tab: %w", err)
	}
	return t, nil
}

func (t *tab) prepare() error {
	if err := send(t.ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: viewportWidth, Height: viewportHeight, DeviceScaleFactor: 1}); err != nil {
		return err
	}
	opened := chromedp.FromContext(t.ctx)
	t.frame = cdp.FrameID(opened.Target.TargetID)
	_, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: opened.BrowserContextID})
	documents := []*cdpfetch.RequestPattern{{ResourceType: network.ResourceTypeDocument}}
	return errors.Join(err, send(t.ctx, cdpfetch.Enable, cdpfetch.EnableParams{Patterns: documents}))
}

// queue runs where Chromium's messages are read, so it may not wait.
func (t *tab) queue(event any) {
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

// tell sends a command without waiting: a page that hangs would never answer, and shows as a timeout anyway.
func tell[P, R any](t *tab, command cdp.Command[P, R], params P) {
	go func() { _ = send(t.ctx, command, params) }()
}

func send[P, R any](ctx context.Context, command cdp.Command[P, R], params P) error {
	_, err := chromedp.Call(ctx, command, params)
	return err
}

//go:embed snapshot.js
var snapshotScript string

// snapshot reads the DOM from a world of its own, where the page's scripts cannot have redefined anything.
func (t *tab) snapshot(timeout time.Duration) (dom []byte, cut bool, err error) {
	ctx, cancel := context.WithTimeout(t.ctx, timeout)
	defer cancel()
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.frame})
	if err != nil {
		return nil, false, err
	}
	result, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("(%s)(%d)", snapshotScript, maxDOM+1), ContextID: world.ExecutionContextID, ReturnByValue: new(true),
	})
	if err != nil {
		return nil, false, err
	}
	if result.ExceptionDetails != nil {
		return nil, false, errors.New("the DOM could not be read: " + result.ExceptionDetails.Text)
	}
	var html string
	if err := json.Unmarshal(result.Result.Value, &html); err != nil {
		return nil, false, err
	}
	return []byte(html[:min(len(html), maxDOM)]), len(html) > maxDOM, nil
}
