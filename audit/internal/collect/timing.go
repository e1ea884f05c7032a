package collect

import (
	"time"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// maxRetimings is how often the home page may be timed again. More than one is needed only while our own load disturbs them.
const maxRetimings = 3

// timing is one measurement of the home page.
type timing struct {
	took      time.Duration
	disturbed bool
}

// retime measures the home page again, once we are calm, if its first time was slow or disturbed.
// The function that measures reports whether it got a time.
func retime(live liveFetcher, first timing, slow time.Duration, measure func() (timing, bool)) {
	if first.took <= slow && !first.disturbed {
		return
	}

	fastest := first.took
	for range maxRetimings {
		calm := live.AwaitCalm()
		if live.Err() != nil || (!calm && fastest <= slow) {
			return
		}

		again, ok := measure()
		if !ok || !again.disturbed || !calm {
			return
		}
		fastest = min(fastest, again.took)
	}
}

// retimeFirstByte asks for the home page again if need be. The check takes the fastest of the replies.
func (v *visitor) retimeFirstByte() {
	live, isLive := v.fetcher.(liveFetcher)
	home := v.Find(evidence.ForHome, "")
	if !isLive || v.obstacleOf(home) != "" {
		return
	}

	first := home.Last()
	retime(live, firstByteTiming(first), evidence.SlowFirstByte, func() (timing, bool) {
		request := pageRequest(evidence.ForTiming, "", first.URL)
		request.NoRedirects = true
		again := live.Do(request)
		if v.obstacleOf(again) != "" {
			return timing{}, false
		}
		return firstByteTiming(again.Last()), true
	})
}

func firstByteTiming(hop *evidence.Exchange) timing {
	return timing{took: hop.TTFB, disturbed: hop.Disturbed}
}
