package cgdb_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/cgdb/cgdb"
)

// These types are aliases, for which go doc shows only the comment. So each comment must list the fields.
func TestCommentsListTheFieldsOfAliases(t *testing.T) {
	listed := map[string][]string{}
	field := regexp.MustCompile(`(?m)^\t\t(\w+) `)
	for _, name := range []string{"values.go", "errors.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			if d, ok := declaration.(*ast.GenDecl); ok && d.Tok == token.TYPE {
				alias := d.Specs[0].(*ast.TypeSpec).Name.Name
				for _, match := range field.FindAllStringSubmatch(d.Doc.Text(), -1) {
					listed[alias] = append(listed[alias], match[1])
				}
			}
		}
	}
	for _, example := range []any{cgdb.Node{}, cgdb.Relationship{}, cgdb.Path{}, cgdb.Error{}, cgdb.Position{}} {
		var want []string
		for f := range reflect.TypeOf(example).Fields() {
			want = append(want, f.Name)
		}
		if name := reflect.TypeOf(example).Name(); !slices.Equal(listed[name], want) {
			t.Errorf("the comment of %s lists %v, but its fields are %v", name, listed[name], want)
		}
	}
}
