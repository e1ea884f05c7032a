//go:build linux

package main

import (
	"encoding/pem"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync/atomic"
	"time"
)

// stories are the paths of every site's articles.
var stories = []string{"/2026/05/harbour-wall-repairs", "/2026/06/night-ferry-returns", "/2026/07/seed-library-opens"}

// host names an invented site. The name is never looked up: only our proxy hears it. httptest's certificate covers it.
func host(i int) string { return fmt.Sprintf("site-%d.example.com", i) }

// distinctPages is how many different pages the sites share between them.
const distinctPages = 40

// web is a proxy on loopback whose every tunnel leads to one server, which answers for any host.
type web struct {
	proxy     string // the proxy's URL
	authority string // the path of the certificate to trust
	server    *httptest.Server
	pages     [][]byte // gzipped

	latency  atomic.Int64 // of each reply, as a time.Duration
	requests atomic.Int64
}

// serveWeb starts the web, and writes its certificate to the path authority.
func serveWeb(authority string) *web {
	w := &web{authority: authority}
	for seed := range uint64(distinctPages) {
		w.pages = append(w.pages, gzippedPage(seed))
	}

	w.server = httptest.NewUnstartedServer(http.HandlerFunc(w.serveSite))
	w.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	w.server.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: w.server.Certificate().Raw})
	check(os.WriteFile(authority, certificate, 0o644))

	w.proxy = httptest.NewServer(http.HandlerFunc(w.serveProxy)).URL
	return w
}

// serveProxy tunnels https to the one server, and redirects plain http to https.
func (w *web) serveProxy(out http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		w.countAndDelay()
		http.Redirect(out, r, "https://"+r.Host+r.URL.Path, http.StatusMovedPermanently)
		return
	}

	client, _, err := http.NewResponseController(out).Hijack()
	check(err)
	defer client.Close()
	server := must(net.Dial("tcp", w.server.Listener.Addr().String()))

	fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

func (w *web) countAndDelay() {
	w.requests.Add(1)
	time.Sleep(time.Duration(w.latency.Load()))
}

func (w *web) serveSite(out http.ResponseWriter, r *http.Request) {
	w.countAndDelay()
	path := r.URL.Path
	switch {
	case path == "/robots.txt":
		fmt.Fprintf(out, "User-agent: GPTBot\nDisallow: /\n\nUser-agent: *\nDisallow: /search\n\nSitemap: https://%s/sitemap.xml\n", r.Host)
	case path == "/llms.txt":
		fmt.Fprint(out, "# An invented site\n\n- [Documentation](/docs)\n")
	case path == "/sitemap.xml":
		fmt.Fprint(out, `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
		for _, story := range stories {
			fmt.Fprintf(out, "<url><loc>https://%s%s</loc></url>", r.Host, story)
		}
		fmt.Fprint(out, "</urlset>")
	case path == "/", slices.Contains(stories, path):
		out.Header().Set("Content-Type", "text/html; charset=utf-8")
		out.Header().Set("Content-Encoding", "gzip")
		_, _ = out.Write(w.pageAt(r.Host, path))
	default:
		http.NotFound(out, r)
	}
}

// pageAt chooses a page by the host and the path, so that no two pages of a site are the same.
func (w *web) pageAt(host, path string) []byte {
	first := int(crc32.ChecksumIEEE([]byte(host)))
	offset := slices.Index(stories, path) + 1 // 0 for the home page
	return w.pages[(first+offset)%len(w.pages)]
}
