package exec

import (
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// deleter removes things. A node that still has relationships waits, since a later row or clause may delete them.
type deleter struct {
	*machine
	detach bool
	rels   []storage.Rel
}

func (m *machine) delete(op *sema.Delete, next sink) stage {
	d := &deleter{machine: m, detach: op.Detach}
	exprs, targets := m.exprs(op.Targets), make([]value.Value, len(op.Targets))
	retry := func(from int) {
		m.doomed = m.doomed[:from+len(slices.DeleteFunc(m.doomed[from:], m.deleteIfAlone))]
	}
	var before int // the nodes that were waiting for another operator
	return stage{
		open: func() { before = len(m.doomed) },
		push: func() bool {
			waiting := len(m.doomed)
			for i, target := range evaluate(targets, exprs) {
				d.remove(op.Targets[i].Source, target)
			}
			retry(waiting)
			return next()
		},
		flush: func() { retry(min(before, len(m.doomed))) },
	}
}

func (d *deleter) remove(at place, target value.Value) {
	d.poll()
	switch target.Kind() {
	case value.KindNull:
	case value.KindRel:
		d.removeRel(target.Rel())
	case value.KindNode:
		if node := target.Node(); d.detach {
			d.rels = d.tx.AppendRels(d.tx.AppendRels(d.rels[:0], node, storage.Out, nil), node, storage.In, nil)
			for _, rel := range d.rels {
				d.removeRel(rel)
			}
		}
		d.written.charge(nodeBytes)
		d.doomed = append(d.doomed, target.Node())
	case value.KindPath, value.KindList:
		for _, part := range target.List() {
			d.remove(at, part)
		}
	default:
		d.failType(at, value.TypeNode|value.TypeRel|value.TypePath, target)
	}
}

func (d *deleter) removeRel(rel storage.Rel) {
	if d.poll(); d.tx.RelExists(rel) {
		d.written.charge(relBytes)
		d.must(d.tx.DeleteRel(rel))
		d.counts.RelationshipsDeleted++
	}
}

func (m *machine) deleteIfAlone(node storage.NodeID) bool {
	alone := m.tx.Degree(node, storage.Out, nil)+m.tx.Degree(node, storage.In, nil) == 0
	if alone {
		m.deleteNode(node)
	}
	return alone
}

func (m *machine) deleteNode(node storage.NodeID) {
	if m.poll(); m.tx.NodeExists(node) {
		m.must(m.tx.DeleteNode(node))
		m.counts.NodesDeleted++
	}
}

// finishDeleting removes the nodes that are still waiting, or throws.
func (m *machine) finishDeleting() {
	for _, node := range m.doomed {
		m.deleteNode(node)
	}
	m.doomed = nil
}
