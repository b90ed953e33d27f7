package machine

import (
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// expr computes a value from the machine's current row.
type expr = func() value.Value

func (m *machine) exprs(list []*sema.Expr) []expr { return mapEach(list, m.expr) }

func evaluate(dst []value.Value, exprs []expr) []value.Value {
	for i, compute := range exprs {
		dst[i] = compute()
	}
	return dst
}

func (m *machine) expr(e *sema.Expr) expr {
	compute := m.exprOfKind(e)
	if e.Comparisons == nil {
		return compute
	}
	var seen value.Type
	m.resets = append(m.resets, func() { seen = 0 })
	return func() value.Value {
		v := compute()
		if seen&v.Kind().Type() == 0 {
			seen |= v.Kind().Type()
			for _, i := range e.Comparisons {
				m.executable.OnComparison(m.tx, m.Notices, i, v)
			}
		}
		return v
	}
}

func (m *machine) exprOfKind(e *sema.Expr) expr {
	switch e.Kind {
	case sema.Constant:
		v := e.Value
		return func() value.Value { return v }
	case sema.Parameter:
		return func() value.Value { return m.Params[e.Index] }
	case sema.Variable:
		cell := m.read(e.Slot)
		return func() value.Value { return *cell }
	case sema.List:
		return m.list(e)
	case sema.Map:
		return m.mapOf(e)
	case sema.MapProjection:
		return m.mapProjection(e)
	case sema.Property:
		return m.property(e)
	case sema.Slice:
		list, from, to := m.expr(e.Args[0]), m.expr(e.Args[1]), m.expr(e.Args[2])
		return func() value.Value { return m.orThrow(e)(function.Slice(list(), from(), to())) }
	case sema.HasLabels:
		return m.hasLabels(e)
	case sema.Unary:
		operand, apply := m.expr(e.Args[0]), function.Unary(e.Op).Apply
		return func() value.Value { return m.orThrow(e)(apply(operand())) }
	case sema.Binary:
		return m.onceIfTemporal(e, m.binary(e))
	case sema.Chain:
		return m.chain(e)
	case sema.Function:
		return m.onceIfTemporal(e, m.function(e))
	case sema.Case:
		return m.caseExpr(e)
	case sema.Comprehension:
		return m.comprehension(e)
	case sema.Quantifier:
		return m.quantifier(e)
	case sema.Reduce:
		return m.reduce(e)
	case sema.Nested:
		return m.subqueryExpr(e)
	case sema.Path:
		return m.path(e)
	case sema.PathItems:
		return m.pathItems(e)
	case sema.Reconciled:
		return m.reconciled(e)
	case sema.Present:
		return m.present(e)
	default:
		panic("exec: an aggregate outside a grouping")
	}
}

// orThrow passes on the value of a call, or throws its error.
func (m *machine) orThrow(e *sema.Expr) func(value.Value, error) value.Value {
	return func(v value.Value, err error) value.Value {
		if err != nil {
			m.fail(e.Source, err)
		}
		return v
	}
}

func (m *machine) list(e *sema.Expr) expr {
	items := m.exprs(e.Args)
	return func() value.Value {
		list := m.budget.NewList(len(items))
		for _, item := range items {
			list.Add(item())
		}
		return m.finishList(e.Source, &list)
	}
}

func (m *machine) mapOf(e *sema.Expr) expr {
	values := m.exprs(e.Args)
	return func() value.Value {
		fields, held := make([]value.Field, len(values)), m.budget.NewAccount()
		for i, compute := range values {
			fields[i] = value.Field{Key: e.Names[i], Value: compute()}
			held.ChargeContents(fields[i].Value)
		}
		held.Release()
		return m.admit(e.Source, value.Map(fields))
	}
}

func (m *machine) mapProjection(e *sema.Expr) expr {
	subject, entries := m.expr(e.Args[0]), m.expr(e.Args[1])
	return func() value.Value {
		v := subject()
		switch {
		case v.IsNull():
			return v
		case !e.AllKeys:
			return entries()
		}
		return value.Map(slices.Concat(m.orThrow(e)(m.env.Properties(v)).Fields(), entries().Fields()))
	}
}

func (m *machine) property(e *sema.Expr) expr {
	key, writes := &m.names.keys.of(e.Name)[0], m.executable.Statement.Writes
	component := function.NewAccessor(e.Name)
	of := func(subject value.Value) (v value.Value) {
		switch subject.Kind() {
		case value.KindNode:
			m.Notices.Read(subject.Node(), *key)
			v = m.tx.NodeProperty(subject.Node(), *key)
		case value.KindRel:
			v = m.tx.RelProperty(subject.Rel().ID, *key)
		default:
			if subject.Kind().IsTemporal() {
				return m.orThrow(e)(component.Of(subject))
			}
			return m.orThrow(e)(m.env.Property(subject, e.Name))
		}
		if writes && v.IsNull() {
			m.mustAt(e.Source, m.env.Alive(subject))
		}
		return v
	}
	if e.Args[0].Kind == sema.Variable && e.Args[0].Type == value.TypeMap {
		cell := m.readProperties(e.Args[0].Slot)
		return func() value.Value {
			v, _ := cell.Get(e.Name)
			return v
		}
	}
	if e.Args[0].Kind != sema.Variable || writes {
		subject := m.expr(e.Args[0])
		return func() value.Value { return of(subject()) }
	}
	cell := m.readProperties(e.Args[0].Slot)
	return func() value.Value {
		if cell.Kind() == value.KindNode {
			m.Notices.Read(cell.Node(), *key)
			return m.tx.NodeProperty(cell.Node(), *key)
		}
		return of(*cell)
	}
}

func (m *machine) binaryFunc(op ast.Op) function.BinaryFunc {
	if op == ast.In {
		return m.membership(function.Binary(op).Apply)
	}
	return function.Binary(op).Apply
}

func (m *machine) binary(e *sema.Expr) expr {
	left, right, apply := m.expr(e.Args[0]), m.expr(e.Args[1]), m.binaryFunc(e.Op)
	if e.Op == ast.In {
		right = m.oncePerRun(e.Args[1], right)
	}
	if e.Op != ast.And && e.Op != ast.Or {
		return func() value.Value {
			m.Poll()
			return m.orThrow(e)(apply(&m.env, left(), right()))
		}
	}
	settles := e.Op == ast.Or
	return func() value.Value {
		v := left()
		if v.Kind() == value.KindBool && v.Bool() == settles {
			return v
		}
		return m.orThrow(e)(apply(&m.env, v, right()))
	}
}

func (m *machine) function(e *sema.Expr) expr {
	f, _ := function.Lookup(e.Name)
	exprs, args := m.exprs(e.Args), make([]value.Value, len(e.Args))
	if f.Name == "coalesce" { // evaluates no more than it needs
		return func() (v value.Value) {
			for i := 0; i < len(exprs) && v.IsNull(); i++ {
				v = exprs[i]()
			}
			return v
		}
	}
	return func() value.Value {
		m.Poll()
		v := m.orThrow(e)(f.Call(&m.env, evaluate(args, exprs)))
		clear(args)
		return v
	}
}

func (m *machine) caseExpr(e *sema.Expr) expr {
	var subject value.Value
	args, begin := e.Args, func() {}
	if e.HasSubject {
		compute := m.expr(args[0])
		args, begin = args[1:], func() { subject = compute() }
	}
	var whens []predicate
	var thens []expr
	for ; len(args) > 1; args = args[2:] {
		if e.HasSubject {
			when := m.expr(args[0])
			whens = append(whens, func() bool { return value.Equal(subject, when()).Bool() })
		} else {
			whens = append(whens, m.predicate(args[0]))
		}
		thens = append(thens, m.expr(args[1]))
	}
	otherwise := m.expr(args[0])
	return func() value.Value {
		begin()
		for i, when := range whens {
			if when() {
				return thens[i]()
			}
		}
		return otherwise()
	}
}

func (m *machine) path(e *sema.Expr) expr {
	parts := m.readAll(mapEach(e.Args, func(part *sema.Expr) sema.Slot { return part.Slot }))
	return func() value.Value {
		length := 0
		for _, part := range parts[1:] {
			length += len(relsIn(part))
		}
		node := parts[0].Node()
		steps := append(make([]value.Value, 0, 2*length+1), *parts[0])
		for _, part := range parts[1:] {
			for _, rel := range relsIn(part) {
				node = rel.Rel().Other(node)
				steps = append(steps, rel, value.Node(node))
			}
		}
		return value.Path(steps)
	}
}
