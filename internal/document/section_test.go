package document

import (
	"strings"
	"testing"
)

func TestSectionsTakeTheLevelOfTheirPlace(t *testing.T) {
	titled := Section{Title: "Grades", Body: Document{Paragraph("Two.")}}
	empty := Section{Title: "Groups"}
	untitled := Section{Body: Document{Paragraph("No groups.")}}

	d := Sections(titled, empty, untitled)
	d.Add(Subsections(empty, titled)...)

	var got strings.Builder
	if err := d.WriteMarkdown(&got); err != nil {
		t.Fatal(err)
	}
	const want = "## Grades\n\nTwo.\n\nNo groups.\n\n### Grades\n\nTwo.\n"
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
