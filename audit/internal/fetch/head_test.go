package fetch

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// raw answers each request on its connection with these very bytes.
func raw(reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		for {
			_, _ = io.WriteString(conn, reply)
			if _, err := http.ReadRequest(buffered.Reader); err != nil {
				return
			}
		}
	}
}

// rawThenClose answers with these very bytes, and hangs up.
func rawThenClose(reply string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, reply)
	}
}

// relay is a proxy that passes bytes on unread, whether it tunnels a request or forwards it.
func relay(w http.ResponseWriter, r *http.Request) {
	upstream, err := new(net.Dialer).DialContext(context.Background(), "tcp", r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	client, _, _ := http.NewResponseController(w).Hijack()
	if r.Method == http.MethodConnect {
		_, _ = io.WriteString(client, "HTTP/1.0 200 Connection established\r\n\r\n")
	} else {
		_ = r.Write(upstream)
	}
	splice(client, upstream)
}

func splice(client, upstream net.Conn) {
	go func() {
		_, _ = io.Copy(upstream, client)
		_ = upstream.Close()
	}()
	_, _ = io.Copy(client, upstream)
	_ = client.Close()
}

// socksProxy starts a SOCKS5 proxy to the ports of 127.0.0.1.
func socksProxy(t *testing.T) *url.URL {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })

	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			var greeting [3]byte
			var request [10]byte
			_, _ = io.ReadFull(client, greeting[:])
			_, _ = client.Write([]byte{5, 0})
			_, _ = io.ReadFull(client, request[:])
			port := int(request[8])<<8 | int(request[9])
			upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", fmt.Sprint("127.0.0.1:", port))
			if err != nil {
				_ = client.Close()
				continue
			}
			_, _ = client.Write([]byte{5, 0, 0, 1, 0, 0, 0, 0, 0, 0})
			go splice(client, upstream)
		}
	}()
	return &url.URL{Scheme: "socks5", Host: listener.Addr().String()}
}

// serveTLS starts an https server, and returns it with a pool that trusts it. The config may be nil.
func serveTLS(t *testing.T, handler http.Handler, config *tls.Config) (*httptest.Server, *x509.CertPool) {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.TLS = config
	server.StartTLS()
	t.Cleanup(server.Close)

	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return server, roots
}

// fetchOnce fetches an address without first asking for robots.txt.
func fetchOnce(s *Session, address string) *evidence.Fetch {
	return s.Do(Request{Purpose: evidence.ForRobots, URL: address})
}

// expectSameWhenStored checks that a session's replies come back from a WARC file as they were read.
func expectSameWhenStored(t *testing.T, s *Session) {
	t.Helper()
	visit := s.recorder.visit
	encoded, err := visit.Encode()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := evidence.Decode(encoded)
	if err != nil {
		t.Fatal(err)
	}

	for i, fetch := range visit.Fetches {
		live := fetch.Final()
		stored := decoded.Fetches[i].Final()
		if live != nil && (!reflect.DeepEqual(live.Header, stored.Header) || string(live.Body) != string(stored.Body)) {
			t.Errorf("%s: read %q, but stored %q", fetch.URL, live.Header, stored.Header)
		}
	}
}

