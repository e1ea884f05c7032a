package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/collect"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/rubrics"
)

// lacking says what this machine lacks to run a collector, or returns "".
func (o CrawlOptions) lacking(collector finding.Collector, listed []*rubrics.Rubric) (string, error) {
	switch collector {
	case finding.Render:
		if path, err := collect.FindChromium(o.Chromium); path == "" {
			return "Chromium is not on PATH (install it, or give --chromium)", err
		}
	case finding.Probe:
		if _, err := probeSettings(listed); err != nil || !collect.HasModelKey() {
			return "ANTHROPIC_API_KEY is not set", err
		}
	}
	return "", nil
}

// probeSettings are those of the first rubric that has a probe. The others would be
// scored on the same call, so each of them must describe one that we could make.
func probeSettings(listed []*rubrics.Rubric) (collect.ProbeSettings, error) {
	settings := collect.DefaultProbe()
	for _, rubric := range slices.Backward(listed) {
		if probe := rubric.Definition().Probe; probe != nil {
			settings = collect.ProbeSettings(*probe)
			if err := settings.Validate(); err != nil {
				return settings, fmt.Errorf("%s: %w", rubric.Ref(), err)
			}
		}
	}
	return settings, nil
}

// equip gives a plan the browser and the model that the run's collectors need, and returns what puts them away.
// A run that began with either cannot go on without it: its sites would not be measured alike.
func (o CrawlOptions) equip(_ context.Context, plan *collect.Plan, wave finding.Wave, client *fetch.Client) (func(), error) {
	if slices.Contains(wave.Collectors, finding.Probe) {
		if !collect.HasModelKey() {
			return nil, errors.New("the run collects probe, but ANTHROPIC_API_KEY is not set")
		}
		listed, err := listedRubrics(wave)
		if err != nil {
			return nil, err
		}
		settings, err := probeSettings(listed)
		if err != nil {
			return nil, err
		}
		plan.Model = collect.NewModel(settings)
	}
	if !slices.Contains(wave.Collectors, finding.Render) {
		return func() {}, nil
	}
	path, err := collect.FindChromium(o.Chromium)
	if err != nil {
		return nil, err
	}
	if path == "" {
		return nil, errors.New("the run collects render, but Chromium is not on PATH; install it, or give --chromium")
	}
	if plan.Browser, err = collect.StartBrowser(path, client); err != nil {
		return nil, fmt.Errorf("%w\nName another browser with --chromium, or start a new run whose manifest leaves render out of collect", err)
	}
	return plan.Browser.Close, nil
}

func listedRubrics(wave finding.Wave) (listed []*rubrics.Rubric, err error) {
	for _, stored := range wave.Rubrics {
		if !stored.Listed {
			continue
		}
		rubric, err := rubrics.Parse(stored.Ref, []byte(stored.Text))
		if err != nil {
			return nil, err
		}
		listed = append(listed, rubric)
	}
	return listed, nil
}
