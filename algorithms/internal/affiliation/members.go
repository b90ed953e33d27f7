package affiliation

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

const (
	// fewestMembers is the size of the smallest community.
	fewestMembers = 3
	// Besides its main community, a node is in those that explain this share of what the main one does...
	shareOfMain = 0.55
	// ...and those in which it has this share of the strength at the end of a typical edge.
	shareOfTypical = 0.3
)

// evidence is what speaks for one entry of a row.
type evidence struct {
	edges float64 // how many of the node's edges it explains
	worth float64 // how much likelihood it adds
}

// memberships appends the entries of a row that are strong enough to make the node a member. A fixed threshold on
// the strength will not do: it takes in every hub, and leaves out the nodes of low degree.
func (s *solver) memberships(dst []entry, own row, neighbors []row) []entry {
	if len(own.entries) <= 1 {
		return append(dst, own.entries...)
	}
	s.load(own, neighbors)
	s.chosen, s.evidence = s.chosen[:0], s.evidence[:0]
	for slot := range own.entries {
		s.chosen = append(s.chosen, int32(slot))
	}
	s.group()
	var main float64
	for slot := range own.entries {
		c, edges := &s.coordinates[slot], 0.0
		for _, t := range s.own[c.from:c.to] {
			edges += c.strength * float64(t.strength) / s.pairs[t.neighbor].rate
		}
		s.evidence = append(s.evidence, evidence{edges, s.worth(c, c.strength)})
		main = max(main, edges)
	}
	for slot, e := range own.entries {
		found := s.evidence[slot]
		strong := found.edges >= shareOfMain*main || float64(e.strength)*s.sums[e.column] >= shareOfTypical*s.squares[e.column]
		if found.edges == main || strong && found.worth >= s.chanceGain {
			dst = append(dst, e)
		}
	}
	return dst
}

// Communities returns the members of each column and their strengths. It first drops the columns that have too few
// members or just the same ones as another, so that community i is column i.
func (m *Model) Communities(ctx context.Context) (cluster.Cover, [][]float64, error) {
	memberships := alloc.Make[row](len(m.rows))
	for _, w := range m.workers {
		w.entries = w.entries[:0]
	}
	err := parallel.Ranges(ctx, m.Workers, len(m.rows), 128, func(worker, from, to int) error {
		w := m.workers[worker]
		for v := from; v < to; v++ {
			first := len(w.entries)
			w.entries = w.memberships(w.entries, m.rows[v], m.gather(w, uint32(v)))
			memberships[v].entries = w.entries[first:]
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	original := alloc.Make[row](len(m.rows))
	for v, number := range m.numbers {
		original[v] = memberships[number]
	}
	all := transpose(original, len(m.sums))
	into := alloc.Make[uint32](len(all))
	byMembers := cluster.Identity(len(all))
	slices.SortStableFunc(byMembers, func(a, b uint32) int { return slices.Compare(all[a].nodes, all[b].nodes) })
	for i, c := range byMembers {
		into[c] = c
		if len(all[c].nodes) < fewestMembers || i > 0 && slices.Equal(all[c].nodes, all[byMembers[i-1]].nodes) {
			into[c] = none
		}
	}
	cover, strengths := cluster.Cover{}, [][]float64{}
	for c, members := range all {
		if into[c] != none {
			cover, strengths = append(cover, members.nodes), append(strengths, members.strengths)
		}
	}
	m.combine(into)
	m.calibrate()
	return cover, strengths, nil
}

// column is the nodes that have a strength in one community, in increasing order.
type column struct {
	nodes     []uint32
	strengths []float64
}

func transpose(rows []row, count int) []column {
	sizes := alloc.Make[int](count)
	total := 0
	for _, r := range rows {
		for _, e := range r.entries {
			sizes[e.column]++
		}
		total += len(r.entries)
	}
	all := alloc.Make[column](count)
	nodes := alloc.Make[uint32](total)
	strengths := alloc.Make[float64](total)
	for c, size := range sizes {
		all[c] = column{nodes[:0:size], strengths[:0:size]}
		nodes = nodes[size:]
		strengths = strengths[size:]
	}
	for v, r := range rows {
		for _, e := range r.entries {
			c := &all[e.column]
			c.nodes, c.strengths = append(c.nodes, uint32(v)), append(c.strengths, float64(e.strength))
		}
	}
	return all
}

// chanceGain is the log-likelihood that chance alone is apt to give a node in one of count columns.
func chanceGain(count int) float64 { return math.Log(float64(count + 2)) }
