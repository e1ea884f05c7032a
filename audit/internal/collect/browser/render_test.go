package browser

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

const testAgent = "Mozilla/5.0 (compatible; SitewaveBot/0)"

// inventedWeb leads the names that it was given to servers on loopback, and refuses all else as the host policy would.
type inventedWeb struct {
	mu      sync.Mutex
	servers map[string]string
	refused []string
}

func (w *inventedWeb) Tunnel(ctx context.Context, hostPort string) (net.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if hostPort == "outage.test:80" {
		return nil, fetch.ErrOurTrouble
	}
	address, ok := w.servers[hostPort]
	if !ok {
		w.refused = append(w.refused, hostPort)
		return nil, fetch.ErrPolicy
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

func (w *inventedWeb) Transport() http.RoundTripper {
	return &http.Transport{
		DisableKeepAlives:  true,
		DisableCompression: true,
		DialContext:        func(ctx context.Context, _, address string) (net.Conn, error) { return w.Tunnel(ctx, address) },
	}
}

// add puts a server at an address, and forgets the refusals of earlier cases.
func (w *inventedWeb) add(t *testing.T, hostPort string, server *httptest.Server) {
	t.Cleanup(server.Close)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.servers[hostPort] = server.Listener.Addr().String()
	w.refused = nil
}

func (w *inventedWeb) refusals() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(w.refused)))
}

func chromium(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip("chromium is not installed")
	}
	return path
}

// pages serves HTML by path.
type pages map[string]string

func (p pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, ok := p[r.URL.Path]
	if !ok {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprint(w, body)
}

// sharedBrowser is one Chromium for all cases, since starting it takes longer than most of them.
type sharedBrowser struct {
	*Browser
	web *inventedWeb
}

func homePage() Page {
	return Page{URL: "http://site.test/", MaxRedirects: 2, Timeout: time.Minute, Admit: func(*url.URL) error { return nil }}
}

// renderSite serves a site as site.test, and renders a page.
func (r sharedBrowser) renderSite(t *testing.T, site http.Handler, p Page) *evidence.Render {
	t.Helper()
	r.web.add(t, "site.test:80", httptest.NewServer(site))
	render, err := r.Render(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return render
}

func wantText(t *testing.T, render *evidence.Render, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(render.DOM), text) {
			t.Errorf("no %q in the DOM (failure %q, %s):\n%s", text, render.Failure, render.Error, render.DOM)
		}
	}
}

func wantFailure(t *testing.T, render *evidence.Render, want finding.Reason) {
	t.Helper()
	if render.Failure != want || render.DOM != nil {
		t.Errorf("failure %q (%s) with %d bytes of DOM, want %q and none", render.Failure, render.Error, len(render.DOM), want)
	}
}

func TestRender(t *testing.T) {
	t.Parallel()
	web := &inventedWeb{servers: map[string]string{}}
	b, err := Start(chromium(t), testAgent, web, x509.NewCertPool())
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	r := sharedBrowser{Browser: b, web: web}
	t.Run("reads what a visitor sees", r.readsWhatAVisitorSees)
	t.Run("has no way around the policy", r.hasNoWayAroundThePolicy)
	b.quietPeriod = 0 // the other pages are whole at their load event
	t.Run("asks before each redirect", r.asksBeforeEachRedirect)
	t.Run("stays at a wall", r.staysAtAWall)
	t.Run("gives up on a hung page", r.givesUpOnAHungPage)
	t.Run("cuts an endless page", r.cutsAnEndlessPage)
	t.Run("trusts the crawler's authorities", r.trustsTheCrawlersAuthorities)
	t.Run("lists the page's tools", r.listsThePagesTools)
	t.Run("tells our trouble from the page's", r.tellsOurTroubleFromThePages)
	t.Run("survives crashes", r.survivesCrashes)
}

