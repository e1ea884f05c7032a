// Package anthropic calls Anthropic's Messages API. It has only what the probe needs:
// one question with a JSON schema for the answer, with no tools, no streaming and no retry.
package anthropic

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/version"
)

const (
	defaultBaseURL = "https://api.anthropic.com"
	apiVersion     = "2026-10-21"
	maxReplyBytes  = 10 << 20
)

// HasKey reports whether the environment has an API key.
func HasKey() bool { return apiKey() != "" }

func apiKey() string { return strings.TrimSpace(os.Getenv("ANTHROPIC_API_KEY")) }

// CheckBaseURL returns an error if ANTHROPIC_BASE_URL is set to something that cannot be called.
// The error does not quote it, since it may hold a password.
func CheckBaseURL() error {
	parsed, err := url.Parse(baseURL())
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return badinput.Errorf("ANTHROPIC_BASE_URL must be an http or https URL, such as %s", defaultBaseURL)
	}
	return nil
}

func baseURL() string {
	return cmp.Or(strings.TrimSpace(os.Getenv("ANTHROPIC_BASE_URL")), defaultBaseURL)
}

// Client calls the API. It is safe for concurrent use.
type Client struct {
	baseURL string
	key     string
	header  http.Header
	http    *http.Client
}

// FromEnvironment returns a client that is set up by the variables of Anthropic's own SDKs: ANTHROPIC_API_KEY,
// ANTHROPIC_BASE_URL, and ANTHROPIC_CUSTOM_HEADERS, which has a "Name: value" on each line. It does no I/O.
func FromEnvironment() *Client {
	c := &Client{
		baseURL: baseURL(),
		key:     apiKey(),
		header: http.Header{
			"Accept":            {"application/json"},
			"Anthropic-Version": {apiVersion},
			"Content-Type":      {"application/json"},
			"User-Agent":        {"Sitewave/" + version.Engine},
		},
		http: &http.Client{CheckRedirect: refuseRedirect},
	}

	for line := range strings.Lines(os.Getenv("ANTHROPIC_CUSTOM_HEADERS")) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			c.header.Set(strings.TrimSpace(name), strings.TrimSpace(value))
		}
	}
	c.header.Set("Authorization", "Bearer "+c.key)
	return c
}

// refuseRedirect keeps a redirect from becoming a second call, which could carry the key to another address.
func refuseRedirect(next *http.Request, _ []*http.Request) error {
	return fmt.Errorf("HTTP %d is not followed", next.Response.StatusCode)
}

// Question is one message to a model.
type Question struct {
	Model     string
	MaxTokens int
	System    string          // the system prompt
	Text      string          // the user's message
	Schema    json.RawMessage // the JSON schema that the answer must fit
}

// Ask makes one call, and returns the API's reply as received. The error is a [*StatusError] if the API refused the
// call, a [*ConnectionError] if no reply began, and the context's own if that ended. None holds the key or the base URL.
func (c *Client) Ask(ctx context.Context, question Question) ([]byte, error) {
	request, err := c.newRequest(ctx, question)
	if err != nil {
		return nil, err
	}

	response, err := c.http.Do(request)
	if err != nil {
		return nil, callError(ctx, err)
	}
	defer response.Body.Close()

	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxReplyBytes))
	if response.StatusCode >= http.StatusBadRequest {
		return nil, c.statusError(response, body) // the status is enough, even if the body broke off
	}
	if err != nil {
		return nil, fmt.Errorf("reading the reply: %w", err)
	}
	return body, nil
}

func (c *Client) newRequest(ctx context.Context, question Question) (*http.Request, error) {
	endpoint, err := url.JoinPath(c.baseURL, "v1", "messages")
	if err != nil {
		return nil, errors.New("ANTHROPIC_BASE_URL is not a URL") // the parser's error quotes it, with any password
	}
	body, err := json.Marshal(requestFor(question))
	if err != nil {
		return nil, err
	}

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	return request, nil
}

// messagesRequest is the body of POST /v1/messages.
type messagesRequest struct {
	MaxTokens    int          `json:"max_tokens"`
	Messages     []message    `json:"messages"`
	Model        string       `json:"model"`
	OutputConfig outputConfig `json:"output_config"`
	System       []textBlock  `json:"system"`
}

type message struct {
	Content []textBlock `json:"content"`
	Role    string      `json:"role"`
}

type textBlock struct {
	Text string `json:"text"`
	Type string `json:"type"`
}

type outputConfig struct {
	Format outputFormat `json:"format"`
}

type outputFormat struct {
	Schema json.RawMessage `json:"schema"`
	Type   string          `json:"type"`
}

func requestFor(question Question) messagesRequest {
	return messagesRequest{
		Model:        question.Model,
		MaxTokens:    question.MaxTokens,
		System:       []textBlock{{Type: "text", Text: question.System}},
		Messages:     []message{{Role: "user", Content: []textBlock{{Type: "text", Text: question.Text}}}},
		OutputConfig: outputConfig{Format: outputFormat{Type: "json_schema", Schema: question.Schema}},
	}
}
