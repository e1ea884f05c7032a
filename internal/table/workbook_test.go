package table

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantRows reads a workbook both as shown and as stored.
func wantRows(t *testing.T, book *excelize.File, want string) {
	t.Helper()
	content, err := book.WriteToBuffer()
	must(t, err)
	layout := sites
	for _, exact := range []bool{false, true} {
		layout.ExactNumbers = exact
		got, err := read(t, content.String(), layout)
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("exact %v: got %q, %v\nwant %q", exact, strings.Join(got, " "), err, want)
		}
	}
}

func TestADateReadsTheSameInEveryFormat(t *testing.T) {
	for _, c := range []struct {
		style excelize.Style
		want  string
	}{
		{excelize.Style{NumFmt: 14}, "2026-03-01"},
		{excelize.Style{NumFmt: 17}, "2026-03-01"},
		{excelize.Style{NumFmt: 31}, "2026-03-01"},
		{excelize.Style{NumFmt: 22}, "2026-03-01 00:00:00"},
		{excelize.Style{CustomNumFmt: new(`[$-407]DD\.MM\.YYYY;@`)}, "2026-03-01"},
		{excelize.Style{CustomNumFmt: new(`[Red]0;"days"`)}, "46082"},
	} {
		book := excelize.NewFile()
		must(t, book.SetSheetRow("Sheet1", "A1", &[]any{"a.test", 46082}))
		style, err := book.NewStyle(&c.style)
		must(t, err)
		must(t, book.SetCellStyle("Sheet1", "B1", "B1", style))
		wantRows(t, book, "0:@0 1:a.test/"+c.want)
	}
}

func TestAMergedCellStandsInEachOfItsRows(t *testing.T) {
	book := excelize.NewFile()
	for cell, row := range map[string][]any{
		"A1": {"A title"}, "A2": {"site", "cohort"}, "A4": {"a.test", "news"}, "A5": {"b.test"}, "A7": {"c.test"}, "A8": {"d.test"},
	} {
		must(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	for first, last := range map[string]string{"A1": "B1", "A2": "A3", "B2": "B3", "B4": "B7"} {
		must(t, book.MergeCell("Sheet1", first, last))
	}
	wantRows(t, book, "2:site/cohort@0 4:a.test/news 5:b.test/news 7:c.test/news 8:d.test/")
}

func TestAWorkbookWithoutStylesIsRead(t *testing.T) {
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "A1", "a.test"))
	whole, err := book.WriteToBuffer()
	must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(whole.Bytes()), int64(whole.Len()))
	must(t, err)

	var bare strings.Builder
	writer := zip.NewWriter(&bare)
	for _, file := range archive.File {
		if file.Name != "xl/styles.xml" {
			must(t, writer.Copy(file))
		}
	}
	must(t, writer.Close())

	if got, err := read(t, bare.String(), sites); err != nil || strings.Join(got, " ") != "0:@0 1:a.test" {
		t.Errorf("got %q, %v", got, err)
	}
}
