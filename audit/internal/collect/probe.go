package collect

// Model asks a language model about home pages.
type Model struct{}

func (v *visitor) collectProbe() {}
