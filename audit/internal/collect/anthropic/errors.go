package anthropic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// maxDetail is the most characters that are kept of each field of an error reply.
const maxDetail = 300

// StatusError is a reply with a status of 400 or more. All but the status
// is empty if the reply is not in the API's own form, as a gateway's may not be.
type StatusError struct {
	Status    int
	Type      string // such as "authentication_error" for 401, "rate_limit_error" for 429 or "overloaded_error" for 529
	Message   string
	RequestID string // what Anthropic's support asks for
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("HTTP %d", e.Status)
	if e.Type != "" {
		text += ", " + e.Type
	}
	if e.Message != "" {
		text += ": " + e.Message
	}
	if e.RequestID != "" {
		text += fmt.Sprintf(" (request %s)", e.RequestID)
	}
	return text
}

// RefusesEveryCall reports whether the fault is in the key, the account or the model's name, so that no other call would succeed.
func (e *StatusError) RefusesEveryCall() bool {
	switch e.Status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound:
		return true
	}
	return false
}

// errorReply is the body of every error that the API documents.
type errorReply struct {
	Error struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"error"`
	RequestID string `json:"request_id"`
}

func (c *Client) statusError(response *http.Response, body []byte) *StatusError {
	var reply errorReply
	if err := json.Unmarshal(body, &reply); err != nil {
		return &StatusError{Status: response.StatusCode}
	}

	return &StatusError{
		Status:    response.StatusCode,
		Type:      c.safeToShow(reply.Error.Type),
		Message:   c.safeToShow(reply.Error.Message),
		RequestID: c.safeToShow(reply.RequestID),
	}
}

// safeToShow shortens the service's words, and removes the key, which a gateway may quote in refusing it.
func (c *Client) safeToShow(text string) string {
	if c.key != "" {
		text = strings.ReplaceAll(text, c.key, "[key]")
	}
	return safetext.Clip(text, maxDetail)
}

// ConnectionError says that the API could not be reached, hung up before its reply, or redirected the call.
type ConnectionError struct{ Cause error }

func (e *ConnectionError) Error() string { return e.Cause.Error() }

// callError converts an error of [http.Client.Do], whose text has the base URL with any user name in it.
func callError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return &ConnectionError{Cause: err}
}
