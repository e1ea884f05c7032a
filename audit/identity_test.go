package audit_test

import (
	"bytes"
	"compress/gzip"
	"crypto/ed25519"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	httpsig "github.com/remitly-oss/httpsig-go"
	"github.com/remitly-oss/httpsig-go/keyman"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/webbotauth"
	"github.com/sitewave-project/sitewave/waves"
)

var (
	signKey        = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{7}, ed25519.SeedSize))
	signedIdentity = finding.Identity{
		Signed:    true,
		SignAgent: "https://bot.example",
		SignForm:  "deployed",
		KeyID:     webbotauth.KeyID(signKey),
		Vantage:   "Leeds",
	}
)

func signedOnLoopback() audit.CrawlOptions {
	options := onLoopback()
	options.SignKey = signKey
	options.SignAgent = "https://Bot.example/"
	options.Vantage = " Leeds "
	return options
}

// verifier checks each request that a site gets, with a library that shares no code with ours.
type verifier struct {
	t *testing.T

	mu         sync.Mutex
	signatures map[string]bool
	signed     map[string]int // requests by path
	unsigned   map[string]int
}

func (v *verifier) serve(handler http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v.check(r)
		handler(w, r)
	}))
	v.t.Cleanup(server.Close)
	return server.URL
}

func (v *verifier) check(r *http.Request) {
	v.mu.Lock()
	defer v.mu.Unlock()
	signature := r.Header.Get("Signature")
	if !strings.Contains(r.UserAgent(), "SitewaveBot") {
		v.unsigned[r.URL.Path]++
		if signature+r.Header.Get("Signature-Input")+r.Header.Get("Signature-Agent") != "" {
			v.t.Errorf("%s was signed under the name %s", r.URL, r.UserAgent())
		}
		return
	}

	keys := keyman.NewKeyFetchInMemory(map[string]httpsig.KeySpec{
		signedIdentity.KeyID: {KeyID: signedIdentity.KeyID, Algo: httpsig.Algo_ED25519, PubKey: signKey.Public()},
	})
	profile := httpsig.VerifyProfile{SignatureLabel: "sig1", RequiredFields: httpsig.Fields("@authority", "signature-agent")}
	if _, err := httpsig.Verify(r, keys, profile); err != nil {
		v.t.Errorf("%s: %v", r.URL, err)
	}
	if v.signatures[signature] {
		v.t.Errorf("%s came with a signature that was sent before", r.URL)
	}
	v.signatures[signature] = true
	v.signed[r.URL.Path]++
}

func unpackedEvidence(t *testing.T, dir string) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*.warc.gz"))
	succeed(t, err)
	var text strings.Builder
	for _, path := range paths {
		packed, err := os.ReadFile(path)
		succeed(t, err)
		unpacked, err := gzip.NewReader(bytes.NewReader(packed))
		succeed(t, err)
		_, err = io.Copy(&text, unpacked)
		succeed(t, err)
	}
	return text.String()
}

