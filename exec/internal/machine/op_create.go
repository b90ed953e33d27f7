package machine

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// About what a transaction holds in memory for each write.
const (
	nodeBytes     = 8
	relBytes      = 64
	propertyBytes = 16
	nameBytes     = 4 << 10 // a new key has a column
)

// create compiles the making of a pattern. When merging, a null property is an error.
func (m *machine) create(op *sema.Create, merging bool) func() {
	actions := make([]func(), len(op.Elements)+1)
	actions[len(op.Elements)] = m.bindings(op.Paths)
	for i := len(op.Elements) - 1; i >= 0; i-- {
		actions[i] = m.createElement(op.Elements[i], merging)
	}
	return inSequence(actions)
}

func (m *machine) createElement(e *sema.Element, merging bool) func() {
	cell := m.write(e.Slot)
	create := m.createNode
	if e.Rel != nil {
		m.read(e.Rel.From)
		m.read(e.Rel.To)
		create = m.createRel
	}
	properties := m.newProperties(e.Properties)
	return func() {
		m.Poll()
		given := properties()
		*cell = create(e)
		for _, field := range given {
			if merging && field.Value.IsNull() {
				m.fail(e.At, diag.New(diag.Semantic, "MergeReadOwnWrites", "cannot merge on the property %s, which is null", field.Key))
			}
			m.setProperty(e.At, *cell, field.Key, field.Value)
		}
	}
}

// newProperties compiles the properties of a new element, which may be absent. The fields last until the next call.
func (m *machine) newProperties(e *sema.Expr) func() []value.Field {
	if e == nil {
		return func() []value.Field { return nil }
	}
	if e.Kind == sema.Map {
		return m.literalFields(e)
	}
	compute := m.expr(e)
	return func() []value.Field {
		given := compute()
		if !value.TypeMap.Accepts(given.Kind()) {
			m.failType(e.Source, value.TypeMap, given)
		}
		return given.Fields()
	}
}

// literalFields computes the fields of a map that is written out, without making a map for each row.
func (m *machine) literalFields(e *sema.Expr) func() []value.Field {
	exprs, values := m.exprs(e.Args), make([]value.Value, len(e.Args))
	numbered := make([]value.Field, len(e.Names))
	for i, name := range e.Names {
		numbered[i] = value.Field{Key: name, Value: value.Int(int64(i))}
	}
	numbered = value.Map(numbered).Fields() // in a map's order, and with no key twice
	fields := slices.Clone(numbered)
	m.resets = append(m.resets, func() {
		clear(values)
		copy(fields, numbered)
	})
	return func() []value.Field {
		held := m.budget.NewAccount()
		for i, compute := range exprs {
			values[i] = compute()
			if len(values[i].List()) > 0 || len(values[i].Text()) > shortText {
				held.ChargeContents(values[i])
			}
		}
		held.Release()
		for i := range fields {
			fields[i].Value = values[numbered[i].Value.Int()]
		}
		return fields
	}
}

// shortText is the length of a string that is not worth charging for while it is passed on.
const shortText = 256

func (m *machine) createNode(e *sema.Element) value.Value {
	m.written.Charge(nodeBytes)
	node, err := m.tx.CreateNode(mapEach(e.Labels, m.makeLabel))
	m.mustAt(e.At, err)
	m.noteWrite(node)
	m.counts.NodesCreated++
	m.counts.LabelsAdded += len(m.tx.Labels(node))
	return value.Node(node)
}

func (m *machine) createRel(e *sema.Element) value.Value {
	end := func(slot sema.Slot) storage.NodeID {
		if m.row[slot].Kind() != value.KindNode {
			m.failType(e.At, "a node at each end of the relationship", m.row[slot])
		}
		return m.row[slot].Node()
	}
	source, target := end(e.Rel.From), end(e.Rel.To)
	if e.Rel.Direction == ast.Left {
		source, target = target, source
	}
	m.written.Charge(relBytes)
	rel, err := m.tx.CreateRel(source, target, m.makeType(e.Rel.Types[0]))
	m.mustAt(e.At, err)
	m.counts.RelationshipsCreated++
	return value.Relationship(rel)
}
