package table

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook stores a date as a number, and only the cell's format says that it is one.
const (
	isoDate     = "yyyy-mm-dd"
	isoDateTime = "yyyy-mm-dd hh:mm:ss"
)

var (
	// formatLiterals matches the parts of a format that stand for no part of the value: text, padding, colours and locales.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|standard`)
	// dateOrTime matches the start of a cell that is shown as a date in ISO form, or as a time.
	dateOrTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d+:\d\d)`)
)

// IsDateOrTime reports whether a cell begins with a date or a time, as a workbook's are given.
func IsDateOrTime(cell string) bool { return dateOrTime.MatchString(cell) }

// showDatesAsISO changes every date format of an open workbook, so that a date reads the same whoever saved it.
func showDatesAsISO(book *excelize.File) error {
	if !hasCellStyles(book) {
		return nil
	}
	formatIDs := map[string]*int{}
	for _, format := range []string{isoDate, isoDateTime} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		if err != nil {
			return err
		}
		formatIDs[format] = book.Styles.CellXfs.Xf[style].NumFmtID
	}

	customFormats := map[int]string{}
	for _, format := range book.Styles.NumFmts.NumFmt {
		customFormats[format.NumFmtID] = format.FormatCode
	}
	for i, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		format := isoFormOfBuiltin(*style.NumFmtID)
		if code, isCustom := customFormats[*style.NumFmtID]; isCustom {
			format = isoFormOfCustom(code)
		}
		if format != "" {
			book.Styles.CellXfs.Xf[i].NumFmtID = formatIDs[format]
		}
	}
	return nil
}

// hasCellStyles is false for the bare workbooks that some programs export, to which the library cannot add a style.
func hasCellStyles(book *excelize.File) bool {
	return book.Styles != nil && book.Styles.CellXfs != nil && len(book.Styles.CellXfs.Xf) > 0
}

// isoFormOfBuiltin returns the ISO format for one of the formats that ECMA-376 numbers, or "" if that shows no date.
func isoFormOfBuiltin(id int) string {
	within := func(first, last int) bool { return id >= first && id <= last }
	isEastAsian := within(27, 31) || id == 36 || within(50, 58)
	isThai := within(71, 74) || id == 81
	switch {
	case id == 22:
		return isoDateTime
	case within(14, 17) || isEastAsian || isThai:
		return isoDate
	}
	return ""
}

// isoFormOfCustom returns the ISO format for a format's code, or "" if that shows no date.
func isoFormOfCustom(code string) string {
	code = formatLiterals.ReplaceAllString(strings.ToLower(code), "")
	switch {
	case !strings.ContainsAny(code, "yd") && !strings.Contains(code, "mmm"):
		return ""
	case strings.Contains(code, "h"):
		return isoDateTime
	}
	return isoDate
}
