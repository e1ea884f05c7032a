package surface

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/sitewave-project/sitewave"

func TestExportedGoNames(t *testing.T) {
	t.Parallel()
	var lines []string
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				lines = append(lines, describeObject(pkg.Scope().Lookup(name))...)
			}
		}
	}
	expectGolden(t, "go.txt", lines)
}

// publicPackages reads the types of the packages that another module can import, from the compiler's export data.
func publicPackages(t *testing.T) []*types.Package {
	t.Helper()
	listing, err := exec.Command("go", "list", "-export", "-f", "{{.Name}} {{.ImportPath}} {{.Export}}", module+"/...").Output()
	must(t, err)

	var packages []*types.Package
	for line := range strings.Lines(string(listing)) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		name, path := fields[0], fields[1]
		if name == "main" || slices.Contains(strings.Split(path, "/"), "internal") {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(fields[2]) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		must(t, err)
		packages = append(packages, pkg)
	}
	return packages
}

func describeObject(object types.Object) []string {
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, typeText(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{name + " var " + typeText(object.Type())}
	case *types.TypeName:
		return describeType(name, object.Type())
	}
	return []string{name + " " + typeText(object.Type())}
}

// describeType gives a line to each field and method, so that a type may gain them.
// An interface is one line, since a new method would break its implementations.
func describeType(name string, named types.Type) []string {
	if types.IsInterface(named) {
		return []string{name + " " + typeText(named.Underlying())}
	}
	lines := describeMethods(name, named)
	structure, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		return append(lines, name+" type "+typeText(named.Underlying()))
	}
	lines = append(lines, name+" struct")
	if types.Comparable(named) {
		lines = append(lines, name+" is comparable")
	}
	return append(lines, describeFields(name, structure)...)
}

func describeMethods(name string, named types.Type) []string {
	var lines []string
	for prefix, receiver := range map[string]types.Type{"": named, "*": types.NewPointer(named)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s %smethod %s", name, method.Obj().Name(), prefix, typeText(method.Type())))
			}
		}
	}
	return lines
}

func describeFields(name string, structure *types.Struct) []string {
	var lines []string
	for i := range structure.NumFields() {
		field := structure.Field(i)
		// The fields of an embedded struct are the outer type's too, even if the embedded one is not exported.
		if embedded, isStruct := field.Type().Underlying().(*types.Struct); isStruct && field.Embedded() {
			lines = append(lines, describeFields(name, embedded)...)
		}
		if !field.Exported() {
			continue
		}
		lines = append(lines, fmt.Sprintf("%s.%s field %s", name, field.Name(), typeText(field.Type())))
		key, _, _ := strings.Cut(reflect.StructTag(structure.Tag(i)).Get("json"), ",")
		if key != "" && key != "-" {
			lines = append(lines, fmt.Sprintf("%s.%s json %s", name, field.Name(), key))
		}
	}
	return lines
}

// typeText spells a type. The names of a function's parameters are left out, since no caller depends on them.
func typeText(t types.Type) string {
	if signature, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(parameters *types.Tuple) *types.Tuple {
	var bare []*types.Var
	for parameter := range parameters.Variables() {
		bare = append(bare, types.NewParam(token.NoPos, nil, "", parameter.Type()))
	}
	return types.NewTuple(bare...)
}
