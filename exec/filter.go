package exec

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/internal/machine"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// Filter is a checked condition on the properties of one node or relationship. It reads nothing else, so its answer
// changes only when they do. It is safe for concurrent use.
type Filter struct {
	// Properties names those that it reads.
	Properties []string

	text      string
	variable  string
	statement *sema.Statement
	condition *sema.Expr
	compared  []watchedComparison
}

// Condition is a [Filter] at work in one transaction.
type Condition = machine.Condition

// CompileFilter checks a condition on a variable. The positions in its errors are within the text.
func CompileFilter(text, variable string, of value.Type) (*Filter, error) {
	parsed, err := query.ParseExpression(text)
	if err != nil {
		return nil, err
	}
	f := &Filter{text: text, variable: variable}
	f.statement, f.condition, err = sema.ResolveCondition(text, parsed, sema.Field{Name: variable, Type: of}, catalog{&proc.Registry{}})
	if err != nil {
		return nil, err
	}
	f.compared = watchComparisons(f.statement.Comparisons)
	return f, f.check(f.condition)
}

// Bind returns the filter's test in a transaction.
func (f *Filter) Bind(tx *storage.Tx) *Condition {
	return machine.NewCondition(f.text, f.statement, f.condition, tx)
}

// check gathers the properties that e reads, and refuses whatever else it reads.
func (f *Filter) check(e *sema.Expr) error {
	subject := f.statement.Output[0]
	refuse := func(what, hint string) error {
		return diag.New(diag.Argument, "", "a filter can read only the properties of %s, not %s", f.variable, what).
			At(diag.Locate(f.text, e.Source.Pos())).WithHint("%s", hint)
	}
	switch {
	case e.Kind == sema.Property && e.Args[0].Is(subject):
		f.Properties = append(f.Properties, e.Name)
		return nil
	case e.Op == ast.Index && e.Args[0].Is(subject) && e.Args[1].Value.Kind() == value.KindString:
		f.Properties = append(f.Properties, e.Args[1].Value.Text())
		return nil
	case e.Is(subject):
		return refuse(f.variable+" as a whole", "name each property, and choose labels and types with nodeLabels and relationshipTypes")
	case e.Kind == sema.Nested:
		return refuse("the rest of the graph", "store what it needs in a property; maxDegree leaves out hubs")
	case e.Kind == sema.Parameter:
		return refuse("a parameter", "write the value into the filter's text")
	case e.Kind == sema.Function && readsClock(e):
		return refuse("the clock", "write a fixed time, or use a window, which clustering.window moves")
	case e.Kind == sema.Function && e.Volatile && len(e.Args) == 0:
		return refuse(e.Name+"()", "store a random value in a property")
	}
	for _, arg := range e.Args {
		if err := f.check(arg); err != nil {
			return err
		}
	}
	return nil
}

func readsClock(call *sema.Expr) bool {
	name := strings.ToLower(call.Name)
	kind, clock, _ := strings.Cut(name, ".")
	if !slices.Contains([]string{"date", "time", "localtime", "datetime", "localdatetime"}, kind) {
		return name == "timestamp"
	}
	if clock != "" {
		return clock == "statement" || clock == "transaction" || clock == "realtime"
	}
	isZone := func(key string) bool { return strings.EqualFold(key, "timezone") }
	return len(call.Args) == 0 || call.Args[0].Kind == sema.Map && len(call.Args[0].Names) == 1 && isZone(call.Args[0].Names[0])
}
