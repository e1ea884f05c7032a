package document

// Section is a part of a document that is not yet tied to a place. The same section can stand under
// a heading of any level, or a page can lay out its title and body apart.
//
// A section without a body is left out of a document, and one without a title gets no heading.
type Section struct {
	Title string
	Body  Document
}

// Empty reports whether the section has nothing to show.
func (s Section) Empty() bool { return len(s.Body) == 0 }

// Heading returns the section's heading as [Sections] sets it.
func (s Section) Heading() Heading { return Heading{Level: sectionLevel, Text: s.Title} }

// Sections joins sections under headings of level 2.
func Sections(sections ...Section) Document { return join(sectionLevel, sections) }

// Subsections joins sections under headings of level 3.
func Subsections(sections ...Section) Document { return join(subsectionLevel, sections) }

func join(level int, sections []Section) Document {
	var d Document
	for _, section := range sections {
		if section.Empty() {
			continue
		}
		if section.Title != "" {
			d.Add(Heading{Level: level, Text: section.Title})
		}
		d.Add(section.Body...)
	}
	return d
}
