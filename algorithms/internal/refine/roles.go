package refine

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Stable returns the coarsest refinement of start, which may be nil, in which the nodes of a class have neighbours in
// the same classes: equally many in each if counted. Each of the relations lists every node's neighbours of one kind,
// and the transpose of each must be among them. The time is O(m log n) (Paige and Tarjan, 1987).
func Stable(ctx context.Context, n int, relations []cluster.Cover, start cluster.Partition, counted bool) (cluster.Partition, error) {
	c := newClasses(n)
	splitters := alloc.Make[splitter](len(relations))
	for i, neighbors := range relations {
		splitters[i] = splitter{classes: c, neighbors: neighbors, hits: alloc.Make[uint32](n)}
		if !counted {
			splitters[i].tallies = newTallies(neighbors)
		}
	}
	var members []uint32
	for class := uint32(0); int(class) < len(c.spans); class++ { // each split adds more
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		members = append(members[:0], c.members(class)...)
		for i := range splitters {
			splitters[i].splitBy(members)
		}
		if class == 0 { // which was all the nodes
			for v, color := range start {
				c.mark(uint32(v), color+1)
			}
			c.split()
		}
	}
	return cluster.Renumber(c.of), nil
}

// splitter splits classes by one relation.
type splitter struct {
	*classes
	neighbors     cluster.Cover
	hits, reached []uint32
	tallies       *tallies // nil if neighbours are counted
}

// splitBy tells nodes apart by their links to a new class. The class that it left needs no turn of its own: the links
// to that one are the rest.
func (s *splitter) splitBy(members []uint32) {
	s.reached = s.reached[:0]
	for _, u := range members {
		for i, v := range s.neighbors[u] {
			s.hits[v]++
			if s.hits[v] == 1 {
				s.reached = append(s.reached, v)
				if s.tallies != nil {
					s.tallies.ofNode[v] = s.tallies.ofArc[u][i]
				}
			}
		}
	}
	for _, v := range s.reached {
		mark := s.hits[v]
		if s.tallies != nil {
			mark = s.tallies.take(v, mark)
		}
		s.mark(v, mark)
		s.hits[v] = 0
	}
	s.split()
	if s.tallies != nil {
		for _, u := range members {
			for i, v := range s.neighbors[u] {
				s.tallies.ofArc[u][i] = s.tallies.ofNode[v]
			}
		}
	}
}

// tallies count the arcs that each node has from each class.
type tallies struct {
	counts []uint32
	ofArc  [][]uint32 // the tally that counts each arc
	ofNode []uint32   // each node's tally for the class in hand
}

func newTallies(neighbors cluster.Cover) *tallies {
	n := len(neighbors)
	t := &tallies{counts: alloc.Make[uint32](n), ofArc: alloc.Make[[]uint32](n), ofNode: alloc.Make[uint32](n)}
	for u, targets := range neighbors {
		t.ofArc[u] = slices.Clone(targets)
		for _, v := range targets {
			t.counts[v]++
		}
	}
	return t
}

// take moves some of v's arcs to a tally of their own. It returns 1 if they were all that the old one had, and else 2.
func (t *tallies) take(v, arcs uint32) uint32 {
	old := t.ofNode[v]
	if t.counts[old] == arcs {
		return 1
	}
	t.counts[old] -= arcs
	t.ofNode[v] = uint32(len(t.counts))
	t.counts = append(t.counts, arcs)
	return 2
}
