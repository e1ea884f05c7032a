package collect

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

const (
	probeCharacters = 40_000 // of the page's text
	probeTimeout    = time.Minute
	probesAtOnce    = 4 // a call that meets the service's rate limit is not made again
	mostProbeTokens = 4096
)

// Published rubrics carry this text's hash, so changing it means new rubric versions.
//
//go:embed probe_prompt.txt
var probePrompt string

// probeSchema describes [evidence.ProbeAnswer].
var probeSchema = map[string]any{
	"type": "object",
	"properties": map[string]any{
		"offering_found":        map[string]string{"type": "boolean"},
		"offering_quote":        map[string]string{"type": "string"},
		"price_or_action_found": map[string]string{"type": "boolean"},
		"price_or_action_quote": map[string]string{"type": "string"},
	},
	"required":             []string{"offering_found", "offering_quote", "price_or_action_found", "price_or_action_quote"},
	"additionalProperties": false,
}

// ProbeSettings are what a rubric publishes about its probe.
type ProbeSettings struct {
	Model        string
	PromptSHA256 string
	MaxTokens    int
	Temperature  *float64
}

// DefaultProbe returns the settings for a wave that collects the probe but lists no rubric with one.
func DefaultProbe() ProbeSettings {
	prompt := strings.ReplaceAll(probePrompt, "\r\n", "\n") // as Git may check it out on Windows
	return ProbeSettings{Model: "claude-haiku-4-5-20251001", PromptSHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(prompt))), MaxTokens: 300}
}

// Validate refuses settings that would describe another probe than the one that is run.
func (s ProbeSettings) Validate() error {
	switch ours := DefaultProbe().PromptSHA256; {
	case !strings.EqualFold(s.PromptSHA256, ours):
		return badinput.Errorf("the probe's prompt_sha256 is %q, but this version of Sitewave has the prompt with hash %s; use that hash, or leave probe out of collect", s.PromptSHA256, ours)
	case s.Temperature != nil:
		return badinput.Errorf("the probe sets a temperature, but the model's API takes none; remove it")
	case s.Model == "":
		return badinput.Errorf("the probe names no model")
	case s.MaxTokens < 1 || s.MaxTokens > mostProbeTokens:
		return badinput.Errorf("the probe's max_tokens must be from 1 to %d, not %d", mostProbeTokens, s.MaxTokens)
	}
	return nil
}

// HasModelKey reports whether the environment has the key that the probe needs.
func HasModelKey() bool { return modelKey() != "" }

func modelKey() string { return strings.TrimSpace(os.Getenv("ANTHROPIC_API_KEY")) }

// Model asks a language model about home pages. It is safe for concurrent use.
type Model struct {
	settings ProbeSettings
	client   anthropic.Client
	calls    chan struct{}
}

// NewModel returns a model at ANTHROPIC_BASE_URL, if that is set. It does no I/O.
func NewModel(settings ProbeSettings) *Model {
	// A redirect would be a second call, and would carry the key to wherever it points.
	direct := &http.Client{CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		return fmt.Errorf("HTTP %d is not followed", next.Response.StatusCode)
	}}
	client := anthropic.NewClient(option.WithAPIKey(modelKey()), option.WithMaxRetries(0), option.WithHTTPClient(direct))
	return &Model{settings: settings, client: client, calls: make(chan struct{}, probesAtOnce)}
}

// collectProbe makes no call about a page with no text: the check needs no model to judge that.
func (v *visitor) collectProbe() {
	model := v.plan.Model
	if model == nil || v.home == nil {
		return
	}
	home, err := v.home.Page()
	if err != nil || home.Text == "" {
		return
	}
	v.Probe = &evidence.Probe{ID: evidence.NewID(), Model: model.settings.Model, PromptSHA256: model.settings.PromptSHA256, MaxTokens: model.settings.MaxTokens}
	text := []rune(home.Text)
	if v.Probe.InputCut = len(text) > probeCharacters; v.Probe.InputCut {
		text = text[:probeCharacters]
	}
	v.Probe.Reply, err = model.ask(v.ctx, string(text))
	// The SDK's own messages hold the address, which may have credentials in it.
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		v.Probe.Error = fmt.Sprintf("the model service answered HTTP %d", refusal.StatusCode)
	} else if silence, ok := errors.AsType[*url.Error](err); ok {
		v.Probe.Error = safetext.Clip("the model service gave no reply: "+silence.Err.Error(), 200)
		v.session.Doubt()
	} else if err != nil {
		v.Probe.Error = "the model service gave no readable reply in time"
		v.session.Doubt()
	}
}

func (m *Model) ask(ctx context.Context, text string) (reply []byte, err error) {
	select {
	case m.calls <- struct{}{}:
		defer func() { <-m.calls }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err = m.client.Messages.New(ctx, anthropic.MessageNewParams{
		Model:        m.settings.Model,
		MaxTokens:    int64(m.settings.MaxTokens),
		System:       []anthropic.TextBlockParam{{Text: probePrompt}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(text))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: probeSchema}},
	}, option.WithResponseBodyInto(&reply))
	return reply, err
}
