package fetch

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// The burst and a minute's queries stay under 1,000, where common home resolvers begin to refuse.
	queryBurst       = 250
	queriesPerSecond = 12
	// A crawl with more workers than this gets a burst and a rate that are larger in proportion.
	workersAtBaseRate = 64

	lookupPatience     = 30 * time.Second
	answerLifetime     = time.Minute
	namesPerGeneration = 10_000
)

// The address families, as a [Resolver] names them.
const (
	ipv4 = "ip4"
	ipv6 = "ip6"
)

// nameService paces and caches the look-ups of a whole crawl. It is safe for concurrent use.
type nameService struct {
	resolver Resolver
	patience time.Duration // how long a failing look-up is tried again before its name may be blamed
	interval time.Duration // between two queries, once the burst is spent

	mu        sync.Mutex
	paidOffAt time.Time // when the queries so far would have ended, had they been sent one interval apart
	// The cache has two generations. When the newer is full the older is dropped, which bounds memory.
	newer, older    map[string]answer
	newNameAnswered time.Time // when the resolver last answered for a name that the cache did not hold
}

// answer is what the resolver said of a name. It is kept after it expires, to show that the name is not new.
type answer struct {
	addresses []netip.Addr // none if the name does not exist
	expires   time.Time
}

func newNameService(resolver Resolver, concurrency int) *nameService {
	baseInterval := time.Second / queriesPerSecond
	return &nameService{
		resolver: resolver,
		patience: lookupPatience,
		interval: baseInterval * workersAtBaseRate / time.Duration(max(concurrency, workersAtBaseRate)),
		newer:    map[string]answer{},
	}
}

// cached returns a name's addresses, or nil if it must be looked up.
func (n *nameService) cached(name string) []netip.Addr {
	if literal, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{literal}
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	known, _ := n.find(name)
	if time.Now().After(known.expires) {
		return nil
	}
	return known.addresses
}

// lookUp asks the resolver for a name's IPv4 addresses or, if it has none, its IPv6 addresses. Asking for both
// at once would double the queries, and Go would report "no such host" when one query fails and the other is empty.
func (n *nameService) lookUp(ctx context.Context, name string) ([]netip.Addr, error) {
	addresses, err := n.query(ctx, ipv4, name)
	if isNotFound(err) {
		addresses, err = n.query(ctx, ipv6, name)
	}
	if err == nil || isNotFound(err) {
		n.remember(name, addresses)
	}
	return addresses, err
}

// query asks for the addresses of one family. It returns at least one, or an error.
func (n *nameService) query(ctx context.Context, family, name string) ([]netip.Addr, error) {
	n.countQuery()
	addresses, err := n.resolver(ctx, family, name)

	// Go gives an AddrError for a name that the hosts file lists under the other family only.
	isEmpty := err == nil && len(addresses) == 0 || errors.As(err, new(*net.AddrError))
	switch {
	case isEmpty:
		return nil, &net.DNSError{Err: "no such host", Name: name, IsNotFound: true}
	case err == nil:
		return addresses, nil
	case isOutOfFiles(err):
		return nil, markIfOutOfFiles(err)
	case errors.As(err, new(*net.DNSError)):
		return nil, err
	}
	return nil, &net.DNSError{Err: err.Error(), Name: name}
}

func (n *nameService) countQuery() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if now := time.Now(); n.paidOffAt.Before(now) {
		n.paidOffAt = now
	}
	n.paidOffAt = n.paidOffAt.Add(n.interval)
}

// untilNextQuery returns how long a look-up that can wait should do so.
func (n *nameService) untilNextQuery() time.Duration {
	const burstLength = queryBurst * time.Second / queriesPerSecond

	n.mu.Lock()
	defer n.mu.Unlock()
	return max(0, time.Until(n.paidOffAt.Add(n.interval-burstLength)))
}

// awaitTurn returns once the rate allows another query.
func (n *nameService) awaitTurn(ctx context.Context) error {
	// This is a loop because other sites wait for the same turn.
	for wait := n.untilNextQuery(); wait > 0; wait = n.untilNextQuery() {
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
	return nil
}

func (n *nameService) remember(name string, addresses []netip.Addr) {
	n.mu.Lock()
	defer n.mu.Unlock()

	if _, known := n.find(name); !known {
		n.newNameAnswered = time.Now()
	}
	if len(n.newer) >= namesPerGeneration {
		n.older = n.newer
		n.newer = map[string]answer{}
	}
	n.newer[name] = answer{addresses: addresses, expires: time.Now().Add(answerLifetime)}
}

// expire makes the next use of a name ask the resolver.
func (n *nameService) expire(name string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, generation := range []map[string]answer{n.newer, n.older} {
		if _, known := generation[name]; known {
			generation[name] = answer{}
		}
	}
}

func (n *nameService) isNew(name string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	_, known := n.find(name)
	return !known
}

// lastNewAnswer returns when the resolver last answered for a new name, which it cannot do from its own cache alone.
func (n *nameService) lastNewAnswer() time.Time {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.newNameAnswered
}

// find is called with the lock held.
func (n *nameService) find(name string) (answer, bool) {
	if known, ok := n.newer[name]; ok {
		return known, true
	}
	known, ok := n.older[name]
	return known, ok
}

// isNotFound reports whether the resolver said that a name has no address: NXDOMAIN, or an empty answer.
func isNotFound(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && lookup.IsNotFound
}

// isFailedLookup reports whether the resolver left it open whether a name has an address.
func isFailedLookup(err error) bool {
	lookup, ok := errors.AsType[*net.DNSError](err)
	return ok && !lookup.IsNotFound && !errors.Is(err, ErrOurTrouble)
}
