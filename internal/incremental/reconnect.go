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
// It searches outward from all the ends of what was lost at once. Searches that meet go on as one, which rests once it
// holds every end of its losses, and all stop when a single one is left. So it reads the pieces that break off, and of
// the rest only enough for the ends of each loss to meet.
func (p *Partition) Reconnect(ctx context.Context, weightless bool) error {
	return p.ReconnectExcept(ctx, weightless, func([]uint32) bool { return false })
}

// ReconnectExcept is [Partition.Reconnect], but leaves a piece in its community if stays says so.
func (p *Partition) ReconnectExcept(ctx context.Context, weightless bool, stays func(piece []uint32) bool) error {
	nodes := slices.Sorted(maps.Keys(p.losses.tags))
	if err := p.d.Graph.ReadAhead(ctx, nodes); err != nil {
		return err
	}
	ends := map[uint32][]uint32{}
	for _, v := range nodes {
		if community := p.Of(v); community != None {
			ends[community] = append(ends[community], v)
		}
	}
	s := p.newSeparator(p.losses)
	s.weightless = weightless
	for _, community := range slices.Sorted(maps.Keys(ends)) {
		for open := ends[community]; len(open) > 0; {
			pieces, err := s.separate(ctx, community, open)
			if err != nil {
				return err
			}
			open = p.splitOff(community, slices.DeleteFunc(pieces, stays), open)
		}
	}
	clear(p.losses.tags)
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
	loss := newLosses()
	loss.note(ends...)
	s := p.newSeparator(loss)
	s.barred = visit.Node
	pieces, _ := s.separate(context.Background(), visit.Community, ends) // only its context can fail it
	return len(pieces) > 0
}

// splitOff makes each piece a community, and returns the ends to search from again, if any. Edges of weight 0 can still
// join a piece to the rest, and in a clustering that release 0.1.0 stored they may be all that held some nodes in.
func (p *Partition) splitOff(community uint32, pieces [][]uint32, ends []uint32) []uint32 {
	var neighbors []uint32
	for _, piece := range pieces {
		to := p.New()
		for _, v := range piece {
			visit := p.Visit(v)
			for i, arc := range visit.Arcs {
				if arc.Weight == 0 && arc.Negative == 0 && visit.around[i] == community {
					neighbors = append(neighbors, arc.Target)
				}
			}
			p.shift(visit, to)
		}
	}
	gone := func(v uint32) bool { return p.Of(v) != community }
	if neighbors = slices.DeleteFunc(neighbors, gone); len(neighbors) == 0 {
		return nil
	}
	ends = slices.Concat(slices.DeleteFunc(ends, gone), neighbors)
	p.losses.note(ends...)
	return ends
}

// search is a breadth-first search within a community.
type search struct {
	done, next []uint32
	balance    uint64  // the sum of its ends' tags; at 0 it rests
	work       int     // the arcs read, and those of the next node
	into       *search // the search that took it over
	at         int     // its place in the heap, unless it rests
}

// separator finds the pieces of communities.
type separator struct {
	p          *Partition
	tags       map[uint32]uint64
	barred     uint32 // no search passes through this node
	weightless bool

	open   searches  // those that do not rest
	all    []*search // those of earlier calls too
	first  uint32    // the place in all of this call's first
	owners NodeMap   // the place in all of the search that reached each node
	arcs   []graph.Arc
}

func (p *Partition) newSeparator(l losses) *separator {
	const usualReach = 16 // nodes for each end
	return &separator{p: p, tags: l.tags, barred: None, owners: NewNodeMap(usualReach*len(l.tags), p.d.Graph.Limit())}
}

// owner returns the place of the search of this call that has reached v, if any has.
func (s *separator) owner(v uint32) (place uint32, reached bool) {
	place, reached = s.owners.Get(v)
	return place, reached && place >= s.first
}

// separate searches from each end, and returns the pieces that were read to the last node while another search was on.
func (s *separator) separate(ctx context.Context, community uint32, ends []uint32) (pieces [][]uint32, err error) {
	s.open, s.first = s.open[:0], uint32(len(s.all))
	for _, v := range ends {
		if _, repeated := s.owner(v); !repeated && s.tags[v] != 0 {
			begun := &search{next: []uint32{v}, balance: s.tags[v], work: s.p.d.Graph.Degree(v)}
			s.owners.Set(v, uint32(len(s.all)))
			s.all = append(s.all, begun)
			heap.Push(&s.open, begun)
		}
	}
	for len(s.open) > 1 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		switch found := s.advance(heap.Pop(&s.open).(*search), community); {
		case found.balance == 0:
		case len(found.next) > 0:
			found.work += s.p.d.Graph.Degree(found.next[0])
			heap.Push(&s.open, found)
		case len(s.open) > 0:
			pieces = append(pieces, found.done)
		}
	}
	return pieces, nil
}

// advance reads a search's next node, and returns the search that it is then part of.
func (s *separator) advance(at *search, community uint32) *search {
	v := at.next[0]
	at.done, at.next = append(at.done, v), at.next[1:]
	owner, _ := s.owner(v)
	s.arcs, _ = s.p.d.Graph.Row(s.arcs[:0], v)
	for _, arc := range s.arcs {
		if arc.Weight == 0 && !s.weightless || arc.Target == s.barred {
			continue
		}
		place, reached := s.owner(arc.Target)
		if !reached {
			if s.p.Of(arc.Target) == community {
				s.owners.Set(arc.Target, owner)
				at.next = append(at.next, arc.Target)
			}
		} else if other := s.all[place].root(); other != at {
			if other.balance != 0 {
				heap.Remove(&s.open, other.at)
			}
			at = at.unite(other)
		}
	}
	return at
}

func (s *search) root() *search {
	for s.into != nil {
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
	s.balance += other.balance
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
