package evidence

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestWhichExchangeIsFinal(t *testing.T) {
	const address = "https://example.test/"
	for _, c := range []struct {
		name      string
		status    int
		truncated Truncation
		failure   finding.Reason
		want      bool
	}{
		{"whole", 200, "", "", true},
		{"cut at our limit", 200, CutAtLength, "", true},
		{"a page that broke off", 200, CutByDisconnect, finding.Network, false},
		{"an error that broke off", 404, CutAtTime, finding.Timeout, true},
		{"an error whose retry got no reply", 429, "", finding.Timeout, false},
		{"a long error whose retry got no reply", 429, CutAtLength, finding.Timeout, false},
	} {
		hop := &Exchange{URL: address, Status: c.status, Truncated: c.truncated}
		fetch := &Fetch{Hops: []*Exchange{hop}, Failure: c.failure, FailedURL: address}
		if got := fetch.Final() != nil; got != c.want {
			t.Errorf("%s: final is %v, want %v", c.name, got, c.want)
		}
	}
}
