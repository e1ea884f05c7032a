package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestAFailedLookupIsTriedAgainWithoutHoldingAWorker(t *testing.T) {
	t.Parallel()
	network := newFakeNetwork(t)
	client := network.client(func(o *Options) { o.Concurrency = 1 })
	client.names.patience = 20 * time.Second

	// The name fails until another site has been visited. Its IPv6 answer is empty all along.
	failed := make(chan bool, 1)
	network.beforeLookup = func(family, name string) error {
		if name != "flaky.example.com" || family == ipv6 || len(network.connections["ok.example.com"]) > 0 {
			return nil
		}
		if len(failed) == 0 {
			failed <- true
		}
		return servfail(name)
	}
	other := make(chan error)
	go func() {
		<-failed
		_, err := visitOrigins(t, client, healthySite)
		other <- err
	}()

	mustVisit(t, client, "", "https://flaky.example.com")
	if err := <-other; err != nil {
		t.Error(err)
	}
}

func TestANameThatFailsWhileNewNamesResolveIsTheSitesFault(t *testing.T) {
	t.Parallel()
	network := newFakeNetwork(t)
	client := network.client(nil)
	client.names.patience = 3 * time.Second
	mustVisit(t, client, "", healthySite)

	fetch, err := visitOrigins(t, client, "https://servfail.example.com")

	if err != nil || fetch.Failure != finding.DNS || !fetch.LookupFailed {
		t.Errorf("got %+v, %v", fetch, err)
	}
	if tries := network.queriesFor("servfail.example.com"); tries < minLookupTries {
		t.Errorf("the name was tried %d times", tries)
	}
	for name := range network.queries {
		if name != "servfail.example.com" && strings.TrimPrefix(name, "www.") != "ok.example.com" {
			t.Errorf("%s was looked up, which is no site's name", name)
		}
	}
}

func TestAResolverThatAnswersOnlyFromItsCacheEndsTheCrawl(t *testing.T) {
	t.Parallel()
	network := newFakeNetwork(t)
	client := network.client(nil)
	mustVisit(t, client, "", healthySite)

	network.beforeLookup = func(_, name string) error {
		if name == "ok.example.com" {
			return nil
		}
		return servfail(name)
	}
	_, err := visitOrigins(t, client, "https://other.example.com")
	if !errors.Is(err, ErrOurTrouble) || !strings.Contains(err.Error(), "resolver") {
		t.Errorf("got %v", err)
	}

	_, err = visitOrigins(t, network.client(nil), "https://other.example.com")
	if !errors.Is(err, ErrOurTrouble) || !errors.Is(err, ErrNoReferenceHost) {
		t.Errorf("from the start: got %v", err)
	}
	mustVisit(t, network.client(func(o *Options) { o.AssumeOnline = true }), finding.DNS, "https://other.example.com")
}

func TestSitesShareALookup(t *testing.T) {
	t.Parallel()
	network := newFakeNetwork(t)
	client := network.client(nil)

	for range 3 {
		mustVisit(t, client, "", healthySite)
	}
	if got := network.queriesFor("ok.example.com"); got != 1 {
		t.Errorf("%d queries", got)
	}
}

func TestLookupsArePacedAndTheirCacheIsBounded(t *testing.T) {
	t.Parallel()
	names := newNameService(func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.IPv6Loopback()}, nil
	}, 1)
	if wait := names.untilNextQuery(); wait != 0 {
		t.Errorf("the first query waits for %v", wait)
	}

	const count = 3 * namesPerGeneration
	for i := range count {
		if _, err := names.lookUp(t.Context(), fmt.Sprint("site", i)); err != nil {
			t.Fatal(err)
		}
	}
	if held := len(names.newer) + len(names.older); held > 2*namesPerGeneration {
		t.Errorf("the cache holds %d names", held)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if err := names.awaitTurn(ctx); err == nil {
		t.Errorf("a query may follow %d others at once", count)
	}
}

func TestAMachineWithoutIPv4UsesIPv6(t *testing.T) {
	t.Parallel()
	site := serve(t, nil)
	client := newClient(func(o *Options) {
		o.Resolver = func(_ context.Context, family, _ string) ([]netip.Addr, error) {
			if family == ipv4 {
				return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
			}
			return []netip.Addr{netip.IPv6Loopback()}, nil
		}
		o.Dialer = func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != "[::1]:80" {
				return nil, syscall.ENETUNREACH
			}
			return new(net.Dialer).DialContext(ctx, network, site.Listener.Addr().String())
		}
	})
	mustVisit(t, client, "", "http://site.test")
}
