package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) scanCommand() *cobra.Command {
	var out, rubric, vertical, contact string
	options := audit.DefaultCrawlOptions()
	command := &cobra.Command{
		Use:   "scan URL",
		Short: "Crawl one site and explain its score",
		Long: `Crawl one site and explain its score, as a wave of one.

URL is a domain or an origin, whose pages are sampled, or the address of a page, which is then the whole sample.`,
		Example: `  sitewave scan example.com
  sitewave scan https://shop.example/products/kettle --rubric aur@v1.0.1`,
		Args: arguments,
		RunE: func(command *cobra.Command, args []string) error {
			settings, err := scanSettings(rubric, vertical)
			if err != nil {
				return err
			}
			settings.Contact = contact
			wave, err := waves.New(settings, siteAt(args[0]))
			if err != nil {
				return err
			}
			return a.scan(command.Context(), wave, out, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&rubric, "rubric", "sari@v0.2", "score under `RUBRIC`, an id@version or a file")
	flags.StringVar(&vertical, "vertical", "", "publisher or ecommerce (default: publisher, unless the rubric is only for stores)")
	flags.StringVar(&contact, "contact", "", "a URL or e-mail address for the User-Agent")
	flags.StringVar(&out, "out", "", "keep the run, with its evidence, in this folder")
	addNetworkFlags(command, &options)
	completeRubrics(command, "rubric")
	complete(command, "vertical", string(finding.Publisher), string(finding.Ecommerce))
	return command
}

func scanSettings(rubricName, vertical string) (waves.Settings, error) {
	rubric, err := rubrics.Load(rubricName)
	if err != nil {
		return waves.Settings{}, err
	}
	if vertical == "" {
		vertical = string(finding.Publisher)
		for _, id := range rubric.Scorer(finding.Publisher).Reads() {
			if strings.HasPrefix(id, "product.") {
				vertical = string(finding.Ecommerce)
			}
		}
	}
	settings := waves.Defaults("scan", vertical)
	settings.Rubrics = []string{rubricName}
	return settings, nil
}

// siteAt pins the page that an address names, if it names one.
func siteAt(address string) waves.Site {
	whole := address
	if !strings.Contains(address, "://") {
		whole = "https://" + address
	}
	page, err := url.Parse(whole)
	if err != nil || page.RequestURI() == "/" {
		return waves.Site{Domain: address}
	}
	return waves.Site{Domain: page.Scheme + "://" + page.Host, Pinned: true, Pages: []string{whole}}
}

func (a *app) scan(ctx context.Context, wave *waves.Wave, dir string, options audit.CrawlOptions) error {
	if dir == "" {
		scratch, err := os.MkdirTemp("", "sitewave-scan")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		dir = filepath.Join(scratch, "run")
	}
	site := wave.Site(0).Key
	a.note("Scanning %s, with %v between requests.", site, options.Delay)
	options.Warn = func(warning string) { a.warn(warning) }
	switch crawled, err := audit.Crawl(ctx, wave, dir, options); {
	case errors.Is(err, audit.ErrNoAnswer):
		return fmt.Errorf("%s does not answer, or our own network is down", site)
	case err != nil:
		return err
	case crawled.States[finding.Rejected] > 0:
		return badinput.Errorf("the host policy refuses %s, whose name or address is private or reserved; --allow-private lifts it", site)
	case crawled.Stored == 0:
		a.warn(dir + " already holds this scan, so the site was not visited again")
	}
	run, rubric, err := (&scoringFlags{source: &sourceFlags{}}).open(ctx, dir)
	if err != nil {
		return err
	}
	defer run.Close()
	return a.printExplanation(ctx, run, rubric, site, analysis.Options{})
}