func TestEveryHopUnderOurNameIsSignedAfreshAndNoOther(t *testing.T) {
	t.Parallel()
	v := &verifier{t: t, signatures: map[string]bool{}, signed: map[string]int{}, unsigned: map[string]int{}}
	elsewhere := v.serve(http.NotFound)
	var limitOnce sync.Once
	site := v.serve(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/llms.txt":
			http.Redirect(w, r, elsewhere+"/moved", http.StatusFound)
		case r.URL.Path == "/robots.txt":
			limitOnce.Do(func() {
				w.Header().Set("Retry-After", "0")
				w.WriteHeader(http.StatusTooManyRequests)
			})
		case r.URL.Path != "/":
			http.NotFound(w, r)
		case strings.Contains(r.UserAgent(), "SitewaveBot"):
			fmt.Fprint(w, "<!doctype html><title>An invented site</title><p>Hello")
		default:
			http.Redirect(w, r, elsewhere+"/for-agents", http.StatusFound)
		}
	})

	collectAccess := func(settings *waves.Settings) { settings.Collect = []string{"core", "wellknown", "access"} }
	dir := newFolder(t)
	_, err := audit.Crawl(t.Context(), waveWith(t, collectAccess, waves.Site{Domain: site}), dir, signedOnLoopback())
	succeed(t, err)

	// robots.txt is asked for twice at the site, for the rate limit, and once at the other host.
	if v.signed["/robots.txt"] < 3 || v.signed["/moved"] == 0 || v.unsigned["/"] == 0 || v.unsigned["/for-agents"] == 0 {
		t.Errorf("some kind of request was never made; signed: %v; unsigned: %v", v.signed, v.unsigned)
	}
	evidence := unpackedEvidence(t, dir)
	if !strings.Contains(evidence, `Signature-Agent: "https://bot.example"`) {
		t.Error("the evidence does not say which requests were signed")
	}
	for signature := range v.signatures {
		if strings.Contains(evidence, signature) {
			t.Fatal("the evidence holds a signature, which could be replayed")
		}
	}
}

func expectIdentities(t *testing.T, dir string, want ...finding.IdentityCount) {
	t.Helper()
	run := openRun(t, dir)
	defer run.Close()
	if diff := cmp.Diff(want, run.Wave().Provenance.Identities); diff != "" {
		t.Error(diff)
	}
}

func TestProvenanceFollowsTheAttemptsThatCount(t *testing.T) {
	t.Parallel()
	steady, troubled := serveSite(t), serveSite(t)
	troubled.llmsStatus.Store(http.StatusInternalServerError)
	wave := waveWith(t, nil, steady.Site, troubled.Site)
	dir := crawledRun(t, wave)
	expectIdentities(t, dir)

	var warnings strings.Builder
	options := signedOnLoopback()
	options.Retry = true
	options.Warn = func(warning string) { fmt.Fprintln(&warnings, warning) }
	_, err := audit.Crawl(t.Context(), wave, dir, options)
	succeed(t, err)
	for _, want := range []string{"were unsigned and any more will be signed as https://bot.example", "will be “Leeds”"} {
		if !strings.Contains(warnings.String(), want) {
			t.Errorf("no warning says %q:\n%s", want, &warnings)
		}
	}
	mixed := []finding.IdentityCount{{Identity: signedIdentity, Sites: 1}, {Sites: 1}}
	expectIdentities(t, dir, mixed...)

	_, err = audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	run := openRun(t, dir)
	table := "site,x.a\n" + wave.Site(0).Key + ",yes\n"
	for _, source := range []finding.Source{run, struct{ finding.Source }{run}} {
		copied, err := importOnto(t, source, table)
		succeed(t, err)
		expectIdentities(t, copied, mixed...)
	}
	succeed(t, run.Close())

	options = onLoopback()
	options.Retry = true
	_, err = audit.Crawl(t.Context(), wave, dir, options)
	succeed(t, err)
	expectIdentities(t, dir)
}

func TestAMergeComparesIdentitiesAndKeepsThoseOfTheAttemptsThatItTakes(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site)
	unsigned := crawledRun(t, wave)
	signed := newFolder(t)
	_, err := audit.Crawl(t.Context(), wave, signed, signedOnLoopback())
	succeed(t, err)

	for other, wantWarnings := range map[string]int{signed: 0, unsigned: 2} {
		dir := newFolder(t)
		merged, err := audit.Merge(t.Context(), []string{other, signed}, dir, audit.MergeOptions{})
		succeed(t, err)
		if len(merged.Warnings) != wantWarnings {
			t.Errorf("got %q, want %d warnings", merged.Warnings, wantWarnings)
		}
		expectIdentities(t, dir, finding.IdentityCount{Identity: signedIdentity, Sites: 1})
	}
}

