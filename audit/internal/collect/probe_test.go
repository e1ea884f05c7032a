package collect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

const testKey = "not-a-key"

// modelCall is what the tests read of a request to the model service.
type modelCall struct {
	Model        string
	MaxTokens    int `json:"max_tokens"`
	System       []struct{ Text string }
	Messages     []struct{ Content []struct{ Text string } }
	OutputConfig struct {
		Format struct{ Schema struct{ Required []string } }
	} `json:"output_config"`
}

// probed is a visit with the probe, with the calls that it made and what it logged.
type probed struct {
	audited
	calls       []modelCall
	log         string
	failedCalls int
}

// probeHomePage visits a home page while a mock of the model service gives this status and reply.
func probeHomePage(t *testing.T, home string, status int, reply string) probed {
	t.Helper()

	var calls []modelCall
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call modelCall
		if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
			t.Error(err)
		}
		calls = append(calls, call)

		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	t.Setenv("ANTHROPIC_API_KEY", testKey)
	t.Setenv("ANTHROPIC_BASE_URL", service.URL)

	var log bytes.Buffer
	plan := Plan{Model: NewModel(DefaultProbe()), Logger: debugLogger(&log)}
	visit := serve(t, filesAt(map[string]string{"/": "<!DOCTYPE html>" + home}), finding.Publisher, finding.Probe)
	replies := visitWith(t, fetch.NewClient(loopbackOptions()), plan, visit)

	service.Close() // which waits for the handler, so that calls may be read
	return probed{audited: judged(visit, replies), calls: calls, log: log.String(), failedCalls: plan.Model.FailedCalls()}
}

func TestProbeSendsTheSavedTextAndKeepsTheReply(t *testing.T) {
	const reply = `{"stop_reason": "end_turn",  "content": []}`
	got := probeHomePage(t, "<p>Teapots, €24</p><script>hidden()</script>", http.StatusOK, reply)

	if len(got.calls) != 1 || string(got.Probe.Reply) != reply || got.Probe.Error != "" || got.Probe.InputCut {
		t.Fatalf("%d calls gave %+v", len(got.calls), got.Probe)
	}
	call := got.calls[0]
	if call.Model != "claude-haiku-4-5-20251001" || call.Model != got.Probe.Model || call.MaxTokens != 300 {
		t.Errorf("asked %s for %d tokens, and recorded %s", call.Model, call.MaxTokens, got.Probe.Model)
	}
	if text := strings.TrimSpace(call.Messages[0].Content[0].Text); text != "Teapots, €24" || call.System[0].Text != probePrompt {
		t.Errorf("sent %q under the prompt %q", text, call.System[0].Text)
	}

	var fields []string
	for field := range reflect.TypeFor[evidence.ProbeAnswer]().Fields() {
		fields = append(fields, field.Tag.Get("json"))
	}
	slices.Sort(fields)
	if required := call.OutputConfig.Format.Schema.Required; !slices.Equal(fields, required) {
		t.Errorf("the schema asks for %q, but the check reads %q", required, fields)
	}
}

func TestAnAnswerInTheSchemaIsJudged(t *testing.T) {
	const answer = `{"offering_found": true, "offering_quote": "Teapots", "price_or_action_found": false, "price_or_action_quote": ""}`
	reply := fmt.Sprintf(`{"type": "message", "stop_reason": "end_turn", "content": [{"type": "text", "text": %q}]}`, answer)

	probeHomePage(t, wordyPage("Teapots", ""), http.StatusOK, reply).expect(t, "journey.primary_probe warn")
}

func TestAFailedCallIsRecordedAndLoggedWithoutTheKey(t *testing.T) {
	const reply = `{"type": "error", "error": {"type": "authentication_error", "message": "` + testKey + ` is invalid"}}`
	for status, want := range map[int]string{
		307: "the model service gave no reply: HTTP 307 is not followed",
		400: "the model service answered HTTP 400",
		429: "the model service answered HTTP 429",
		529: "the model service answered HTTP 529",
	} {
		got := probeHomePage(t, "<p>Teapots", status, reply)

		if len(got.calls) != 1 || got.Probe.Error != want || got.Probe.Reply != nil || got.failedCalls != 1 {
			t.Errorf("HTTP %d: %d calls gave %+v", status, len(got.calls), got.Probe)
		}
		if !strings.Contains(got.log, fmt.Sprint(`error="HTTP `, status)) || strings.Contains(got.log, testKey) {
			t.Errorf("HTTP %d is logged as:\n%s", status, got.log)
		}
	}
}

