// Command reasontable writes the table of reasons from the constants in reason.go, so that a reason is declared in one place.
// `go generate` runs it in the folder of package finding.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"log"
	"os"
	"strings"
)

const (
	declarationsFile = "reason.go"
	tableFile        = "reason_table.go"
)

func main() {
	declarations, err := os.ReadFile(declarationsFile)
	if err != nil {
		log.Fatal(err)
	}
	table, err := tableOf(declarations)
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(tableFile, table, 0o644); err != nil {
		log.Fatal(err)
	}
}

// tableOf returns the Go source of a table with a row for each constant in the given source.
func tableOf(declarations []byte) ([]byte, error) {
	file, err := parser.ParseFile(token.NewFileSet(), declarationsFile, declarations, parser.ParseComments)
	if err != nil {
		return nil, err
	}

	var table bytes.Buffer
	fmt.Fprintf(&table, "// Code generated from %s by go generate. DO NOT EDIT.\n\n", declarationsFile)
	fmt.Fprint(&table, "package finding\n\nvar reasonTable = []reasonRow{\n")
	for _, constant := range constantsOf(file) {
		name := constant.Names[0].Name
		comment := strings.TrimSpace(constant.Comment.Text())
		meaning, transient := strings.CutSuffix(comment, " (transient)")
		if meaning == "" {
			return nil, fmt.Errorf("%s has no comment beside it to give its meaning", name)
		}
		fmt.Fprintf(&table, "{reason: %s, meaning: %q, transient: %t},\n", name, meaning, transient)
	}
	fmt.Fprint(&table, "}\n")
	return format.Source(table.Bytes())
}

func constantsOf(file *ast.File) []*ast.ValueSpec {
	var constants []*ast.ValueSpec
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			constants = append(constants, spec.(*ast.ValueSpec))
		}
	}
	return constants
}
