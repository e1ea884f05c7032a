package table

import (
	"archive/zip"
	"encoding/xml"
	"io/fs"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"
)

// relationship leads from one part of a workbook's archive to another.
type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// sheetPaths returns where in the archive each sheet is, by its name.
func sheetPaths(archive *zip.Reader, book *excelize.File) (map[string]string, error) {
	fromRoot, err := relationshipsOf(archive, "")
	if err != nil {
		return nil, err
	}
	var workbookPath string
	for _, r := range fromRoot {
		if strings.HasSuffix(r.Type, "/officeDocument") {
			workbookPath = r.Target
		}
	}

	fromWorkbook, err := relationshipsOf(archive, workbookPath)
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		paths[sheet.Name] = fromWorkbook[sheet.ID].Target
	}
	return paths, nil
}

// relationshipsOf returns a part's relationships by their ids, with targets that start from the archive's root.
func relationshipsOf(archive *zip.Reader, part string) (map[string]relationship, error) {
	folder, name := path.Split(part)
	content, err := fs.ReadFile(archive, folder+"_rels/"+name+".rels")
	if err != nil {
		return nil, err
	}
	var list struct{ Relationship []relationship }
	if err := xml.Unmarshal(content, &list); err != nil {
		return nil, err
	}

	byID := map[string]relationship{}
	for _, r := range list.Relationship {
		target, isAbsolute := strings.CutPrefix(r.Target, "/")
		if !isAbsolute {
			target = path.Join(folder, target)
		}
		r.Target = target
		byID[r.ID] = r
	}
	return byID, nil
}
