package checks

import (
	"net/http"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

const origin = "https://example.test"

// fetches is all the requests of a visit.
type fetches = []*evidence.Fetch

// visitOf is a visit to an invented site, with every collector on, that made only these fetches.
func visitOf(vertical finding.Vertical, made ...*evidence.Fetch) *evidence.Visit {
	return &evidence.Visit{
		Entry:    evidence.Entry{Key: "example.test", Domain: "example.test"},
		Settings: evidence.Settings{Vertical: vertical, Collectors: finding.Collectors(), PagesPerSite: 3},
		Outcome:  finding.Audited,
		Origin:   origin,
		Fetches:  made,
	}
}

// served is a fetch of a path that got one reply. Headers come as pairs of name and value.
func served(purpose evidence.Purpose, topic, path string, status int, body string, headers ...string) *evidence.Fetch {
	exchange := &evidence.Exchange{
		ID:     "id:" + path,
		Method: http.MethodGet,
		URL:    origin + path,
		Status: status,
		Header: headerOf(headers...),
		Body:   []byte(body),
		Limit:  10 << 20,
	}
	return &evidence.Fetch{Purpose: purpose, Topic: topic, URL: origin + path, Hops: []*evidence.Exchange{exchange}}
}

func headerOf(pairs ...string) http.Header {
	header := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		header.Add(pairs[i], pairs[i+1])
	}
	return header
}

// failed is a fetch of a path that got no reply.
func failed(purpose evidence.Purpose, topic, path string, failure finding.Reason) *evidence.Fetch {
	return &evidence.Fetch{Purpose: purpose, Topic: topic, URL: origin + path, Failure: failure, FailedURL: origin + path}
}

// cut marks a fetch's body as only the start of what the site has.
func cut(fetch *evidence.Fetch) *evidence.Fetch {
	fetch.Last().Truncated = evidence.CutAtLength
	return fetch
}

func document(path string, status int, body string, headers ...string) *evidence.Fetch {
	return served(evidence.ForDocument, path, path, status, body, headers...)
}

func homePage(body string, headers ...string) *evidence.Fetch {
	return served(evidence.ForHome, "", "/", http.StatusOK, body, headers...)
}

func sampledPage(path, body string, headers ...string) *evidence.Fetch {
	return served(evidence.ForSample, "", path, http.StatusOK, body, headers...)
}

func robotsReply(status int, body string) *evidence.Fetch {
	return served(evidence.ForRobots, origin, "/robots.txt", status, body)
}

// answeredWith is a fetch that met a named outcome.
func answeredWith(outcome string, purpose evidence.Purpose, topic, path string) *evidence.Fetch {
	switch outcome {
	case "content":
		return served(purpose, topic, path, 200, "<!doctype html><p>"+strings.Repeat("A kettle for the camp fire. ", 20))
	case "shell":
		return served(purpose, topic, path, 200, `<!doctype html><script src="/app.js"></script><div id="root"></div>`)
	case "line":
		return served(purpose, topic, path, 200, "No robots, please.")
	case "markdown":
		return served(purpose, topic, path, 200, "# Kettle\n\n"+strings.Repeat("For the camp fire. ", 20))
	case "home":
		redirected := answeredWith("content", purpose, topic, "/")
		redirected.URL = origin + path
		return redirected
	case "challenge":
		return served(purpose, topic, path, 403, "", "Cf-Mitigated", "challenge")
	case "timeout":
		return failed(purpose, topic, path, finding.Timeout)
	case "robots":
		return failed(purpose, topic, path, finding.Robots)
	}

	statuses := map[string]int{"block": 403, "pay": 402, "gone": 404, "busy": 429, "broken": 503}
	status, ok := statuses[outcome]
	if !ok {
		panic("unknown outcome: " + outcome)
	}
	return served(purpose, topic, path, status, "")
}
