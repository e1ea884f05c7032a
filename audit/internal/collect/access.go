package collect

func (v *visitor) collectAccess() {}
