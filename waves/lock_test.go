package waves

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// awkwardWave has the text that YAML, CSV, JSON and spreadsheets each take for something else.
func awkwardWave(t *testing.T, n int) *Wave {
	t.Helper()
	draw := rand.New(rand.NewPCG(uint64(n), 0))
	pieces := []string{
		"no", "null", "~", "1.10", "a b", ",", ";", ": ", ":1", " #", `"`, "'", "=", "-", "@", `\`, "[", "{", "<<", "&",
		"é", "店", "😀", "\u00a0", "domain", "pages", "https://x.test/",
	}
	text := func() (s string) {
		for range 1 + draw.IntN(3) {
			s += pieces[draw.IntN(len(pieces))]
		}
		return s
	}

	sites := make([]Site, n)
	for i := range sites {
		forms := []string{"s%d.test", "www.s%d.test", "http://s%d.test", "https://www.s%d.test:8443", "http://[::1]:%d", "-s%d.test"}
		site := Site{Domain: fmt.Sprintf(forms[draw.IntN(len(forms))], i+100), Pinned: draw.IntN(2) == 0}
		if draw.IntN(3) > 0 {
			site.Cohort = text()
			site.Labels = map[string]string{"cohort": text(), text() + "k": text(), "<<": text()}
		}
		if site.Pinned {
			for range draw.IntN(4) {
				site.Pages = append(site.Pages, "https://s.test/"+text()+"?q="+text())
			}
		}
		if draw.IntN(5) == 0 {
			site.SelfReported = []string{"acp"}
		}
		sites[i] = site
	}

	settings := Settings{
		ID:       "007",
		Title:    "Yes: \"no\" # é",
		Vertical: "ecommerce",
		Rubrics:  []string{"aur@v1.0.1", "rubrics/a, b.yaml"},
		Contact:  "https://example.test/bot#us",
		Seed:     -1 << 63,
		Collect:  []string{"core"},
	}
	wave, err := New(settings, sites...)
	if err != nil {
		t.Fatal(err)
	}
	return wave
}

// thenFail yields a wave's sites and, unless it is nil, an error.
func thenFail(wave *Wave, err error) iter.Seq2[Site, error] {
	return func(yield func(Site, error) bool) {
		for site := range wave.Sites() {
			if !yield(site, nil) {
				return
			}
		}
		if err != nil {
			yield(Site{}, err)
		}
	}
}

func wantSameWave(t *testing.T, path string, want *Wave) {
	t.Helper()
	got, err := Read(path)
	wantSites(t, got, err, slices.Collect(want.Sites())...)
	if diff := cmp.Diff(want.Settings, got.Settings); diff != "" {
		t.Error(diff)
	}
}

func TestLockFilesRoundTrip(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "wave.lock.yaml")
	for _, c := range []struct{ sites, files int }{{MaxInlineSites + 1, 2}, {MaxInlineSites, 1}} {
		wave := awkwardWave(t, c.sites)
		if err := WriteLock(path, wave.Settings, thenFail(wave, nil)); err != nil {
			t.Fatal(err)
		}
		broken := errors.New("the database went away")
		if err := WriteLock(path, Defaults("other", "publisher"), thenFail(wave, broken)); !errors.Is(err, broken) {
			t.Errorf("got %v, want the sites' error", err)
		}
		wantSameWave(t, path, wave)
		files, err := os.ReadDir(dir)
		if err != nil {
			t.Fatal(err)
		}
		if len(files) != c.files {
			t.Errorf("%d sites left %v", c.sites, files)
		}
	}
}

// The round trips compare two unpacked waves, and so would miss a field that packing itself loses.
func TestAWaveGivesBackEveryFieldOfASite(t *testing.T) {
	site := Site{
		Key:          "a.test",
		Domain:       "https://www.a.test",
		Cohort:       "news",
		Labels:       map[string]string{"country": "de", "owner": "A B"},
		Pinned:       true,
		Pages:        []string{"https://a.test/1", "https://a.test/2"},
		SelfReported: []string{"acp"},
	}
	wave, err := New(Defaults("w", "publisher"), site)
	wantSites(t, wave, err, site)
}

func TestJSONIsAManifest(t *testing.T) {
	wave := awkwardWave(t, 200)
	text, err := json.Marshal(wave)
	if err != nil {
		t.Fatal(err)
	}
	wantSameWave(t, save(t, "wave.json", string(text)), wave)
}

func BenchmarkReadMillion(b *testing.B) {
	var list strings.Builder
	list.WriteString("domain,cohort,country,rank\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&list, "an-invented-site-%d.test,cohort %d,de,%d\n", i, i%12, i+1)
	}
	path := filepath.Join(b.TempDir(), "million.csv")
	if err := os.WriteFile(path, []byte(list.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	list.Reset()
	var wave *Wave
	for b.Loop() {
		var err error
		wave, err = ReadList(path, Defaults("w", "publisher"))
		if err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/float64(wave.Len()), "held-B/site")
	runtime.KeepAlive(wave)
}
