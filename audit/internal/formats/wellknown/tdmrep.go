package wellknown

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// TDMReservation names the header and the meta tag through which a page does what a rule of the file does.
const TDMReservation = "tdm-reservation"

// IsTDMReservation reports whether a value says that rights are reserved, or that they are not.
func IsTDMReservation(value string) bool {
	value = strings.TrimSpace(value)
	return value == "0" || value == "1"
}

// CountTDMRules reads a file of the TDM Reservation Protocol: a list of rules, each for a path pattern.
func CountTDMRules(body []byte) (int, error) {
	type rule struct {
		Location    string
		Reservation scalar `json:"tdm-reservation"`
	}

	body = bytes.TrimSpace(body)
	if !bytes.HasPrefix(body, []byte("[")) {
		if err := decode(body, &rule{}, "tdm-reservation"); err != nil {
			return 0, err
		}
		return 0, errors.New("its rule is not in a list")
	}
	if !json.Valid(body) {
		return 0, errSyntax
	}
	return countUsable("rules", as[[]rule](body), func(r rule) error {
		return required{"location": r.Location != "", "tdm-reservation": IsTDMReservation(string(r.Reservation))}.check()
	})
}
