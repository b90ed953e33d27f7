package machine

import (
	"slices"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// vector computes an expression for each row of a batch, into a column that it reuses. It computes every part for
// every row, with no regard for AND, OR or CASE. So it never throws: it gives nil, and the rows must then go one by one.
type vector = func(*batch) *value.Column

// vector compiles an expression, or returns nil if it is not one that gains by batches. Nor does it compile one that
// makes strings or lists, since a batch of those would be outside the memory budget.
func (m *machine) vector(e *sema.Expr, l layout) vector {
	switch {
	case e.Volatile || e.HasSubquery:
		return nil
	case !e.Reads(l.node, l.rel, l.neighbor):
		return m.constantVector(e)
	case e.Is(l.node), e.Is(l.neighbor):
		return idVector(l, e.Slot, func(dst *value.Column, nodes []uint32) {
			for row := range dst.SetWords(value.KindNode, len(nodes)) {
				dst.Words[row] = uint64(nodes[row])
			}
		})
	case len(e.Args) == 1 && e.Args[0].Kind == sema.Variable && e.Kind != sema.Unary:
		return m.elementVector(e, l)
	}
	apply := m.scalarOperation(e)
	if apply == nil {
		return nil
	}
	operands := mapEach(e.Args, func(arg *sema.Expr) vector { return m.vector(arg, l) })
	if anyMissing(operands) {
		return nil
	}
	var result value.Column
	kernel := kernelOf(e)
	columns, args := make([]*value.Column, len(operands)), make([]value.Value, len(operands))
	return func(b *batch) *value.Column {
		if !evaluateVectors(columns, operands, b) {
			return nil
		}
		if kernel != nil && kernel(&result, columns) {
			return &result
		}
		for row := range result.SetValues(len(b.Nodes)) {
			m.Poll()
			for i, column := range columns {
				args[i] = column.At(row)
			}
			v, ok := apply(args)
			if !ok {
				return nil
			}
			result.Values[row] = v
		}
		result.Pack()
		return &result
	}
}

// kernelOf returns what applies e to whole columns, or nil.
func kernelOf(e *sema.Expr) function.CallKernel {
	switch e.Kind {
	case sema.Function:
		f, _ := function.Lookup(e.Name)
		return f.Kernel()
	case sema.Property:
		return function.NewAccessor(e.Name).Kernel()
	default:
		kernel := function.KernelOf(e.Op)
		if kernel == nil {
			return nil
		}
		return func(dst *value.Column, args []*value.Column) bool { return kernel(dst, args[0], args[1]) }
	}
}

func anyMissing(vectors []vector) bool {
	return slices.ContainsFunc(vectors, func(v vector) bool { return v == nil })
}

// evaluateVectors reports whether each vector gave its column.
func evaluateVectors(dst []*value.Column, vectors []vector, b *batch) bool {
	for i, compute := range vectors {
		dst[i] = compute(b)
		if dst[i] == nil {
			return false
		}
	}
	return true
}

// constantVector repeats a value that does not depend on the batch.
func (m *machine) constantVector(e *sema.Expr) vector {
	var copies, result value.Column
	var v value.Value
	compute := m.oncePerRun(e, m.expr(e))
	attempt := func() { v = compute() }
	m.resets = append(m.resets, func() {
		v = value.Null
		if copies.Kind == value.KindNull {
			copies, result = value.Column{}, value.Column{}
		}
	})
	return func(b *batch) *value.Column {
		if abort.Catch(attempt) != nil {
			return nil
		}
		count := len(b.Nodes)
		if copies.Len() < count || !value.Aliased(copies.At(0), v) {
			for row := range copies.SetValues(count) {
				copies.Values[row] = v
			}
			copies.Pack()
		}
		result = copies
		result.Repeats = true
		if result.Kind == value.KindNull {
			result.Values = result.Values[:count]
		} else {
			result.Words, result.Shapes = result.Words[:count], result.Shapes[:min(count, len(result.Shapes))]
		}
		return &result
	}
}

// idVector computes something from the numbers of the batch's nodes or relationships that are in a slot.
func idVector(l layout, slot sema.Slot, fill func(dst *value.Column, ids []uint32)) vector {
	var result value.Column
	return func(b *batch) *value.Column {
		switch slot {
		case l.node:
			fill(&result, b.Nodes)
		case l.rel:
			fill(&result, b.Rels)
		default:
			fill(&result, b.Neighbors)
		}
		return &result
	}
}

// elementVector compiles a property, a test of labels or id() of one of the batch's own columns.
func (m *machine) elementVector(e *sema.Expr, l layout) vector {
	switch slot := e.Args[0].Slot; {
	case e.Kind == sema.Property:
		key := &m.names.keys.of(e.Name)[0]
		if slot == l.rel {
			return idVector(l, slot, func(dst *value.Column, rels []uint32) { m.tx.GatherRelProperty(dst, rels, *key) })
		}
		return idVector(l, slot, func(dst *value.Column, nodes []uint32) {
			m.Notices.ReadEach(nodes, *key)
			m.tx.GatherNodeProperty(dst, nodes, *key)
		})
	case e.Kind == sema.HasLabels && slot != l.rel:
		labels := m.names.labels.of(e.Names...)
		return idVector(l, slot, func(dst *value.Column, nodes []uint32) {
			for row := range dst.SetWords(value.KindBool, len(nodes)) {
				dst.Words[row] = value.Bool(m.nodeHas(nodes[row], labels)).Bits()
			}
		})
	case e.Kind == sema.Function && e.Name == "id":
		return idVector(l, slot, func(dst *value.Column, ids []uint32) {
			for row := range dst.SetWords(value.KindInt, len(ids)) {
				dst.Words[row] = uint64(ids[row])
			}
			if slot == l.rel {
				m.tx.NumbersToSerials(dst.Words)
			}
		})
	}
	return nil
}

// scalarOperation returns what e does with the values of its arguments, or nil if it may make a string or a list.
func (m *machine) scalarOperation(e *sema.Expr) func(args []value.Value) (result value.Value, ok bool) {
	succeeded := func(v value.Value, err error) (value.Value, bool) { return v, err == nil }
	switch e.Kind {
	case sema.Unary:
		apply := function.Unary(e.Op).Apply
		return func(args []value.Value) (value.Value, bool) { return succeeded(apply(args[0])) }
	case sema.Binary:
		apply, adds := m.binaryFunc(e.Op), e.Op == ast.Add
		return func(args []value.Value) (value.Value, bool) {
			if adds && (args[0].Kind().HasContents() || args[1].Kind().HasContents()) {
				return value.Null, false
			}
			return succeeded(apply(&m.env, args[0], args[1]))
		}
	case sema.Function:
		if f, _ := function.Lookup(e.Name); f.Result&^(value.TypeBool|value.TypeNumber|value.TypeTemporal) == 0 || f.Name == "coalesce" {
			return func(args []value.Value) (value.Value, bool) { return succeeded(f.Call(&m.env, args)) }
		}
	case sema.Property:
		if component := function.NewAccessor(e.Name); component.GivesIntegers() {
			return func(args []value.Value) (value.Value, bool) {
				if !args[0].Kind().IsTemporal() {
					return value.Null, args[0].IsNull()
				}
				return succeeded(component.Of(args[0]))
			}
		}
	case sema.Case:
		if !e.HasSubject {
			return firstBranch
		}
	default:
	}
	return nil
}

// firstBranch is CASE with no subject, given each condition and result, and then what ELSE gives.
func firstBranch(args []value.Value) (result value.Value, ok bool) {
	for ; len(args) > 1; args = args[2:] {
		if isTruth := value.TypeBool.Accepts(args[0].Kind()); !isTruth || args[0].Bool() {
			return args[1], isTruth
		}
	}
	return args[0], true
}
