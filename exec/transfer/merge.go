package transfer

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// changes reports whether a merge writes a cell over a stored value. An empty cell leaves it alone. So does 2.0 over 2,
// as it is the other cells of a file that decide which of them a cell is.
func changes(stored, cell value.Value) bool { return !cell.IsNull() && !value.Equivalent(stored, cell) }

// mergePlan is what a merge is to do with some of its rows.
type mergePlan struct {
	create, update []match
	unchanged      int
	ambiguous      int // rows that fit several stored relationships
	keyless        int // rows that lack a key
}

// mergeRelationships updates the relationships that the rows match, and creates the rest. If nothing differs, it writes
// nothing.
func (l *loader) mergeRelationships() error {
	undirected := l.graph.Undirected()
	rows, keys, err := l.joinEdges()
	if err != nil || len(rows.Sources) == 0 {
		return err
	}
	m := &matcher{stored: l.tx.Freeze(), rows: rows, keys: keys, undirected: undirected}
	settable := slices.DeleteFunc(slices.Clone(rows.Properties), func(c storage.RelColumn) bool {
		return slices.ContainsFunc(keys, func(key mergeKey) bool { return key.Key == c.Key })
	})
	starts := m.groupBySegment()
	plans := make([]mergePlan, len(starts)-1)
	err = parallel.For(l.ctx, parallel.Workers(0), len(plans), func(_, i int) error {
		plans[i] = planMerge(m, m.matchSegment(starts[i], starts[i+1]), settable)
		return nil
	})
	if err != nil {
		return err
	}
	plan := joinPlans(plans)
	l.reportMerge(m, plan)
	// The updates come first, since one may give up a unique value that a new relationship takes.
	if err := l.updateMatched(m, plan.update, settable); err != nil {
		return l.locateEdge(err, rows)
	}
	return l.locateEdge(l.createUnmatched(m, plan.create), rows)
}

func planMerge(m *matcher, matches []match, settable []storage.RelColumn) (plan mergePlan) {
	for _, run := range matches {
		rows := int(run.to - run.from)
		if run.matched > 1 {
			plan.ambiguous += rows
		}
		if slices.ContainsFunc(m.keys, func(key mergeKey) bool { return key.At(int(run.first.row)).IsNull() }) {
			plan.keyless += rows
		}
		differs := func(c storage.RelColumn) bool {
			return changes(m.stored.RelProperty(run.rel.ID, c.Key), m.latest(run, c))
		}
		switch {
		case run.matched == 0:
			plan.create = append(plan.create, run)
		case slices.ContainsFunc(settable, differs):
			plan.update = append(plan.update, run)
		default:
			plan.unchanged++
		}
	}
	return plan
}

func joinPlans(plans []mergePlan) (all mergePlan) {
	var creates, updates [][]match
	for _, plan := range plans {
		creates, updates = append(creates, plan.create), append(updates, plan.update)
		all.unchanged += plan.unchanged
		all.ambiguous += plan.ambiguous
		all.keyless += plan.keyless
	}
	all.create, all.update = slices.Concat(creates...), slices.Concat(updates...)
	return all
}

// reportMerge counts what the plan does, and tells of each rule that settled what the rows left open.
func (l *loader) reportMerge(m *matcher, plan mergePlan) {
	l.Relationships, l.UpdatedRelationships, l.UnchangedRelationships = len(plan.create), len(plan.update), plan.unchanged
	l.Repeats = len(m.sorted) - len(plan.create) - len(plan.update) - plan.unchanged
	advice := ""
	if len(m.rows.Properties) > len(m.keys) {
		advice = "; to keep them apart, name a column that differs in --merge-on"
	}
	if m.undirected {
		l.notef("the edges are undirected, so a row also matches a relationship that points the other way")
	}
	if plan.keyless > 0 {
		l.notef("%s a value for --merge-on, and can match only a relationship that lacks it too", rowsThat(plan.keyless, "lack"))
	}
	if l.Repeats > 0 {
		l.notef("%s an earlier row, and the later wins%s", rowsThat(l.Repeats, "repeat"), advice)
	}
	if plan.ambiguous > 0 {
		l.notef("%s several stored relationships, and only the newest is updated%s", rowsThat(plan.ambiguous, "fit"), advice)
	}
}

func (l *loader) updateMatched(m *matcher, runs []match, settable []storage.RelColumn) error {
	slices.SortFunc(runs, func(a, b match) int { return cmp.Compare(a.rel.ID, b.rel.ID) })
	rels := make([]storage.Rel, len(runs))
	for i, run := range runs {
		rels[i] = run.rel
	}
	var properties []storage.RelColumn
	for _, column := range settable {
		at := func(i int) value.Value {
			stored, cell := m.stored.RelProperty(rels[i].ID, column.Key), m.latest(runs[i], column)
			if changes(stored, cell) {
				return cell
			}
			return stored
		}
		properties = append(properties, storage.RelColumn{Key: column.Key, At: at})
	}
	return l.tx.SetRelProperties(l.ctx, rels, properties)
}

// createUnmatched makes one relationship of each run. It points as the run's first row does.
func (l *loader) createUnmatched(m *matcher, runs []match) error {
	count := len(runs)
	batch := storage.RelBatch{Sources: make([]storage.NodeID, count), Targets: make([]storage.NodeID, count), Types: make([]storage.TypeID, count)}
	for i, run := range runs {
		row := run.first.row
		batch.Sources[i], batch.Targets[i], batch.Types[i] = m.rows.Sources[row], m.rows.Targets[row], m.rows.TypeOf(row)
		if batch.Sources[i] == batch.Targets[i] {
			l.Loops++
		}
	}
	for _, column := range m.rows.Properties {
		at := func(i int) value.Value { return m.latest(runs[i], column) }
		batch.Properties = append(batch.Properties, storage.RelColumn{Key: column.Key, At: at})
	}
	return l.tx.CreateRels(l.ctx, batch)
}
