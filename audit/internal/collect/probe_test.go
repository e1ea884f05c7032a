package collect

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

type modelCall struct {
	Model        string
	MaxTokens    int `json:"max_tokens"`
	System       []struct{ Text string }
	Messages     []struct{ Content []struct{ Text string } }
	Tools        json.RawMessage
	Temperature  json.RawMessage
	OutputConfig struct {
		Format struct{ Schema struct{ Required []string } }
	} `json:"output_config"`
}

// probeOf visits a home page while a mock of the model service gives this reply.
func probeOf(t *testing.T, home string, status int, reply string) (*evidence.Probe, []modelCall) {
	t.Helper()
	var calls []modelCall
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call modelCall
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil || r.Header.Get("Authorization") != "Bearer not-a-key" {
			t.Errorf("a call with key %q: %v", r.Header.Get("Authorization"), err)
		}
		calls = append(calls, call)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	t.Setenv("ANTHROPIC_API_KEY", "not-a-key")
	t.Setenv("ANTHROPIC_BASE_URL", service.URL)
	site := http.NewServeMux()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html>"+home) })
	visit := serve(t, site, "publisher", "probe")
	visitWith(t, fetch.NewClient(loopbackOptions()), Plan{Model: NewModel(DefaultProbe())}, visit)
	service.Close()
	return visit.Probe, calls
}

func TestProbeSendsTheSavedTextAndKeepsTheReply(t *testing.T) {
	const reply = `{"stop_reason": "end_turn",  "content": []}`
	probe, calls := probeOf(t, "<p>Teapots, €24</p><script>hidden()</script>", http.StatusOK, reply)
	if len(calls) != 1 || string(probe.Reply) != reply || probe.Error != "" || probe.InputCut {
		t.Fatalf("%d calls gave %+v", len(calls), probe)
	}
	call := calls[0]
	if call.Model != probe.Model || call.MaxTokens != 300 || call.System[0].Text != probePrompt || call.Tools != nil || call.Temperature != nil ||
		strings.TrimSpace(call.Messages[0].Content[0].Text) != "Teapots, €24" {
		t.Errorf("the call was %+v", call)
	}
	var fields []string
	for field := range reflect.TypeFor[evidence.ProbeAnswer]().Fields() {
		fields = append(fields, field.Tag.Get("json"))
	}
	if slices.Sort(fields); !slices.Equal(fields, call.OutputConfig.Format.Schema.Required) {
		t.Errorf("the schema asks for %v, but the check reads %v", call.OutputConfig.Format.Schema.Required, fields)
	}
}

func TestAnAnswerInTheSchemaIsJudged(t *testing.T) {
	const answer = `{"offering_found": true, "offering_quote": "Teapots", "price_or_action_found": false, "price_or_action_quote": ""}`
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"type": "message", "stop_reason": "end_turn", "content": [{"type": "text", "text": %q}]}`, answer)
	}))
	defer service.Close()
	t.Setenv("ANTHROPIC_API_KEY", "not-a-key")
	t.Setenv("ANTHROPIC_BASE_URL", service.URL)
	visit := serve(t, filesAt(map[string]string{"/": wordyPage("Teapots", "")}), "publisher", "probe")
	replies := visitWith(t, fetch.NewClient(loopbackOptions()), Plan{Model: NewModel(DefaultProbe())}, visit)
	judged(visit, replies).expect(t, "journey.primary_probe warn")
}

func TestProbeIsNeverRepeated(t *testing.T) {
	for _, status := range []int{307, 401, 429, 500, 529} {
		probe, calls := probeOf(t, "<p>Teapots", status, `{"type": "error"}`)
		if len(calls) != 1 || !strings.Contains(probe.Error, fmt.Sprint(status)) {
			t.Errorf("HTTP %d: %d calls gave %+v", status, len(calls), probe)
		}
	}
}

func TestProbeBoundsItsInput(t *testing.T) {
	probe, calls := probeOf(t, strings.Repeat("é", probeCharacters+1), http.StatusOK, "{}")
	if sent := []rune(calls[0].Messages[0].Content[0].Text); len(sent) != probeCharacters || !probe.InputCut {
		t.Errorf("sent %d characters, cut %v", len(sent), probe.InputCut)
	}
	if probe, calls := probeOf(t, `<div id="root"></div>`, http.StatusOK, "{}"); probe != nil || len(calls) > 0 {
		t.Errorf("a page with no text cost %d calls", len(calls))
	}
}

func TestProbeSettings(t *testing.T) {
	const published = "99f7599727888cc44d33a3e786509aadf4fc75cabdcc13cf994b8700c888b649"
	if s := DefaultProbe(); s.PromptSHA256 != published || s.Validate() != nil {
		t.Errorf("the prompt that published rubrics name has changed: %+v", s)
	}
	for naming, change := range map[string]func(*ProbeSettings){
		published:     func(s *ProbeSettings) { s.PromptSHA256 = "00" },
		"temperature": func(s *ProbeSettings) { s.Temperature = new(0.0) },
		"max_tokens":  func(s *ProbeSettings) { s.MaxTokens = 0 },
		"no model":    func(s *ProbeSettings) { s.Model = "" },
	} {
		s := DefaultProbe()
		change(&s)
		if err := s.Validate(); !badinput.Is(err) || !strings.Contains(err.Error(), naming) {
			t.Errorf("got %v, want bad input naming %s", err, naming)
		}
	}
}
