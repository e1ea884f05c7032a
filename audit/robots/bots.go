package robots

import (
	_ "embed"
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// Bot is an agent, or a control token, that sites name in robots.txt.
type Bot struct {
	Token    string `json:"token"`
	Operator string `json:"operator"`
	Class    Class  `json:"class"`
	// Counted marks the bots that feed the robots.* checks. The others' verdicts are only recorded,
	// so that the list can grow without moving a score.
	Counted bool `json:"counted,omitempty"`
	// UserAgent is empty for a control token, and where the whole string is not known.
	UserAgent string `json:"user_agent,omitempty"`
	Probe     Probe  `json:"probe,omitempty"` // empty when no request is made under its name
	// Fallback is the token whose groups the bot follows when none names it, before those for "*".
	Fallback string `json:"fallback,omitempty"`
}

// Class is what a bot fetches pages for.
type Class string

// The classes.
const (
	Training      Class = "training"
	Citation      Class = "citation"       // builds an index that answers cite
	UserTriggered Class = "user_triggered" // fetches a page because someone asked
	OtherAI       Class = "other_ai"
	Search        Class = "search" // a search engine's crawler: naming it is no AI directive
)

// Probe says which of the access checks sends a bot's User-Agent string.
type Probe string

// The access checks that send a bot's User-Agent string.
const (
	ShoppingProbe Probe = "shopping"
	CrawlerProbe  Probe = "crawler"
)

// Bots returns the bot list, in a fixed order.
func Bots() []Bot { return slices.Clone(embeddedBots().Bots) }

// BotsVersion names the edition of the bot list.
func BotsVersion() string { return embeddedBots().Version }

//go:embed bots.json
var botsJSON []byte

// botList is the content of bots.json.
type botList struct {
	Version string `json:"version"`
	Bots    []Bot  `json:"bots"`
}

var embeddedBots = sync.OnceValue(func() botList {
	var list botList
	if err := json.Unmarshal(botsJSON, &list); err != nil {
		panic("robots: the embedded bot list is broken: " + err.Error())
	}
	return list
})

// fallbacks maps a bot's token to its [Bot.Fallback], both in lower case.
var fallbacks = sync.OnceValue(func() map[string]string {
	byToken := map[string]string{}
	for _, bot := range embeddedBots().Bots {
		if bot.Fallback != "" {
			byToken[strings.ToLower(bot.Token)] = strings.ToLower(bot.Fallback)
		}
	}
	return byToken
})
