package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) waveCheckCommand() *cobra.Command {
	options := audit.DefaultCrawlOptions()
	command := &cobra.Command{
		Use:   "check WAVE",
		Short: "Validate a manifest, and say what its crawl would cost",
		Long: `Validate a manifest and its rubrics, and say what a crawl on this machine would do:
its collectors, requests, duration and model calls, and the built-in rubrics that could score the run.

No site is contacted. With --format json or csv, every site is listed as it was read.`,
		Example: `  sitewave wave check wave.yaml
  sitewave wave check wave.yaml --concurrency 256
  sitewave wave check wave.yaml --format csv`,
		Args: arguments,
		RunE: func(_ *cobra.Command, args []string) error {
			wave, err := waves.Read(args[0])
			if err != nil {
				return err
			}
			plan, err := audit.PlanCrawl(wave, options)
			if err != nil {
				return err
			}
			a.warn(slices.Concat(wave.Warnings, plan.Warnings)...)
			if a.format == document.CSV {
				return a.printListedSites(wave)
			}
			return a.print(document.Result{Value: checkedWave(wave, plan), Text: describePlan(wave, plan, options)})
		},
	}
	flags := command.Flags()
	flags.IntVar(&options.Concurrency, "concurrency", options.Concurrency, "sites at once, as for crawl")
	flags.DurationVar(&options.Delay, "delay", options.Delay, "pause between requests to a site, as for crawl")
	flags.StringVar(&options.Chromium, "chromium", "", "the `PATH` of the browser, as for crawl")
	return command
}

func checkedWave(wave *waves.Wave, plan audit.Plan) any {
	return struct {
		ID         string              `json:"id"`
		Vertical   string              `json:"vertical"`
		Listed     int                 `json:"listed"`
		Rubrics    []string            `json:"rubrics"`
		Rescorable []string            `json:"rescorable"`
		Collectors []finding.Collector `json:"collectors"`
		Requests   int                 `json:"estimated_requests"`
		Seconds    float64             `json:"estimated_seconds"`
		ModelCalls int                 `json:"model_calls"`
		Sites      listedSites         `json:"sites"`
	}{wave.ID, wave.Vertical, wave.Len(), plan.Rubrics, append([]string{}, plan.Rescorable...), plan.Collectors,
		plan.Requests, plan.Duration.Seconds(), plan.ModelCalls, listedSites{wave}}
}

// listedSites unpacks a wave's sites one at a time, and only if they are printed.
type listedSites struct{ wave *waves.Wave }

func (l listedSites) MarshalJSON() ([]byte, error) {
	var array []byte
	before := byte('[')
	for site := range l.wave.Sites() {
		row := struct {
			Site   string            `json:"site"`
			Cohort *string           `json:"cohort"`
			Labels map[string]string `json:"labels"`
		}{site.Key, nil, map[string]string{}}
		if maps.Copy(row.Labels, site.Labels); site.Cohort != "" {
			row.Cohort = &site.Cohort
		}
		object, err := json.Marshal(row)
		if err != nil {
			return nil, err
		}
		array, before = append(append(array, before), object...), ','
	}
	return append(array, ']'), nil
}

func (a *app) printListedSites(wave *waves.Wave) error {
	names := map[string]string{}
	for site := range wave.Sites() {
		maps.Copy(names, site.Labels)
	}
	labels := slices.Sorted(maps.Keys(names))
	list := document.List[waves.Site]{Columns: append([]string{"site", "cohort"}, labels...), Row: func(site waves.Site) []document.Cell {
		cells := []document.Cell{document.Text(site.Key), document.Text(site.Cohort)}
		for _, label := range labels {
			cells = append(cells, document.Text(site.Labels[label]))
		}
		return cells
	}}
	return list.Write(a.stdout, a.format, func(yield func(waves.Site, error) bool) {
		wave.Sites()(func(site waves.Site) bool { return yield(site, nil) })
	})
}

func describePlan(wave *waves.Wave, plan audit.Plan, options audit.CrawlOptions) document.Document {
	var collectors []string
	for _, collector := range plan.Collectors {
		collectors = append(collectors, string(collector))
	}
	calls := "none"
	if plan.ModelCalls > 0 {
		calls = fmt.Sprintf("at most %d, billed to your ANTHROPIC_API_KEY", plan.ModelCalls)
	}
	var text document.Document
	text.Title("%s", cmp.Or(wave.Title, wave.ID))
	text.Say("The manifest is valid: %s in the %s vertical, with %s sampled from each.",
		document.Count(wave.Len(), "site"), wave.Vertical, document.Count(wave.PagesPerSite, "page"))
	text.Add(document.Bullets{
		"Scored under: " + strings.Join(plan.Rubrics, ", "),
		"Built-in rubrics (reconstructions) that the run could be rescored under: " + cmp.Or(strings.Join(plan.Rescorable, ", "), "none"),
		"Collectors: " + strings.Join(collectors, ", "),
		fmt.Sprintf("Requests: about %d", plan.Requests),
		fmt.Sprintf("Duration: about %s, with %d sites at once and %v between requests", roughly(plan.Duration), options.Concurrency, options.Delay),
		"Model calls: " + calls,
	}, cohortTable(wave))
	return text
}

// cohortTable shows enough of each cohort to see that a list was read as it was meant.
func cohortTable(wave *waves.Wave) document.Table {
	const mostCohorts, examples = 30, 3
	var order []string
	sizes, first := map[string]int{}, map[string][]string{}
	for site := range wave.Sites() {
		name := cmp.Or(site.Cohort, "(none)")
		if sizes[name] == 0 && len(order) >= mostCohorts {
			name = "(all others)"
		}
		if sizes[name]++; sizes[name] == 1 {
			order = append(order, name)
		}
		if sizes[name] <= examples {
			first[name] = append(first[name], site.Key)
		}
	}
	table := document.Table{Columns: []string{"cohort", "sites", "first listed"}}
	for _, name := range order {
		table.Add(document.Text(name), document.Int(sizes[name]), document.Text(strings.Join(first[name], ", ")))
	}
	return table
}

func roughly(d time.Duration) string {
	count := func(unit time.Duration, name string) string { return document.Count(int(d.Round(unit)/unit), name) }
	switch {
	case d < 2*time.Minute:
		return count(time.Second, "second")
	case d < 2*time.Hour:
		return count(time.Minute, "minute")
	case d < 72*time.Hour:
		return count(time.Hour, "hour")
	}
	return count(24*time.Hour, "day")
}
