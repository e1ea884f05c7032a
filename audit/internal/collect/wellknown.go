package collect

func (v *visitor) collectWellKnown() {}
