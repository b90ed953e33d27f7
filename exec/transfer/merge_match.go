package transfer

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// matcher finds the relationship that each row of a merge stands for. It sorts the rows by their ends, type and keys,
// and then reads the stored relationships between each pair of ends once, however many rows or parallels the pair has.
type matcher struct {
	stored     *storage.Tx
	rows       storage.RelBatch
	keys       []mergeKey
	undirected bool
	sorted     []sortedRow
}

type sortedRow struct {
	near, far storage.NodeID // the source and target or, without direction, the lower end and the higher
	rowKey
}

// rowKey is a row and the hash of its type and keys, which settles most comparisons without reading them.
type rowKey struct{ row, hash uint32 }

// match is a run of sorted rows that stand for one relationship.
type match struct {
	from, to uint32
	first    rowKey
	rel      storage.Rel
	matched  uint32 // the stored relationships that fit the rows, of which rel is the newest
}

// groupBySegment fills sorted a segment of nodes at a time, and returns where the segments that have rows start.
func (m *matcher) groupBySegment() (starts []int) {
	near, far := m.rows.Sources, m.rows.Targets
	if m.undirected {
		near, far = slices.Clone(near), slices.Clone(far)
		for row := range near {
			near[row], far[row] = min(near[row], far[row]), max(near[row], far[row])
		}
	}
	order := m.stored.OrderBySegment(near)
	m.sorted = make([]sortedRow, len(near))
	for row, node := range near {
		m.sorted[order.Next(node)] = sortedRow{node, far[row], rowKey{row: uint32(row)}}
	}
	return order.Starts
}

func compareEnds(a, b sortedRow) int {
	return cmp.Compare(uint64(a.near)<<32|uint64(a.far), uint64(b.near)<<32|uint64(b.far))
}

// hash sums up a type and the keys, which at reads.
func (m *matcher) hash(t storage.TypeID, at func(key mergeKey) value.Value) uint32 {
	hash := value.MixHash(0, uint64(t))
	for _, key := range m.keys {
		hash = value.MixHash(hash, value.Hash(at(key)))
	}
	return uint32(hash >> 32)
}

// compareKeys orders two rows that have the same ends.
func (m *matcher) compareKeys(a, b rowKey) int {
	if a.hash != b.hash {
		return cmp.Compare(a.hash, b.hash)
	}
	return m.compareValues(m.rows.TypeOf(a.row), cellsOf(a.row), b.row)
}

// compareValues orders a type and the keys, which at reads, against those of a row.
func (m *matcher) compareValues(t storage.TypeID, at func(key mergeKey) value.Value, row uint32) int {
	order := cmp.Compare(t, m.rows.TypeOf(row))
	for i := 0; i < len(m.keys) && order == 0; i++ {
		order = value.Order(at(m.keys[i]), m.keys[i].At(int(row)))
	}
	return order
}

func cellsOf(row uint32) func(mergeKey) value.Value {
	return func(key mergeKey) value.Value { return key.At(int(row)) }
}

// matchSegment sorts a segment's rows, and returns their matches.
func (m *matcher) matchSegment(from, to int) []match {
	for i, e := range m.sorted[from:to] {
		m.sorted[from+i].hash = m.hash(m.rows.TypeOf(e.row), cellsOf(e.row))
	}
	slices.SortFunc(m.sorted[from:to], func(a, b sortedRow) int {
		if order := compareEnds(a, b); order != 0 {
			return order
		}
		return cmp.Or(m.compareKeys(a.rowKey, b.rowKey), cmp.Compare(a.row, b.row))
	})
	matches := make([]match, 0, to-from)
	pair := pairMatcher{matcher: m}
	for from < to {
		pair.runs = pair.runs[:0]
		for ends := m.sorted[from]; from < to && compareEnds(ends, m.sorted[from]) == 0; from++ {
			if len(pair.runs) == 0 || m.compareKeys(m.sorted[from-1].rowKey, m.sorted[from].rowKey) != 0 {
				pair.runs = append(pair.runs, match{from: uint32(from), first: m.sorted[from].rowKey})
			}
			pair.runs[len(pair.runs)-1].to = uint32(from + 1)
		}
		pair.match()
		matches = append(matches, pair.runs...)
	}
	return matches
}

// pairMatcher matches the rows between one pair of ends. Its slices are reused for the next pair.
type pairMatcher struct {
	*matcher
	runs, reversed []match
	rels           []storage.Rel
}

// match finds the runs' relationships, and leaves the runs in the order of the files, in which they are to be created.
func (p *pairMatcher) match() {
	ends := p.sorted[p.runs[0].from]
	p.reversed = p.reversed[:0]
	if p.undirected && ends.near != ends.far {
		p.reversed = append(p.reversed, p.runs...)
		p.assign(p.reversed, ends.far, ends.near)
	}
	p.assign(p.runs, ends.near, ends.far)
	for i, backward := range p.reversed {
		switch forward := &p.runs[i]; {
		case backward.matched == 0:
		case forward.matched == 0:
			*forward = backward
		default:
			p.splitByDirection(forward, &backward)
			p.runs = append(p.runs, backward)
		}
	}
	if len(p.runs) > 1 {
		p.runs = slices.DeleteFunc(p.runs, func(run match) bool { return run.from == run.to })
		slices.SortFunc(p.runs, func(a, b match) int { return cmp.Compare(a.first.row, b.first.row) })
	}
}

// assign gives the relationships between two ends, oldest first, to the runs of rows that they fit.
func (p *pairMatcher) assign(runs []match, source, target storage.NodeID) {
	p.rels = p.stored.AppendRelsBetween(p.rels[:0], source, target, nil)
	slices.SortFunc(p.rels, func(a, b storage.Rel) int { return cmp.Compare(p.stored.RelSerial(a.ID), p.stored.RelSerial(b.ID)) })
	for _, rel := range p.rels {
		at := func(key mergeKey) value.Value { return key.identity(p.stored.RelProperty(rel.ID, key.Key)) }
		hash := p.hash(rel.Type, at)
		i, found := sort.Find(len(runs), func(i int) int {
			if hash != runs[i].first.hash {
				return cmp.Compare(hash, runs[i].first.hash)
			}
			return p.compareValues(rel.Type, at, runs[i].first.row)
		})
		if found {
			runs[i].rel = rel
			runs[i].matched++
		}
	}
}

// splitByDirection shares undirected rows between two stored relationships that point opposite ways. Each gets the
// rows that are written as it points, which may be none.
func (m *matcher) splitByDirection(forward, backward *match) {
	run := m.sorted[forward.from:forward.to]
	slices.SortStableFunc(run, func(a, b sortedRow) int { return cmp.Compare(m.rows.Sources[a.row], m.rows.Sources[b.row]) })
	forward.to = forward.from + uint32(sort.Search(len(run), func(i int) bool { return m.rows.Sources[run[i].row] != run[i].near }))
	backward.from = forward.to
}

// latest returns the last value that a match's rows have in a column, or null.
func (m *matcher) latest(run match, column storage.RelColumn) value.Value {
	for _, e := range slices.Backward(m.sorted[run.from:run.to]) {
		if v := column.At(int(e.row)); !v.IsNull() {
			return v
		}
	}
	return value.Null
}
