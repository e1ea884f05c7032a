package reply

import (
	"bytes"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func TestDeclaredEncodings(t *testing.T) {
	const utf8Word, cyrillicWord = "цена", "\xf6\xe5\xed\xe0"
	padding := strings.Repeat(" ", 2000)
	late := "<html>" + padding
	for name, c := range map[string]struct{ body, contentType string }{
		"late meta":         {late + "<META Charset='UTF-8'/>" + utf8Word, "text/html"},
		"meta in the body":  {late + "<p><meta content='text/html;charset=cp1251' http-equiv=Content-Type>" + cyrillicWord, ""},
		"not in a script":   {late + "<script>'<meta charset=gbk>'</script><meta charset=utf8>" + utf8Word, ""},
		"not a description": {late + "<meta name=description content='charset=gbk'><meta charset=utf-8>" + utf8Word, "text/html"},
		"unknown labels":    {late + "<meta charset=none><meta charset=utf-8>" + utf8Word, "text/html; charset=none"},
		"UTF-16 in a meta":  {late + "<meta charset=utf-16>" + utf8Word, "text/html"},
		"header over meta":  {late + "<meta charset=utf-8>" + cyrillicWord, "text/html; charset=windows-1251"},
		"malformed header":  {late + cyrillicWord, "text/html;; charset=windows-1251, text/html"},
		"XML declaration":   {`<?xml version="1.0" encoding="windows-1251"?>` + late + cyrillicWord, "text/html"},
		"JSON":              {`"` + padding + utf8Word, "application/ld+json; charset=iso-8859-1"},
		"Markdown":          {"# A" + padding + utf8Word, "text/plain"},
	} {
		if text := read(200, c.body, "Content-Type", c.contentType).Text(); !bytes.HasSuffix(text, []byte(utf8Word)) {
			t.Errorf("%s: the text ends in %q", name, text[len(text)-8:])
		}
	}
}

func TestLLMsTxtIsUTF8WhateverItsHeaderSays(t *testing.T) {
	const body = "# цена"
	r := read(200, body, "Content-Type", "text/plain; charset=iso-8859-1")
	r.URL.Path = "/llms.txt"
	if got := string(r.Text()); got != body {
		t.Errorf("the text is %q", got)
	}
}

func TestAStreamThatLacksOnlyItsEnd(t *testing.T) {
	var flushed bytes.Buffer
	w := gzip.NewWriter(&flushed)
	if _, err := w.Write([]byte(article)); err != nil {
		t.Fatal(err)
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	zipped := pack(t, "gzip", article)
	deflated := pack(t, "zlib", article)

	for name, c := range map[string]struct{ body, coding string }{
		"never closed":   {flushed.String(), "gzip"},
		"no trailer":     {zipped[:len(zipped)-8], "gzip"},
		"half a trailer": {zipped[:len(zipped)-4], "gzip"},
		"no checksum":    {deflated[:len(deflated)-4], "deflate"},
	} {
		if r := read(200, c.body, "Content-Encoding", c.coding); string(r.Body()) != article || !r.OK() || r.Cut() {
			t.Errorf("%s: %d bytes, obstacle %q", name, len(r.Body()), r.Obstacle())
		}
	}
}
