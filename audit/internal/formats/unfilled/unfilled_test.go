package unfilled

import "testing"

func TestUnfilledValues(t *testing.T) {
	for name, c := range map[string]struct {
		is               func(string) bool
		unfilled, filled []string
	}{
		"text": {
			is: Is,
			unfilled: []string{
				"undefined", "undefined undefined", "null | Example", "{{ x }}", "{title} - Example", "%%title%% %%sep%% %%sitename%%",
				"Buy {{ product.name }} online", "By [object Object]", "${description}",
				"<?php echo $title ?>", "[node:title]", "__TITLE__",
			},
			filled: []string{"", "null vs undefined", "None of the above", "How {{ braces }} work", "[Video] Tides", "50% off, 100% wool"},
		},
		"address": {
			is: InAddress,
			unfilled: []string{
				"null", "https://a.test/undefined/x", "https://a.testundefined", "/%7B%7B%20url%20%7D%7D", "/p/{slug}",
				"/p/[id]", "%ROOT%/a",
			},
			filled: []string{"/why-x-is-undefined", "/nullarbor", "/caf%c3%a9%e2%82%ac", "/a?b[c]=1", "/100%-wool"},
		},
		"date": {
			is:       IsDate,
			unfilled: []string{"0000-00-00 00:00:00", "-0001-11-30T00:00:00Z", "1970-01-01T01:00:00+01:00", "Mon, 01 Jan 0001"},
			filled:   []string{"2001-11-30", "1970-01-02", "2000-01-01T00:00:00.0000-05:00"},
		},
	} {
		for _, text := range c.unfilled {
			if !c.is(text) {
				t.Errorf("the %s %q passes for a value", name, text)
			}
		}
		for _, text := range c.filled {
			if c.is(text) {
				t.Errorf("the %s %q was refused", name, text)
			}
		}
	}
}
