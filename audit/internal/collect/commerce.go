package collect

func (v *visitor) collectCommerce() {}
