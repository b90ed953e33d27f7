package machine

import (
	"maps"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// seekRels gives the relationships that an index holds, in its order, unless a scan would find them sooner.
func (m *machine) seekRels(op *plan.SeekRels, following stage) stage {
	liveAfter := maps.Clone(m.live)
	var scan sink
	if op.Otherwise != nil {
		scan = m.pipelineInto(op.Otherwise, following)
	}
	liveForScan := m.live
	m.live = liveAfter
	ends := m.ends(&op.Ends, following.push).push
	cell := m.write(op.Element)
	ranges := m.ranges(&op.Seek)
	if scan != nil {
		maps.Copy(m.live, liveForScan)
	}
	prefersScan := func(sought []storage.Range) bool {
		if op.Scan().Split { // the parallel operator has chosen
			return !m.listed.found
		}
		return !m.holdsFewRels(op, sought)
	}
	return stage{push: func() bool {
		sought := ranges()
		if scan != nil && prefersScan(sought) {
			return scan()
		}
		for _, r := range sought {
			for v, rel := range m.tx.SeekRels(op.Index.Name, r) {
				m.Poll()
				*cell = value.Relationship(rel)
				if isAnswer(&op.Seek, &r, v) && !ends() {
					return false
				}
			}
		}
		return true
	}}
}

// holdsFewRels reports whether some ranges of an index are read sooner than the whole graph.
func (m *machine) holdsFewRels(op *plan.SeekRels, ranges []storage.Range) bool {
	const scannedForOneSought = 16
	count := 0
	for _, r := range ranges {
		m.Poll()
		count += m.tx.EstimateRange(op.Index.Name, r)
	}
	return count*scannedForOneSought <= m.tx.NodeCount()+m.tx.RelCount() && !m.executable.Settings.AlwaysWide
}

// isAnswer applies a seek's operators to a value in its range. The index's order ranks some values that they do not.
func isAnswer(op *plan.Seek, r *storage.Range, v value.Value) bool {
	return op.Kind != plan.Range || (op.Value == nil || value.Less(r.From, v, op.IncludesValue).Bool()) &&
		(op.Upper == nil || value.Less(v, r.To, op.IncludesUpper).Bool())
}

// indexChooser compiles the choice between an index and a parallel scan, given the operator that the scan starts with.
func (m *machine) indexChooser(first any) func() rangeNodes {
	op, isSeek := first.(*plan.SeekRels)
	if !isSeek {
		return m.rangeLister(first.(*plan.Scan).Within)
	}
	ranges := m.ranges(&op.Seek)
	return func() rangeNodes { return rangeNodes{found: m.holdsFewRels(op, ranges())} }
}
