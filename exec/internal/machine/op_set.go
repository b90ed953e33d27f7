package machine

import (
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// set compiles a clause's changes, which must keep values unique together only once all of them are made.
func (m *machine) set(op *sema.Set) func() {
	changes := inSequence(mapEach(op.Changes, m.change))
	if len(op.Changes) == 0 {
		return changes
	}
	write := func() error {
		changes()
		return nil
	}
	return func() { m.mustAt(op.Changes[0].Source, m.tx.WriteTogether(write)) }
}

func (m *machine) change(c sema.Change) func() {
	target, key, given := m.expr(c.Target), m.expr(c.Key), m.expr(c.Value)
	item := c.Source
	accepts := value.TypeEntity
	if item.Kind == ast.AddLabels || item.Kind == ast.RemoveLabels {
		accepts = value.TypeNode
	}
	return func() {
		subject := target()
		if subject.IsNull() {
			return
		}
		if !accepts.Accepts(subject.Kind()) {
			m.failType(item, accepts, subject)
		}
		switch item.Kind {
		case ast.SetProperty, ast.RemoveProperty:
			name := key()
			if name.Kind() != value.KindString {
				m.failType(c.Key.Source, value.TypeString, name)
			}
			m.setProperty(item, subject, name.Text(), given())
		case ast.ReplaceProperties, ast.MergeProperties:
			m.setProperties(item, subject, given())
		case ast.AddLabels, ast.RemoveLabels:
			m.setLabels(item, subject.Node(), m.labelsToSet(item, given()))
		}
	}
}

// setProperty sets a property of a node or relationship or, if v is null, removes it.
func (m *machine) setProperty(at place, subject value.Value, name string, v value.Value) {
	key, known := m.tx.Key(name)
	if !known && v.IsNull() {
		return
	} else if !known {
		key = m.makeKey(name)
	}
	var old value.Value
	var err error
	if subject.Kind() == value.KindNode {
		old, err = m.tx.SetNodeProperty(subject.Node(), key, v)
		m.noteWrite(subject.Node())
	} else {
		old, err = m.tx.SetRelProperty(subject.Rel(), key, v)
	}
	m.mustAt(at, err)
	if !v.IsNull() || !old.IsNull() {
		m.counts.PropertiesSet++
	}
	m.written.Charge(propertyBytes + max(v.ContentBytes()-old.ContentBytes(), 0))
}

func (m *machine) setProperties(item *ast.SetItem, subject, given value.Value) {
	if given.IsNull() {
		m.failType(item, value.TypeMap, given)
	}
	properties, err := m.env.Properties(given)
	m.mustAt(item, err)
	if item.Kind == ast.ReplaceProperties {
		old, err := m.env.PropertiesUnnoticed(subject)
		m.mustAt(item, err)
		for _, field := range old.Fields() {
			if _, kept := properties.Get(field.Key); !kept {
				m.setProperty(item, subject, field.Key, value.Null)
			}
		}
	}
	for _, field := range properties.Fields() {
		m.setProperty(item, subject, field.Key, field.Value)
	}
}

// labelsToSet returns the labels that an item spells out, or else those that it computed: a string or a list of them.
func (m *machine) labelsToSet(item *ast.SetItem, computed value.Value) []string {
	if item.Value == nil {
		return item.Labels
	}
	labels := []value.Value{computed}
	if computed.Kind() == value.KindList {
		labels = computed.List()
	}
	return mapEach(labels, func(label value.Value) string {
		if label.Kind() != value.KindString {
			m.failType(item.Value, value.TypeString, label)
		}
		if label.Text() == "" {
			m.fail(item.Value, diag.BadOption("a label cannot be empty"))
		}
		return label.Text()
	})
}

func (m *machine) setLabels(item *ast.SetItem, node storage.NodeID, labels []string) {
	apply, count := m.tx.AddLabel, &m.counts.LabelsAdded
	if item.Kind == ast.RemoveLabels {
		apply, count = m.tx.RemoveLabel, &m.counts.LabelsRemoved
	}
	for _, name := range labels {
		if _, known := m.tx.Label(name); !known && item.Kind == ast.RemoveLabels {
			continue
		}
		changed, err := apply(node, m.makeLabel(name))
		m.mustAt(item, err)
		if changed {
			*count++
			m.noteWrite(node)
		}
	}
}
