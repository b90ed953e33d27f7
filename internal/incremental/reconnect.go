package incremental

import (
	"container/heap"
	"context"
	"maps"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// Reconnect splits each community that has come apart into its connected pieces. An edge of weight 0 holds a
// community together only if weightless is set. It assumes that each node that was moved joined a neighbour.
//
// It searches outward from all the ends of what was lost at once, and stops when a single search is left. So it reads
// the pieces that break off, and of the rest only enough for the searches to meet.
func (p *Partition) Reconnect(ctx context.Context, weightless bool) error {
	for _, community := range slices.Sorted(maps.Keys(p.losses)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		for len(p.losses[community]) > 0 {
			p.splitOff(community, p.pieces(community, weightless))
		}
	}
	clear(p.losses)
	return nil
}

// WouldCut reports whether the visited node's community would come apart without it.
func (p *Partition) WouldCut(visit *Visit) bool {
	var ends []uint32
	for i, arc := range visit.Arcs {
		if visit.around[i] == visit.Community && arc.Weight > 0 {
			ends = append(ends, arc.Target)
		}
	}
	return len(p.separate(visit.Community, ends, visit.Node, false)) > 0
}

// splitOff makes each piece a community, and leaves as losses what that may have cut. Edges of weight 0 can still
// join a piece to the rest, and in a clustering that release 0.1.0 stored they may be all that held some nodes in.
func (p *Partition) splitOff(community uint32, pieces [][]uint32) {
	var neighbors []uint32
	for _, piece := range pieces {
		to := p.New()
		for _, v := range piece {
			visit := p.Visit(v)
			for i, arc := range visit.Arcs {
				if arc.Weight == 0 && visit.around[i] == community {
					neighbors = append(neighbors, arc.Target)
				}
			}
			p.shift(visit, to)
		}
	}
	ends := slices.Concat(p.losses[community]...)
	p.losses[community] = nil
	gone := func(v uint32) bool { return p.Of(v) != community }
	neighbors = slices.DeleteFunc(neighbors, gone)
	if len(neighbors) > 0 {
		// The ends that remain have found each other, so one stands for all.
		ends = slices.DeleteFunc(ends, gone)
		p.losses[community] = [][]uint32{append(neighbors, ends[:min(1, len(ends))]...)}
	}
}

// pieces returns the connected pieces of a community, but for one.
func (p *Partition) pieces(community uint32, weightless bool) [][]uint32 {
	losses := p.losses[community]
	gone := func(v uint32) bool { return p.Of(v) != community }
	// A few losses are cheapest to clear one by one, as their ends are near each other. But once any has cut the
	// community, or has lost an end, the ends of different losses must find each other too.
	const few = 8
	if len(losses) <= few && !slices.ContainsFunc(losses, func(ends []uint32) bool {
		return slices.ContainsFunc(ends, gone) || len(p.separate(community, ends, None, weightless)) > 0
	}) {
		return nil
	}
	return p.separate(community, slices.DeleteFunc(slices.Concat(losses...), gone), None, weightless)
}

// search is a breadth-first search within a community.
type search struct {
	done, next []uint32
	work       int     // the arcs read, and those of the next node
	into       *search // the search that took it over
	at         int     // its place in the heap
}

// separate searches from each end, and returns the pieces that were read to the last node while another search was on.
// No search passes through the barred node.
func (p *Partition) separate(community uint32, ends []uint32, barred uint32, weightless bool) (pieces [][]uint32) {
	var (
		open searches
		arcs []graph.Arc
	)
	owners := map[uint32]*search{}
	for _, v := range ends {
		if owners[v] == nil {
			owners[v] = &search{next: []uint32{v}, work: p.d.Graph.Degree(v)}
			heap.Push(&open, owners[v])
		}
	}
	for len(open) > 1 {
		s := heap.Pop(&open).(*search)
		v := s.next[0]
		s.done = append(s.done, v)
		s.next = s.next[1:]
		arcs = p.d.Graph.Arcs(arcs[:0], v)
		for _, arc := range arcs {
			if arc.Weight == 0 && !weightless || arc.Target == barred {
				continue
			}
			if other := owners[arc.Target].root(); other != nil && other != s {
				heap.Remove(&open, other.at)
				s = s.unite(other)
			} else if other == nil && p.Of(arc.Target) == community {
				owners[arc.Target] = s
				s.next = append(s.next, arc.Target)
			}
		}
		if len(s.next) > 0 {
			s.work += p.d.Graph.Degree(s.next[0])
			heap.Push(&open, s)
		} else if len(open) > 0 {
			pieces = append(pieces, s.done)
		}
	}
	return pieces
}

func (s *search) root() *search {
	for s != nil && s.into != nil {
		s = s.into
	}
	return s
}

// unite folds the smaller search into the larger, which it returns.
func (s *search) unite(other *search) *search {
	if len(s.done)+len(s.next) < len(other.done)+len(other.next) {
		s, other = other, s
	}
	s.done = append(s.done, other.done...)
	s.next = append(s.next, other.next...)
	s.work += other.work
	*other = search{into: s}
	return s
}

// searches is a heap with the least work on top.
type searches []*search

func (h searches) Len() int           { return len(h) }
func (h searches) Less(i, j int) bool { return h[i].work < h[j].work }
func (h searches) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].at, h[j].at = i, j
}

func (h *searches) Push(s any) {
	s.(*search).at = len(*h)
	*h = append(*h, s.(*search))
}

func (h *searches) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
