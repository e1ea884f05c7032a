package sitemap

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

const whole = `<?xml version="1.0" encoding="UTF-8"?><?xml-stylesheet href="a.xsl"?><!-- <url><loc>no</loc></url> -->
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n='n>'>
<url><image:image><image:loc>https://a.test/é.jpg</image:loc></image:image><loc>
  <![CDATA[ https://a.test/é?a&b ]]> </loc><lastmod>2026-05-08</lastmod></url>
<url><xhtml:link href="https://a.test/?a&amp;b" /><loc>https://a.test/?a=1&amp;b=&#x32;</loc>
<lastmod/><n:news><n:title>A</n:title></n:news></url>
</urlset>`

var wholeEntries = []Entry{{Loc: "https://a.test/é?a&b", Lastmod: true}, {Loc: "https://a.test/?a=1&b=2", News: true}}

func TestParse(t *testing.T) {
	const one = "<url><loc>https://a.test/é</loc></url>"
	const set = "<urlset>" + one + "</urlset>"
	page := []Entry{{Loc: "https://a.test/é"}}
	var utf16 strings.Builder
	for _, c := range "\ufeff" + `<?xml version="1.0" encoding="UTF-16"?>` + set {
		utf16.Write([]byte{byte(c), byte(c >> 8)})
	}
	latin1 := strings.ReplaceAll(set, "é", "\xe9")
	for body, want := range map[string]Sitemap{
		whole:            {Form: URLSet, Entries: wholeEntries},
		"\ufeff" + whole: {Form: URLSet, Entries: wholeEntries},
		utf16.String():   {Form: URLSet, Entries: page},
		`<?xml version="1.0" encoding="UTF-16"?>` + set:        {Form: URLSet, Entries: page},
		`<?xml version='1.0' encoding='ISO-8859-1'?>` + latin1: {Form: URLSet, Entries: page},
		"<urlset/>": {Form: URLSet},
		"<s:sitemapindex><s:sitemap><s:loc>https://a.test/é</s:loc></s:sitemap></s:sitemapindex>": {Form: Index, Entries: page},
		"<rss><channel><item><link>https://a.test/é</link></item></channel></rss>":                {Form: Feed, Entries: page},
		"\r\nhttps://a.test/é \r\n": {Form: Text, Entries: page},

		"\n" + whole: {
			Form: URLSet, Entries: wholeEntries, Fault: "an XML declaration that is not at its very start",
		},
		"Warning: no cache\n" + set: {
			Form: URLSet, Entries: page, Fault: "text outside its root element",
		},
		"<urlset>" + one + "<url><loc>http": {
			Form: URLSet, Entries: page, Fault: "an end before its last tag",
		},
		"<urlset a=b>" + one + "</urlset>": {
			Form: URLSet, Entries: page, Fault: "a broken attribute",
		},
		"<urlset>" + one + "</url></urlset>": {
			Form: URLSet, Entries: page, Fault: "tags that do not match",
		},
		strings.Replace(set, "</loc>", "", 1): {
			Form: URLSet, Entries: page, Fault: "tags that do not match",
		},
		strings.Replace(set, "é", "?a&region=b", 1): {
			Form: URLSet, Entries: []Entry{{Loc: "https://a.test/?a&region=b"}}, Fault: "an unescaped &",
		},
		latin1: {
			Form: URLSet, Entries: []Entry{{Loc: "https://a.test/\xe9"}}, Fault: "bytes that are not in its encoding",
		},

		"":                                      {},
		"<Error><Code>NoSuchKey</Code></Error>": {},
		`{"error": "https://a.test/"}`:          {},
		"User-agent: *\nSitemap: https://a.test/": {},
	} {
		if diff := cmp.Diff(&want, Parse([]byte(body), false)); diff != "" {
			t.Errorf("%q: %s", body, diff)
		}
	}
}

func TestACutFileIsNotMalformedAndListsNoHalfAddress(t *testing.T) {
	for body, entries := range map[string][]Entry{
		whole: wholeEntries,
		"https://a.test/one\nhttps://a.test/two\n": {{Loc: "https://a.test/one"}, {Loc: "https://a.test/two"}},
	} {
		for length := range len(body) + 1 {
			got := Parse([]byte(body[:length]), true)
			if got.Fault != "" || !slices.Equal(got.Entries, entries[:len(got.Entries)]) {
				t.Errorf("cut to %q: %+v", body[:length], got)
			}
			if length == len(body) && len(got.Entries) != len(entries) {
				t.Errorf("cut after its last byte, %q lost entries: %+v", body, got)
			}
		}
	}
}

func TestSubjectOf(t *testing.T) {
	for want, names := range map[Subject]string{
		Products: `/sitemap_products_1.xml?from=1 /wp-sitemap-posts-product-1.xml /xmlsitemap.php?type=products&page=1
			/sitemaps/products/1.xml.gz /store-products-sitemap.xml /sitemap_0-product.xml /productsitemap.xml`,
		Articles: `/post-sitemap2.xml /wp-sitemap-posts-post-1.xml /sitemap-news.xml /sitemap_blogs_1.xml`,
		Sections: `/product_cat-sitemap.xml /post_tag-sitemap.xml /wp-sitemap-users-1.xml /sitemap_collections_1.xml`,
		Pages:    `/wp-sitemap-posts-page-1.xml /sitemap_pages_1.xml`,
		Media:    `/sitemap-video.xml`,
		Unnamed:  `/sitemap.xml?page=2 /blog/sitemap.xml /sitemap-2026-05.xml`,
	} {
		for name := range strings.FieldsSeq(names) {
			u, err := url.Parse(name)
			if err != nil {
				t.Fatal(err)
			}
			if got := SubjectOf(u); got != want {
				t.Errorf("%s lists %q, want %q", name, got, want)
			}
		}
	}
}

// FuzzParse checks that encoding/xml accepts any file in which we find no fault.
// The reverse need not hold, since encoding/xml is laxer about what stands outside the root.
func FuzzParse(f *testing.F) {
	f.Add(whole)
	f.Add("<!DOCTYPE a [<!ELEMENT a ANY>]><sitemapindex><sitemap><loc>a&#10;b</loc></sitemap></sitemapindex>")
	f.Add("https://a.test/\n")
	f.Add(`<urlset a="b&amp;" c='d'><url><loc>/a&lt;</loc><b/></url></urlset>`)
	f.Fuzz(func(t *testing.T, body string) {
		Parse([]byte(body), true)
		got := Parse([]byte(body), false)
		// We do not police names, comments, declarations or rare characters, which hinder no reader.
		plain := !strings.ContainsAny(body, ":!?]\x00") && !strings.Contains(body, "&#") && utf8.RuneCountInString(body) == len(body)
		if got.Form == "" || got.Form == Text || got.Fault != "" || !plain {
			return
		}
		decoder := xml.NewDecoder(strings.NewReader(body))
		for {
			_, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				t.Fatalf("we found no fault, but encoding/xml says: %v", err)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	const entry = "  <url>\n    <loc>https://a.test/2026/05/08/report-on-the-harbour-%d</loc>\n" +
		"    <lastmod>2026-05-08T09:30:00Z</lastmod>\n  </url>\n"
	body := []byte("<urlset>\n")
	for i := 0; len(body) < MaxSize; i++ {
		body = fmt.Appendf(body, entry, i)
	}
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		Parse(body, true)
	}
}
