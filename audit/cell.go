package audit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// cellKind is what a cell of an imported table holds.
type cellKind uint8

const (
	aSkip cellKind = iota
	aPass
	aWarn
	aFail
	aBlocked
	aNumber
)

var (
	cellStatuses = [...]finding.Status{aSkip: finding.Skip, aPass: finding.Pass, aWarn: finding.Warn, aFail: finding.Fail, aBlocked: finding.Blocked}
	cellWords    = map[string]cellKind{
		"": aSkip, "skip": aSkip, "warn": aWarn, "blocked": aBlocked,
		"pass": aPass, "yes": aPass, "true": aPass,
		"fail": aFail, "no": aFail, "false": aFail,
	}

	// Go's own parser would also take "NaN", "Inf", hexadecimal and underscores.
	decimal = regexp.MustCompile(`^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$`)
	grouped = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$|^[-+]?[1-9]\d{0,2}([.'’ \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)
)

// readCell takes a comma for a decimal mark only where it cannot be a mark of thousands.
func readCell(cell string) (cellKind, float64, error) {
	word := strings.ToLower(cell)
	if kind, known := cellWords[word]; known {
		return kind, 0, nil
	}
	word = strings.Replace(word, "−", "-", 1)
	isDecimal := decimal.MatchString(word)
	if (!isDecimal || strings.Contains(word, ",")) && grouped.MatchString(word) {
		return 0, 0, fmt.Errorf("%s can be read in more than one way; write numbers with a decimal point, and no mark between thousands", quote(cell))
	}
	if isDecimal {
		number, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
		if err != nil {
			return 0, 0, fmt.Errorf("%s is too large a number", quote(cell))
		}
		return aNumber, number, nil
	}
	if strings.HasSuffix(word, "%") {
		return 0, 0, fmt.Errorf("%s could be a share of 1 or of 100; write the number alone, on the scale that your rubric expects", quote(cell))
	}
	return 0, 0, fmt.Errorf("%s is not a finding; write pass, warn, fail, yes, no, true, false or a number, or leave the cell empty for what was not seen", quote(cell))
}

// decimalMarks remembers a table's first number with a decimal comma, and its first such as 12.345.
// Together they suggest that the point marks thousands.
type decimalMarks struct{ comma, doubtfulPoint string }

func (m *decimalMarks) note(number string, row int) error {
	switch {
	case m.comma == "" && strings.Contains(number, ","):
		m.comma = fmt.Sprintf("%s in row %d", quote(number), row)
	case m.doubtfulPoint == "" && grouped.MatchString(strings.TrimPrefix(number, "−")):
		m.doubtfulPoint = fmt.Sprintf("%s in row %d", quote(number), row)
	}
	if m.comma != "" && m.doubtfulPoint != "" {
		return fmt.Errorf("%s has a decimal comma, so the point of %s may mark thousands; use one decimal mark, and none between thousands", m.comma, m.doubtfulPoint)
	}
	return nil
}

func readConfidence(cell string) (finding.Confidence, error) {
	levels := []string{string(finding.High), string(finding.Medium), string(finding.Low)}
	if cell == "" {
		return finding.High, nil
	}
	for _, level := range levels {
		if strings.EqualFold(cell, level) {
			return finding.Confidence(level), nil
		}
	}
	return "", fmt.Errorf("%s is not high, medium or low%s", quote(cell), badinput.Hint(cell, levels))
}
