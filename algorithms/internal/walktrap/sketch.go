package walktrap

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// sketchSpace measures with the vectors multiplied by a random matrix of signs, which nearly keeps their distances
// (Johnson and Lindenstrauss) but for a common factor.
type sketchSpace struct {
	dimensions int
	means      []float32 // one run of dimensions for each community
	sizes      []float64
}

func (c *chain) approximate(ctx context.Context, dimensions int, seed uint64, o Options) ([]join, error) {
	n := c.N()
	s := &sketchSpace{dimensions, hugepage.Make[float32](n * dimensions), alloc.Filled[float64](n, 1)}
	if err := s.project(ctx, c, seed, o); err != nil {
		return nil, err
	}
	distances, err := c.alongEdges(ctx, o.Workers, func(u, v uint32) float64 { return squaredDistance(s.mean(u), s.mean(v)) })
	if err != nil {
		return nil, err
	}
	return c.agglomerate(ctx, s, distances, o)
}

func (s *sketchSpace) project(ctx context.Context, c *chain, seed uint64, o Options) error {
	batches := s.dimensions / lanes
	walkers := make([]*walker, min(o.Workers, c.affordableWorkers(o.Memory)))
	return parallel.For(ctx, len(walkers), batches, func(worker, batch int) error {
		if worker == 0 {
			o.Report("walking", batch, batches)
		}
		if walkers[worker] == nil {
			walkers[worker] = newWalker(c)
		}
		w := walkers[worker]
		random := rand.NewPCG(seed, uint64(batch))
		w.reachAll()
		for v := range w.rows {
			signs := random.Uint64()
			size := math.Sqrt(c.inverse[v])
			for lane := range lanes {
				w.rows[v][lane] = size * (float64(signs>>lane&1*2) - 1)
			}
		}
		if _, err := w.walk(ctx); err != nil {
			return err
		}
		for v := range w.rows {
			mean := s.mean(uint32(v))[batch*lanes:][:lanes]
			for lane := range mean {
				mean[lane] = float32(w.rows[v][lane])
			}
		}
		return nil
	})
}

func (s *sketchSpace) mean(community uint32) []float32 {
	return s.means[int(community)*s.dimensions:][:s.dimensions]
}

func (s *sketchSpace) distance(_ context.Context, a, b uint32, _ iter.Seq[uint32]) (float64, error) {
	return squaredDistance(s.mean(a), s.mean(b)), nil
}

func (s *sketchSpace) merge(into, from uint32, _ float64) {
	s.sizes[into] += s.sizes[from]
	x := s.mean(into)
	y := s.mean(from)
	share := float32(s.sizes[from] / s.sizes[into])
	for i := range x {
		x[i] += share * (y[i] - x[i])
	}
}

func squaredDistance(x, y []float32) float64 {
	var a, b, c, d float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		p := float64(x[0] - y[0])
		q := float64(x[1] - y[1])
		r := float64(x[2] - y[2])
		s := float64(x[3] - y[3])
		a, b, c, d = a+p*p, b+q*q, c+r*r, d+s*s
	}
	return (a + b) + (c + d)
}
