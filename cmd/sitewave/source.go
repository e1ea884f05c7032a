package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// source is an open RUN argument: an [*audit.Run] or a published dataset.
type source interface {
	finding.Source
	io.Closer
}

// sourceFlags are the flags of every command that reads a RUN.
type sourceFlags struct{ findingSet int }

func addSourceFlags(command *cobra.Command) *sourceFlags {
	flags := &sourceFlags{}
	command.Flags().IntVar(&flags.findingSet, "finding-set", 0, "read finding set `N` instead of the latest; the crawl's is 1, and each recheck adds one")
	return flags
}

// open opens the run or dataset in a folder. A run has no writer until it is closed.
func (f *sourceFlags) open(ctx context.Context, dir string) (source, error) {
	if datasets.Is(dir) {
		return f.openDataset(dir)
	}
	run, err := audit.Open(ctx, dir, audit.OpenOptions{FindingSet: f.findingSet})
	if err != nil {
		return nil, err
	}
	return run, nil
}

func (f *sourceFlags) openDataset(dir string) (source, error) {
	dataset, err := datasets.Open(dir)
	if err != nil {
		return nil, err
	}
	if held := dataset.Wave().FindingSet; f.findingSet != 0 && f.findingSet != held {
		defer dataset.Close()
		return nil, badinput.Errorf("%s is a dataset, and holds finding set %d alone", dir, held)
	}
	return dataset, nil
}
