package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
)

const generatedNote = "<!-- Generated from the code. Rewrite it with: UPDATE=1 go test ./cmd/sitewave -run Reference -->\n"

// expectDoc fails when a generated page has drifted from the code, or rewrites it when UPDATE is set.
func expectDoc(t *testing.T, name, want string) {
	t.Helper()
	path := "../../docs/" + name
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(generatedNote+want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != generatedNote+want {
		t.Errorf("docs/%s is out of date (%v)\n%s", name, err, generatedNote)
	}
}

func TestReferenceOfCommands(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Commands\n\n" +
		"`RUN` is a run's folder or, for a command that only reads, a published dataset. `RUBRIC` is `id@version` or a file.\n\n" +
		"Results go to stdout, as `--format table`, `json`, `csv` or `markdown`; progress and warnings go to stderr.\n" +
		"In JSON, numbers are not rounded and what is undefined is null.\n" +
		"The exit status is 0 when done, even if sites failed; 1 when the command could not finish; and 2 for bad usage or input.\n\n" +
		"`sitewave completion bash`, `zsh`, `fish` or `powershell` prints a script for shell completion.\n")
	var describe func(*cobra.Command)
	describe = func(command *cobra.Command) {
		for _, child := range command.Commands() {
			describe(child)
		}
		if command.HasSubCommands() {
			return
		}
		if command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s lacks a description or an example", command.CommandPath())
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s.\n\n```\n%s %s\n", strings.TrimPrefix(command.CommandPath(), "sitewave "), command.Short, command.Parent().CommandPath(), command.Use)
		if flags := command.LocalFlags().FlagUsagesWrapped(120); flags != "" {
			fmt.Fprintf(&page, "\n%s", strings.ReplaceAll("\n"+flags, "\n    ", "\n")[1:])
		}
		fmt.Fprintf(&page, "\nExamples:\n%s\n```\n", command.Example)
	}
	describe((&app{stdout: io.Discard, stderr: io.Discard}).rootCommand())
	expectDoc(t, "commands.md", page.String())
}

func TestReferenceOfChecks(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Checks\n\n" +
		"A check gives `pass`, `warn`, `fail` or [`skip`](crawler.md#could-not-look-is-never-a-fail), or `blocked` at a site that opted out. It carries no points: those are a [rubric's](rubrics.md).\n" +
		"Class D follows an outside specification, H our own threshold or pattern, and M a language model's classification.\n" +
		"`sitewave checks ID` adds a check's source, severity, revision and remediation.\n\n" +
		"A finding's confidence is `high` when read from whole evidence, `medium` when the evidence was cut or repaired, and `low` for skips and for self-reported or model-assisted results.\n" +
		"A check on a document fails as `absent` on 404 or 410, as `soft_404` on a 2xx that is some other page, and as `malformed` on a broken one.\n" +
		"Where several paths may hold it, one hit passes; with none, it is a skip only if the main path could not be seen.\n")
	for _, scope := range []finding.Scope{finding.OncePerSite, finding.EveryPage, finding.SampledPage} {
		heading := scopeWords[scope]
		fmt.Fprintf(&page, "\n## %s\n\n| Check | Class | Collector | Passes when | Value |\n|---|---|---|---|---|\n", strings.ToUpper(heading[:1])+heading[1:])
		for _, c := range audit.Checks() {
			if c.Scope == scope {
				text := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)
				fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", c.ID, c.Class, collectorsOf(c), text.Replace(c.PassesWhen), c.Unit)
			}
		}
	}
	page.WriteString("\n`article.*` checks run in publisher waves, and `product.*` checks in e-commerce waves.\n")
	expectDoc(t, "checks.md", page.String())
}
