package schemaorg

import (
	"regexp"
	"time"
)

// isoDate matches a calendar date, with or without a time, in the extended or the basic format.
var isoDate = regexp.MustCompile(`^(\d{4})(?:-(\d\d)(?:-(\d\d))?|(\d\d)(\d\d))?` +
	`(T(?:[01]\d|2[0-4])(?::?[0-5]\d(?::?(?:[0-5]\d|60)(?:[.,]\d+)?)?)?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$`)

// IsDate reports whether text is a date or a time by ISO 8601, and one that the calendar has.
func IsDate(text string) bool {
	parts := isoDate.FindStringSubmatch(text)
	if parts == nil {
		return false
	}
	date := parts[1] + parts[2] + parts[3] + parts[4] + parts[5]
	const layout = "20060102"
	_, err := time.Parse(layout[:len(date)], date)
	return err == nil && (parts[6] == "" || len(date) == len(layout))
}
