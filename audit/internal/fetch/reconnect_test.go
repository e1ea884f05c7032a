package fetch

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// movingMachine dials connections that time out once the machine has moved to another address.
type movingMachine struct{ moves atomic.Int64 }

func (m *movingMachine) addresses() ([]net.Addr, error) {
	return []net.Addr{&net.IPAddr{IP: net.IPv4(127, 0, 1, byte(m.moves.Load()))}}, nil
}

func (m *movingMachine) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &boundConn{Conn: conn, machine: m, movesBefore: m.moves.Load()}, nil
}

type boundConn struct {
	net.Conn
	machine     *movingMachine
	movesBefore int64
}

func (c *boundConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.machine.moves.Load() != c.movesBefore {
		return 0, os.ErrDeadlineExceeded
	}
	return n, err
}

func TestAPOSTThatTimesOutOnAReusedConnectionIsSentAgain(t *testing.T) {
	var machine movingMachine
	site := serve(t, routes{"/echo": func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }})
	s := open(t, newClient(func(o *Options) { o.Dialer = machine.dial }))
	s.Robots(site.URL)
	left := s.RequestsLeft()

	machine.moves.Add(1)
	fetch := s.Do(Request{Purpose: evidence.ForMCP, URL: site.URL + "/echo", Post: []byte("hello")})

	if fetch.Failure != "" || len(fetch.Hops) != 1 || string(fetch.Final().Body) != "hello" {
		t.Errorf("got %+v", fetch)
	}
	if spent := left - s.RequestsLeft(); spent != 2 {
		t.Errorf("it counted as %d requests, want 2", spent)
	}
}

func TestABodyThatBreaksOffIsAskedForAgainOnlyOnAReusedConnection(t *testing.T) {
	const brokenOff = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"
	site := serve(t, routes{"/broken": rawThenClose(brokenOff), "/busy": rawThenClose("HTTP/1.1 403 \r\nContent-Length: 9\r\n\r\n")})
	s := open(t, newClient(nil))

	for _, c := range []struct {
		path     string
		reused   bool
		requests int
	}{{"/broken", false, 1}, {"/broken", true, 2}, {"/busy", true, 1}} {
		if c.reused {
			fetchOnce(s, site.URL+"/other")
		}
		left := s.RequestsLeft()

		fetch := fetchOnce(s, site.URL+c.path)

		if spent := left - s.RequestsLeft(); spent != c.requests || fetch.Failure != finding.Network || len(fetch.Hops) != 1 {
			t.Errorf("%+v: %d requests gave %+v", c, spent, fetch)
		}
	}
}

func TestADialThatFailsAsOurAddressChangesIsMadeAgain(t *testing.T) {
	var machine movingMachine
	site := serve(t, routes{"/": text("hello")})
	client := newClient(func(o *Options) {
		o.Dialer = func(ctx context.Context, network, address string) (net.Conn, error) {
			if machine.moves.CompareAndSwap(0, 1) {
				return nil, syscall.ETIMEDOUT
			}
			return machine.dial(ctx, network, address)
		}
	})
	client.ownAddresses.list = machine.addresses

	if fetch := fetchOnce(open(t, client), site.URL+"/"); fetch.Failure != "" {
		t.Errorf("got %+v", fetch)
	}
}

func TestAServerThatFailsOnEveryReusedConnectionCostsFewRequests(t *testing.T) {
	const fetches = 10
	site := serve(t, routes{"/": func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
		_, _ = http.ReadRequest(buffered.Reader)
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n")
	}})
	s := open(t, newClient(nil))
	left := s.RequestsLeft()

	for range fetches {
		if fetch := fetchOnce(s, site.URL+"/"); fetch.Failure != "" {
			t.Fatalf("got %+v", fetch)
		}
	}
	if spent := left - s.RequestsLeft(); spent != fetches+maxStaleConnections {
		t.Errorf("%d fetches took %d requests", fetches, spent)
	}
}

func TestARequestThatIsDroppedOnAReusedConnectionIsCountedTwice(t *testing.T) {
	var dropped atomic.Bool
	site := serve(t, routes{"/page": func(w http.ResponseWriter, r *http.Request) {
		if dropped.CompareAndSwap(false, true) {
			hangUp(w, r)
		}
	}})
	s := open(t, newClient(nil))

	if fetch := get(s, site.URL+"/page"); fetch.Failure != "" {
		t.Errorf("got %+v", fetch)
	}
	site.arrivals(t, 3) // with robots.txt
	if spent := requestsPerSite - s.RequestsLeft(); spent != 3 {
		t.Errorf("3 requests counted as %d", spent)
	}
}
