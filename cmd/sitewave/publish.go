package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) publishCommand() *cobra.Command {
	var (
		options       datasets.Options
		out, metaFile string
		parquet       bool
	)
	command := &cobra.Command{
		Use:   "publish RUN --out DIR --meta FILE",
		Short: "Publish a finished run as a citable CC-BY dataset",
		Long: `Publish writes a release: tables of sites, findings, scores and bots, with the rubrics, a methodology, a citation
and checksums. It holds no text from the audited pages and names no withheld site. A release is never overwritten.

The meta file is YAML. It needs the first three of these, and may add description, doi and contact:

  title: Publishers, December 2026
  version: 1.0.0
  authors: [{name: Example Lab}]
  date: 2026-12-25
  url: https://lab.example/data`,
		Example: `  sitewave publish runs/december --out releases/1.0.0 --meta meta.yaml
  sitewave publish runs/december --out releases/1.0.1 --meta meta.yaml --supersedes releases/1.0.0 --note "One site asked to be removed."`,
		Args: arguments,
	}
	flags := command.Flags()
	flags.StringVar(&out, "out", "", "the release's `DIR`, which must be new or empty")
	flags.StringVar(&metaFile, "meta", "", "the YAML `FILE` with its title, version and authors")
	flags.StringVar(&options.Supersedes, "supersedes", "", "the `DIR` of the release that it replaces, for the changelog")
	flags.StringVar(&options.Note, "note", "", "`TEXT` for the changelog on what changed and why; needed with --supersedes")
	flags.BoolVar(&parquet, "parquet", false, "add a Parquet copy of each table")
	require(command, "out", "meta")
	src := addSourceFlags(command)
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if options.Meta, err = datasets.ReadMeta(metaFile); err != nil {
			return err
		}
		source, err := src.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer source.Close()
		// A run without a readable lock file may just be unfinished, which Publish says better.
		manifest, noManifest := waves.Read(filepath.Join(args[0], "wave.lock.yaml"))
		if parquet {
			options.Parquet = func(ctx context.Context, table datasets.Table, path string) error {
				return audit.WriteParquet(ctx, csvTable(table), path)
			}
		}
		shown, end := a.withProgress(analysis.Options{})
		options.Manifest, options.Progress = manifest, shown.Progress
		published, err := datasets.Publish(command.Context(), source, out, options)
		if end(); err != nil {
			return err
		}
		if noManifest != nil {
			published.Warnings = append(published.Warnings, fmt.Sprintf("the release's lock file pins no pages, since the run's cannot be read: %v", noManifest))
		}
		a.warn(published.Warnings...)
		return a.print(describePublished(published))
	}
	return command
}

func csvTable(table datasets.Table) audit.CSVTable {
	described := audit.CSVTable{Name: table.Name, Path: table.Path}
	for _, c := range table.Columns {
		described.Columns = append(described.Columns, audit.Column{Name: c.Name, Type: c.Type})
	}
	return described
}

func describePublished(p datasets.Published) document.Result {
	s := p.Summary
	headline := document.Table{Columns: []string{"rubric", "listed", "withheld", "audited", "scored", "excluded", "mean", "median"}}
	headline.Add(document.Text(s.Rubric), document.Int(s.Listed), document.Int(s.States[finding.Withheld]), document.Int(s.Audited),
		document.Int(s.Scored), document.Int(s.Excluded), document.Optional(s.Mean, document.Score), document.Optional(s.Median, document.Score))
	var text document.Document
	text.Title("Published %s, version %s", p.Title, p.Version)
	text.Add(headline)
	text.Say("Its %d files are in %s; start with README.md. Anyone can check its figures with:", len(p.Files), p.Dir)
	text.Add(document.Code{"sitewave verify " + p.Dir})
	return document.Result{Value: p, Table: headline, Text: text}
}
