package collect

// Browser renders home pages.
type Browser struct{}

func (v *visitor) collectRender() {}