func (r sharedBrowser) readsWhatAVisitorSees(t *testing.T) {
	r.web.add(t, "frames.test:80", httptest.NewServer(pages{"/": strings.Repeat("x", 300_000)}))
	// The form is there because Chromium would ask Google how to fill it in.
	const home = `<body><p id=a></p><p id=b></p><div id=c></div>
		<form><input name=email type=email><input name=name><input type=password></form>
		<iframe src="http://frames.test/"></iframe><script>
		alert("a dialog"); document.cookie = "seen=1"
		a.textContent = [navigator.userAgent, innerWidth + "x" + innerHeight, window.open("/late")].map(String).join(" ")
		c.attachShadow({mode: "open"}).innerHTML = ["in", "shadow"].join(" the ")
		onload = async () => b.textContent = await (await fetch("/late")).text()
		</script>`
	render := r.renderSite(t, pages{"/": home, "/late": "fetched after load"}, homePage())

	wantText(t, render, testAgent+" 1280x800 null", "fetched after load", "in the shadow")
	if render.Status != 200 || render.Load <= 0 || render.Cut || render.Relayed || render.Bytes < 300_000 || render.Bytes > 310_000 {
		t.Errorf("status %d, load %v, cut %v, relayed %v, %d bytes", render.Status, render.Load, render.Cut, render.Relayed, render.Bytes)
	}
	first := render.Waterfall[0]
	if first.URL != "http://site.test/" || first.Type != "Document" || first.Status != 200 || first.Bytes == 0 {
		t.Errorf("the waterfall begins with %+v", first)
	}
	if refused := r.web.refusals(); len(refused) > 0 {
		t.Errorf("Chromium made requests of its own, to %v", refused)
	}
}

func (r sharedBrowser) hasNoWayAroundThePolicy(t *testing.T) {
	private := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("%s reached the private server", r.URL)
	}))
	defer private.Close()
	address := private.Listener.Addr().String()

	const home = `<img src="http://HOST/image"><iframe src="http://HOST/frame"></iframe><script>
		fetch("http://HOST/fetch"); navigator.sendBeacon("http://HOST/beacon"); new WebSocket("ws://HOST/socket")
		new Worker(URL.createObjectURL(new Blob(['fetch("http://HOST/worker")'])))
		document.write("cookies:" + document.cookie + ".")</script>`
	render := r.renderSite(t, pages{"/": strings.ReplaceAll(home, "HOST", address)}, homePage())

	wantText(t, render, "cookies:.") // the page before set one
	if refused := r.web.refusals(); !slices.Equal(refused, []string{address}) || render.RefusedHosts != 1 || render.Failure != "" {
		t.Errorf("refused %v, counted %d, failure %q", refused, render.RefusedHosts, render.Failure)
	}
}

func (r sharedBrowser) asksBeforeEachRedirect(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/{$}", http.RedirectHandler("/script", http.StatusFound))
	site.Handle("/", pages{"/script": `<script>location = "/end"</script>`, "/end": "the end"})
	const pause = 200 * time.Millisecond
	var asked []string
	p := homePage()
	p.Admit = func(target *url.URL) error {
		asked = append(asked, target.Path)
		time.Sleep(pause)
		return nil
	}
	render := r.renderSite(t, site, p)
	wantText(t, render, "the end")
	if !slices.Equal(asked, []string{"/", "/script", "/end"}) || render.URL != "http://site.test/end" {
		t.Errorf("asked about %v and ended at %s", asked, render.URL)
	}
	if most := time.Since(render.Started) - 3*pause; render.Load > most {
		t.Errorf("the load of %v includes our waiting; at most %v was the page's", render.Load, most)
	}

	p = homePage()
	p.MaxRedirects = 1
	wantFailure(t, r.renderSite(t, site, p), finding.Redirects)

	p = homePage()
	p.Admit = func(target *url.URL) error {
		if target.Path == "/end" {
			return fetch.ErrPolicy
		}
		return nil
	}
	wantFailure(t, r.renderSite(t, site, p), finding.Policy)
}

func (r sharedBrowser) staysAtAWall(t *testing.T) {
	for _, body := range []string{`A challenge <script>location = "/solved"</script>`, ""} {
		render := r.renderSite(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/solved" {
				t.Error("the browser went past the challenge")
			}
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Cf-Mitigated", "challenge")
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprint(w, body)
		}), homePage())
		if render.Status != http.StatusForbidden || render.Header.Get("Cf-Mitigated") != "challenge" || render.Failure != "" {
			t.Errorf("status %d, header %v, failure %q (%s)", render.Status, render.Header, render.Failure, render.Error)
		}
	}
}

func (r sharedBrowser) givesUpOnAHungPage(t *testing.T) {
	p := homePage()
	p.Timeout = time.Second / 2
	wantFailure(t, r.renderSite(t, pages{"/": "<script>for (;;);</script>"}, p), finding.Timeout)
	wantFailure(t, r.renderSite(t, pages{"/": "<script>onpageshow = () => { for (;;); }</script>"}, p), finding.Timeout)
}

