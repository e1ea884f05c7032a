//go:build unix

package stacks

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/waves"
)

const debianWordPress = "/usr/share/wordpress"

func TestWordPressBehindNginx(t *testing.T) {
	w := newWorkspace(t)
	addresses := freeAddresses(t, "pretty", "plain", "drops")
	w.startWordPress(addresses)
	w.serve(addresses["pretty"], "nginx", "-e", "stderr", "-c", w.fill("nginx-wordpress.conf", addresses))

	sites := crawl(t, addresses)
	sites.expect("pretty", map[string]string{
		"pages":                "3",
		"platform":             "wordpress",
		"robots.present":       "pass",
		"sitemap.present":      "pass",
		"feed.present":         "pass",
		"http.not_found":       "pass",
		"page.canonical":       "pass",
		"page.server_rendered": "pass",
		"article.schema":       "fail/absent",
		"access.crawlers":      "pass=1",
		"policy.privacy":       "pass",
		// WordPress completes /shipping and /returns to the addresses of stories that begin so.
		"policy.shipping": "fail",
		"policy.returns":  "fail",
	})
	// Here the privacy page is /?page_id=3, and only its query tells it from the home page.
	sites.expect("plain", map[string]string{"pages": "3", "policy.privacy": "pass"})
	sites.expect("drops", map[string]string{
		"access.browser":         "pass",
		"access.crawlers":        "warn=0.5",
		"access.shopping_agents": "warn=0.75",
	})
}

// startWordPress installs a WordPress site for each address, and serves them all over FastCGI.
func (w workspace) startWordPress(addresses map[string]string) {
	w.t.Helper()
	if _, err := os.Stat(filepath.Join(debianWordPress, "wp-content/themes/twentytwentyone")); err != nil {
		w.lacks("WordPress with the Twenty Twenty-One theme")
	}
	if w.command("php", "--ri", "SimpleXML").Run() != nil {
		w.lacks("php-xml, without which WordPress serves no sitemap,")
	}
	// Debian's copy has a wp-config.php that reads /etc. Linking to all else lets ours stand in for it.
	entries, err := os.ReadDir(debianWordPress)
	must(w.t, err)
	for _, entry := range entries {
		if name := entry.Name(); name != "wp-config.php" && name != "index.php" {
			must(w.t, os.Symlink(filepath.Join(debianWordPress, name), w.path("wordpress/"+name)))
		}
	}

	database := "--defaults-file=" + w.fill("mariadb.cnf", nil)
	w.run("mariadb-install-db", database, "--auth-root-authentication-method=normal")
	w.serve(w.path("mariadb.sock"), "mariadbd", database)
	for name, address := range addresses {
		permalinks := "/%postname%/"
		if name == "plain" {
			permalinks = ""
		}
		w.run("php", "wordpress/install.php", address, permalinks)
	}
	w.serve(w.path("php.sock"), "php-fpm", "--nodaemonize", "--allow-to-run-as-root", "--fpm-config", w.fill("php-fpm.conf", nil))
}

func TestHugoBehindNginxAndCaddy(t *testing.T) {
	w := newWorkspace(t)
	addresses := freeAddresses(t, "nginx", "unconfigured", "aborts", "overloaded")
	for _, name := range []string{"nginx", "aborts", "overloaded"} {
		w.run("hugo", "--quiet", "--source", "hugo", "--baseURL", "http://"+addresses[name]+"/", "--destination", w.path(name))
	}
	w.serve(addresses["nginx"], "nginx", "-e", "stderr", "-c", w.fill("nginx-static.conf", addresses))
	w.serve(addresses["aborts"], "caddy", "run", "--adapter", "caddyfile", "--config", w.fill("Caddyfile", addresses))
	must(t, awaitListener(addresses["overloaded"]))

	sites := crawl(t, addresses)
	sites.expect("nginx", map[string]string{
		// The root of a site in several languages is a stub that says noindex and refreshes to /en/.
		"home:page.indexable":       "pass",
		"home:page.server_rendered": "pass",
		// It has two stories, each in two languages.
		"pages":           "2",
		"sitemap.present": "pass",
		"sitemap.lastmod": "pass",
		"feed.present":    "pass",
		"access.crawlers": "pass=1",
	})
	sites.expect("unconfigured", map[string]string{"reason": "placeholder", "home:page.title": "skip/placeholder"})
	sites.expect("aborts", map[string]string{"access.browser": "pass", "access.crawlers": "warn=0.75", "access.shopping_agents": "fail=0"})
	sites.expect("overloaded", map[string]string{"access.crawlers": "warn=0.75", "access.shopping_agents": "pass=1"})
}

// audited holds the records of a crawl, by the test's name for each site.
type audited struct {
	t       *testing.T
	records map[string]finding.Record
}

func crawl(t *testing.T, addresses map[string]string) audited {
	t.Helper()
	names := slices.Sorted(maps.Keys(addresses))
	var sites []waves.Site
	for _, name := range names {
		sites = append(sites, waves.Site{Domain: "http://" + addresses[name]})
	}
	settings := waves.Defaults("stacks", "publisher")
	settings.Collect = []string{"core", "commerce", "access"}
	wave, err := waves.New(settings, sites...)
	must(t, err)

	options := audit.DefaultCrawlOptions()
	options.Delay = 0
	options.Timeout = time.Minute
	options.AllowPrivate = true
	dir := filepath.Join(t.TempDir(), "run")
	_, err = audit.Crawl(t.Context(), wave, dir, options)
	must(t, err)

	run, err := audit.Open(t.Context(), dir, audit.OpenOptions{})
	must(t, err)
	defer run.Close()
	result := audited{t: t, records: map[string]finding.Record{}}
	for record, err := range run.Records(t.Context(), finding.Query{}) {
		must(t, err)
		result.records[names[len(result.records)]] = record
	}
	return result
}

// expect compares fields of a site, and its findings. A finding is wanted as "status", "status/reason" or "status=value".
// A check on pages must give that on every sampled page or, after "home:", on the home page.
func (a audited) expect(name string, wanted map[string]string) {
	a.t.Helper()
	record := a.records[name]
	fields := map[string]string{
		"pages":    strconv.Itoa(record.Site.Pages),
		"platform": record.Site.Platform,
		"reason":   string(record.Site.Reason),
	}
	for subject, want := range wanted {
		got, isField := fields[subject]
		if !isField {
			got = verdictsOf(record, subject, want)
		}
		if got != want {
			a.t.Errorf("%s: %s is %q, want %q", name, subject, got, want)
		}
	}
}

// verdictsOf lists a check's distinct verdicts, in as much detail as the wanted one has.
func verdictsOf(record finding.Record, subject, want string) string {
	check, atHome := strings.CutPrefix(subject, "home:")
	var verdicts []string
	for _, f := range record.Findings {
		if f.Check != check || (f.Role == finding.RoleHome) != atHome {
			continue
		}
		verdict := string(f.Status)
		if strings.Contains(want, "/") {
			verdict += "/" + string(f.Reason)
		}
		if strings.Contains(want, "=") && f.Value != nil {
			verdict += "=" + strconv.FormatFloat(*f.Value, 'g', -1, 64)
		}
		verdicts = append(verdicts, verdict)
	}
	return strings.Join(slices.Compact(verdicts), " ")
}
