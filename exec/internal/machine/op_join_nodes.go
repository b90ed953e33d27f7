package machine

import (
	"slices"

	"github.com/cgdb/cgdb/exec/internal/keytable"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// nodeJoiner is the hash join over nodes that are being written, which spares MERGE an index. A node is added under
// each key that it comes to have and never removed, which the filter after the join makes up for.
type nodeJoiner struct {
	*machine
	cell         *value.Value
	labels       []storage.LabelID
	keys, probes []expr
	key          []value.Value
	build        func()

	table   *keytable.Nodes  // nil until it is needed
	written []storage.NodeID // since the table was last brought up to date
	found   []storage.NodeID
}

// joinChangingNodes compiles the probing of a join whose Build is a lone scan.
func (m *machine) joinChangingNodes(op *plan.HashJoin, next sink) sink {
	scan := op.Build[0].Op.(*plan.Scan)
	j := &nodeJoiner{machine: m, cell: m.read(scan.Node), labels: m.names.labels.of(scan.Labels...), keys: m.exprs(op.Keys)}
	j.key = make([]value.Value, len(j.keys))
	j.build = m.pipeline(op.Build, then(j.add, wantsMore).push)
	j.probes = m.exprs(op.Probes)
	m.nodeJoiners = append(m.nodeJoiners, j)
	m.resets = append(m.resets, func() {
		j.table, j.written, j.found = nil, nil, nil
		clear(j.key)
	})
	return func() bool {
		j.catchUp()
		j.found = j.table.Append(j.found[:0], evaluate(j.key, j.probes))
		j.found = slices.DeleteFunc(j.found, func(node storage.NodeID) bool { return !j.fits(node) })
		return m.pushNodes(j.cell, sortedSet(j.found), next)
	}
}

func (j *nodeJoiner) fits(node storage.NodeID) bool {
	if len(j.labels) == 0 {
		return j.tx.NodeExists(node)
	}
	return j.nodeHas(node, j.labels) // a deleted node has no labels
}

// add files the current node under its key, unless that can equal nothing.
func (j *nodeJoiner) add() {
	if !slices.ContainsFunc(evaluate(j.key, j.keys), value.Value.IsNull) {
		j.table.Add(j.key, j.cell.Node())
	}
}

func (j *nodeJoiner) catchUp() {
	if j.table == nil {
		j.table = keytable.NewNodes(&j.budget)
		j.build()
	}
	for _, node := range j.written {
		if j.fits(node) {
			*j.cell = value.Node(node)
			j.add()
		}
	}
	j.written = j.written[:0]
}

// forget drops the table, so that it is built again.
func (j *nodeJoiner) forget() {
	if j.table != nil {
		j.table.Release()
	}
	j.table, j.written = nil, nil
}

// noteWrite tells the joins of a write to a node.
func (m *machine) noteWrite(node storage.NodeID) {
	for _, j := range m.nodeJoiners {
		switch count := len(j.written); {
		case j.table == nil || count > 0 && j.written[count-1] == node:
		case count > int(m.tx.NodeLimit()): // building again costs less than catching up
			j.forget()
		default:
			j.written = append(j.written, node)
		}
	}
}

// noteUnknownWrites follows a procedure that writes, which does not tell to which nodes.
func (m *machine) noteUnknownWrites() {
	for _, j := range m.nodeJoiners {
		j.forget()
	}
}
