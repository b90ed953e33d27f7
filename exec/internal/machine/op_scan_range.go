package machine

import (
	"strings"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// rangeNodes is the nodes that a scan can limit itself to.
type rangeNodes struct {
	nodes []storage.NodeID
	found bool // otherwise there are too many to be worth listing
}

// rangeLister compiles the listing of a range or a prefix, which may be nil.
func (m *machine) rangeLister(op *plan.Seek) func() rangeNodes {
	const scannedForOneSought, soughtBeforeSampling = 40, 512
	if op == nil {
		return func() rangeNodes { return rangeNodes{} }
	}
	var nodes []storage.NodeID
	ends, keyID := m.rangeEnds(op), &m.names.keys.of(op.Index.Key)[0]
	return func() rangeNodes {
		from, to, possible := ends()
		nodes = nodes[:0]
		if !possible {
			return rangeNodes{found: true}
		}
		m.noteSeek(op, from)
		inRange := func(key value.Value) bool {
			alike := key.Kind() == from.Kind() || key.IsNumber() && from.IsNumber()
			return alike && value.Order(key, to) <= 0 && (op.Kind != plan.Prefix || strings.HasPrefix(key.Text(), from.Text()))
		}
		common := func() bool {
			return m.isCommon(*keyID, func(key value.Value) bool { return inRange(key) && value.Order(key, from) >= 0 })
		}
		for key, node := range m.tx.SeekFrom(op.Index.Name, from) {
			m.Poll()
			if !inRange(key) {
				break
			}
			nodes = append(nodes, node)
			if len(nodes) > m.tx.NodeCount()/scannedForOneSought+4 || len(nodes) == soughtBeforeSampling && common() {
				return rangeNodes{}
			}
		}
		return rangeNodes{sortedSet(nodes), true}
	}
}

// isCommon reports whether a sample shows that a good share of all nodes have a property that passes a test. That
// spares listing a fortieth of them to find out.
func (m *machine) isCommon(key storage.KeyID, passes func(value.Value) bool) bool {
	const samples, enough = 32, 6
	passed := 0
	for i := uint64(0); i < samples && passed < enough; i++ {
		if passes(m.tx.NodeProperty(storage.NodeID(i*uint64(m.tx.NodeLimit())/samples), key)) {
			passed++
		}
	}
	return passed == enough
}

// rangeEnds compiles the ends of a range. With no upper end, to is null, which comes after every value.
func (m *machine) rangeEnds(op *plan.Seek) func() (from, to value.Value, possible bool) {
	var lower, upper expr
	if op.Value != nil {
		lower = m.expr(op.Value)
	}
	if op.Upper != nil {
		upper = m.expr(op.Upper)
	}
	return func() (from, to value.Value, possible bool) {
		if upper != nil {
			to = upper()
			from = value.LeastLike(to)
		}
		if lower != nil {
			from = lower()
		}
		return from, to, !from.IsNull() && (upper == nil || !to.IsNull())
	}
}
