package checks

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Go converts a string literal to a [finding.Reason] in silence, and [run] sees
// only the branches that some test takes. So this test reads the source.
func TestNoReasonIsABareString(t *testing.T) {
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}

	positions := token.NewFileSet()
	examined := 0
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			for _, reason := range reasonsIn(node) {
				examined++
				if literal, ok := reason.(*ast.BasicLit); ok && literal.Value != `""` {
					t.Errorf("%s: declare %s in package finding", positions.Position(literal.Pos()), literal.Value)
				}
			}
		}
	}
	if examined == 0 {
		t.Error("no reason was found in the source")
	}
}

// reasonsIn returns the expressions that a node uses as reasons.
func reasonsIn(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.CallExpr:
		if isCalled(node.Fun, "warn", "fail", "skip", "Reason") && len(node.Args) > 0 {
			return node.Args[:1]
		}
	case *ast.KeyValueExpr:
		if isCalled(node.Key, "reason", "Reason", "obstacle") {
			return []ast.Expr{node.Value}
		}
	case *ast.AssignStmt:
		if isCalled(node.Lhs[0], "reason", "Reason", "obstacle") {
			return node.Rhs
		}
	case *ast.FuncDecl:
		return returnedReasons(node)
	}
	return nil
}

// returnedReasons returns all that a function returns, if one of its results is a reason.
func returnedReasons(function *ast.FuncDecl) []ast.Expr {
	results := function.Type.Results
	isReason := func(result *ast.Field) bool { return isCalled(result.Type, "Reason") }
	if results == nil || !slices.ContainsFunc(results.List, isReason) {
		return nil
	}

	var returned []ast.Expr
	for node := range ast.Preorder(function.Body) {
		if statement, ok := node.(*ast.ReturnStmt); ok {
			returned = append(returned, statement.Results...)
		}
	}
	return returned
}

// isCalled reports whether an expression is one of the names, with or without a qualifier.
func isCalled(expr ast.Expr, names ...string) bool {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		expr = selector.Sel
	}
	identifier, ok := expr.(*ast.Ident)
	return ok && slices.Contains(names, identifier.Name)
}
