package collect

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func TestRenderObeysRobotsForThePageAlone(t *testing.T) {
	path, _ := FindChromium("")
	if path == "" && os.Getenv("CI") != "" {
		t.Fatal("chromium is not installed")
	} else if path == "" {
		t.Skip("chromium is not installed")
	}
	client := fetch.NewClient(loopbackOptions())
	chromium, err := StartBrowser(path, client)
	if err != nil {
		t.Fatal(err)
	}
	defer chromium.Close()
	render := func(home string) *evidence.Render {
		site := http.NewServeMux()
		for pattern, body := range map[string]string{
			"/{$}": "<!DOCTYPE html><body>" + home, "/robots.txt": "User-agent: *\nDisallow: /private/", "/private/app.js": `document.body.append("by a script")`,
		} {
			site.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
		}
		site.HandleFunc("/private/page", func(http.ResponseWriter, *http.Request) { t.Error("the browser went where robots.txt forbids") })
		visit := serve(t, site, "publisher", "render")
		visitWith(t, client, Plan{Browser: chromium}, visit)
		return visit.Render
	}
	if got := render(`<script src="/private/app.js"></script>`); !strings.Contains(string(got.DOM), "by a script") {
		t.Errorf("got %+v", got)
	}
	if got := render(`<script>location = "/private/page"</script>`); got.Failure != finding.Robots {
		t.Errorf("got %+v", got)
	}
}

func TestFindChromium(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if path, err := FindChromium(""); path != "" || err != nil {
		t.Errorf("with none on the PATH: %q, %v", path, err)
	}
	if _, err := FindChromium(filepath.Join(t.TempDir(), "chrome")); !badinput.Is(err) {
		t.Errorf("with a wrong name: %v", err)
	}
}
