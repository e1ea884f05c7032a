package collect

import (
	"bytes"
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
	}
	if path == "" {
		t.Skip("chromium is not installed")
	}

	client := fetch.NewClient(loopbackOptions())
	chromium, err := StartBrowser(path, client)
	if err != nil {
		t.Fatal(err)
	}
	defer chromium.Close()

	var log bytes.Buffer
	render := func(home string) *evidence.Render {
		site := filesAt(map[string]string{
			"/":               "<!DOCTYPE html><body>" + home,
			"/robots.txt":     "User-agent: *\nDisallow: /private/",
			"/private/app.js": `document.body.append("by a script")`,
		})
		site.HandleFunc("/private/page", func(http.ResponseWriter, *http.Request) { t.Error("the browser went where robots.txt forbids") })

		visit := serve(t, site, finding.Publisher, finding.Render)
		visitWith(t, client, Plan{Browser: chromium, Logger: debugLogger(&log)}, visit)
		return visit.Render
	}

	withScript := render(`<script src="/private/app.js"></script>`)
	if !strings.Contains(string(withScript.DOM), "by a script") {
		t.Errorf("got %+v", withScript)
	}
	if !strings.Contains(log.String(), "/private/app.js type=Script status=200") {
		t.Errorf("the script's request is not logged:\n%s", &log)
	}

	redirected := render(`<script>location = "/private/page"</script>`)
	if redirected.Failure != finding.Robots {
		t.Errorf("got %+v", redirected)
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