func expectProxied(t *testing.T, dir string, want bool) {
	t.Helper()
	run := openRun(t, dir)
	defer run.Close()
	if got := run.Wave().Provenance.Proxied; got != want {
		t.Errorf("proxied is %t, want %t", got, want)
	}
}

func TestProxiedFollowsTheAttemptsThatCount(t *testing.T) {
	t.Parallel()
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}})
	t.Cleanup(proxy.Close)
	troubled := serveSite(t)
	troubled.llmsStatus.Store(http.StatusInternalServerError)
	wave := waveWith(t, nil, serveSite(t).Site, troubled.Site)

	var warnings strings.Builder
	throughProxy := onLoopback()
	throughProxy.Proxy = proxy.URL
	throughProxy.Retry = true
	throughProxy.Warn = func(warning string) { fmt.Fprintln(&warnings, warning) }

	dir := crawledRun(t, wave)
	loseLog := checkpoint(t, dir)
	_, err := audit.Crawl(t.Context(), wave, dir, throughProxy)
	succeed(t, err)
	if !strings.Contains(warnings.String(), "went through no proxy") {
		t.Errorf("the retry warns %q", &warnings)
	}
	expectProxied(t, dir, true)

	loseLog()
	_, err = crawlAgain(t, wave, dir, false)
	succeed(t, err)
	expectProxied(t, dir, true)

	merged, _ := merge(t, dir)
	expectProxied(t, merged, true)
	_, err = crawlAgain(t, wave, merged, true)
	succeed(t, err)
	expectProxied(t, merged, false)
}

func TestACopyOfRecordsKeepsItsProvenanceAndIsNeverRetried(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site, serveSite(t).Site)
	original := newFolder(t)
	crawlFirst(t, wave, original, 1)
	run := openRun(t, original)
	defer run.Close()
	source := recordList{wave: run.Wave(), records: recordsOf(t, original)}
	source.wave.Provenance.ManifestSHA256 = "as published"
	source.wave.Provenance.Proxied = true

	dir, err := importOnto(t, source, "site,x.a\n"+wave.Site(0).Key+",yes\n")
	succeed(t, err)
	expectProxied(t, dir, true)
	copied := openRun(t, dir)
	if hash := copied.Wave().Provenance.ManifestSHA256; hash != "as published" {
		t.Errorf("the copy names the manifest %q", hash)
	}
	succeed(t, copied.Close())

	// A copy has some evidence once a crawl has finished its pending sites.
	storeAgain(t, dir, 0, func(a *store.Attempt) { a.Evidence.File = "000001.warc.gz" })
	succeed(t, os.MkdirAll(filepath.Join(dir, "evidence"), 0o777))
	_, err = audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	expectRefusal(t, err, "recheck the original run")
}

func TestARunOfTheFirstReleaseIsUnsigned(t *testing.T) {
	t.Parallel()
	expectIdentities(t, unpackRun(t, "testdata/format-1"))
}

func TestAnIncompleteIdentityIsRefused(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, waves.Site{Domain: "site.example"})
	for naming, change := range map[string]func(*audit.CrawlOptions){
		"give --sign-key":   func(o *audit.CrawlOptions) { o.SignKey = nil },
		"give --sign-agent": func(o *audit.CrawlOptions) { o.SignAgent = "" },
		"has 64 bytes":      func(o *audit.CrawlOptions) { o.SignKey = signKey.Seed() },
		"https address":     func(o *audit.CrawlOptions) { o.SignAgent = "bot.example" },
		"one line":          func(o *audit.CrawlOptions) { o.Vantage = "Leeds\n# Results" },
		"at most 200":       func(o *audit.CrawlOptions) { o.Vantage = strings.Repeat("é", 201) },
	} {
		options := signedOnLoopback()
		change(&options)
		_, err := audit.PlanCrawl(wave, options)
		expectRefusal(t, err, naming)
	}
}
