package anthropic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const testKey = "not-a-key"

var testQuestion = Question{Model: "a-model", MaxTokens: 300, System: "Classify.", Text: "Tea & €24", Schema: []byte(`{"type": "object"}`)}

// mockAPI points the environment at a server on loopback, and returns the count of its calls.
func mockAPI(t *testing.T, handler http.HandlerFunc) *atomic.Int64 {
	t.Helper()

	var calls atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)

	t.Setenv("ANTHROPIC_API_KEY", " "+testKey+"\n")
	t.Setenv("ANTHROPIC_BASE_URL", "http://gateway-user:gateway-password@"+server.Listener.Addr().String()+"/gateway")
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "")
	return &calls
}

func TestTheRequestAndTheReply(t *testing.T) {
	const (
		wantBody = `{"max_tokens":300,"messages":[{"content":[{"text":"Tea \u0026 €24","type":"text"}],"role":"user"}],` +
			`"model":"a-model","output_config":{"format":{"schema":{"type":"object"},"type":"json_schema"}},` +
			`"system":[{"text":"Classify.","type":"text"}]}`
		reply = `{"stop_reason": "end_turn",  "content": []}`
	)
	mockAPI(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost || r.URL.Path != "/gateway/v1/messages" || string(body) != wantBody {
			t.Errorf("got %s %s\n%s", r.Method, r.URL, body)
		}
		for name, want := range map[string]string{
			"Authorization":     "Bearer " + testKey,
			"Anthropic-Version": "2026-10-21",
			"Content-Type":      "application/json",
			"Accept":            "application/json",
			"X-Team":            "a: b",
		} {
			if got := r.Header.Get(name); got != want {
				t.Errorf("%s is %q, want %q", name, got, want)
			}
		}
		fmt.Fprint(w, reply)
	})
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: a: b\nno colon\n")

	got, err := FromEnvironment().Ask(t.Context(), testQuestion)
	if err != nil || string(got) != reply {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEachDocumentedErrorCostsOneCall(t *testing.T) {
	for status, errorType := range map[int]string{
		400: "invalid_request_error",
		401: "authentication_error",
		402: "billing_error",
		403: "permission_error",
		404: "not_found_error",
		409: "conflict_error",
		413: "request_too_large",
		429: "rate_limit_error",
		500: "api_error",
		504: "timeout_error",
		529: "overloaded_error",
	} {
		calls := mockAPI(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"type": "error", "error": {"type": %q, "message": "No to %s"}, "request_id": "req_1"}`, errorType, testKey)
		})

		_, err := FromEnvironment().Ask(t.Context(), testQuestion)

		got, _ := errors.AsType[*StatusError](err)
		want := &StatusError{Status: status, Type: errorType, Message: "No to [key]", RequestID: "req_1"}
		if diff := cmp.Diff(want, got); diff != "" || calls.Load() != 1 {
			t.Errorf("HTTP %d: %d calls gave %v\n%s", status, calls.Load(), err, diff)
		}
	}
}

func TestAGatewaysErrorPageKeepsItsStatus(t *testing.T) {
	mockAPI(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<h1>Bad gateway</h1>", http.StatusBadGateway)
	})

	_, err := FromEnvironment().Ask(t.Context(), testQuestion)

	if got, ok := errors.AsType[*StatusError](err); !ok || got.Error() != "HTTP 502" {
		t.Errorf("got %v", err)
	}
}

func TestACallWithNoReplyNamesNoCredentials(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"HTTP 307 is not followed": http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
		"EOF": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			panic(http.ErrAbortHandler)
		},
	} {
		calls := mockAPI(t, handler)

		_, err := FromEnvironment().Ask(t.Context(), testQuestion)

		if got, ok := errors.AsType[*ConnectionError](err); !ok || got.Error() != want || calls.Load() != 1 {
			t.Errorf("%d calls gave %v, want one that gives %s", calls.Load(), err, want)
		}
	}
}

func TestAMalformedBaseURLIsNotQuoted(t *testing.T) {
	t.Setenv("ANTHROPIC_BASE_URL", "http://user:password@%zz")

	_, err := FromEnvironment().Ask(t.Context(), testQuestion)

	if err == nil || strings.Contains(err.Error(), "password") {
		t.Errorf("got %v", err)
	}
}

func TestAnEndlessReplyIsAnError(t *testing.T) {
	mockAPI(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = w.Write(make([]byte, 1<<16))
		}
	})

	reply, err := FromEnvironment().Ask(t.Context(), testQuestion)

	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge || reply != nil {
		t.Errorf("got %d bytes, %v", len(reply), err)
	}
}

func TestAnEndedContextIsNoConnectionError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	mockAPI(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		cancel()
		<-r.Context().Done()
	})

	_, err := FromEnvironment().Ask(ctx, testQuestion)

	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
