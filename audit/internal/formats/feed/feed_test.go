package feed

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var feeds = map[string][]Item{
	`<rss><channel><link>https://a.test/</link><image><link>https://a.test/</link></image>
	<item><title>A & B</title><description>Raw <br> markup</description>
	<link><![CDATA[https://a.test/1]]></link><pubDate>Friday</pubDate></item>
	<item><guid>https://a.test/2</guid></item><item><guid isPermaLink="false">https://a.test/?p=3</guid></item>
	<item><link>https://counter.test/4</link><feedburner:origLink>https://a.test/4</feedburner:origLink></item></channel></rss>`: {
		{Links: []string{"https://a.test/1"}, Date: "Friday"}, {Links: []string{"https://a.test/2"}},
		{Links: []string{"https://a.test/4", "https://counter.test/4"}},
	},
	`<feed><link href="https://a.test/"/><entry><link rel="enclosure" href="/1.mp3"/><link rel='related' href='/linked/1'/>
	<link href="https://b.test/?a=1&amp;b=2"/><source><link href="https://c.test/"/></source><updated>2026</updated></entry></feed>`: {
		{Links: []string{"https://b.test/?a=1&b=2", "/linked/1"}, Date: "2026"},
	},
	"<?xml version='1.0' encoding='windows-1251'?><rdf:RDF><channel><link>/</link></channel><item><link>/\xff</link></item></rdf:RDF>": {
		{Links: []string{"/я"}},
	},
	"<html><item><link>/1</link></item></html>": nil,
}

func TestParse(t *testing.T) {
	for body, want := range feeds {
		if diff := cmp.Diff(want, Parse([]byte(body), false)); diff != "" {
			t.Errorf("%s: %s", body, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	for body := range feeds {
		f.Add(body, false)
	}
	f.Fuzz(func(t *testing.T, body string, cut bool) {
		for _, item := range Parse([]byte(body), cut) {
			if len(item.Links) == 0 || slices.Contains(item.Links, "") {
				t.Fatalf("an item has no address: %+v", item)
			}
		}
	})
}
