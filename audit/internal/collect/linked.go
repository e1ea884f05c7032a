package collect

// collectLinked fetches the documents that other documents point to.
func (v *visitor) collectLinked() {}
