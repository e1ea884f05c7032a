package collect

// collectSample reads the sitemaps and draws the sample.
func (v *visitor) collectSample() {}
