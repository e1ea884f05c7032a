//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/gocolly/colly/v2"
	"golang.org/x/sync/errgroup"
)

// baselines are what a site costs without an audit. Both reach the web through HTTPS_PROXY.
var baselines = map[string]func(origin string) error{"bare": fetchOnly, "script": decodeJSONLD}

// served are the paths at which every generated site has something.
var served = slices.Concat([]string{"/robots.txt", "/", "/llms.txt", "/sitemap.xml"}, stories)

// runBaseline visits the generated sites, as many at once as the program does.
func runBaseline(sites int, visit func(origin string) error) {
	var group errgroup.Group
	group.SetLimit(sitesAtOnce)
	for i := range sites {
		group.Go(func() error { return visit("https://" + host(i)) })
	}
	check(group.Wait())
}

// fetchOnly makes 25 requests with net/http, and throws the unpacked replies away.
func fetchOnly(origin string) error {
	const requests = 25
	for i := range requests {
		path := fmt.Sprintf("/missing-%d", i)
		if i < len(served) {
			path = served[i]
		}

		response, err := http.Get(origin + path)
		if err != nil {
			return err
		}
		_, err = io.Copy(io.Discard, response.Body)
		response.Body.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// decodeJSONLD is the script that a researcher would write first: seven requests with colly, and goquery for JSON-LD.
func decodeJSONLD(origin string) error {
	collector := colly.NewCollector()
	collector.OnHTML(`script[type="application/ld+json"]`, func(block *colly.HTMLElement) {
		var data any
		check(json.Unmarshal([]byte(block.Text), &data))
	})
	for _, path := range served {
		if err := collector.Visit(origin + path); err != nil {
			return err
		}
	}
	return nil
}
