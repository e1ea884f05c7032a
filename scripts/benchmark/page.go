//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
)

// gzippedPage returns the page for a seed: about 250 KB with a news page's proportions, of much script and navigation and a little prose.
func gzippedPage(seed uint64) []byte {
	var compressed bytes.Buffer
	out := gzip.NewWriter(&compressed)
	random := rand.New(rand.NewPCG(seed, 0))
	page := pageWriter{out: out, random: random, vocabulary: inventVocabulary(random)}
	page.write()
	check(out.Close())
	return compressed.Bytes()
}

// inventVocabulary returns words of one to four syllables.
func inventVocabulary(random *rand.Rand) []string {
	const (
		consonants = "bcdfghlmnprstv"
		vowels     = "aeiou"
	)
	vocabulary := make([]string, 1500)
	for i := range vocabulary {
		syllables := 1 + random.IntN(4)
		for range syllables {
			vocabulary[i] += string(consonants[random.IntN(len(consonants))])
			vocabulary[i] += string(vowels[random.IntN(len(vowels))])
		}
	}
	return vocabulary
}

// pageWriter writes one page of random words.
type pageWriter struct {
	out        io.Writer
	random     *rand.Rand
	vocabulary []string
}

// words joins random words. The first of the vocabulary are much the commonest, so that the text compresses as prose does.
func (p pageWriter) words(count int, separator string) string {
	chosen := make([]string, count)
	for i := range chosen {
		index := float64(len(p.vocabulary)) * p.random.Float64() * p.random.Float64() * p.random.Float64()
		chosen[i] = p.vocabulary[int(index)]
	}
	return strings.Join(chosen, separator)
}

// headTemplate takes a headline, a description and an article's body.
const headTemplate = `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s</title><meta name="description" content="%s">
<script type="application/ld+json">{"@context":"https://schema.org","@type":"NewsArticle","headline":"%[1]s","datePublished":"2026-05-08",
"author":{"@type":"Organization","name":"Newsdesk"},"articleBody":"%[3]s"}</script>`

func (p pageWriter) write() {
	headline := p.words(7, " ")
	fmt.Fprintf(p.out, headTemplate, headline, p.words(25, " "), p.words(300, " "))
	p.writeScript()

	fmt.Fprint(p.out, "</head><body><nav>")
	p.writeTeasers()

	fmt.Fprintf(p.out, "</nav><main><article><h1>%s</h1>", headline)
	for i := range 8 {
		fmt.Fprintf(p.out, `<h2 id="part-%d">%s</h2><p>%s.</p><p>%s.</p>`, i, p.words(4, " "), p.words(90, " "), p.words(90, " "))
	}

	fmt.Fprint(p.out, "</article></main><footer>")
	p.writeTeasers()
	fmt.Fprint(p.out, "</footer></body></html>")
}

func (p pageWriter) writeScript() {
	fmt.Fprint(p.out, "<script>")
	for range 1500 {
		fmt.Fprintf(p.out, "window.%s={id:%d,slot:%q,lazy:true};", p.words(2, "_"), p.random.IntN(1e4), p.words(3, "-"))
	}
	fmt.Fprint(p.out, "</script>")
}

// teaserTemplate takes a class, a path, an image's number and a title.
const teaserTemplate = `<li class="teaser teaser--%s"><div class="teaser__body"><a class="teaser__link" href="/%s">` +
	`<img loading="lazy" src="/i/%d.jpg" alt=""><span>%s</span></a></div></li>`

// writeTeasers writes a list of links to other articles.
func (p pageWriter) writeTeasers() {
	fmt.Fprint(p.out, "<ul>")
	for range 300 {
		fmt.Fprintf(p.out, teaserTemplate, p.words(1, ""), p.words(4, "-"), p.random.IntN(1e5), p.words(5, " "))
	}
	fmt.Fprint(p.out, "</ul>")
}
