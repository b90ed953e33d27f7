package machine

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// fewWrites is the count below which the store's bulk writes do not repay their start.
const fewWrites = 64

// deleter gathers what is to go, since the store removes many things at once far faster than one by one.
type deleter struct {
	*machine
	detach bool
	nodes  []storage.NodeID
	rels   []storage.Rel
}

func (m *machine) delete(op *plan.Delete, next sink) stage {
	d := &deleter{machine: m, detach: op.Detach}
	exprs, targets := m.exprs(op.Targets), make([]value.Value, len(op.Targets))
	return stage{
		push: func() bool {
			for i, target := range evaluate(targets, exprs) {
				d.gather(op.Targets[i].Source, target)
			}
			if !op.Bulk {
				d.finish()
			}
			return next()
		},
		flush: d.finish,
	}
}

func (d *deleter) gather(at place, target value.Value) {
	d.Poll()
	switch target.Kind() {
	case value.KindNull:
	case value.KindRel:
		d.rels = append(d.rels, target.Rel())
	case value.KindNode:
		node := target.Node()
		if len(d.nodes) > 0 && d.nodes[len(d.nodes)-1] == node {
			return
		}
		d.written.Charge(nodeBytes)
		d.nodes = append(d.nodes, node)
		if d.detach {
			d.rels = d.tx.AppendRels(d.tx.AppendRels(d.rels, node, storage.Out, nil), node, storage.In, nil)
		}
	case value.KindPath, value.KindList:
		for _, part := range target.List() {
			d.gather(at, part)
		}
	default:
		d.failType(at, value.TypeEntity|value.TypePath, target)
	}
	if len(d.rels) > d.batchRels() {
		d.deleteRels()
	}
}

// batchRels is how many relationships are gathered before they go. Each takes about 100 bytes while it is deleted, and
// that may be a quarter of the statement's memory.
func (d *deleter) batchRels() int {
	const most, bytesEach, share = 4 << 20, 100, 4
	if limit := d.env.Memory; limit > 0 {
		return int(min(max(limit/share/bytesEach, fewWrites), most))
	}
	return most
}

func (d *deleter) deleteRels() {
	before := d.tx.RelCount()
	if len(d.rels) >= fewWrites {
		for batch := range slices.Chunk(d.rels, 2*d.batchRels()) { // a hub's come all at once
			_, err := d.tx.DeleteRels(d.ctx, batch)
			d.must(err)
		}
	} else {
		for _, rel := range d.rels {
			d.must(d.tx.DeleteRel(rel))
		}
	}
	for i := 0; i < len(d.rels) && len(d.pendingDeletes) > 0; i++ {
		d.reconsider(d.rels[i].Source)
		d.reconsider(d.rels[i].Target)
	}
	d.rels = d.rels[:0]
	d.counts.RelationshipsDeleted += before - d.tx.RelCount()
	d.written.Charge(int64(before-d.tx.RelCount()) * propertyBytes)
}

// reconsider gathers again a node that is waiting, since it may have lost its last relationship.
func (d *deleter) reconsider(node storage.NodeID) {
	if d.pendingDeletes[node] {
		delete(d.pendingDeletes, node)
		d.nodes = append(d.nodes, node)
	}
}

// finish removes what has been gathered. A node that still has relationships waits, since a later row or clause may
// delete them.
func (d *deleter) finish() {
	d.deleteRels()
	alone := slices.DeleteFunc(sortedSet(d.nodes), func(node storage.NodeID) bool {
		d.Poll()
		linked := d.hasRels(node)
		if linked {
			d.deferDelete(node)
		}
		return linked
	})
	d.deleteNodes(alone)
	d.nodes, d.rels = nil, nil
}

func (m *machine) deferDelete(node storage.NodeID) {
	if m.pendingDeletes == nil {
		m.pendingDeletes = map[storage.NodeID]bool{}
	}
	m.pendingDeletes[node] = true
}

func (m *machine) hasRels(node storage.NodeID) bool {
	return m.tx.Degree(node, storage.Out, nil)+m.tx.Degree(node, storage.In, nil) > 0
}

// deleteNodes removes nodes that are in order and have no relationships.
func (m *machine) deleteNodes(nodes []storage.NodeID) {
	nodes = slices.DeleteFunc(nodes, func(node storage.NodeID) bool { return !m.tx.NodeExists(node) })
	for _, key := range m.tx.CommonNodeKeys() {
		if len(nodes) >= fewWrites && m.tx.NodeKeyCount(key) > 0 {
			_, err := m.tx.SetNodeProperties(m.ctx, key, nodes, func(int) value.Value { return value.Null })
			m.must(err)
		}
	}
	for _, node := range nodes {
		m.Poll()
		m.must(m.tx.DeleteNode(node))
	}
	m.counts.NodesDeleted += len(nodes)
}

// finishDeleting removes the nodes that are still waiting, or throws.
func (m *machine) finishDeleting() {
	if len(m.pendingDeletes) == 0 {
		return
	}
	nodes := slices.Sorted(maps.Keys(m.pendingDeletes))
	if i := slices.IndexFunc(nodes, m.hasRels); i >= 0 {
		m.must(m.tx.DeleteNode(nodes[i])) // refused while the node has the properties that name it
	}
	m.deleteNodes(nodes) // a procedure deleted their relationships
	m.pendingDeletes = nil
}
