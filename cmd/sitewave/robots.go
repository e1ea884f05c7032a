package main

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit/robots"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
)

// botVerdict is a row of the robots command.
type botVerdict struct {
	Bot     string        `json:"bot"`
	Class   *robots.Class `json:"class"`
	Path    string        `json:"path"`
	Named   bool          `json:"named"`
	Allowed bool          `json:"allowed"`
	Line    *int          `json:"line"`
	Rule    *string       `json:"rule"`
}

var botVerdicts = document.List[botVerdict]{
	Columns: []string{"bot", "class", "path", "named", "allowed", "line", "rule"},
	Row: func(v botVerdict) []document.Cell {
		return []document.Cell{
			document.Text(v.Bot), optionalText(v.Class), document.Text(v.Path), document.Bool(v.Named), document.Bool(v.Allowed),
			document.Optional(v.Line, document.Int), optionalText(v.Rule),
		}
	},
}

func (a *app) robotsCommand() *cobra.Command {
	var agent, address string
	command := &cobra.Command{
		Use:   "robots FILE",
		Short: "Show what a robots.txt file says to each AI bot",
		Long: `Read a saved robots.txt file, or standard input for "-", as RFC 9309 lays down, and give
each AI bot's verdict with the line that decided it. Nothing is fetched.

"named" says that a group names the bot; otherwise the * group decided. With no line, no rule matched.
With both --agent and --url, the JSON is one object.`,
		Example: `  sitewave robots robots.txt
  sitewave robots robots.txt --agent GPTBot --url /2026/a-story --format json`,
		Args: arguments,
		RunE: func(command *cobra.Command, args []string) error {
			path, err := requestPath(address)
			if err != nil {
				return err
			}
			bots, err := a.botsNamed(agent)
			if err != nil {
				return err
			}
			file, err := a.readRobots(args[0], command.InOrStdin())
			if err != nil {
				return err
			}
			rows := make([]botVerdict, len(bots))
			for i, bot := range bots {
				rows[i] = newBotVerdict(bot, path, file.Check(bot.Token, path))
			}
			if agent != "" && address != "" {
				table := botVerdicts.Table(rows)
				return a.print(document.Result{Value: rows[0], Table: table, Text: document.Document{table}})
			}
			return botVerdicts.WriteSlice(a.stdout, a.format, rows)
		},
	}
	command.Flags().StringVar(&agent, "agent", "", "one bot's product `token`, listed or not, such as GPTBot")
	command.Flags().StringVar(&address, "url", "", "the `URL` or path to judge (default /)")
	return command
}

func newBotVerdict(bot robots.Bot, path string, verdict robots.Verdict) botVerdict {
	row := botVerdict{Bot: bot.Token, Path: path, Named: verdict.Named, Allowed: verdict.Allowed}
	if bot.Class != "" {
		row.Class = &bot.Class
	}
	if verdict.Line > 0 {
		row.Line, row.Rule = &verdict.Line, &verdict.Rule
	}
	return row
}

func optionalText[T ~string](text *T) document.Cell {
	if text == nil {
		return document.Text("")
	}
	return document.Text(*text)
}

// requestPath cuts a URL to its path and query as typed: parsing it whole would refuse a bare "%".
func requestPath(address string) (string, error) {
	path, _, _ := strings.Cut(address, "#")
	if scheme, rest, found := strings.Cut(path, "://"); found && !strings.Contains(scheme, "/") {
		start := strings.IndexAny(rest+"/", "/?")
		return "/" + strings.TrimPrefix(rest[start:], "/"), nil
	}
	if path != "" && path[0] != '/' {
		return "", badinput.Errorf("--url %q is neither a URL nor a path: start it with https:// or /", address)
	}
	return "/" + strings.TrimPrefix(path, "/"), nil
}

var productToken = regexp.MustCompile(`^([A-Za-z_-]+|\*)$`)

// botsNamed gives the one bot that --agent names, or all of them.
func (a *app) botsNamed(agent string) ([]robots.Bot, error) {
	bots := robots.Bots()
	if agent == "" {
		return bots, nil
	}
	token, _, _ := strings.Cut(strings.TrimSpace(agent), "/") // GPTBot/1.4
	if token == "Mozilla" || token == "" {
		return nil, badinput.Errorf("--agent takes the name that robots.txt would use, such as GPTBot, not %q", agent)
	}
	for _, bot := range bots {
		if strings.EqualFold(bot.Token, token) {
			return []robots.Bot{bot}, nil
		}
	}
	if !productToken.MatchString(token) {
		a.note(`warning: no group can name %q under RFC 9309, whose names have only letters, "-" and "_"`, token)
	}
	return []robots.Bot{{Token: token}}, nil
}

func (a *app) readRobots(name string, source io.Reader) (*robots.File, error) {
	if u, err := url.Parse(name); err == nil && u.Host != "" && u.Scheme != "" {
		return nil, badinput.Errorf("robots reads a saved file and fetches nothing: save %s first, or run \"sitewave scan %s\"", u.Redacted(), u.Host)
	}
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, badinput.Errorf("%w", err)
		}
		defer file.Close()
		source = file
	}
	body, err := io.ReadAll(io.LimitReader(source, robots.MaxSize+1))
	if err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	if kind := http.DetectContentType(body); !strings.HasPrefix(kind, "text/plain") {
		a.note("warning: %s looks like %s, not like robots.txt; lines that are no rules forbid nothing", name, kind)
	}
	file := robots.Parse(body)
	if file.Truncated {
		a.note("warning: only the first %d MiB of %s were read", robots.MaxSize>>20, name)
	}
	return file, nil
}
