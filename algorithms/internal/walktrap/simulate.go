package walktrap

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// simulatedSpace measures with vectors that are estimated from where some random walks end.
type simulatedSpace struct {
	sums  []table // for each community, the sum of its members' vectors
	sizes []float64
	// A new community is compared with one neighbour after another, which is far quicker from a dense copy.
	copied *table
	copy   table
}

func (c *chain) simulated(ctx context.Context, walks int, seed uint64, o Options) ([]join, error) {
	s := &simulatedSpace{sums: alloc.Make[table](c.N()), sizes: alloc.Filled[float64](c.N(), 1), copy: table{dense: alloc.Make[float32](c.N())}}
	if err := s.simulate(ctx, c, walks, seed, o); err != nil {
		return nil, err
	}
	distances, err := c.alongEdges(ctx, o.Workers, func(u, v uint32) float64 { return s.fromDot(u, v, s.sums[u].dot(&s.sums[v])) })
	if err != nil {
		return nil, err
	}
	return c.agglomerate(ctx, s, distances, o)
}

func (s *simulatedSpace) simulate(ctx context.Context, c *chain, walks int, seed uint64, o Options) error {
	steps := newStepper(c)
	counts := make([][]uint32, o.Workers) // by node; 0 between uses
	return parallel.Ranges(ctx, o.Workers, c.N(), 64, func(worker, from, to int) error {
		if worker == 0 {
			o.Report("walking", from, c.N())
		}
		if counts[worker] == nil {
			counts[worker] = alloc.Make[uint32](c.N())
		}
		count := counts[worker]
		var ends []uint32
		for v := uint32(from); v < uint32(to); v++ {
			random := rand.NewPCG(seed, uint64(c.original[v]))
			ends = ends[:0]
			var places [64]uint32 // walks go side by side, so that their waits for memory overlap
			for left := walks; left > 0; left -= len(places) {
				if err := ctx.Err(); err != nil {
					return err
				}
				for _, end := range steps.walk(v, places[:min(left, len(places))], random) {
					if count[end] == 0 {
						ends = append(ends, end)
					}
					count[end]++
				}
			}
			s.sums[v].reserve(len(ends), c.N())
			for _, end := range ends {
				s.sums[v].add(end, float32(float64(count[end])/float64(walks)*math.Sqrt(c.inverse[end])))
				count[end] = 0
			}
		}
		return nil
	})
}

func (s *simulatedSpace) fromDot(a, b uint32, dot float64) float64 {
	p, q := 1/s.sizes[a], 1/s.sizes[b]
	return max(p*p*s.sums[a].square+q*q*s.sums[b].square-2*p*q*dot, 0)
}

func (s *simulatedSpace) distance(_ context.Context, a, b uint32, _ iter.Seq[uint32]) (float64, error) {
	const searchCost = 8 // of finding an entry in a table, in entries read in order
	x, y := &s.sums[a], &s.sums[b]
	if y == s.copied {
		x, y = y, x
	}
	if x.dense == nil && y.dense == nil && y.count < searchCost*x.count && (x == s.copied || x.count < searchCost*y.count) {
		s.setCopy(x)
		x = &s.copy
	}
	return s.fromDot(a, b, x.dot(y)), nil
}

// setCopy makes the dense copy that of a sparse table, or with nil clears it.
func (s *simulatedSpace) setCopy(t *table) {
	if t == s.copied {
		return
	}
	if s.copied != nil {
		for _, slot := range s.copied.slots {
			s.copy.dense[slot.node] = 0
		}
	}
	if t != nil {
		for _, slot := range t.slots {
			s.copy.dense[slot.node] += slot.value // an empty slot adds 0
		}
	}
	s.copied = t
}

func (s *simulatedSpace) merge(into, from uint32, _ float64) {
	s.setCopy(nil)
	long, short := s.sums[into], s.sums[from]
	if long.count < short.count {
		long, short = short, long
	}
	long.reserve(short.count, len(s.sums))
	long.addAll(&short)
	s.sums[into], s.sums[from] = long, table{}
	s.sizes[into] += s.sizes[from]
}

// A stepper draws the steps of random walks.
type stepper struct {
	*chain
	upTo []float64 // for each arc, its weight and that of its node's earlier ones; nil without weights
}

func newStepper(c *chain) stepper {
	s := stepper{c, alloc.Clone(c.Weights)}
	for v := 0; v < c.N() && s.upTo != nil; v++ {
		for arc := c.Offsets[v] + 1; arc < c.Offsets[v+1]; arc++ {
			s.upTo[arc] += s.upTo[arc-1]
		}
	}
	return s
}

// walk fills places with the ends of walks from start, and returns it.
func (s stepper) walk(start uint32, places []uint32, random *rand.PCG) []uint32 {
	for i := range places {
		places[i] = start
	}
	for range s.steps {
		for i, v := range places {
			draw := float64(random.Uint64()>>11) / (1 << 53) / s.inverse[v]
			choice := int(draw)
			if s.upTo != nil {
				choice, _ = slices.BinarySearch(s.upTo[s.Offsets[v]:s.Offsets[v+1]], draw)
			}
			if neighbors := s.Neighbors(v); uint(choice) < uint(len(neighbors)) { // the rest of the strength is loops
				places[i] = neighbors[choice]
			}
		}
	}
	return places
}
