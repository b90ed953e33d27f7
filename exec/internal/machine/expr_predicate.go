package machine

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/keytable"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// predicate reports whether a condition is true of the current row, rather than false or null.
type predicate = func() bool

func (m *machine) allOf(conditions []*sema.Expr) predicate {
	tests := mapEach(conditions, m.predicate)
	if len(tests) == 1 {
		return tests[0]
	}
	return func() bool {
		for _, holds := range tests {
			if !holds() {
				return false
			}
		}
		return true
	}
}

func (m *machine) predicate(e *sema.Expr) predicate {
	if function.Comparison(e.Op) != nil {
		left, right, c := m.expr(e.Args[0]), m.expr(e.Args[1]), function.NewComparer(e.Op)
		return func() bool { return c.Holds(left(), right()) }
	}
	truth := m.truth(e)
	return func() bool { return truth().Bool() }
}

// truth is expr for what must be a boolean or null.
func (m *machine) truth(e *sema.Expr) expr {
	compute := m.expr(e)
	if e.Type == value.TypeBool {
		return compute
	}
	return func() value.Value {
		v := compute()
		if !value.TypeBool.Accepts(v.Kind()) {
			m.failType(e.Source, value.TypeBool, v)
		}
		return v
	}
}

func (m *machine) chain(e *sema.Expr) expr {
	operands := m.exprs(e.Args)
	links := mapEach(e.Names, func(op string) func(a, b value.Value) value.Value { return function.Comparison(ast.Op(op)) })
	return func() value.Value {
		answer, left := value.Bool(true), operands[0]()
		for i, compare := range links {
			right := operands[i+1]()
			if link := compare(left, right); link.IsNull() {
				answer = link
			} else if !link.Bool() {
				return link
			}
			left = right
		}
		return answer
	}
}

func (m *machine) nodeHas(node storage.NodeID, labels []storage.LabelID) bool {
	has := m.tx.Labels(node)
	return !slices.ContainsFunc(labels, func(label storage.LabelID) bool { return !slices.Contains(has, label) })
}

func (m *machine) hasLabels(e *sema.Expr) expr {
	subject, labels := m.expr(e.Args[0]), m.names.labels.of(e.Names...)
	return func() value.Value {
		v := subject()
		switch v.Kind() {
		case value.KindNode:
			return value.Bool(m.nodeHas(v.Node(), labels))
		case value.KindRel:
			relType := m.tx.TypeNames()[v.Rel().Type]
			return value.Bool(!slices.ContainsFunc(e.Names, func(name string) bool { return name != relType }))
		case value.KindNull:
		default:
			m.failType(e.Source, value.TypeEntity, v)
		}
		return v
	}
}

// present tests a variable that a pattern reuses.
func (m *machine) present(e *sema.Expr) expr {
	subject, want := m.expr(e.Args[0]), e.Args[0].Type
	writes := m.executable.Statement.Writes
	return func() value.Value {
		v := subject()
		if !want.Accepts(v.Kind()) {
			m.failType(e.Source, want, v)
		}
		return value.Bool(!v.IsNull() && (!writes || m.env.Alive(v) == nil))
	}
}

// membership speeds up IN with a hash table, once it has searched one long list several times in a row.
func (m *machine) membership(search function.BinaryFunc) function.BinaryFunc {
	const shortList, searchesBeforeHashing = 8, 8
	var (
		list     value.Value
		searches int
		table    keytable.Table
		absent   value.Value // the answer for an item that is not there
	)
	m.resets = append(m.resets, func() { list, table = value.Null, keytable.Table{} })
	return func(env *function.Env, wanted, items value.Value) (value.Value, error) {
		open := wanted.IsNull() || wanted.Kind() == value.KindList || wanted.Kind() == value.KindMap ||
			wanted.Kind() == value.KindFloat && math.IsNaN(wanted.Float()) // for these, equal and equivalent differ
		if items.Kind() != value.KindList || len(items.List()) <= shortList || open {
			return search(env, wanted, items)
		}
		if !value.Aliased(items, list) {
			table.Free()
			list, searches = items, 0
		}
		searches++
		if searches < searchesBeforeHashing {
			return search(env, wanted, items)
		} else if searches == searchesBeforeHashing {
			table, absent = keytable.New(&m.budget, 1), value.Bool(false)
			for i, item := range items.List() {
				table.Add(items.List()[i : i+1])
				if item.IsNull() {
					absent = value.Null
				}
			}
		}
		if table.Find([]value.Value{wanted}) < 0 {
			return absent, nil
		}
		return value.Bool(true), nil
	}
}
