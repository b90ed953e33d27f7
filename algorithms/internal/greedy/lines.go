package greedy

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/alloc"
)

type community struct {
	strength float64
	queued   float64  // the key of its one entry in the queue that counts, or infinity
	pairs    []uint32 // some may be gone
	lines    kineticHeap
}

type search struct {
	pairTable
	communities []community
	perStrength float64  // 1/2m
	queue       heap.Min // for each community, minus a gain that none of its lines is above
}

// followLines merges until no two communities are adjacent. Each pair is a line in the kinetic heap of its stronger
// end, so a merge touches only the pairs of the community that has fewer.
func followLines(g *graph.Graph, dendrogram *cluster.Linker, pause func() error) error {
	s, err := newSearch(g, pause)
	for turn := 0; err == nil && len(s.queue) > 0; turn++ {
		if turn%turnsPerPause == 0 {
			err = pause()
		}
		top := s.queue.Pop()
		owner := &s.communities[top.ID]
		if owner.queued != top.Key {
			continue
		}
		owner.queued = math.Inf(1)
		if id, found := s.best(top.ID, -top.Key); found {
			p := s.pairs[id]
			dendrogram.Link(p.low, p.high)
			s.merge(id)
		} else {
			s.enqueue(top.ID)
		}
	}
	return err
}

func newSearch(g *graph.Graph, pause func() error) (*search, error) {
	n, m := g.N(), len(g.Targets)/2
	s := &search{pairTable: newPairTable(m), communities: alloc.Make[community](n), queue: make(heap.Min, 0, n)}
	lists := alloc.Make[uint32](2 * m)
	total := 0.0
	for v := range uint32(n) {
		s.communities[v] = community{strength: g.Strength(v), queued: math.Inf(1), pairs: lists[g.Offsets[v]:g.Offsets[v]:g.Offsets[v+1]]}
		total += s.communities[v].strength
	}
	s.perStrength = 1 / total
	lines := make(kineticHeap, m)
	id := uint32(0)
	for v := range uint32(n) {
		if v%turnsPerPause == 0 {
			if err := pause(); err != nil {
				return nil, err
			}
		}
		c := &s.communities[v]
		c.lines = lines[id:id]
		for arc := g.Offsets[v]; arc < g.Offsets[v+1]; arc++ {
			if u := g.Targets[arc]; s.owner(u, v) == v {
				id++
				s.add(u, v, g.Weight(arc), id)
				c.pairs, s.communities[u].pairs = append(c.pairs, id), append(s.communities[u].pairs, id)
				c.lines = append(c.lines, kineticHeap{{line: line{g.Weight(arc), s.communities[u].strength, id, 0}, holds: math.Inf(-1)}}...)
			}
		}
		c.lines = c.lines[:len(c.lines):len(c.lines)]
		c.lines.advance(0, s.share(v))
		s.enqueue(v)
	}
	return s, nil
}

func (s *search) share(c uint32) float64 { return s.communities[c].strength * s.perStrength }

// owner returns the stronger of two communities.
func (s *search) owner(a, b uint32) uint32 {
	if x, y := s.communities[a].strength, s.communities[b].strength; x > y || x == y && a < b {
		return a
	}
	return b
}

// enqueue makes sure that the queue does not underrate a community.
func (s *search) enqueue(id uint32) {
	if c := &s.communities[id]; len(c.lines) > 0 {
		if key := -c.lines[0].at(s.share(id)); key < c.queued {
			c.queued = key
			s.queue.Push(heap.Item{Key: key, ID: id})
		}
	}
}

// draw replaces a pair's line with a true one, and returns the community that now owns it.
func (s *search) draw(id uint32) uint32 {
	p := &s.pairs[id]
	p.version++
	owner := s.owner(p.low, p.high)
	s.communities[owner].lines.push(line{p.weight, s.communities[p.other(owner)].strength, id, p.version}, s.share(owner))
	return owner
}

// best returns a pair of the owner's whose true gain is at least the given one, which no pair anywhere is above.
func (s *search) best(owner uint32, gain float64) (id uint32, found bool) {
	lines := &s.communities[owner].lines
	t := s.share(owner)
	for len(*lines) > 0 {
		top := (*lines)[0].line
		p := &s.pairs[top.pair]
		current := top.version == p.version
		if current && top.strength == s.communities[p.other(owner)].strength {
			return top.pair, top.at(t) >= gain
		}
		lines.pop(t)
		if current {
			if next := s.draw(top.pair); next != owner {
				s.enqueue(next)
			}
		}
	}
	return 0, false
}

func (s *search) merge(id uint32) {
	into, from := s.pairs[id].low, s.pairs[id].high
	if len(s.communities[into].pairs) < len(s.communities[from].pairs) {
		into, from = from, into
	}
	s.remove(id)
	kept := &s.communities[into]
	ended := s.communities[from]
	s.communities[from] = community{queued: math.Inf(1)}
	kept.strength += ended.strength
	kept.lines.advance(0, s.share(into))
	for _, id := range ended.pairs {
		p := s.pairs[id]
		if p.gone() {
			continue
		}
		s.remove(id)
		joined := s.add(into, p.other(from), p.weight, id)
		if joined == id {
			kept.pairs = append(kept.pairs, id)
		}
		if owner := s.draw(joined); owner != into {
			s.enqueue(owner)
		}
	}
	s.enqueue(into)
}
