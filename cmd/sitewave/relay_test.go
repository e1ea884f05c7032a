package main

import (
	"bufio"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
)

// relay forwards connections to the demo's proxy, and can simulate an outage of the network behind it.
// During an outage it still accepts connections, as a local proxy would, but closes them unanswered.
type relay struct {
	listener net.Listener
	upstream string // the address of the demo's proxy

	mu        sync.Mutex
	down      bool
	open      []net.Conn
	accepted  int
	dropped   int             // connections that were closed unanswered
	hosts     map[string]bool // those that were asked for so far, without "www."
	upAtHosts int             // the outage ends once this many hosts were asked for; 0 for never
}

// startRelay serves on loopback until close is called.
func startRelay(upstream string) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{listener: listener, upstream: upstream, hosts: map[string]bool{}}
	go r.serve()
	return r, nil
}

func (r *relay) close() {
	_ = r.listener.Close() // a test may have closed it already
	r.beginOutage()
}

func (r *relay) serve() {
	for {
		conn, err := r.listener.Accept()
		if err != nil {
			return
		}
		go r.forward(conn)
	}
}

func (r *relay) forward(conn net.Conn) {
	defer conn.Close()
	fromCrawler := bufio.NewReader(conn)
	requestLine, err := fromCrawler.ReadString('\n')
	if err != nil {
		return
	}
	if !r.admit(conn, requestedHost(requestLine)) {
		return
	}

	upstream, err := net.Dial("tcp", r.upstream)
	if err != nil {
		return
	}
	defer upstream.Close()
	go func() {
		defer upstream.Close()
		_, _ = io.Copy(upstream, io.MultiReader(strings.NewReader(requestLine), fromCrawler))
	}()
	_, _ = io.Copy(conn, upstream)
}

// requestedHost returns the host in "CONNECT host:443 HTTP/1.1" or "GET http://host/ HTTP/1.1", without "www.".
func requestedHost(requestLine string) string {
	_, rest, _ := strings.Cut(requestLine, " ")
	target, _, _ := strings.Cut(rest, " ")
	address, err := url.Parse("http://" + strings.TrimPrefix(target, "http://"))
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(address.Hostname(), "www.")
}

// admit counts a connection to a host, and reports whether the network is up for it.
func (r *relay) admit(conn net.Conn, host string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.accepted++
	r.hosts[host] = true
	if len(r.hosts) == r.upAtHosts {
		r.down = false
	}

	if r.down {
		r.dropped++
		return false
	}
	r.open = append(r.open, conn)
	return true
}

// beginOutage cuts every open connection, and drops new ones until endOutage.
func (r *relay) beginOutage() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.goDown()
}

// beginOutageFor begins an outage that ends once so many more sites have been begun during it.
// Its length is counted in sites so that it does not depend on the speed of the machine.
func (r *relay) beginOutageFor(sites int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.upAtHosts = len(r.hosts) + sites + 1
	r.goDown()
}

// goDown is called with the lock held.
func (r *relay) goDown() {
	r.down = true
	for _, conn := range r.open {
		_ = conn.Close()
	}
	r.open = nil
}

func (r *relay) endOutage() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = false
}

// connections counts those made so far, which is about one for each site that was begun.
func (r *relay) connections() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.accepted
}

func (r *relay) droppedConnections() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.dropped
}