func TestOddRepliesAreReadAsABrowserDoes(t *testing.T) {
	const (
		ok      = "HTTP/1.1 200 OK\r\n"
		sized   = "X-Kept: a b\r\nContent-Length: 5\r\n\r\nhello"
		chunked = "X-Kept: a b\r\n\r\n5\r\nhello\r\n0\r\n\r\n"
	)
	replies := map[string]string{
		"control-in-cookie":   ok + "Set-Cookie: a=b\x01c\x7f\xff\r\n" + sized,
		"control-in-value":    ok + "X-Kept: a\x00b\r\nContent-Length: 5\r\n\r\nhello",
		"bare-cr":             ok + "X-Other: a\rContent-Length: 2\r\n" + sized,
		"no-colon":            ok + "X-Frame-Options DENY\r\n" + sized,
		"odd-names":           ok + "X/Y: 1\r\n: 2\r\nX Y: 3\r\nÜ: 4\r\n" + sized,
		"space-before-colon":  ok + "X-Kept : a b\r\nContent-Length\t: 5\r\n\r\nhello",
		"folded":              ok + "X-Kept: a\r\n\tb\r\nContent-Length:\r\n 5\r\n\r\nhello",
		"fold-of-nothing":     ok + " Content-Length: 2\r\nnonsense\r\n Content-Length: 3\r\n" + sized,
		"bare-lf":             "HTTP/1.1 200 OK\nX-Kept: a b\nContent-Length: 5\n\nhello",
		"identity":            ok + "Transfer-Encoding: identity\r\n" + sized,
		"chunked-twice":       ok + "Transfer-Encoding: chunked\r\nTransfer-Encoding: Chunked\r\n" + chunked,
		"chunked-and-lengths": ok + "Content-Length: 1\r\nContent-Length: x\r\nTransfer-Encoding: identity, chunked\r\n" + chunked,
		"odd-trailer":         ok + "Trailer: Content-Length\r\nTransfer-Encoding: chunked\r\n" + chunked,
		"equal-lengths":       ok + "Content-Length: 5, 5\r\n" + sized,
		"no-reason":           "HTTP/1.1 200\r\n" + sized,
		"odd-status-line":     "\r\n\xef\xbb\xbfhttp/2\t200OK\x01\r\n" + sized,
		"interim":             "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103\r\nLink\r\nContent-Length: 9\r\n\r\n" + ok + "X\r\n" + sized,
	}
	site := http.NewServeMux()
	for name, reply := range replies {
		site.Handle("/"+name+"/", raw(reply))
	}
	plain := httptest.NewServer(site)
	defer plain.Close()
	secure, roots := serveTLS(t, site, nil)
	httpProxy := httptest.NewServer(http.HandlerFunc(relay))
	defer httpProxy.Close()
	httpsProxy, _ := serveTLS(t, http.HandlerFunc(relay), nil)

	proxies := []*url.URL{nil, proxyURL(httpProxy), {Scheme: "https", Host: httpsProxy.Listener.Addr().String()}, socksProxy(t)}
	for _, proxy := range proxies {
		client := newClient(func(o *Options) {
			o.Proxy = proxy
			o.RootCAs = roots
		})
		s := open(t, client)
		for name := range replies {
			for _, origin := range []string{plain.URL, secure.URL} {
				fetch := fetchOnce(s, origin+"/"+name+"/")
				got := fetch.Final()
				if got == nil || got.Status != http.StatusOK || string(got.Body) != "hello" || got.Header.Get("X-Kept") != "a b" {
					t.Errorf("%s through %v: %+v, %s", fetch.URL, proxy, got, fetch.Error)
				}
			}
			s.sender.transport.CloseIdleConnections() // a connection gives only the reply of its first path
		}
		expectSameWhenStored(t, s)
	}
}

func TestRepliesThatCannotBeReadInOneWayAreRefused(t *testing.T) {
	for reply, want := range map[string]string{
		"HTTP/1.1 200 OK\r\nContent-Length: 5\r\nContent-Length : 2\r\n\r\nhello": "different values",
		"HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n":    "transfer coding gzip",
		"<html>\nHTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n":                    "status line",
		"HTTP/1.1 2000 OK\r\n\r\n":                                              "status line",
		"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n":                              "unexpected EOF",
		"HTTP/1.1 200 OK\r\n" + strings.Repeat("no colon\r\n", 30_000) + "\r\n": "larger than 256 KiB",
		strings.Repeat("HTTP/1.1 100 Continue\r\n\r\n", 12_000):                 "larger than 256 KiB",
	} {
		site := serve(t, routes{"/": rawThenClose(reply)})

		fetch := fetchOnce(open(t, newClient(nil)), site.URL+"/")

		if fetch.Failure != finding.Network || !strings.Contains(fetch.Error, want) {
			t.Errorf("%.60q: got %s, %q, want %q", reply, fetch.Failure, fetch.Error, want)
		}
	}
}

func TestAConnectionIsReusedUnlessItsReplyNeededRepair(t *testing.T) {
	const body = "HTTP/1.1 200 OK\r\nX/Y: \x01\r\n\r\n" // it looks like a head, and must stay as it is
	for line, connections := range map[string]int{"X-Fine: 1": 1, "Transfer-Encoding chunked": 3, "Transfer-Encoding: identity": 3} {
		site := serve(t, routes{"/": raw(fmt.Sprintf("HTTP/1.1 200 OK\r\n%s\r\nContent-Length: %d\r\n\r\n%s", line, len(body), body))})
		s := open(t, newClient(nil))

		for range 3 {
			if got := fetchOnce(s, site.URL+"/").Final(); got == nil || string(got.Body) != body {
				t.Fatalf("%s: got %+v", line, got)
			}
		}
		site.arrivals(t, connections) // the site sees only the first request of each
	}
}

func TestAnyRewrittenHeadIsOneThatNetHTTPReads(t *testing.T) {
	pieces := []string{
		"Content-Length", "Transfer-Encoding", "Trailer", "X", "chunked",
		":", ": ", " ", "\t", "\r", "\x00", "\xff", ",", "5", "-",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		lines := make([]string, random.IntN(5))
		for i := range lines {
			for range 1 + random.IntN(4) {
				lines[i] += pieces[random.IntN(len(pieces))]
			}
		}
		strict, err := rewriteFields(lines)
		if err != nil {
			continue
		}

		reader := bufio.NewReader(strings.NewReader("HTTP/1.1 200\r\n" + string(strict) + "body"))
		response, err := http.ReadResponse(reader, nil)
		if err != nil || reader.Buffered() != len("body") {
			t.Fatalf("%q became %q, which leaves %d bytes: %v", lines, strict, reader.Buffered(), err)
		}
		_ = response.Body.Close()
	}
}
