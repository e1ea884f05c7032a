package finding

import "errors"

// ErrBadInput matches, under [errors.Is], every error of this module that a user can mend by changing a file
// or an option. Any other error is a failure of the machine, the network or Sitewave.
var ErrBadInput = errors.New("bad input")
