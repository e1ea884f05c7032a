package audit

import (
	"fmt"
	"slices"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/collect/browser"
	"github.com/sitewave-project/sitewave/audit/internal/crawl"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/robots"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

// Plan is what a crawl of a wave would do on this machine.
type Plan struct {
	Collectors []finding.Collector // those that would run
	Rubrics    []string            // the wave's, as id@version
	Rescorable []string            // the built-in rubrics whose checks would all be collected
	Requests   int                 // an estimate, for sites that answer
	Duration   time.Duration       // an estimate, for sites that answer within 300 ms
	ModelCalls int                 // at most
	Warnings   []string
}

// PlanCrawl validates a wave's rubrics and says what [Crawl] would do. It makes no request.
func PlanCrawl(wave *waves.Wave, options CrawlOptions) (Plan, error) {
	if err := options.validate(); err != nil {
		return Plan{}, err
	}
	planned, warnings, err := describe(wave, options)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Collectors: planned.Collectors, Warnings: warnings}
	for _, rubric := range planned.Rubrics {
		plan.Rubrics = append(plan.Rubrics, rubric.Ref)
	}
	for _, rubric := range rubrics.Builtin() {
		uncollected := func(id string) bool { return !slices.Contains(planned.Collected, id) }
		if !slices.ContainsFunc(rubric.Scorer(planned.Vertical).Reads(), uncollected) {
			plan.Rescorable = append(plan.Rescorable, rubric.Ref())
		}
	}
	const assumedReply = 300 * time.Millisecond
	perSite := requestsPerSite(planned.Wave)
	rounds := (wave.Len() + options.Concurrency - 1) / options.Concurrency
	plan.Requests, plan.Duration = perSite*wave.Len(), time.Duration(rounds*perSite)*(options.Delay+assumedReply)
	if slices.Contains(plan.Collectors, finding.Render) {
		const assumedRender = 3 * time.Second
		plan.Duration = max(plan.Duration, time.Duration(wave.Len()/browser.Tabs())*assumedRender)
	}
	if slices.Contains(plan.Collectors, finding.Probe) {
		plan.ModelCalls = wave.Len()
	}
	return plan, nil
}

// usualRequests is what each collector asks of an ordinary site, besides declared documents and the sample.
var usualRequests = map[finding.Collector]int{finding.Core: 5, finding.WellKnown: 4, finding.Commerce: 10, finding.Access: 18, finding.Render: 1}

func requestsPerSite(wave finding.Wave) int {
	requests := wave.PagesPerSite + len(checks.Documents(settingsOf(wave)))
	for _, collector := range wave.Collectors {
		requests += usualRequests[collector]
	}
	return min(requests, wave.Provenance.Limits.RequestsPerSite)
}

// describe gives the wave as a new run would store it.
func describe(wave *waves.Wave, options CrawlOptions) (planned crawl.Listing, warnings []string, err error) {
	planned = crawl.Listing{Entries: crawl.Entries(wave), Collect: wave.Collect, Wave: finding.Wave{
		ID: wave.ID, Title: wave.Title, Vertical: finding.Vertical(wave.Vertical), Contact: wave.Contact,
		PagesPerSite: wave.PagesPerSite, Seed: wave.Seed, MaxRedirects: wave.MaxRedirects, Listed: wave.Len(), Checks: checks.Catalogue(),
	}}
	var listed []*rubrics.Rubric
	err = wave.EachRubric(func(name string) error {
		rubric, err := rubrics.Load(name)
		if err != nil {
			return err
		}
		doubts, err := rubric.Validate(planned.Checks, planned.Vertical)
		if err != nil {
			return err
		}
		listed, warnings = append(listed, rubric), append(warnings, doubts...)
		planned.Rubrics = append(planned.Rubrics, rubric.Stored(true))
		return rubrics.Distinct(listed...)
	})
	if err != nil {
		return planned, nil, err
	}
	for _, collector := range wantedCollectors(planned, listed) {
		lacking, err := options.lacking(collector, listed)
		switch {
		case err != nil:
			return planned, nil, err
		case lacking != "":
			warnings = append(warnings, fmt.Sprintf("the %s collector will not run, since %s; its checks will be skip/not_collected", collector, lacking))
		default:
			planned.Collectors = append(planned.Collectors, collector)
		}
	}
	planned.Collected = checks.Collected(settingsOf(planned.Wave))
	planned.Provenance = options.provenance(planned.Wave)
	return planned, warnings, nil
}

// wantedCollectors is the manifest's own list or, without one, the vertical's and whichever the rubrics need.
func wantedCollectors(wave crawl.Listing, listed []*rubrics.Rubric) []finding.Collector {
	wanted := map[finding.Collector]bool{finding.Core: true}
	for _, name := range wave.Collect {
		wanted[finding.Collector(name)] = true
	}
	if wave.Collect == nil {
		wanted[finding.WellKnown], wanted[finding.Commerce] = true, wave.Vertical == finding.Ecommerce
		for _, rubric := range listed {
			reads := rubric.Scorer(wave.Vertical).Reads()
			for _, check := range wave.Checks {
				if slices.Contains(reads, check.ID) && !wanted[check.AlsoCollector] {
					wanted[check.Collector] = true
				}
			}
		}
	}
	inOrder := []finding.Collector{finding.Core, finding.WellKnown, finding.Commerce, finding.Access, finding.Render, finding.Probe}
	return slices.DeleteFunc(inOrder, func(collector finding.Collector) bool { return !wanted[collector] })
}

func (o CrawlOptions) provenance(wave finding.Wave) finding.Provenance {
	limits := fetch.Limits(o.Delay, o.Timeout)
	p := finding.Provenance{
		Engine: version.Engine, UserAgent: userAgent(wave.Contact), BotList: robots.BotsVersion(), Proxied: o.Proxy != "",
		Limits: finding.Limits{
			DelaySeconds: limits.Delay.Seconds(), TimeoutSeconds: limits.Timeout.Seconds(), BodyBytes: limits.BodyBytes,
			RequestsPerSite: limits.Requests, BytesPerSite: limits.SiteBytes, SecondsPerSite: limits.SiteTime.Seconds(),
		},
	}
	if slices.Contains(wave.Collectors, finding.Access) {
		for _, bot := range robots.Bots() {
			if bot.Probe != "" {
				p.ProbeAgents = append(p.ProbeAgents, bot.UserAgent)
			}
		}
	}
	return p
}

func userAgent(contact string) string {
	if contact != "" {
		contact = "; +" + contact
	}
	return fmt.Sprintf("Mozilla/5.0 (compatible; %s/%s%s)", fetch.Token, version.Engine, contact)
}

// settingsOf leaves the limits to the caller: they may differ each time that a crawl resumes.
func settingsOf(wave finding.Wave) evidence.Settings {
	return evidence.Settings{
		Vertical:     wave.Vertical,
		Collectors:   wave.Collectors,
		PagesPerSite: wave.PagesPerSite,
		Seed:         wave.Seed,
		MaxRedirects: wave.MaxRedirects,
		UserAgent:    userAgent(wave.Contact),
	}
}
