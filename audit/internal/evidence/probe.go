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
