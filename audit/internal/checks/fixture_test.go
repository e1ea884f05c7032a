package checks

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

const origin = "https://example.test"

// visitOf is a visit to an invented site, with every collector on, that made only these fetches.
func visitOf(vertical finding.Vertical, fetches ...*evidence.Fetch) *evidence.Visit {
	return &evidence.Visit{
		Entry:    evidence.Entry{Key: "example.test", Domain: "example.test"},
		Settings: evidence.Settings{Vertical: vertical, Collectors: finding.Collectors()},
		Outcome:  finding.Audited, Origin: origin, Fetches: fetches,
	}
}

// served is a fetch of a path that got one reply. Headers come as pairs of name and value.
func served(purpose evidence.Purpose, topic, path string, status int, body string, headers ...string) *evidence.Fetch {
	header := http.Header{}
	for i := 0; i < len(headers); i += 2 {
		header.Add(headers[i], headers[i+1])
	}
	return &evidence.Fetch{Purpose: purpose, Topic: topic, URL: origin + path, Hops: []*evidence.Exchange{
		{ID: "id:" + path, Method: http.MethodGet, URL: origin + path, Status: status, Header: header, Body: []byte(body), Limit: 10 << 20},
	}}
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

// findingOf returns a check's one finding on the site or its sample or, as "home:CHECK", on its home page.
func findingOf(t *testing.T, visit *evidence.Visit, id string) finding.Finding {
	t.Helper()
	id, home := strings.CutPrefix(id, "home:")
	var found []finding.Finding
	for _, f := range Run(visit, &reply.Cache{}).Findings {
		if f.Check == id && (f.Role == finding.RoleHome) == home {
			found = append(found, f)
		}
	}
	if len(found) != 1 {
		t.Fatalf("%s has %d findings, want 1", id, len(found))
	}
	return found[0]
}

// expect judges a finding against "status", with "/reason" and "=value" where they matter.
func expect(t *testing.T, visit *evidence.Visit, id, want string) {
	t.Helper()
	f := findingOf(t, visit, id)
	got := string(f.Status)
	if strings.Contains(want, "/") {
		got += "/" + string(f.Reason)
	}
	if strings.Contains(want, "=") && f.Value != nil {
		got += "=" + strconv.FormatFloat(*f.Value, 'f', -1, 64)
	}
	if got != want {
		t.Errorf("%s is %s (%s), want %s", id, got, fmt.Sprint(f.Reason, ": ", f.Detail, " ", f.Quote), want)
	}
}
