package waves

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// MaxInlineSites is the most sites that a lock file lists itself.
const MaxInlineSites = 10_000

// WriteLock writes a manifest at path from which [Read] gives back these settings and sites.
// Above [MaxInlineSites] they go into a sites_file beside it: "wave.lock.sites.csv" for
// "wave.lock.yaml". It ranges over the sites once, and replaces each file whole or not at all.
func WriteLock(path string, settings Settings, sites iter.Seq2[Site, error]) error {
	next, stop := iter.Pull2(sites)
	defer stop()
	var failure error
	rest := func(yield func(Site) bool) {
		for site, err, ok := next(); ok; site, err, ok = next() {
			if failure = err; err != nil || !yield(writable(site)) {
				return
			}
		}
	}
	var head []Site
	for site := range rest {
		if head = append(head, site); len(head) > MaxInlineSites {
			break
		}
	}
	if failure != nil {
		return failure
	}

	list := strings.TrimSuffix(path, filepath.Ext(path)) + ".sites.csv"
	if len(head) <= MaxInlineSites {
		if err := replace(path, func(out io.Writer) error { return writeManifest(out, settings, slices.Values(head)) }); err != nil {
			return err
		}
		if err := os.Remove(list); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	err := replace(list, func(out io.Writer) error {
		err := writeList(out, slices.Values(head), rest)
		return errors.Join(failure, err)
	})
	if err != nil {
		return err
	}
	return replace(path, func(out io.Writer) error { return settings.WriteFor(out, filepath.Base(list)) })
}

// writable fills in what a caller may leave out, and escapes the bytes of a URL that no text file can hold.
func writable(site Site) Site {
	if site.Domain == "" {
		site.Domain = site.Key
	}
	site.Pinned = site.Pinned || len(site.Pages) > 0
	site.Pages = slices.Clone(site.Pages)
	for i, page := range site.Pages {
		if utf8.ValidString(page) {
			continue
		}
		var escaped []byte
		for _, b := range []byte(page) {
			if b < utf8.RuneSelf {
				escaped = append(escaped, b)
			} else {
				escaped = fmt.Appendf(escaped, "%%%02X", b)
			}
		}
		site.Pages[i] = string(escaped)
	}
	return site
}

func writeList(out io.Writer, parts ...iter.Seq[Site]) error {
	rows := csv.NewWriter(out)
	if err := rows.Write([]string{"domain", startColumn, cohortColumn, labelsColumn, selfReportedColumn, pagesColumn}); err != nil {
		return err
	}
	for _, sites := range parts {
		for site := range sites {
			host, start, labels, pages := site.Domain, "", "", ""
			if _, rest, isOrigin := strings.Cut(site.Domain, "://"); isOrigin {
				host, start = rest, site.Domain
			}
			if len(site.Labels) > 0 {
				labels = jsonCell(site.Labels)
			}
			if site.Pinned {
				pages = jsonCell(append([]string{}, site.Pages...)) // none is [], not null
			}
			if err := rows.Write([]string{safetext.GuardCell(host), start, safetext.GuardCell(site.Cohort), labels, strings.Join(site.SelfReported, " "), pages}); err != nil {
				return err
			}
		}
	}
	rows.Flush()
	return rows.Error()
}

func jsonCell[T []string | map[string]string](value T) string {
	var cell strings.Builder
	encoder := json.NewEncoder(&cell)
	encoder.SetEscapeHTML(false) // a URL keeps its "&"
	_ = encoder.Encode(value)    // strings always encode
	return strings.TrimSuffix(cell.String(), "\n")
}

// replace writes a file under another name and then renames it. The name is fixed,
// so that what a killed process leaves behind is reused by the next.
func replace(path string, write func(io.Writer) error) error {
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error is the one that matters
	}
	return err
}
