package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) waveCommand() *cobra.Command {
	return parentOf(&cobra.Command{
		Use:   "wave",
		Short: "Make a wave manifest from a site list, or check one",
		Example: `  sitewave wave init stores.xlsx --id stores-2026-12 --vertical ecommerce > wave.yaml
  sitewave wave check wave.yaml`,
	}, a.waveInitCommand(), a.waveCheckCommand())
}

func (a *app) waveInitCommand() *cobra.Command {
	settings := waves.Defaults("", "")
	var sample int
	command := &cobra.Command{
		Use:   "init LIST --id ID --vertical VERTICAL",
		Short: "Print a manifest from a CSV, TSV, text or xlsx site list",
		Long: `Print a manifest from a CSV, TSV, text or xlsx site list.

The sites are in the column headed domain, site, url, website or host, or else in the one that holds domains.
Columns headed cohort and pages are read by name, and other headed columns become labels.
Repeats and rows without a domain are left out, with a warning.

A whole list of more than 10,000 sites is named as the manifest's sites_file, not copied into it.
With --format json the manifest is JSON, and with --format csv only the cleaned list is printed.`,
		Example: `  sitewave wave init stores.xlsx --id stores-2026-12 --vertical ecommerce > wave.yaml
  sitewave wave init top-1m.csv --id top --vertical publisher --sample 500 --seed 7 > wave.yaml`,
		Args: arguments,
		RunE: func(command *cobra.Command, args []string) error {
			wave, err := waves.ReadList(args[0], settings)
			if err != nil {
				return err
			}
			list := args[0]
			if command.Flags().Changed("sample") {
				if wave, err = wave.Sample(sample, settings.Seed); err != nil {
					return err
				}
				list = ""
			}
			a.warn(wave.Warnings...)
			return a.printManifest(wave, list)
		},
	}
	flags := command.Flags()
	flags.StringVar(&settings.ID, "id", "", "the wave's name, such as stores-2026-12")
	flags.StringVar(&settings.Vertical, "vertical", "", "publisher or ecommerce")
	flags.StringVar(&settings.Title, "title", "", "the wave's title in reports")
	flags.StringVar(&settings.Contact, "contact", "", "a URL or e-mail address for site owners, sent in the User-Agent")
	flags.IntVar(&sample, "sample", 0, "draw this many sites, with each cohort in proportion")
	flags.Int64Var(&settings.Seed, "seed", settings.Seed, "the seed of that draw, and of the wave's choice of pages")
	require(command, "id", "vertical")
	complete(command, "vertical", "publisher", "ecommerce")
	return command
}

// printManifest prints a wave. list is the file that holds just its sites, or "".
func (a *app) printManifest(wave *waves.Wave, list string) error {
	switch a.format {
	case document.JSON:
		return a.print(document.Result{Value: wave})
	case document.CSV:
		return wave.WriteList(a.stdout)
	case document.Markdown:
		var text strings.Builder
		if err := wave.Write(&text); err != nil {
			return err
		}
		return a.print(document.Result{Text: document.Document{document.Code(strings.Split(strings.TrimSpace(text.String()), "\n"))}})
	}
	if info, err := os.Stat(list); err != nil || !info.Mode().IsRegular() || wave.Len() <= waves.MaxInlineSites {
		return wave.Write(a.stdout)
	}
	path, err := filepath.Abs(list) // we cannot know where the manifest will be saved
	if err != nil {
		return fmt.Errorf("finding %s: %w", list, err)
	}
	a.note("The %d sites stay in %s, which the manifest names as its sites_file.", wave.Len(), path)
	return wave.WriteFor(a.stdout, path)
}
