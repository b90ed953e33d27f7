package betweenness

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// A Scorer works out betweenness, and reuses its memory from one part to the next.
type Scorer struct {
	// Samples, if set, is the most nodes of a part to search from. They are drawn with Random.
	Samples int
	Random  *rand.Rand
	Workers int
	// Report, if set, is told how many of the searches of a part are done.
	Report func(done, total int)
	// Nodes asks for the scores of the nodes rather than the edges. Only those can follow lengths and directions.
	Nodes bool
	// Lengths, if set, has each edge's length from A to B and from B to A, by its id, or 0 if it does not lead that way.
	// The two are the same unless Directed is set.
	Lengths  [][2]float64
	Directed bool

	core
	searches []search    // one for each worker
	shares   [][]float64 // the sums of each share of the searches
	scores   []float64
	sources  []uint32
	degrees  []uint32
	linked   []uint32 // for each node, the xor of the places of its edges: the edge itself once only one is left
}

// The core of a part is what is left when its hanging trees are folded into the nodes that they hang from.
type core struct {
	offsets []uint32
	arcs    []arc
	lengths []float64 // of the arcs; empty if they are all 1
	masses  []float64 // how many nodes each stands for
	size    int       // the nodes that are left
	pairs   int       // the edges that are left
}

type arc struct{ target, edge uint32 }

// zeroed returns n zeros, in s if it has room.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Score returns the betweenness of each of p's edges or nodes. The slice is valid until the next call.
func (s *Scorer) Score(ctx context.Context, p Part) ([]float64, error) {
	s.fold(p)
	s.link(p)
	if s.Samples > 0 && s.Samples < s.size {
		s.Random.Shuffle(s.size, func(i, j int) { s.sources[i], s.sources[j] = s.sources[j], s.sources[i] })
		s.sources = s.sources[:s.Samples]
	}
	// The number of shares follows from the part alone, and they are added in order, so any workers round alike.
	const mostShares, leastArcsPerShare = 16, 20_000
	shares := min(len(s.sources), mostShares, 1+len(s.sources)*len(s.arcs)/leastArcsPerShare)
	if s.searches == nil {
		s.searches, s.shares = make([]search, s.Workers), alloc.Make[[]float64](mostShares)
	}
	err := parallel.For(ctx, s.Workers, shares, func(worker, share int) error {
		search := &s.searches[worker]
		search.fit(&s.core)
		s.shares[share] = zeroed(s.shares[share], len(s.scores))
		from, to := share*len(s.sources)/shares, (share+1)*len(s.sources)/shares
		for i := from; i < to && ctx.Err() == nil; i++ {
			if worker == 0 && s.Report != nil && i%16 == 0 {
				s.Report(i, len(s.sources))
			}
			search.from(s.sources[i], s.shares[share], s.Nodes)
		}
		return nil
	})
	scale := float64(s.size) / float64(len(s.sources))
	if !s.Directed { // each pair of nodes is met from both ends
		scale /= 2
	}
	for _, sums := range s.shares[:shares] {
		if err == nil {
			floats.AddScaled(s.scores, scale, sums)
		}
	}
	return s.scores, ctx.Err()
}

// fold peels off the hanging trees. They need no search: each edge carries every path from one side to the other.
func (s *Scorer) fold(p Part) {
	count := len(p.Edges)
	if s.Nodes {
		count = p.N
	}
	s.scores, s.masses = zeroed(s.scores, count), zeroed(s.masses, p.N)
	s.degrees, s.linked = zeroed(s.degrees, p.N), zeroed(s.linked, p.N)
	floats.AddConst(1, s.masses)
	for i, e := range p.Edges {
		s.degrees[e.A]++
		s.degrees[e.B]++
		s.linked[e.A] ^= uint32(i)
		s.linked[e.B] ^= uint32(i)
	}
	if s.Directed {
		return
	}
	for start := range uint32(p.N) {
		for v := start; s.degrees[v] == 1; {
			edge := s.linked[v]
			parent := p.Edges[edge].A ^ p.Edges[edge].B ^ v
			if others := float64(p.N) - s.masses[v]; s.Nodes { // the paths to the parent's earlier trees are counted already
				s.scores[parent] += s.masses[v] * (others - s.masses[parent])
			} else {
				s.scores[edge] = s.masses[v] * others
			}
			s.masses[parent] += s.masses[v]
			s.linked[parent] ^= edge
			s.degrees[parent]--
			s.degrees[v], v = 0, parent
		}
	}
}

// link lays out the arcs of the core, and makes all its nodes sources.
func (s *Scorer) link(p Part) {
	s.sources = s.sources[:0]
	for v, degree := range s.degrees {
		if degree > 0 {
			s.sources = append(s.sources, uint32(v))
		}
	}
	s.size, s.pairs = len(s.sources), len(p.Edges)-(p.N-len(s.sources))

	// A node's offset is one node late until its arcs are placed.
	next, weighted := zeroed(s.offsets, p.N+2), false
	s.eachArc(p, func(from uint32, _ arc, length float64) {
		next[from+2]++
		weighted = weighted || length != 1
	})
	for v := range p.N {
		next[v+2] += next[v+1]
	}
	s.offsets, s.arcs, s.lengths = next[:p.N+1], zeroed(s.arcs, int(next[p.N+1])), s.lengths[:0]
	if weighted {
		s.lengths = zeroed(s.lengths, len(s.arcs))
	}
	s.eachArc(p, func(from uint32, a arc, length float64) {
		s.arcs[next[from+1]] = a
		if weighted {
			s.lengths[next[from+1]] = length
		}
		next[from+1]++
	})
}

// eachArc visits each way in which an edge of the core can be taken.
func (s *Scorer) eachArc(p Part, visit func(from uint32, a arc, length float64)) {
	for i, e := range p.Edges {
		if s.degrees[e.A] == 0 || s.degrees[e.B] == 0 {
			continue
		}
		lengths := [2]float64{1, 1}
		if s.Lengths != nil {
			lengths = s.Lengths[e.ID]
		}
		if lengths[0] > 0 {
			visit(e.A, arc{e.B, uint32(i)}, lengths[0])
		}
		if lengths[1] > 0 {
			visit(e.B, arc{e.A, uint32(i)}, lengths[1])
		}
	}
}
