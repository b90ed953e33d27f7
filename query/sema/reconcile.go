package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// LoadedKey is a property that a pattern looks for after a LOAD. A file gets its types from its own cells, so today's
// values may be of another type than the stored ones, and equal to none of them.
type LoadedKey struct {
	Key    string
	Labels []string // or, with OfRel, the type
	OfRel  bool
	// Column is set if the value is a column of LOAD FROM, whose type the statement did not choose.
	Column  string
	Merging bool
}

// reconcile has the properties of a pattern's element checked against the stored ones, if they may come from a file.
func (r *resolver) reconcile(properties *Expr, key LoadedKey) {
	if properties == nil || len(r.Loads) == 0 {
		return
	}
	for i, name := range properties.Names {
		given := properties.Args[i]
		key.Key, key.Column = name, r.guessedColumn(given)
		if key.Column == "" && (!key.Merging || len(given.Free) == 0) {
			continue
		}
		properties.Args[i] = finish(Expr{Kind: Reconciled, Source: given.Source, Args: []*Expr{given}, Index: len(r.LoadedKeys), Type: given.Type})
		r.LoadedKeys = append(r.LoadedKeys, key)
	}
}

// guessedColumn returns the column of a LOAD FROM that e gives unchanged, or "".
func (r *resolver) guessedColumn(e *Expr) string {
	e = r.origin(e)
	column := e.Name
	if e.Kind == Binary && e.Op == ast.Index && e.Args[1].Value.Kind() == value.KindString {
		column = e.Args[1].Value.Text()
	} else if e.Kind != Property {
		return ""
	}
	row := r.origin(e.Args[0])
	if slices.ContainsFunc(r.Loads, func(load *Load) bool { return !load.Source.CSV && row.Is(load.Row) }) {
		return column
	}
	return ""
}

// origin returns the expression that a variable was given by WITH, and any other expression as it is.
func (r *resolver) origin(e *Expr) *Expr {
	if e.Kind == Variable && r.origins[e.Slot] != nil {
		return r.origins[e.Slot]
	}
	return e
}

// noteOrigins records what some new variables stand for.
func (r *resolver) noteOrigins(bindings []Binding) {
	if r.origins == nil {
		r.origins = map[Slot]*Expr{}
	}
	for _, b := range bindings {
		r.origins[b.Slot] = r.origin(b.Expr)
	}
}
