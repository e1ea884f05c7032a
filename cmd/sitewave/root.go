package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/version"
)

func (a *app) rootCommand() *cobra.Command {
	var format string
	root := &cobra.Command{
		Use:   "sitewave",
		Short: "Audit waves of websites for how usable they are to AI agents",
		Long: `Sitewave audits waves of websites for how usable they are to AI agents.
It crawls once, keeps what it saw, and scores afterwards, so a rubric can change without a new crawl.

Exit status: 0 done, even if sites failed; 1 could not finish; 2 bad usage or input.`,
		Example: `  sitewave demo
  sitewave crawl wave.yaml --out runs/december
  sitewave rescore runs/december --rubric sari@v0.3`,
		Version:       version.Engine,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) (err error) {
			// Cobra checks these only after this hook, whose success marks the usage as good.
			if err := command.ValidateRequiredFlags(); err != nil {
				return err
			}
			if err := command.ValidateFlagGroups(); err != nil {
				return err
			}
			a.format, err = document.ParseFormat(format)
			return err
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVar(&format, "format", string(document.Terminal), "how to write results: table, json, csv or markdown")
	complete(root, "format", document.Formats()...)

	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Run a wave", a.demoCommand(), a.waveCommand(), a.crawlCommand(), a.scanCommand(), a.recheckCommand())
	group("Read a run", a.summaryCommand(), a.scoreCommand(), a.explainCommand(), a.sitesCommand(), a.findingsCommand(), a.sqlCommand())
	group("Test a method", a.rescoreCommand(), a.sensitivityCommand(), a.labCommand(), a.panelCommand(), a.importCommand())
	group("Publish", a.reportCommand(), a.publishCommand(), a.verifyCommand(), a.withholdCommand())
	group("Use several machines", a.workerCommand(), a.mergeCommand())
	group("Look up", a.rubricCommand(), a.checksCommand(), a.robotsCommand())
	return root
}

// arguments checks a command's arguments against the capitalised words of its Use line:
// "RUN SITE" takes two, "RUN SITE..." two or more, and "[RUBRIC]" one or none.
func arguments(command *cobra.Command, args []string) error {
	var names []string
	for _, word := range strings.Fields(command.Use)[1:] {
		if strings.HasPrefix(strings.TrimPrefix(word, "["), "-") {
			break
		}
		names = append(names, word)
	}
	if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
		return fmt.Errorf("%s is missing: %s", strings.TrimSuffix(names[len(args)], "..."), command.UseLine())
	}
	if len(args) > len(names) && (len(names) == 0 || !strings.Contains(names[len(names)-1], "...")) {
		return fmt.Errorf("unexpected argument %q: %s", args[len(names)], command.UseLine())
	}
	return nil
}

// parentOf makes a command that only holds others. Cobra would answer a mistyped one with help and status 0.
func parentOf(parent *cobra.Command, children ...*cobra.Command) *cobra.Command {
	var names []string
	for _, child := range children {
		names = append(names, child.Name())
		parent.AddCommand(child)
	}
	parent.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return command.Help()
		}
		return badinput.Errorf("%s has no command %q, only %s%s", command.Name(), args[0], strings.Join(names, ", "), badinput.Hint(args[0], names))
	}
	return parent
}

// require marks flags as required. Naming an unknown flag is a bug.
func require(command *cobra.Command, flags ...string) {
	for _, flag := range flags {
		if err := command.MarkFlagRequired(flag); err != nil {
			panic(err)
		}
	}
}

// complete offers a flag's values to the shell. Naming an unknown flag is a bug.
func complete(command *cobra.Command, flag string, values ...string) {
	if err := command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveDefault)); err != nil {
		panic(err)
	}
}
