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

// expectDoc fails when a generated page differs from the file in docs. With UPDATE set it rewrites the file instead.
func expectDoc(t *testing.T, name, page string) {
	t.Helper()
	path := "../../docs/" + name
	want := generatedNote + page
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}

	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if string(got) != want {
		t.Errorf("docs/%s is out of date\n%s", name, generatedNote)
	}
}

// paragraph joins lines into a paragraph of Markdown, with a blank line before it.
func paragraph(lines ...string) string {
	return "\n" + strings.Join(lines, "\n") + "\n"
}

// tableCell escapes text for a cell of a Markdown table.
var tableCell = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`).Replace

var commandsIntroduction = "# Commands\n" +
	paragraph("`RUN` is a run's folder or, for a command that only reads, a published dataset. `RUBRIC` is `id@version` or a file.") +
	paragraph(
		"Results go to stdout, as `--format table`, `json`, `csv` or `markdown`; progress and warnings go to stderr.",
		"In JSON, numbers are not rounded and what is undefined is null.",
		"The exit status is 0 when done, even if sites failed; 1 when the command could not finish; and 2 for bad usage or input.",
	) +
	paragraph("The commands that crawl or run checks take `--verbose`, which adds [a log](crawler.md#the-log) to stderr.") +
	paragraph("`sitewave completion bash`, `zsh`, `fish` or `powershell` prints a script for shell completion.")

func TestReferenceOfCommands(t *testing.T) {
	var page strings.Builder
	page.WriteString(commandsIntroduction)
	for _, command := range leafCommands(newApp(io.Discard, io.Discard).rootCommand()) {
		if command.Short == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s lacks a description or an example", command.CommandPath())
		}
		writeCommandReference(&page, command)
	}
	expectDoc(t, "commands.md", page.String())
}

// leafCommands returns the commands at or below command that have no subcommands, in the order of the help.
func leafCommands(command *cobra.Command) []*cobra.Command {
	if !command.HasSubCommands() {
		return []*cobra.Command{command}
	}
	var leaves []*cobra.Command
	for _, child := range command.Commands() {
		leaves = append(leaves, leafCommands(child)...)
	}
	return leaves
}

func writeCommandReference(page io.Writer, command *cobra.Command) {
	fmt.Fprintf(page, "\n## %s\n", strings.TrimPrefix(command.CommandPath(), "sitewave "))
	fmt.Fprintf(page, "\n%s.\n", command.Short)
	fmt.Fprintf(page, "\n```\n%s %s\n", command.Parent().CommandPath(), command.Use)

	if command.HasAvailableLocalFlags() {
		fmt.Fprintln(page)
	}
	for line := range strings.Lines(command.LocalFlags().FlagUsagesWrapped(120)) {
		fmt.Fprint(page, strings.TrimPrefix(line, "    ")) // the room for a one-letter flag, which no command has
	}
	fmt.Fprintf(page, "\nExamples:\n%s\n```\n", command.Example)
}

var checksIntroduction = "# Checks\n" +
	paragraph(
		"A check gives `pass`, `warn`, `fail` or [`skip`](crawler.md#could-not-look-is-never-a-fail), "+
			"or `blocked` at a site that opted out. It carries no points: those are a [rubric's](rubrics.md).",
		"Class D follows an outside specification, H our own threshold or pattern, and M a language model's classification.",
		"`sitewave checks ID` adds a check's source, severity, revision and remediation.",
	) +
	paragraph(
		"A finding's confidence is `high` when read from whole evidence, `medium` when the evidence was cut or repaired, "+
			"and `low` for skips and for self-reported or model-assisted results.",
		"A check on a document fails as `absent` on 404 or 410, as `soft_404` on a 2xx that is some other page, "+
			"and as `malformed` on a broken one.",
		"Where several paths may hold it, one hit passes; with none, it is a skip only if the main path could not be seen.",
		"[Reasons](reasons.md) lists every reason that a finding can have.",
	)

func TestReferenceOfChecks(t *testing.T) {
	var page strings.Builder
	page.WriteString(checksIntroduction)
	listed := 0
	for _, scope := range []finding.Scope{finding.OncePerSite, finding.EveryPage, finding.SampledPage} {
		heading := scopeWords[scope]
		fmt.Fprintf(&page, "\n## %s%s\n", strings.ToUpper(heading[:1]), heading[1:])
		page.WriteString(paragraph("| Check | Class | Collector | Passes when | Value |", "|---|---|---|---|---|"))
		for _, check := range audit.Checks() {
			if check.Scope != scope {
				continue
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n",
				check.ID, check.Class, collectorsOf(check), tableCell(check.PassesWhen), check.Unit)
			listed++
		}
	}
	page.WriteString(paragraph("`article.*` checks run in publisher waves, and `product.*` checks in e-commerce waves."))

	if listed != len(audit.Checks()) {
		t.Errorf("the page lists %d of %d checks", listed, len(audit.Checks()))
	}
	expectDoc(t, "checks.md", page.String())
}

var reasonsIntroduction = "# Reasons\n" +
	paragraph(
		"A reason says why a finding is not a pass, why a site has no pages, or why a page was left out of the [sample](sampling.md).",
		"Those of a `skip` come first, then those of a `warn` or `fail`, then the sampler's.",
		"[The crawler](crawler.md#could-not-look-is-never-a-fail) says which replies give which reason.",
	) +
	paragraph("A transient reason may pass on a retry: `crawl --retry` makes a new attempt at each site that met one.") +
	paragraph("| Reason | Meaning | Transient |", "|---|---|---|")

func TestReferenceOfReasons(t *testing.T) {
	var page strings.Builder
	page.WriteString(reasonsIntroduction)
	for _, reason := range finding.Reasons() {
		transient := "no"
		if reason.Transient() {
			transient = "yes"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", reason, tableCell(reason.Meaning()), transient)
	}
	expectDoc(t, "reasons.md", page.String())
}
