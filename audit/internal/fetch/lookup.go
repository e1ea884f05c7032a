package fetch

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/sitewave-project/sitewave/internal/host"
)

// minLookupTries keeps a name from being blamed for a few failures when its tries had to queue.
const minLookupTries = 5

// nameCache looks each of a visit's hosts up once, so that the address which is dialled is the one
// that the site's slot is on. It is safe for concurrent use: the transport dials on goroutines of its own.
type nameCache struct {
	lookUp resolver
	known  sync.Map // from a name to its []netip.Addr
}

func (n *nameCache) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	if known, ok := n.known.Load(name); ok {
		return known.([]netip.Addr), nil
	}

	addresses, err := n.lookUp(ctx, name)
	if err != nil {
		return nil, err
	}
	n.known.Store(name, addresses)
	return addresses, nil
}

// addressOf returns the IP address that a request for target goes to. Behind
// a proxy, which looks names up itself, it returns the host's name.
func (s *Session) addressOf(target *url.URL) (string, error) {
	name := host.ASCII(target.Hostname())
	if s.client.options.Proxy != nil {
		return name, nil
	}

	addresses, err := s.lookUpOnce(name)
	if isFailedLookup(err) {
		addresses, err = s.retryLookup(name, err)
	}
	if err != nil {
		return "", connectError{cause: withoutOurAddress(err)}
	}
	return addresses[0].String(), nil
}

// lookUpOnce paces only a visit that has not begun. That holds the whole crawl to the rate, and delays no site halfway.
func (s *Session) lookUpOnce(name string) ([]netip.Addr, error) {
	if !s.faults.hasReply() && s.client.names.cached(name) == nil {
		if err := s.client.names.awaitTurn(s.ctx); err != nil {
			return nil, err
		}
	}

	ctx, cancel := context.WithTimeout(s.ctx, s.client.options.Limits.Timeout)
	defer cancel()
	return s.sender.names.resolve(ctx, name)
}

// retryLookup tries a name again until it gets an answer, or until it is clear whose fault it is that it gets none.
func (s *Session) retryLookup(name string, failure error) ([]netip.Addr, error) {
	if s.faults.failedNames[name] {
		return nil, failure
	}

	patience := s.client.names.patience
	began := time.Now()
	pause := patience / 60

	for tries := 2; ; tries++ {
		s.log.Debug("look-up failed, trying again", "name", name, "pause", pause, "error", failure)
		if err := s.waitAside(func() error { return sleep(s.ctx, pause) }); err != nil {
			return nil, err
		}
		pause = min(2*pause, patience/8)

		// The resolver is tested before the last try, so that a name is not blamed for an outage that has just ended.
		isOverdue := time.Since(began) >= patience
		resolverWorks := isOverdue && (s.client.options.AssumeOnline || s.resolvesNewNames())

		addresses, err := s.lookUpOnce(name)
		if !isFailedLookup(err) {
			return addresses, err
		}
		failure = err

		if resolverWorks && tries >= minLookupTries {
			s.faults.failedNames[name] = true
			return nil, failure
		}
		if isOverdue && !resolverWorks {
			if err := s.client.giveUpOnResolver(began, failure); err != nil {
				return nil, err
			}
		}
	}
}

// resolvesNewNames reports whether the resolver has lately answered for a name that we had not asked for. If the list
// has supplied none, it asks for the other name, with or without "www.", of a site that has answered.
func (s *Session) resolvesNewNames() bool {
	c := s.client
	answeredLately := func() bool { return time.Since(c.names.lastNewAnswer()) < c.names.patience/3 }
	if answeredLately() {
		return true
	}

	for _, reference := range c.connectivity.referenceNames(s.ownReference()) {
		variant, ok := host.WWWVariant(reference)
		if !ok || !c.names.isNew(variant) {
			continue
		}
		ctx, cancel := context.WithTimeout(s.ctx, c.options.Limits.Timeout)
		_, _ = c.names.lookUp(ctx, variant) // the service notes an answer
		cancel()
		break
	}
	return answeredLately()
}

// giveUpOnResolver returns the error that ends the crawl, or nil while the resolver may still come back.
func (c *Client) giveUpOnResolver(failingSince time.Time, failure error) error {
	const advice = "If the fault really is the sites', add --assume-online"
	cause := withoutOurAddress(failure).Error()

	lastAnswer := c.names.lastNewAnswer()
	if lastAnswer.IsZero() {
		err := fmt.Errorf("our own network or resolver may be down: no name resolves (%s), and %w", cause, ErrNoReferenceHost)
		return ourError{cause: err}
	}

	// A resolver with a limit refuses for the rest of a minute, which this outlasts.
	longestWait := c.names.patience * 5 / 2
	if time.Since(failingSince) < longestWait {
		return nil
	}
	return ourError{cause: fmt.Errorf("our own resolver seems to be failing: it answers for no new name (%s).\n%s", cause, advice)}
}

// forgetAddress makes the next request for a host look its name up anew.
func (s *Session) forgetAddress(target *url.URL) {
	name := host.ASCII(target.Hostname())
	s.sender.names.known.Delete(name)
	s.client.names.expire(name)
}
