package demoweb

import (
	"fmt"
	"strings"
)

// trait is something that a site has or does. No score is set here: the checks find what they find.
type trait uint64

const (
	// What it publishes.
	sitemap trait = 1 << iota
	feed
	llms
	mcpCard
	markdown
	openAPI
	pricing

	// How its pages are made.
	canonical
	anchors
	mainBlock
	social // a description and Open Graph
	organization
	schema       // an Article with headline and date, or a Product with price and image
	current      // dateModified, or availability
	credited     // an author, or a brand
	vouched      // a publisher, or a rating
	profiled     // the author's page, or reviews
	identified   // a GTIN
	sloppyJSONLD // with a trailing comma

	// Its robots.txt.
	noRobots
	barsTraining
	barsCitation
	invitesCitation
	signals
	optsOut

	// A store's counter.
	sells
	policies
	ucpProfile
	ucpCheckout
	acp
	shopify

	// What gets in the way.
	dead
	walled        // a challenge in place of every page
	scripted      // an empty JavaScript shell in place of every page
	noItems       // no article or product anywhere
	oneItem       // just one
	paywalled     // 402 for every item
	overloaded    // 503 for every item
	softNotFound  // the home page in place of a 404
	plainHTTP     // http:// is served, not redirected
	stopsCrawlers // 403 for AI crawlers, whatever robots.txt says
	stopsAgents   // 403 for fetchers that act for a user
)

// Common builds.
const (
	plain    = sitemap | canonical
	stock    = plain | feed | mainBlock | social | schema | credited
	tended   = stock | organization | current | vouched
	polished = tended | anchors | profiled | identified

	barsAI    = barsTraining | barsCitation
	selective = barsTraining | invitesCitation
	checkout  = ucpProfile | ucpCheckout
	hosted    = stock | organization | current | policies | llms | checkout | shopify
)

type site struct {
	host    string
	cohort  string
	traits  trait
	movedTo string // a host that every request is redirected to
}

func (s site) has(t trait) bool { return s.traits&t != 0 }

func (s site) url(path string) string { return "https://" + s.host + path }

func (s site) name() string { return titleOf(strings.TrimSuffix(s.host, ".example")) }

func cohort(name string, sites ...site) []site {
	for i := range sites {
		sites[i].cohort = name
	}
	return sites
}

func at(name string, traits trait) site { return site{host: name + ".example", traits: traits} }

func publishers() []site {
	sites := cohort("national",
		at("daily-meridian", polished|selective|signals|pricing),
		at("morning-ledger", tended|profiled|barsAI|stopsCrawlers|pricing),
		at("evening-standfirst", polished|barsAI|pricing),
		at("the-broadsheet", tended|selective|stopsCrawlers|pricing),
		at("sunday-compass", tended|profiled|barsTraining),
		at("capital-dispatch", tended|barsAI|stopsCrawlers|stopsAgents),
		at("union-observer", stock|vouched|barsTraining|sloppyJSONLD),
		at("northern-signal", polished|selective|llms|pricing),
		at("world-digest", tended|stopsCrawlers),
		at("bond-and-barrel", tended|barsAI|paywalled|pricing),
		at("metro-bulletin", tended|barsAI|walled),
		site{host: "meridian-online.example", movedTo: "daily-meridian.example"},
	)
	sites = append(sites, cohort("regional",
		at("harbour-gazette", tended|barsTraining),
		at("valley-courier", stock),
		at("moorland-echo", stock|current|softNotFound),
		at("lakeside-herald", plain|mainBlock|plainHTTP),
		at("riverbend-post", stock|vouched|barsAI),
		at("coastal-beacon", tended),
		at("upland-advertiser", plain|schema|sloppyJSONLD),
		at("fenland-mercury", noRobots|plainHTTP),
		at("island-packet", stock|barsTraining|oneItem),
		at("border-sentinel", stock|overloaded),
		at("prairie-tribune", dead),
		at("county-noticeboard", noRobots|noItems),
	)...)
	sites = append(sites, cohort("trade",
		at("compiler-weekly", polished|selective|signals|llms|mcpCard|markdown|openAPI|pricing),
		at("freight-review", tended|anchors|pricing),
		at("grid-and-turbine", polished|llms|markdown|pricing),
		at("bakers-journal", stock|current|barsTraining),
		at("clinic-briefing", tended|profiled|invitesCitation|pricing),
		at("ledger-lines", stock|anchors|llms|mcpCard|openAPI),
		at("arable-report", plain|mainBlock|social|feed),
		at("surveyors-quarterly", plain|barsAI),
		at("packet-loss", polished|signals),
		at("venture-wire", sitemap|scripted|llms),
		at("actuary-insider", tended|walled),
		at("counsel-record", tended|optsOut),
	)...)
	return append(sites, cohort("independent",
		at("slow-letters", stock|anchors|current|llms),
		at("field-notebook", feed|mainBlock|canonical|anchors),
		at("small-hours", feed|mainBlock|noRobots),
		at("marginalia", stock|profiled|barsAI),
		at("tidepool-essays", polished|selective),
		at("night-bus", plain|mainBlock|anchors|llms|markdown),
		at("allotment-diary", noRobots|softNotFound),
		at("type-specimen", stock|anchors|barsTraining),
		at("second-draft", plain|feed|mainBlock|oneItem),
		at("pixel-almanac", sitemap|scripted),
		at("link-garden", mainBlock|noItems|llms),
		at("lapsed-zine", dead),
	)...)
}

