package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestArticleChecks(t *testing.T) {
	article := func(more string) string { return jsonldScript(`{"@type":"BlogPosting",` + more + `}`) }
	writer := jsonldScript(`{"@id":"#w","@type":"Person","name":"Staff Writer","sameAs":"https://social.test/w"}`)
	expectOfSample(t, finding.Publisher,
		onHTML("article.schema", "pass", `<p vocab="http://schema.org/" typeof=Report>`),
		onHTML("article.schema", "fail", jsonldScript(`{"@type":"ItemList","itemListElement":{"@type":"Article"}}`)),
		onHTML("article.headline", "pass", article(`"headline":["Tides"]`)),
		onHTML("article.headline", "fail/absent", writer),
		onHTML("article.date_published", "pass", article(`"datePublished":"2026-05-08"`)),
		onHTML("article.date_modified", "warn", article(`"dateModified":"8 May 2026"`)),
		onHTML("article.date_modified", "fail", article(`"dateModified":""`)),
		onHTML("article.author", "pass", article(`"author":"Staff Writer"`)),
		onHTML("article.author", "pass", article(`"author":"#w"`)+writer),
		onHTML("article.author", "fail", article(`"author":{"@id":"#missing"}`)+writer),
		onHTML("article.author", "fail", article(`"author":"https://social.test/w"`)),
		onHTML("article.author", "fail", article(`"comment":{"author":"A reader"}`)),
		onHTML("article.publisher", "pass", article(`"publisher":{"name":"Example Press"}`)),
		onHTML("article.author_profile", "pass", article(`"author":[{"name":"A"},{"@id":"#w"}]`)+writer),
		onHTML("article.author_profile", "fail", article(`"url":"/tides","author":{"name":"A","sameAs":[]}`)),
	)
}
