package condition

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/sim/simtest"
)

// The compiler can't check that a rule's arguments are those of its row, so this file reads the source.

// source is what one package of the product says of conditions.
type source struct {
	rows, words []string
	calls       []*ast.CallExpr
}

func readProduct(t *testing.T) map[string]*source {
	packages := map[string]*source{}
	simtest.Must(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, "../sim/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		if packages[filepath.Dir(path)] == nil {
			packages[filepath.Dir(path)] = &source{}
		}
		ast.Inspect(file, packages[filepath.Dir(path)].note)
		return nil
	}))
	return packages
}

func (s *source) note(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.BasicLit:
		s.words = append(s.words, strings.Trim(n.Value, `"`))
	case *ast.CallExpr:
		if rowOf(n) != "" {
			s.calls = append(s.calls, n)
		}
	case *ast.SelectorExpr:
		if row := rowOf(n); row != "" {
			s.rows = append(s.rows, row)
		}
	}
	return true
}

// rowOf is the X of condition.X, or of a chain of With and And that begins with it.
func rowOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.CallExpr:
		if method, ok := e.Fun.(*ast.SelectorExpr); ok && slices.Contains([]string{"With", "And"}, method.Sel.Name) {
			return rowOf(method.X)
		}
	case *ast.SelectorExpr:
		if pkg, ok := e.X.(*ast.Ident); ok && pkg.Name == "condition" {
			return e.Sel.Name
		}
	}
	return ""
}

func rowsByName(t *testing.T) map[string]*Entry {
	files, err := filepath.Glob("catalogue_*.go")
	simtest.Must(t, err)
	rows := map[string]*Entry{}
	definition := regexp.MustCompile(`(?m)^\t(\w+) += \w+\((?:Entry\{\s*Code: )?"([\w-]+)"`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		simtest.Must(t, err)
		for _, match := range definition.FindAllStringSubmatch(string(text), -1) {
			rows[match[1]] = catalogue[Code(match[2])]
		}
	}
	simtest.Equal(t, "the rows found", len(rows), len(catalogue))
	return rows
}

func names(templates string) (found []string) {
	for _, placeholder := range argument.FindAllString(templates, -1) {
		found = append(found, strings.Trim(placeholder, "{?}"))
	}
	return found
}

func (e *Entry) templates() string { return e.Says + e.Detail + e.Then + e.Run + e.Topic + e.Cause }

func TestRulesGiveOnlyTheArgumentsOfTheirRows(t *testing.T) {
	forPrograms := []string{"alarmName", "parameter"}
	rows := rowsByName(t)
	for _, s := range readProduct(t) {
		for _, call := range s.calls {
			row := rowOf(call)
			if call.Ellipsis.IsValid() {
				continue
			}
			for pair := range slices.Chunk(call.Args, 2) {
				name, isLiteral := pair[0].(*ast.BasicLit)
				if len(pair) < 2 || !isLiteral {
					t.Errorf("the arguments of %s are no pairs of a name and a value", row)
				} else if !slices.Contains(append(names(rows[row].templates()), forPrograms...), strings.Trim(name.Value, `"`)) {
					t.Errorf("%s has no use for %s", row, name.Value)
				}
			}
		}
	}
}

func TestEveryRowIsUsedAndGetsTheArgumentsThatItNeeds(t *testing.T) {
	packages := readProduct(t)
	for name, e := range rowsByName(t) {
		given := []string{"group", "cluster"}
		if e.Kind == Hold {
			given = append(given, "to", "build")
		}
		used := false
		for _, s := range packages {
			if slices.Contains(s.rows, name) {
				used, given = true, append(given, s.words...)
			}
		}
		needed := names(regexp.MustCompile(`\[[^\]]*\]`).ReplaceAllString(e.templates(), ""))
		if missing := slices.DeleteFunc(needed, func(arg string) bool { return slices.Contains(given, arg) }); !used || len(missing) > 0 {
			t.Errorf("%s: used is %t, and no package that uses it gives %q", name, used, missing)
		}
	}
}

func TestEveryRowThatNeedsAPersonSaysWhatToType(t *testing.T) {
	for _, e := range Catalogue() {
		if e.Says == "" || e.Severity != "" && e.Run == "" {
			t.Errorf("%s says %q, and has the command %q", e.Code, e.Says, e.Run)
		}
	}
}