func stores() []site {
	sites := cohort("chain",
		at("summit-outfitters", polished|policies|llms|checkout|acp|mcpCard|selective),
		at("hearth-and-hall", tended|identified|policies|acp),
		at("bright-appliance", polished|policies|barsTraining),
		at("everyday-depot", tended|identified|policies|checkout|stopsAgents|stopsCrawlers),
		at("corner-chemist", tended|policies|barsAI|stopsCrawlers),
		at("mega-bazaar", tended|policies|walled),
		at("swift-sneakers", sitemap|scripted|policies),
		at("garden-barn", stock|organization|policies|ucpProfile),
	)
	sites = append(sites, cohort("brand",
		at("kettle-works", hosted|vouched|profiled|identified),
		at("wool-and-weft", hosted),
		at("copper-pan", hosted|vouched),
		at("trail-lantern", hosted|identified|stopsCrawlers),
		at("linen-room", polished|policies|llms),
		at("oak-and-awl", tended|policies|sloppyJSONLD),
		at("studio-ceramic", sitemap|scripted),
		at("private-label", tended|policies|optsOut),
	)...)
	return append(sites, cohort("boutique",
		at("button-box", hosted),
		at("map-cellar", plain|mainBlock|policies),
		at("seed-packet", stock|policies|plainHTTP),
		at("tin-toy-shop", noRobots|plainHTTP),
		at("tea-chest", stock|current|organization|policies),
		at("one-good-knife", tended|oneItem|policies),
		at("opening-soon", mainBlock|noItems),
		at("closed-down", dead),
	)...)
}

// Publishers returns the manifest of a wave of the invented publishers.
func Publishers() []byte {
	return manifest(`id: demo-publishers
title: Invented publishers
vertical: publisher
rubrics: [sari@v0.2, sari@v0.3, agentspeed@r2026.07.1]
collect: [core, wellknown, access]
`, publishers())
}

// Stores returns the manifest of a wave of the invented stores.
func Stores() []byte {
	return manifest(`id: demo-stores
title: Invented stores
vertical: ecommerce
rubrics: [aur@v1.0.1, sari@v0.2]
collect: [core, commerce, access]
`, stores())
}

func manifest(settings string, sites []site) []byte {
	text := []byte("# These sites are invented, and answer only while \"sitewave demo\" runs.\n" +
		settings + "contact: https://sitewave.example/bot\nsites:\n")
	for _, s := range sites {
		text = fmt.Appendf(text, "  - {domain: %s, cohort: %s}\n", s.host, s.cohort)
	}
	return text
}
