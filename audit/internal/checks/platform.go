package checks

func (s *site) platform() string { return "" }

func (s *site) cdn() string { return "" }
