package evidence

import (
	"net/http"
	"time"
)

// Render is the home page as a browser loaded it.
type Render struct {
	ID        string        `json:"id"` // the WARC-Record-ID of the record that holds the DOM
	URL       string        `json:"url"`
	Browser   string        `json:"browser,omitempty"`
	Started   time.Time     `json:"started"`
	Status    int           `json:"status,omitempty"`
	Header    http.Header   `json:"header,omitempty"`
	Load      time.Duration `json:"load_ns"`           // from the request to the load event
	Failure   Failure       `json:"failure,omitempty"` // why there is no DOM
	Error     string        `json:"error,omitempty"`
	Cut       bool          `json:"cut,omitempty"` // a limit of ours kept part of the page from loading
	Waterfall []Resource    `json:"waterfall,omitempty"`
	DOM       []byte        `json:"-"` // serialised as UTF-8 HTML
}

// Resource is one request that the browser made.
type Resource struct {
	URL     string        `json:"url"`
	Type    string        `json:"type"`
	Status  int           `json:"status,omitempty"`
	Bytes   int64         `json:"bytes"` // on the wire
	Start   time.Duration `json:"start_ns"`
	Elapsed time.Duration `json:"elapsed_ns"`
	Error   string        `json:"error,omitempty"`
}
