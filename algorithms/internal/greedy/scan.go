package greedy

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/alloc"
)

type link struct {
	to     uint32
	weight float64
}

// A scanner numbers clusters as the dendrogram does. The links of a cluster are true when it is made. One whose other
// end merges later goes stale, but then the younger cluster has a true link back.
type scanner struct {
	clusters    []scanned
	strengths   []float64         // infinite once the cluster has merged, so that no stale link gains anything
	successors  cluster.UnionFind // leads from a cluster to the one that it is now part of
	places      []uint32          // during a merge, one more than the place of the link to each cluster; otherwise 0
	perStrength float64           // 1/2m
}

type scanned struct {
	links   []link
	partner uint32 // its best when it was last rated
	member  uint32
}

// scan merges until no two clusters are adjacent, or until it has read budget links.
func scan(g *graph.Graph, budget int, dendrogram *cluster.Linker, pause func() error) (finished bool, err error) {
	s := newScanner(g)
	queue := make(heap.Min, 0, g.N())
	for v := range uint32(g.N()) {
		if item, found := s.rate(v); found {
			queue = append(queue, item)
		}
	}
	queue.Init()
	for turn := 0; len(queue) > 0 && budget > 0 && err == nil; turn++ {
		if turn%turnsPerPause == 0 {
			err = pause()
		}
		top := queue[0].ID
		if c := s.clusters[top]; !s.merged(top) && !s.merged(c.partner) {
			dendrogram.Link(c.member, s.clusters[c.partner].member)
			top = s.merge(top, c.partner)
		}
		budget -= len(s.clusters[top].links)
		if item, found := s.rate(top); found {
			queue.Replace(item)
		} else {
			queue.Pop()
		}
	}
	return len(queue) == 0, err
}

func newScanner(g *graph.Graph) *scanner {
	n := g.N()
	s := &scanner{
		clusters: alloc.Make[scanned](2 * n)[:n], strengths: alloc.Make[float64](2 * n)[:n],
		successors: cluster.NewUnionFind(2 * n), places: alloc.Make[uint32](2 * n),
	}
	links := alloc.Make[link](len(g.Targets))
	total := 0.0
	for arc, target := range g.Targets {
		links[arc] = link{target, g.Weight(uint32(arc))}
	}
	for v := range uint32(n) {
		s.clusters[v] = scanned{links: links[g.Offsets[v]:g.Offsets[v+1]:g.Offsets[v+1]], member: v}
		s.strengths[v] = g.Strength(v)
		total += s.strengths[v]
	}
	s.perStrength = 1 / total
	return s
}

func (s *scanner) merged(id uint32) bool { return s.successors[id] != id }

// rate finds a cluster's best partner, and returns its entry for the queue: minus the gain.
func (s *scanner) rate(id uint32) (item heap.Item, found bool) {
	strengths, own := s.strengths, s.strengths[id]
	best := math.Inf(-1)
	partner := id
	for _, l := range s.clusters[id].links {
		if gain := l.weight - own*strengths[l.to]*s.perStrength; gain > best {
			best, partner = gain, l.to
		}
	}
	s.clusters[id].partner = partner
	return heap.Item{Key: -best, ID: id}, partner != id
}

func (s *scanner) merge(a, b uint32) (made uint32) {
	made = uint32(len(s.clusters))
	long, short := s.clusters[a].links, s.clusters[b].links
	if cap(long) < cap(short) {
		long, short = short, long
	}
	s.successors[a], s.successors[b] = made, made
	links := s.gather(s.gather(long[:0], long, made), short, made)
	for _, l := range links {
		s.places[l.to] = 0
	}
	s.clusters = append(s.clusters, scanned{links: links, member: s.clusters[a].member})
	s.strengths = append(s.strengths, s.strengths[a]+s.strengths[b])
	s.clusters[a].links, s.clusters[b].links = nil, nil
	s.strengths[a], s.strengths[b] = math.Inf(1), math.Inf(1)
	return made
}

// gather adds old links to those of a new cluster, one for each neighbour.
func (s *scanner) gather(links, old []link, made uint32) []link {
	successors, places := s.successors, s.places
	for _, l := range old {
		to := successors.Find(l.to)
		if place := places[to]; place > 0 {
			links[place-1].weight += l.weight
		} else if to != made {
			links = append(links, link{to, l.weight})
			places[to] = uint32(len(links))
		}
	}
	return links
}
