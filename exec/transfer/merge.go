package transfer

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// changes reports whether a merge writes a cell over a stored value. An empty cell leaves it alone. So does 2.0 over 2,
// as it is the other cells of a file that decide which of them a cell is.
func changes(stored, cell value.Value) bool { return !cell.IsNull() && !value.Equivalent(stored, cell) }

// mergePlan is what a merge is to do with some of its rows.
type mergePlan struct {
	create, update []match
	mergeCounts
}

type mergeCounts struct {
	unchanged int
	ambiguous int // rows that fit several stored relationships
	keyless   int // rows that lack a key
}

func (c *mergeCounts) add(more mergeCounts) {
	c.unchanged, c.ambiguous, c.keyless = c.unchanged+more.unchanged, c.ambiguous+more.ambiguous, c.keyless+more.keyless
}

// mergeBytes is what matching takes for each row of a part.
const mergeBytes = 128

// merger is the state that the parts of a merge share.
type merger struct {
	*loader
	mergeCounts
	stored     *storage.Tx
	keys       []mergeKey
	undirected bool
	unmatched  *edgeRows // a row for each relationship to create
}

// mergeRelationships updates the relationships that the rows match, and creates the rest. If nothing differs, it writes
// nothing.
func (l *loader) mergeRelationships() error {
	m := &merger{loader: l, undirected: l.graph.Undirected(), unmatched: &edgeRows{Properties: records.Properties{Room: l.room}}}
	rows, err := l.joinEdges(l.edgeSets())
	if err != nil || len(rows.sources) == 0 {
		return err
	}
	if m.keys, err = l.makeKeys(rows); err != nil {
		return err
	}
	m.stored = l.tx.Freeze()
	m.unmatched.reserve(len(rows.sources))
	total := len(rows.sources)
	// The updates come first, since one may give up a unique value that a new relationship takes.
	err = l.tx.WriteInParts(l.ctx, func() error { return m.matchAll(rows) })
	if err == nil {
		err = l.create(m.unmatched, false)
	}
	m.report(total, len(rows.Columns))
	return l.locateEdge(err, rows)
}

func (m *merger) matchAll(rows *edgeRows) error {
	near := rows.sources
	if m.undirected {
		near = spill.Make[storage.NodeID](m.room, len(near))
		for row := range near {
			near[row] = min(rows.sources[row], rows.targets[row])
		}
	}
	cut := m.room.Cut(near, rows.rowBytes(mergeBytes))
	m.room.Hold(int64(cut.Bytes), heldForHubs)
	defer m.room.Release(int64(cut.Bytes))
	parts, err := rows.inParts(m.ctx, cut, near, m.hasUniqueRels())
	if err != nil {
		return err
	}
	if m.undirected {
		spill.Free(m.room, near)
	}
	for part := range parts {
		if !m.undirected { // otherwise rows with different sources may be one edge, so their order matters
			part = part.grouped(part.sources)
		}
		if err := m.matchPart(part); err != nil {
			return err
		}
	}
	return nil
}

// matchPart updates the relationships that a part's rows match, and notes those that are to be created.
func (m *merger) matchPart(part *edgeRows) error {
	rows := part.batch(m.tx)
	matches := &matcher{stored: m.stored, rows: rows, undirected: m.undirected}
	for _, key := range m.keys {
		matches.keys = append(matches.keys, key.of(rows))
	}
	settable := slices.DeleteFunc(slices.Clone(rows.Properties), func(c storage.RelColumn) bool {
		return slices.ContainsFunc(m.keys, func(key mergeKey) bool { return key.Key == c.Key })
	})
	starts := matches.groupBySegment()
	plans := make([]mergePlan, len(starts)-1)
	err := parallel.For(m.ctx, parallel.Workers(0), len(plans), func(_, i int) error {
		plans[i] = planMerge(matches, matches.matchSegment(starts[i], starts[i+1]), settable)
		return nil
	})
	if err != nil {
		return err
	}
	var updates [][]match
	for _, plan := range plans {
		m.add(plan.mergeCounts)
		m.UpdatedRelationships += len(plan.update)
		m.noteUnmatched(matches, plan.create, part.Columns)
		updates = append(updates, plan.update)
	}
	return m.updateMatched(matches, slices.Concat(updates...), settable)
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

// report counts what was done with some rows, and tells of each rule that settled what they left open.
func (m *merger) report(rows, columns int) {
	l := m.loader
	l.UnchangedRelationships = m.unchanged
	l.Repeats = rows - l.Relationships - l.UpdatedRelationships - m.unchanged
	advice := ""
	if columns > len(m.keys) {
		advice = "; to keep them apart, name a column that differs in --merge-on"
	}
	if m.undirected {
		l.notef("the edges are undirected, so a row also matches a relationship that points the other way")
	}
	if m.keyless > 0 {
		l.notef("%s a value for --merge-on, and can match only a relationship that lacks it too", rowsThat(m.keyless, "lack"))
	}
	if l.Repeats > 0 {
		l.notef("%s an earlier row, and the later wins%s", rowsThat(l.Repeats, "repeat"), advice)
	}
	if m.ambiguous > 0 {
		l.notef("%s several stored relationships, and only the newest is updated%s", rowsThat(m.ambiguous, "fit"), advice)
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

// noteUnmatched makes one row of each run. It points as the run's first row does.
func (m *merger) noteUnmatched(matches *matcher, runs []match, columns []*records.Column) {
	rows, first := matches.rows, len(m.unmatched.sources)
	for _, run := range runs {
		m.unmatched.add(rows.Sources[run.first.row], rows.Targets[run.first.row], rows.TypeOf(run.first.row))
	}
	for i, column := range rows.Properties {
		into := m.unmatched.Column(columns[i].Name)
		for j, run := range runs {
			into.Set(first+j, matches.latest(run, column))
		}
	}
}
