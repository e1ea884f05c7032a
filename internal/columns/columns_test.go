package columns_test

import (
	"database/sql/driver"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/internal/columns"
	"github.com/sitewave-project/sitewave/internal/document"
)

type parcel struct {
	Name    string
	Note    *string
	Size    string
	Items   int
	Place   int
	Shelf   *int
	Weight  float64
	Change  *float64
	Paid    bool
	Insured *bool
	Sent    time.Time
	Labels  map[string]string
	Stops   []string
}

var parcels = columns.Table[parcel]{
	Name: "parcels",
	Columns: []columns.Column[parcel]{
		columns.Text("name", "", func(p *parcel) *string { return &p.Name }),
		columns.OptionalText("note", "", func(p *parcel) **string { return &p.Note }).Private(),
		columns.Enum("size", "As measured.", func(p *parcel) *string { return &p.Size }, "small", "large", ""),
		columns.Int("items", "", func(p *parcel) *int { return &p.Items }),
		columns.Ordinal("place", "", func(p *parcel) *int { return &p.Place }),
		columns.OptionalInt("shelf", "", func(p *parcel) **int { return &p.Shelf }),
		columns.Number("weight", "", func(p *parcel) *float64 { return &p.Weight }),
		columns.OptionalNumber("change", "", func(p *parcel) **float64 { return &p.Change }),
		columns.Bool("paid", "", func(p *parcel) *bool { return &p.Paid }),
		columns.OptionalBool("insured", "", func(p *parcel) **bool { return &p.Insured }),
		columns.Time("sent", "", func(p *parcel) *time.Time { return &p.Sent }),
		columns.Object("labels", "", func(p *parcel) *map[string]string { return &p.Labels }),
		columns.Array("stops", "", func(p *parcel) *[]string { return &p.Stops }),
	},
}

var sent = time.Date(2026, 12, 25, 9, 30, 0, 0, time.UTC)

func fullParcel() parcel {
	return parcel{
		Name: "=1+1", Note: new("fragile"), Size: "large", Items: 3, Place: 2, Shelf: new(0), Weight: 1.5, Change: new(-0.25),
		Paid: true, Insured: new(false), Sent: sent, Labels: map[string]string{"to": "Oslo"}, Stops: []string{"Kiel"},
	}
}

func TestRowsSurviveCSVAndTheDatabase(t *testing.T) {
	for name, test := range map[string]struct {
		row    parcel
		cells  string
		values []driver.Value
	}{
		"full": {
			row:    fullParcel(),
			cells:  `'=1+1|fragile|large|3|2|0|1.5|-0.25|true|false|2026-12-25T09:30:00Z|{"to":"Oslo"}|["Kiel"]`,
			values: []driver.Value{"=1+1", "fragile", "large", 3, 2, 0, 1.5, -0.25, true, false, sent, `{"to":"Oslo"}`, `["Kiel"]`},
		},
		"empty": {
			cells:  `|||0|||0||false|||{}|[]`,
			values: []driver.Value{nil, nil, nil, 0, nil, nil, 0.0, nil, false, nil, nil, nil, nil},
		},
	} {
		t.Run(name, func(t *testing.T) {
			// Reading must overwrite every field, so it starts from a row that has other values.
			stale := parcel{Name: "old", Place: 9, Change: new(9.0), Sent: sent.Add(time.Hour), Labels: map[string]string{"old": "x"}}

			parsed := stale
			cells := strings.Split(test.cells, "|")
			for i, column := range parcels.Columns {
				if got := column.FormatCSV(&test.row); got != cells[i] {
					t.Errorf("%s is written as %q, want %q", column.Name, got, cells[i])
				}
				if err := column.ParseCSV(&parsed, cells[i]); err != nil {
					t.Errorf("%s: %v", column.Name, err)
				}
			}
			if !reflect.DeepEqual(parsed, test.row) {
				t.Errorf("parsed %+v, want %+v", parsed, test.row)
			}

			if got := parcels.AppendValues(nil, &test.row); !slices.Equal(got, test.values) {
				t.Errorf("values are %v, want %v", got, test.values)
			}
			scanned := stale
			if err := parcels.Scan(&scanned, test.values); err != nil || !reflect.DeepEqual(scanned, test.row) {
				t.Errorf("scanned %+v (%v), want %+v", scanned, err, test.row)
			}
		})
	}
}

func TestBadCellsSayWhatIsWanted(t *testing.T) {
	for _, test := range []struct{ column, cell, want string }{
		{"size", "huge", "must be one of small, large"},
		{"items", "1.5", "must be a whole number"},
		{"weight", "", "must be a number with a decimal point"},
		{"change", "NaN", "must be a number with a decimal point"},
		{"insured", "maybe", "must be true or false"},
		{"sent", "25/12/2026", "must be a time such as 2026-12-25T09:30:00Z"},
		{"labels", "[]", "must be a JSON object"},
		{"stops", "{}", "must be a JSON array"},
	} {
		err := parcels.Column(test.column).ParseCSV(&parcel{}, test.cell)
		if err == nil || err.Error() != test.want {
			t.Errorf("%s %q: got %v, want %q", test.column, test.cell, err, test.want)
		}
	}
}

func TestScanTakesEitherWidthOfIntegerAndRefusesOtherTypes(t *testing.T) {
	var row parcel
	counts := parcels.Only("items", "place")
	if err := counts.Scan(&row, []driver.Value{int32(3), int64(4)}); err != nil || row.Items != 3 || row.Place != 4 {
		t.Errorf("scanned %+v (%v)", row, err)
	}
	if err := counts.Scan(&row, []driver.Value{int32(3), "4"}); err == nil || !strings.Contains(err.Error(), "column place of parcels") {
		t.Errorf("text in a column of integers gave %v", err)
	}
}

func TestTextIsRepairedForTheDatabase(t *testing.T) {
	for text, want := range map[string]string{"a\xffb": "a\ufffdb", "a\x00b": "ab", "a\nb": "a\nb"} {
		if got := columns.TextValue(text); got != want {
			t.Errorf("%q is stored as %q, want %q", text, got, want)
		}
	}
}

func TestSelections(t *testing.T) {
	few := parcels.Only("size", "name", "note")
	for want, selection := range map[string]columns.Table[parcel]{
		"size name note": few,
		"size note":      few.Without("name"),
		"note size name": few.StartingWith("note"),
		"size name":      few.Public(),
	} {
		if got := strings.Join(selection.Names(), " "); got != want {
			t.Errorf("selected %q, want %q", got, want)
		}
	}

	defer func() {
		if recover() == nil {
			t.Error("a mistyped name was accepted")
		}
	}()
	few.Without("nmae")
}

func TestListGuardsTextButNotNumbers(t *testing.T) {
	var out strings.Builder
	list := parcels.Only("name", "place", "change", "insured", "stops").List()
	if err := list.WriteSlice(&out, document.CSV, []parcel{fullParcel(), {}}); err != nil {
		t.Fatal(err)
	}
	const want = `name,place,change,insured,stops
'=1+1,2,-0.25,false,"[""Kiel""]"
,,,,[]
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestALongCSVOfTextAllocatesNothingForARow(t *testing.T) {
	list := parcels.Only("name", "size", "items").List()
	rows := slices.Repeat([]parcel{{Name: "box", Size: "small", Items: 3}}, 1000)
	allocations := testing.AllocsPerRun(1, func() {
		if err := list.WriteSlice(io.Discard, document.CSV, rows); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 100 {
		t.Errorf("1000 rows took %v allocations", allocations)
	}
}
