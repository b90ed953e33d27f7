package betweenness

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	masses  []float64 // how many nodes each stands for
	size    int       // the nodes that have arcs
}

type arc struct{ target, edge uint32 }

// zeroed returns n zeros, in s if it has room.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Score returns the betweenness of each of p's edges. The slice is valid until the next call.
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
		s.searches, s.shares = make([]search, s.Workers), make([][]float64, mostShares)
	}
	err := parallel.For(ctx, s.Workers, shares, func(worker, share int) error {
		search := &s.searches[worker]
		search.fit(&s.core)
		s.shares[share] = zeroed(s.shares[share], len(p.Edges))
		from, to := share*len(s.sources)/shares, (share+1)*len(s.sources)/shares
		for i := from; i < to && ctx.Err() == nil; i++ {
			if worker == 0 && s.Report != nil && i%16 == 0 {
				s.Report(i, len(s.sources))
			}
			search.from(s.sources[i], s.shares[share])
		}
		return nil
	})
	for _, sums := range s.shares[:shares] {
		if err == nil { // each pair of nodes is met from both ends
			floats.AddScaled(s.scores, float64(s.size)/float64(2*len(s.sources)), sums)
		}
	}
	return s.scores, ctx.Err()
}

// fold peels off the hanging trees. Their edges need no search: each carries every path from one side to the other.
func (s *Scorer) fold(p Part) {
	s.scores, s.masses = zeroed(s.scores, len(p.Edges)), zeroed(s.masses, p.N)
	s.degrees, s.linked = zeroed(s.degrees, p.N), zeroed(s.linked, p.N)
	floats.AddConst(1, s.masses)
	for i, e := range p.Edges {
		s.degrees[e.A]++
		s.degrees[e.B]++
		s.linked[e.A] ^= uint32(i)
		s.linked[e.B] ^= uint32(i)
	}
	for start := range uint32(p.N) {
		for v := start; s.degrees[v] == 1; {
			edge := s.linked[v]
			parent := p.Edges[edge].A ^ p.Edges[edge].B ^ v
			s.scores[edge] = s.masses[v] * (float64(p.N) - s.masses[v])
			s.masses[parent] += s.masses[v]
			s.linked[parent] ^= edge
			s.degrees[parent]--
			s.degrees[v], v = 0, parent
		}
	}
}

// link lays out the arcs of the core, and makes all its nodes sources.
func (s *Scorer) link(p Part) {
	s.offsets = zeroed(s.offsets, p.N+1)
	s.sources = s.sources[:0]
	var arcs uint32
	for v, degree := range s.degrees {
		s.offsets[v+1] = arcs
		arcs += degree
		if degree > 0 { // each is one node late until its arcs are placed
			s.sources = append(s.sources, uint32(v))
		}
	}
	s.arcs = zeroed(s.arcs, int(arcs))
	s.size = len(s.sources)
	for i, e := range p.Edges {
		if s.scores[i] == 0 {
			s.arcs[s.offsets[e.A+1]], s.arcs[s.offsets[e.B+1]] = arc{e.B, uint32(i)}, arc{e.A, uint32(i)}
			s.offsets[e.A+1]++
			s.offsets[e.B+1]++
		}
	}
}
