package main

import (
	"bufio"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
)

// testNetwork relays connections to the demo's proxy, and can simulate an outage behind it.
// During an outage it still accepts connections, as a local proxy would, but closes them unanswered.
type testNetwork struct {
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

// startTestNetwork serves on loopback until close is called.
func startTestNetwork(upstream string) (*testNetwork, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	n := &testNetwork{listener: listener, upstream: upstream, hosts: map[string]bool{}}
	go n.serve()
	return n, nil
}

func (n *testNetwork) close() {
	_ = n.listener.Close() // a test may have closed it already
	n.beginOutage()
}

func (n *testNetwork) serve() {
	for {
		conn, err := n.listener.Accept()
		if err != nil {
			return
		}
		go n.relay(conn)
	}
}

// relay carries one connection to the demo's proxy, unless the network is down.
func (n *testNetwork) relay(conn net.Conn) {
	defer conn.Close()
	fromCrawler := bufio.NewReader(conn)
	requestLine, err := fromCrawler.ReadString('\n')
	if err != nil {
		return
	}
	if !n.admit(conn, requestedHost(requestLine)) {
		return
	}

	upstream, err := net.Dial("tcp", n.upstream)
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
func (n *testNetwork) admit(conn net.Conn, host string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.accepted++
	n.hosts[host] = true
	if len(n.hosts) == n.upAtHosts {
		n.down = false
	}

	if n.down {
		n.dropped++
		return false
	}
	n.open = append(n.open, conn)
	return true
}

// beginOutage cuts every open connection, and drops new ones until endOutage.
func (n *testNetwork) beginOutage() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.goDown()
}

// beginOutageFor begins an outage that ends once so many more sites have been begun during it.
// Its length is counted in sites so that it does not depend on the speed of the machine.
func (n *testNetwork) beginOutageFor(sites int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.upAtHosts = len(n.hosts) + sites + 1
	n.goDown()
}

// goDown is called with the lock held.
func (n *testNetwork) goDown() {
	n.down = true
	for _, conn := range n.open {
		_ = conn.Close()
	}
	n.open = nil
}

func (n *testNetwork) endOutage() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.down = false
}

// connections counts those made so far, which is about one for each site that was begun.
func (n *testNetwork) connections() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.accepted
}

func (n *testNetwork) droppedConnections() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.dropped
}
