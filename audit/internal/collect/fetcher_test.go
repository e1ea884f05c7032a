package collect

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

const storedOrigin = "https://shop.test"

// storedPages is a Fetcher that answers from memory, and opens no socket. What it does not have gets 404.
type storedPages struct {
	bodies  map[string]string // by URL
	visit   *evidence.Visit
	replies *reply.Cache
}

func (s *storedPages) Do(request fetch.Request) *evidence.Fetch {
	hop := &evidence.Exchange{ID: evidence.NewID(), URL: request.URL, Status: http.StatusNotFound, Header: http.Header{}, Limit: 1 << 20}
	if body, ok := s.bodies[request.URL]; ok {
		hop.Status = http.StatusOK
		hop.Body = []byte(body)
	}

	f := &evidence.Fetch{Purpose: request.Purpose, Topic: request.Topic, URL: request.URL, Hops: []*evidence.Exchange{hop}}
	s.visit.Fetches = append(s.visit.Fetches, f)
	return f
}

func (s *storedPages) Robots(origin string) fetch.Robots {
	f := s.visit.Find(evidence.ForRobots, origin)
	if f == nil {
		f = s.Do(fetch.Request{Purpose: evidence.ForRobots, Topic: origin, URL: origin + "/robots.txt"})
	}
	return fetch.ReadRobots(f, s.replies)
}

func (s *storedPages) RequestsLeft() int { return 100 - len(s.visit.Fetches) }

func (s *storedPages) Err() error { return nil }

// auditStoredShop runs every collector over an invented shop that exists only in memory.
func auditStoredShop(t *testing.T, plan Plan) audited {
	t.Helper()

	visit := &evidence.Visit{
		Entry:    evidence.Entry{Key: "shop.test", Domain: "shop.test"},
		Settings: evidence.Settings{Vertical: finding.Ecommerce, Collectors: finding.Collectors(), PagesPerSite: 3},
	}
	sitemap := urlset("/products/enamel-kettle", "/products/gone-for-good", "/products/private-sale")
	archive := &storedPages{visit: visit, replies: &reply.Cache{}, bodies: map[string]string{
		storedOrigin + "/":                        wordyPage("Home", `<a href="/pages/returns">Returns</a>`),
		storedOrigin + "/robots.txt":              "User-agent: *\nDisallow: /products/private",
		storedOrigin + "/sitemap.xml":             strings.ReplaceAll(sitemap, "~", storedOrigin),
		storedOrigin + "/products/enamel-kettle":  productPage("Kettle"),
		storedOrigin + "/pages/returns":           wordyPage("Returns", ""),
		storedOrigin + "/.well-known/api-catalog": `{"linkset":[{"service-desc":[{"href":"/api/spec"}]}]}`,
		storedOrigin + "/api/spec":                "openapi: 3.1.0\ninfo: {title: A, version: 1}\npaths: {/a: {}}\n",
	}}

	plan.Documents = checks.Builtin().Documents(visit.Settings)
	plan.Site(t.Context(), archive, visit, archive.replies)
	return judged(visit, archive.replies)
}

func TestTheCollectorsRunOverAFetcherWithNoSocket(t *testing.T) {
	// The browser and the model are empty, so that any use of them would panic.
	a := auditStoredShop(t, Plan{Browser: &Browser{}, Model: &Model{}})

	if a.Outcome != finding.Audited || a.Origin != storedOrigin || a.SamplerRevision != SamplerRevision {
		t.Errorf("%s at %q, by revision %d of the sampler", a.Outcome, a.Origin, a.SamplerRevision)
	}
	if got := a.requests(evidence.ForSample); !slices.Equal(got, []string{"/products/enamel-kettle"}) {
		t.Errorf("sampled %q", got)
	}
	a.expect(t, "http.not_found pass", "api.openapi pass", "policy.returns pass", "policy.terms fail", "access.crawlers pass")
	if a.Render != nil || a.Probe != nil {
		t.Errorf("the render is %+v and the probe %+v, want neither", a.Render, a.Probe)
	}
}

func TestEachDecisionIsLogged(t *testing.T) {
	var output bytes.Buffer
	auditStoredShop(t, Plan{Logger: debugLogger(&output)})

	for _, line := range []string{
		`msg="origin chosen" site=shop.test origin=https://shop.test`,
		`msg="sitemap read" site=shop.test url=https://shop.test/sitemap.xml entries=3 candidates=2`,
		`msg="candidate taken" site=shop.test url=https://shop.test/products/enamel-kettle`,
		`msg="candidate left out" site=shop.test url=https://shop.test/products/gone-for-good reason=absent`,
		`msg="sample drawn" site=shop.test pages=1 wanted=3 forbidden=1`,
	} {
		if !strings.Contains(output.String(), line) {
			t.Errorf("no line has %s:\n%s", line, &output)
		}
	}
}
