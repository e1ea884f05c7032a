package storefront

import (
	"net/url"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// StoreOf gathers what a visit shows of a store. The crawler calls it once the sample is drawn,
// and the checks call it on the finished visit.
func StoreOf(visit *evidence.Visit, replies *reply.Cache) Store {
	origin, err := url.Parse(visit.Origin)
	if err != nil {
		origin = &url.URL{}
	}

	store := Store{
		Origin:          origin,
		SampledProducts: visit.Settings.Vertical == finding.Ecommerce,
		Home:            successfulReply(visit.Find(evidence.ForHome, ""), replies),
		MadeUp:          successfulReply(visit.Find(evidence.ForNotFound, ""), replies),
	}
	for _, fetch := range visit.All(evidence.ForSample) {
		if sampled := successfulReply(fetch, replies); sampled != nil {
			store.Sample = append(store.Sample, sampled)
		}
	}
	return store
}

// successfulReply returns a fetch's final reply if that is a 2xx with no obstacle, and otherwise nil.
func successfulReply(fetch *evidence.Fetch, replies *reply.Cache) *reply.Reply {
	if fetch.Final() == nil {
		return nil
	}
	final := replies.Read(fetch.Final())
	if !final.OK() {
		return nil
	}
	return final
}
