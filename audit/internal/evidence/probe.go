package evidence

// Probe is the one call to a language model about the home page's saved text.
type Probe struct {
	ID           string `json:"id"` // the WARC-Record-ID of the record that holds the reply
	Model        string `json:"model"`
	PromptSHA256 string `json:"prompt_sha256"`
	MaxTokens    int    `json:"max_tokens"`
	InputCut     bool   `json:"input_cut,omitempty"` // the model saw only the start of the text
	Error        string `json:"error,omitempty"`     // why there is no reply
	Reply        []byte `json:"-"`                   // the service's JSON, as received
}

// ProbeAnswer is the classification that the model is asked for. A missing answer is nil, never false.
type ProbeAnswer struct {
	OfferingQuote      string `json:"offering_quote"`
	OfferingFound      *bool  `json:"offering_found"`
	PriceOrActionQuote string `json:"price_or_action_quote"`
	PriceOrActionFound *bool  `json:"price_or_action_found"`
}
