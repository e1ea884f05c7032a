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
	command := &cobra.Command{
		Use:   "wave",
		Short: "Make a wave manifest from a site list, or check one",
		Example: `  sitewave wave init stores.xlsx --id stores-2026-12 --vertical ecommerce > wave.yaml
  sitewave wave check wave.yaml`,
	}
	return withSubcommands(command, a.waveInitCommand(), a.waveCheckCommand())
}

func (a *app) waveInitCommand() *cobra.Command {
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
	}

	settings := waves.Defaults("", "")
	set := command.Flags()
	set.StringVar(&settings.ID, "id", "", "the wave's name, such as stores-2026-12")
	set.StringVar(&settings.Title, "title", "", "the wave's title in reports")
	set.StringVar(&settings.Contact, "contact", "", "a URL or e-mail address for site owners, sent in the User-Agent")
	set.Int64Var(&settings.Seed, "seed", settings.Seed, "the seed of that draw, and of the wave's choice of pages")
	sampleSize := set.Int("sample", 0, "draw this many sites, with each cohort in proportion")
	addVerticalFlag(command, &settings.Vertical, "")
	require(command, "id", "vertical")

	command.RunE = func(command *cobra.Command, args []string) error {
		list := args[0]
		wave, err := waves.ReadList(list, settings)
		if err != nil {
			return err
		}
		sampled := command.Flags().Changed("sample")
		if sampled {
			wave, err = wave.Sample(*sampleSize, settings.Seed)
			if err != nil {
				return err
			}
		}
		a.warnAll(wave.Warnings)

		canNameList := a.format == document.Terminal && !sampled && isRegularFile(list)
		if canNameList && wave.Len() > waves.MaxInlineSites {
			return a.printManifestNamingList(wave, list)
		}
		return a.printManifest(wave)
	}
	return command
}

// isRegularFile reports whether a path can be read again later, which a pipe cannot.
func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// printManifest prints a wave with all its sites.
func (a *app) printManifest(wave *waves.Wave) error {
	switch a.format {
	case document.JSON:
		return a.print(document.Result{Value: wave})
	case document.CSV:
		return wave.WriteList(a.stdout)
	case document.Markdown:
		var manifest strings.Builder
		if err := wave.Write(&manifest); err != nil {
			return err
		}
		lines := strings.Split(strings.TrimSpace(manifest.String()), "\n")
		return a.print(document.Result{Text: document.Document{document.Code(lines)}})
	default:
		return wave.Write(a.stdout)
	}
}

// printManifestNamingList prints a manifest that names the list as its sites_file.
// The path is absolute, since we cannot know where the manifest will be saved.
func (a *app) printManifestNamingList(wave *waves.Wave, list string) error {
	path, err := filepath.Abs(list)
	if err != nil {
		return fmt.Errorf("finding %s: %w", list, err)
	}
	a.note("The %d sites stay in %s, which the manifest names as its sites_file.", wave.Len(), path)
	return wave.WriteFor(a.stdout, path)
}
