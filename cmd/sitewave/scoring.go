package main

import (
	"context"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
)

// scoringFlags are the flags of every command that scores a RUN.
type scoringFlags struct {
	source  *sourceFlags
	rubric  string
	options analysis.Options
}

// addScoringFlags adds --rubric, --allow-missing and --finding-set.
func addScoringFlags(command *cobra.Command) *scoringFlags {
	return addScoringFlagsAs(command, "rubric", "score under `RUBRIC`, an id@version or a file (default: the wave's own)")
}

// addScoringFlagsAs is for a command whose --rubric means something else.
func addScoringFlagsAs(command *cobra.Command, name, usage string) *scoringFlags {
	flags := &scoringFlags{source: addSourceFlags(command)}
	command.Flags().StringVar(&flags.rubric, name, "", usage)
	command.Flags().BoolVar(&flags.options.AllowMissing, "allow-missing", false, "count checks that were never collected as skips, instead of refusing")
	completeRubrics(command, name)
	return flags
}

func completeRubrics(command *cobra.Command, flag string) {
	// Not the plain complete: that would parse the built-in rubrics at every start.
	err := command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		var refs []string
		for _, rubric := range rubrics.Builtin() {
			refs = append(refs, rubric.Ref())
		}
		return refs, cobra.ShellCompDirectiveDefault
	})
	if err != nil {
		panic(err)
	}
}

func (f *scoringFlags) addTop(command *cobra.Command) {
	f.options.Top = 10
	command.Flags().Var((*positive)(&f.options.Top), "top", "take the first `K` ranks as the top")
}

func (f *scoringFlags) addDraws(command *cobra.Command, usage string) {
	command.Flags().Var((*positive)(&f.options.Draws), "draws", usage)
	command.Flags().Int64Var(&f.options.Seed, "seed", 1, "seed the random draws with `S`")
}

// positive is the value of a flag that counts from 1.
type positive int

func (p *positive) String() string { return strconv.Itoa(int(*p)) }
func (p *positive) Type() string   { return "int" }

func (p *positive) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return badinput.Errorf("want a whole number from 1 up")
	}
	*p = positive(n)
	return nil
}

// open opens a RUN and finds the rubric to score it under.
func (f *scoringFlags) open(ctx context.Context, dir string) (source, *rubrics.Rubric, error) {
	opened, err := f.source.open(ctx, dir)
	if err != nil {
		return nil, nil, err
	}
	rubric, err := rubricFor(opened.Wave(), f.rubric)
	if err != nil {
		opened.Close()
		return nil, nil, err
	}
	return opened, rubric, nil
}

// rubricFor loads a rubric that is built in, stored with the wave or in a file. Without a name it is the wave's own.
func rubricFor(wave finding.Wave, name string) (*rubrics.Rubric, error) {
	if name == "" {
		name = wave.Rubrics[0].Ref
	}
	return rubrics.Library{Stored: wave.Rubrics}.Load(name)
}

// loadScores reads a RUN into memory and lets go of it.
func (a *app) loadScores(ctx context.Context, flags *scoringFlags, dir string) (*analysis.Scores, error) {
	opened, rubric, err := flags.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	options, end := a.withProgress(flags.options)
	all, err := analysis.Load(ctx, opened, options, rubric)
	if end(); err != nil {
		return nil, err
	}
	a.warn(all[0].Warnings()...)
	return all[0], nil
}

// withProgress makes an analysis show its stages. Call end before printing anything.
func (a *app) withProgress(options analysis.Options) (_ analysis.Options, end func()) {
	var mu sync.Mutex
	current := a.progress("")
	options.Progress = func(stage string, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if stage != current.label {
			current.end()
			current.label = stage // the same clock, so that many short stages show too
		}
		current.update(done, total)
	}
	return options, current.end
}
