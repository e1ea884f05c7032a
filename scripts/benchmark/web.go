//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

var stories = []string{"/2026/05/harbour-wall-repairs", "/2026/06/night-ferry-returns", "/2026/07/seed-library-opens"}

// host names an invented site. The name is only ever said to our proxy, and httptest has a certificate for it.
func host(i int) string { return fmt.Sprintf("site-%d.example.com", i) }

// web is a proxy on loopback whose every tunnel leads to one server, which answers for any host.
type web struct {
	proxy, authority  string
	pages             [][]byte // gzipped
	latency, requests atomic.Int64
}

func serveWeb(authority string) *web {
	w := &web{authority: authority}
	for seed := range 40 {
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		writePage(packer, rand.New(rand.NewPCG(uint64(seed), 0)))
		must(0, packer.Close())
		w.pages = append(w.pages, packed.Bytes())
	}
	sites := httptest.NewUnstartedServer(w)
	sites.Config.ErrorLog = log.New(io.Discard, "", 0)
	sites.StartTLS()
	must(0, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sites.Certificate().Raw}), 0o644))
	w.proxy = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			w.wait()
			http.Redirect(out, r, "https://"+r.Host+r.URL.Path, http.StatusMovedPermanently)
			return
		}
		server := must(net.Dial("tcp", sites.Listener.Addr().String()))
		client, _, err := http.NewResponseController(out).Hijack()
		defer must(client, err).Close()
		fmt.Fprint(client, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
		_, _ = io.Copy(client, server)
	})).URL
	return w
}

func (w *web) wait() {
	w.requests.Add(1)
	time.Sleep(time.Duration(w.latency.Load()))
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.wait()
	switch path := r.URL.Path; {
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
		_, _ = out.Write(w.pages[(int(crc32.ChecksumIEEE([]byte(r.Host)))+slices.Index(stories, path)+1)%len(w.pages)])
	default:
		http.NotFound(out, r)
	}
}

// writePage makes about 250 KB with a news page's proportions: much script and navigation, and a little prose.
func writePage(out io.Writer, draw *rand.Rand) {
	vocabulary := make([]string, 1500)
	for i := range vocabulary {
		for range 1 + draw.IntN(4) {
			vocabulary[i] += string("bcdfghlmnprstv"[draw.IntN(14)]) + string("aeiou"[draw.IntN(5)])
		}
	}
	words := func(count int, between string) string {
		chosen := make([]string, count)
		for i := range chosen {
			chosen[i] = vocabulary[int(float64(len(vocabulary))*draw.Float64()*draw.Float64()*draw.Float64())]
		}
		return strings.Join(chosen, between)
	}
	headline := words(7, " ")
	fmt.Fprintf(out, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s</title><meta name="description" content="%s">
<script type="application/ld+json">{"@context":"https://schema.org","@type":"NewsArticle","headline":"%[1]s","datePublished":"2026-05-08",
"author":{"@type":"Organization","name":"Newsdesk"},"articleBody":"%[3]s"}</script><script>`, headline, words(25, " "), words(300, " "))
	for range 1500 {
		fmt.Fprintf(out, "window.%s={id:%d,slot:%q,lazy:true};", words(2, "_"), draw.IntN(1e4), words(3, "-"))
	}
	teasers := func(count int) {
		for range count {
			fmt.Fprintf(out, `<li class="teaser teaser--%s"><div class="teaser__body"><a class="teaser__link" href="/%s"><img loading="lazy" src="/i/%d.jpg" alt=""><span>%s</span></a></div></li>`,
				words(1, ""), words(4, "-"), draw.IntN(1e5), words(5, " "))
		}
	}
	fmt.Fprint(out, "</script></head><body><nav><ul>")
	teasers(300)
	fmt.Fprintf(out, "</ul></nav><main><article><h1>%s</h1>", headline)
	for i := range 8 {
		fmt.Fprintf(out, `<h2 id="part-%d">%s</h2><p>%s.</p><p>%s.</p>`, i, words(4, " "), words(90, " "), words(90, " "))
	}
	fmt.Fprint(out, "</article></main><footer><ul>")
	teasers(300)
	fmt.Fprint(out, "</ul></footer></body></html>")
}