func (r sharedBrowser) cutsAnEndlessPage(t *testing.T) {
	site := http.NewServeMux()
	site.Handle("/", pages{"/": `<p>text</p><script src="/endless"></script>`})
	site.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		chunk := []byte(strings.Repeat(" ", 1<<16))
		for {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	})

	render := r.renderSite(t, site, homePage())
	if !render.Cut || render.Bytes < maxBytes || render.Bytes > maxBytes+1<<20 || render.Failure != "" {
		t.Errorf("cut %v at %d bytes, failure %q", render.Cut, render.Bytes, render.Failure)
	}
}

func (r sharedBrowser) trustsTheCrawlersAuthorities(t *testing.T) {
	// The test servers' certificate is for example.com and its subdomains.
	for host, site := range map[string]pages{
		"example.com":     {"/": `<body><script src="https://cdn.example.com/"></script><script src="https://impostor.test/"></script>`},
		"cdn.example.com": {"/": `document.body.append("from a trusted host")`},
		"impostor.test":   {"/": `document.body.append("from an impostor")`},
	} {
		server := httptest.NewUnstartedServer(site)
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.EnableHTTP2 = host == "example.com"
		server.StartTLS()
		r.relay.roots.AddCert(server.Certificate())
		r.web.add(t, host+":443", server)
	}
	p := homePage()
	p.URL = "https://example.com/"
	render := r.renderSite(t, pages{}, p)

	wantText(t, render, "from a trusted host")
	if !render.Relayed || strings.Contains(string(render.DOM), "from an impostor") {
		t.Errorf("relayed is %v, and the DOM is %s", render.Relayed, render.DOM)
	}
}

func (r sharedBrowser) listsThePagesTools(t *testing.T) {
	if insecure := r.renderSite(t, pages{"/": "<p>Home"}, homePage()); insecure.Tools != nil {
		t.Errorf("a page with no WebMCP API has the tools %+v", insecure.Tools)
	}

	// A name under localhost is a secure context, as the API requires.
	r.web.add(t, "tools.localhost:80", httptest.NewServer(pages{
		"/":       `<form toolname=book tooldescription="Books a table"></form><script src=/app.js></script>`,
		"/app.js": `document.modelContext.registerTool({name: "search", description: "Searches", execute() {}})`,
		"/none":   `<script>document.modelContext.getTools = async () => [{name: "forged"}]</script>`,
	}))
	for path, want := range map[string][]string{"/": {"book", "search"}, "/none": nil} {
		p := homePage()
		p.URL = "http://tools.localhost" + path
		tools := r.renderSite(t, pages{}, p).Tools
		if tools == nil || tools.Count != len(want) || !slices.Equal(slices.Sorted(slices.Values(tools.Names)), want) {
			t.Errorf("%s has the tools %+v, want %q", path, tools, want)
		}
	}
}

func (r sharedBrowser) tellsOurTroubleFromThePages(t *testing.T) {
	hangsUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	wantFailure(t, r.renderSite(t, hangsUp, homePage()), finding.Network)

	p := homePage()
	p.URL = "http://outage.test/"
	if _, err := r.Render(t.Context(), p); !errors.Is(err, fetch.ErrOurTrouble) {
		t.Errorf("got %v, want our own trouble", err)
	}
}

func (r sharedBrowser) survivesCrashes(t *testing.T) {
	tab, err := r.current.openTab(t.Context(), r.web, nil)
	if err != nil {
		t.Fatal(err)
	}
	site := http.NewServeMux()
	site.Handle("/", pages{"/": `<img src="/crash">`})
	site.HandleFunc("/crash", func(_ http.ResponseWriter, r *http.Request) {
		sendAsync(tab, page.Crash, cdp.Empty{})
		<-r.Context().Done()
	})
	r.web.add(t, "site.test:80", httptest.NewServer(site))
	l := &load{tab: tab, page: homePage(), render: &evidence.Render{}}
	l.run()
	tab.close()
	wantFailure(t, l.render, finding.CheckError)

	// The first request for the page kills the whole browser.
	p := homePage()
	kill := sync.OnceValue(chromedp.FromContext(r.current.ctx).Browser.Process().Kill)
	p.Admit = func(*url.URL) error { return kill() }
	wantText(t, r.renderSite(t, pages{"/": "in a new browser"}, p), "in a new browser")
}
