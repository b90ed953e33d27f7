package machine

import (
	"slices"
	"sync"

	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/exec/internal/keytable"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
)

// joinTable holds the rows of a hash join's build side, chained by key. It lasts as long as the run.
type joinTable struct {
	keys        keytable.Table
	rows        charged.Rows
	first, last []int32 // by key
	next        []int32 // by row; 0 ends a chain
}

// add puts a row under a key that the table has numbered.
func (t *joinTable) add(key int, row []value.Value) {
	const linkBytes = charged.AppendGrowth * 8
	number := int32(t.rows.Count)
	t.rows.Add(row)
	t.rows.Charge(linkBytes)
	t.next = append(t.next, 0)
	if key == len(t.first) {
		t.first, t.last = append(t.first, number), append(t.last, number)
	} else {
		t.next[t.last[key]], t.last[key] = number, number
	}
}

// each restores each row that has the key and calls visit, until that returns false.
func (t *joinTable) each(key []value.Value, to cells, visit sink) bool {
	number := t.keys.Find(key)
	if number < 0 {
		return true
	}
	for row := t.first[number]; ; {
		to.restore(t.rows.At(int(row)))
		if !visit() {
			return false
		}
		row = t.next[row]
		if row == 0 {
			return true
		}
	}
}

// joiner builds and probes a joinTable.
type joiner struct {
	*machine
	op           *plan.HashJoin
	cells        cells
	keys, probes []expr
	key, probe   []value.Value
	build        func()
	table        *joinTable
}

// scansBeforeHashing is about how many scans cost as much as building a table. Until then the join just scans.
const scansBeforeHashing = 16

func (m *machine) hashJoin(op *plan.HashJoin, next stage) stage {
	scan := m.pipelineInto(op.Build, next)
	join := m.joinRows
	if op.TracksWrites {
		join = m.joinChangingNodes
	}
	probe, scans := join(op, next.push), 0
	m.resets = append(m.resets, func() { scans = 0 })
	return stage{push: func() bool {
		scans++
		if scans <= scansBeforeHashing && !m.executable.Settings.AlwaysHash {
			return scan()
		}
		return probe()
	}}
}

// joinRows compiles the probing of a join over a graph that does not change.
func (m *machine) joinRows(op *plan.HashJoin, next sink) sink {
	j := &joiner{machine: m, op: op, cells: m.readAll(op.Slots), keys: m.exprs(op.Keys)}
	j.key, j.probe = make([]value.Value, len(op.Keys)), make([]value.Value, len(op.Keys))
	row := make([]value.Value, len(j.cells))
	j.build = m.pipeline(op.Build, func() bool {
		if key := j.keyNumber(); key >= 0 {
			j.table.add(key, j.cells.save(row[:0]))
		}
		return true
	})
	j.probes = m.exprs(op.Probes)
	visit := then(m.Poll, next).push
	m.resets = append(m.resets, func() { j.table = nil })
	return func() bool { return j.shared().each(evaluate(j.probe, j.probes), j.cells, visit) }
}

// keyNumber numbers the current row's key, or returns -1 if it can equal nothing.
func (j *joiner) keyNumber() int {
	if slices.ContainsFunc(evaluate(j.key, j.keys), value.Value.IsNull) {
		return -1
	}
	number, _ := j.table.keys.Add(j.key)
	return number
}

// shared returns the table, which the first thread to need it builds.
func (j *joiner) shared() *joinTable {
	if j.table == nil {
		once, _ := j.joins.LoadOrStore(j.op, sync.OnceValue(func() *joinTable {
			j.table = &joinTable{keys: keytable.New(&j.budget, len(j.keys)), rows: j.budget.NewRows(len(j.cells))}
			j.build()
			return j.table
		}))
		j.table = once.(func() *joinTable)()
	}
	return j.table
}
