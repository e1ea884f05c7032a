package table

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

var sites = Layout{
	KeyNames: []string{"site", "url"},
	IsKey: func(cell string) bool {
		return strings.HasSuffix(cell, ".test") && !strings.ContainsAny(cell, "# ,;|\t")
	},
}

// read returns a table's header, with its key column, and then its rows.
func read(t *testing.T, content string, layout Layout) ([]string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	table, err := Open(path, layout)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	lines := []string{fmt.Sprintf("%d:%s@%d", table.Header.Number, strings.Join(table.Header.Cells, "/"), table.Key)}
	for row, err := range table.Rows() {
		if err != nil {
			return nil, err
		}
		lines = append(lines, fmt.Sprintf("%d:%s", row.Number, strings.Join(row.Cells, "/")))
	}
	return lines, nil
}

func TestText(t *testing.T) {
	const clean = "1:site/note@0 2:a.test/Küche 3:b.test/"
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("site\tnote\r\na.test\tKüche\r\nb.test\r\n")
	for content, want := range map[string]string{
		"site,note\na.test,Küche\nb.test,":                    clean,
		"\ufeffsite;note\r\na.test;Küche\r\nb.test;\r\n;\r":   clean,
		"site|note|\ra.test|Küche|\rb.test||\r":               clean,
		` "site" , "note"` + "\n a.test\u00a0, Küche\nb.test": clean,
		wide: clean,

		"sep=;\nsite;note\na.test;1,5":                       "2:site/note@0 3:a.test/1,5",
		"Site\nURL,x.test\n\n#,site,note\n1,a.test,x\n# end": "4:#/site/note@1 5:1/a.test/x",
		"site,url\nAlpha,a.test\nBeta,b.test":                "1:site/url@1 2:Alpha/a.test 3:Beta/b.test",
		"Our list\nShop,note\na.test,x":                      "2:Shop/note@0 3:a.test/x",
		"1,bad\n2,a.test":                                    "0:@1 1:1/bad 2:2/a.test",
		"a.test,site\nb.test,blog":                           "0:@0 1:a.test/site 2:b.test/blog",
		"# sites, by hand\na.test\n\n#b.test\n#N/A":          "0:@0 2:a.test 5:#N/A",
		"site\tnote\na.test\t12\" records\nb.test\t'=1":      `1:site/note@0 2:a.test/12" records 3:b.test/=1`,
		"site,note\na.test,\"two\nlines\"\nb.test,x,y":       "1:site/note@0 2:a.test/two\nlines 3:b.test/x/y",
		"name,city\nAlpha,Leeds":                             "0:@-1 1:name/city 2:Alpha/Leeds",
	} {
		if got, err := read(t, content, sites); err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q:\n got %q, %v\nwant %q", content, strings.Join(got, " "), err, want)
		}
	}
}

func TestWhatEncodingCSVWritesIsReadBack(t *testing.T) {
	draw := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", ",", ";", "\t", "|", `"`, "\n", " ", "'", "=", "#"}
	for range 200 {
		var content strings.Builder
		out := csv.NewWriter(&content)
		out.Comma = []rune(",;\t|")[draw.IntN(4)]
		rows := [][]string{{"site", "note", "end"}}
		want := []string{"1:site/note/end@0"}
		for i := range 5 {
			note := ""
			for range draw.IntN(8) {
				note += pieces[draw.IntN(len(pieces))]
			}
			rows = append(rows, []string{"a.test", safetext.GuardCell(note), "x"})
			want = append(want, fmt.Sprintf("%d:a.test/%s/x", i+2, Trim(note)))
		}
		if err := out.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		if got, err := read(t, content.String(), sites); err != nil || !cmp.Equal(got, want) {
			t.Fatalf("%q: %v\n%s", content.String(), err, cmp.Diff(want, got))
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	must := func(_ any, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(nil, book.SetCellValue("Sheet1", "A1", "Read me first"))
	must(book.NewSheet("Data"))
	for cell, row := range map[string][]any{"A1": {"A title"}, "B3": {"Site", "score"}, "B6": {" a.test", 0.126, true, 1}} {
		must(nil, book.SetSheetRow("Data", cell, &row))
	}
	twoDecimals, err := book.NewStyle(&excelize.Style{NumFmt: 2})
	must(nil, err)
	must(nil, book.SetCellStyle("Data", "C6", "C6", twoDecimals))
	content, err := book.WriteToBuffer()
	must(nil, err)

	layout := sites
	for exact, want := range map[bool]string{false: "0.13", true: "0.126"} {
		layout.ExactNumbers = exact
		got, err := read(t, content.String(), layout)
		if err != nil || strings.Join(got, " ") != "3:/Site/score@1 6:/a.test/"+want+"/TRUE/1" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{" \n\n", "is empty"},
		{"site,note\na.test,x\nb.test,K\xfcche", "row 3: this is not UTF-8"},
		{"s\x00i\x00t\x00e\x00", "row 1: this is not UTF-8"},
		{"site,note\na.test,\"open\nb.test,x", "row 2: a cell opens with \" and is never closed"},
		{"site,note\na.test,\"open\nb.test,\"x\"\nc.test,y", "row 2: a cell opens with \" and is never closed"},
		{"site\na.test\n" + strings.Repeat("x", maxRowBytes), "row 3: the row is longer"},
		{strings.Repeat("x\n", MaxRows+1000), "limit of 2000000 rows"},
		{"\xd0\xcf\x11\xe0", "old .xls"},
		{"\x1f\x8b\x08\x00", "gunzip"},
		{"PK\x03\x04 torn", "cannot be read as an .xlsx"},
	} {
		if _, err := read(t, c.content, sites); !badinput.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestOneRowTooManyIsRefusedAtOpening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list")
	must(t, os.WriteFile(path, []byte("site"+strings.Repeat("\ra.test", MaxRows+1)), 0o600))
	if _, err := Open(path, sites); !badinput.Is(err) {
		t.Errorf("got %v", err)
	}
}

func TestAPipeIsNotReadBeyondTheLimit(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	defer writer.Close()
	go fmt.Fprint(writer, strings.Repeat("x\n", 2*MaxRows)) // and the pipe stays open

	if _, err := contentOf(reader); err == nil || !strings.Contains(err.Error(), "limit of 2000000 rows") {
		t.Errorf("got %v", err)
	}
}

func TestTextThatLooksTheSameIsTheSame(t *testing.T) {
	for _, text := range []string{"Süd\u00a0West", "Su\u0308d\u202fWest\u3000", "Süd \u200bWest"} {
		if got := CleanText(text); got != "Süd West" {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAnUnreadableFirstRowIsNotHiddenByAHeadingThatLooksLikeAKey(t *testing.T) {
	path := filepath.Join(t.TempDir(), "list")
	must(t, os.WriteFile(path, []byte("site,x.test\na.test,K\xfcche"), 0o600))
	if _, err := Open(path, sites); err == nil || !strings.Contains(err.Error(), "row 2: this is not UTF-8") {
		t.Errorf("got %v", err)
	}
}
