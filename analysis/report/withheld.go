package report

import (
	"context"
	"io/fs"
	"os"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/withheld"
	"github.com/sitewave-project/sitewave/rubrics"
)

// ownAddresses are the domains in a report's fixed texts, besides those in its assets. A test holds the list to what a report says.
var ownAddresses = []string{"www.w3.org/2000/svg", "www.w3.org/1999/xlink"}

// scan refuses a finished draft that names a withheld site.
func (f folder) scan(ctx context.Context, names *withheld.Names, wave finding.Wave) error {
	scanner := names.Scanner(wave)
	scanner.Allow(ownAddresses...)
	for _, rubric := range rubrics.Builtin() {
		scanner.Allow(rubric.Text())
	}

	// A script's words, such as row.style, may be domains too.
	files, err := fs.Glob(assets, "assets/*")
	if err != nil {
		return err
	}
	for _, name := range files {
		content, err := assets.ReadFile(name)
		if err != nil {
			return err
		}
		scanner.Allow(string(content))
	}
	return scanner.Scan(ctx, os.DirFS(f.draft.Path))
}