func TestARefusedKeyOrModelIsOurTroubleAndEndsTheCalls(t *testing.T) {
	for _, status := range []int{401, 402, 403, 404} {
		var calls atomic.Int64
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.WriteHeader(status)
			fmt.Fprint(w, `{"error": {"message": "`+testKey+` may not do that"}}`)
		}))
		t.Cleanup(service.Close)
		t.Setenv("ANTHROPIC_API_KEY", testKey)
		t.Setenv("ANTHROPIC_BASE_URL", service.URL)
		plan := Plan{Model: NewModel(DefaultProbe())}

		for range 2 {
			visit := serve(t, filesAt(map[string]string{"/": "<!DOCTYPE html><p>Teapots"}), finding.Publisher, finding.Probe)
			replies := &reply.Cache{}
			session, err := fetch.NewClient(loopbackOptions()).Open(t.Context(), visit, replies)
			if err != nil {
				t.Fatal(err)
			}
			plan.Site(t.Context(), session, visit, replies)
			err = session.Verify()
			session.Close()

			want := fmt.Sprintf("HTTP %d: [key] may not do that", status)
			if !errors.Is(err, fetch.ErrOurTrouble) || !strings.Contains(err.Error(), want) {
				t.Errorf("HTTP %d: got %v", status, err)
			}
		}
		if calls.Load() != 1 {
			t.Errorf("HTTP %d: %d calls", status, calls.Load())
		}
	}
}

func TestAMalformedServiceAddressIsBadInput(t *testing.T) {
	for address, isBad := range map[string]bool{
		"": false, "http://127.0.0.1:1/gateway": false,
		"gateway.test": true, "localhost:8080": true, "ftp://gateway.test": true, "https://": true, "http://user:secret@%zz": true,
	} {
		t.Setenv("ANTHROPIC_BASE_URL", address)

		err := CheckModelService()

		if badinput.Is(err) != isBad || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("%q: got %v", address, err)
		}
	}
}

func TestProbeSendsOnlyTheStartOfALongText(t *testing.T) {
	got := probeHomePage(t, strings.Repeat("é", 40_001), http.StatusOK, "{}")

	sent := []rune(got.calls[0].Messages[0].Content[0].Text)
	if len(sent) != 40_000 || !got.Probe.InputCut {
		t.Errorf("sent %d characters, cut %v", len(sent), got.Probe.InputCut)
	}
}

func TestAPageWithNoTextCostsNoCall(t *testing.T) {
	got := probeHomePage(t, `<div id="root"></div>`, http.StatusOK, "{}")

	if got.Probe != nil || len(got.calls) > 0 {
		t.Errorf("%d calls gave %+v", len(got.calls), got.Probe)
	}
}

func TestProbeSettings(t *testing.T) {
	const published = "99f7599727888cc44d33a3e786509aadf4fc75cabdcc13cf994b8700c888b649"
	if settings := DefaultProbe(); settings.PromptSHA256 != published || settings.Validate() != nil {
		t.Errorf("the prompt that published rubrics name has changed: %+v", settings)
	}

	for naming, change := range map[string]func(*ProbeSettings){
		published:     func(s *ProbeSettings) { s.PromptSHA256 = "00" },
		"temperature": func(s *ProbeSettings) { s.Temperature = new(0.0) },
		"max_tokens":  func(s *ProbeSettings) { s.MaxTokens = 0 },
		"no model":    func(s *ProbeSettings) { s.Model = "" },
	} {
		settings := DefaultProbe()
		change(&settings)
		if err := settings.Validate(); !badinput.Is(err) || !strings.Contains(err.Error(), naming) {
			t.Errorf("got %v, want bad input naming %s", err, naming)
		}
	}
}
