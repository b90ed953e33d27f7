package walktrap

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// exactSpace measures with true vectors. It keeps those that fit in memory, and walks again for the others.
type exactSpace struct {
	*chain
	cache      *cache    // for each community, the sum of its members' vectors
	sizes      []float64 // of the communities
	squares    []float64 // the squared length of each community's mean vector
	ring       []uint32  // for each node, the next member of its community
	roots      []float64 // √d
	scratch    []float64 // zero between calls
	walker     *walker
	secondCore secondCore
}

func (c *chain) exact(ctx context.Context, o Options) ([]join, error) {
	n := c.N()
	s := &exactSpace{
		chain: c, cache: newCache(n, c.roomForVectors(o.Memory)), sizes: alloc.Filled[float64](n, 1),
		ring: alloc.Make[uint32](n), roots: alloc.Make[float64](n), scratch: alloc.Make[float64](n),
	}
	s.secondCore.allowed = o.Workers > 1
	for v := range n {
		s.ring[v], s.roots[v] = uint32(v), math.Sqrt(1/c.inverse[v])
	}
	distances, err := s.edgeDistances(ctx, o)
	if err != nil {
		return nil, err
	}
	return c.agglomerate(ctx, s, distances, o)
}

// The walks from single nodes are dealt to a fixed number of shares, whose sums are added in order, so that rounding
// does not depend on the number of workers.
const mostShares = 32

// edgeDistances returns the squared distance along each edge, and keeps as many nodes' vectors as fit.
//
// A walk from j gives entry j of every node's vector, which adds one term to the dot product along each edge. So no
// two vectors need ever be in memory together. Walks are reversible, so it also gives the vector of j itself.
func (s *exactSpace) edgeDistances(ctx context.Context, o Options) ([]float64, error) {
	n, m := s.N(), s.edges()
	batches := (n + lanes - 1) / lanes
	shares := min(mostShares, (batches+3)/4)
	workers := max(min(o.Workers, shares, s.affordableWorkers(o.Memory)), 1)
	walkers, partial := make([]*walker, workers), make([][]float64, workers)
	for i := range workers {
		walkers[i] = newWalker(s.chain)
		partial[i] = alloc.Make[float64](m + n)
	}
	sums := alloc.Make[float64](m + n) // the edges' dot products, then the nodes' squares
	for first := 0; first < shares; first += workers {
		o.Report("walking", first, shares)
		wave := min(workers, shares-first)
		err := parallel.For(ctx, workers, wave, func(_, i int) error {
			return s.walkShare(ctx, walkers[i], first+i, shares, partial[i])
		})
		if err != nil {
			return nil, err
		}
		for _, part := range partial[:wave] {
			floats.Add(sums, part)
		}
	}
	s.walker, s.squares = walkers[0], slices.Clone(sums[m:])

	distances := sums[:m]
	for v := range uint32(n) {
		for i, u := range s.lower(v) {
			edge := &distances[s.firstEdge[v]+uint32(i)]
			distance, precise := s.fromDot(u, v, *edge)
			if !precise {
				if err := s.fetch(ctx, u, v, slices.Values(s.lower(v)[i:])); err != nil {
					return nil, err
				}
				distance = s.subtract(u, v)
			}
			*edge = distance
		}
	}
	return distances, nil
}

func (s *exactSpace) walkShare(ctx context.Context, w *walker, share, shares int, sums []float64) error {
	clear(sums)
	squares := sums[s.edges():]
	room := s.cache.limit / int64(shares)
	for first := share * lanes; first < s.N(); first += shares * lanes {
		count := min(lanes, s.N()-first)
		var scales row
		w.reset()
		for lane := range count {
			v := uint32(first + lane)
			w.reach(v)
			scales[lane] = 1 / s.roots[v]
			w.rows[v][lane] = scales[lane]
		}
		if _, err := w.walk(ctx); err != nil {
			return err
		}
		for _, v := range w.reached {
			squares[v] += w.rows[v].square()
			w.rows[v].addDots(sums[s.firstEdge[v]:], w.rows, s.lower(v))
		}
		if room > 0 {
			vectors := s.extract(w, scales[:count], &room, false)
			for lane, x := range vectors[:count] {
				s.cache.put(uint32(first+lane), x)
			}
		}
	}
	return nil
}

// extract turns finished walks, each begun with 1/(scale·d) on each of some nodes, into the sums of those nodes'
// vectors. It takes their bytes from room, and leaves absent those that do not fit.
func (s *exactSpace) extract(w *walker, scales []float64, room *int64, allDense bool) (vectors [lanes]vector) {
	n := s.N()
	var by row
	copy(by[:], scales)
	counts := scaleAndCount(w.rows, w.reached, s.roots, &by)
	for lane := range scales {
		switch count := counts[lane]; {
		case allDense || 3*count > n:
			*room -= int64(8 * n)
			if *room >= 0 {
				vectors[lane] = s.cache.newDense()
			}
		default:
			*room -= int64(12 * count)
			if *room >= 0 {
				vectors[lane] = s.cache.newSparse(count)
			}
		}
		if vectors[lane].nodes != nil {
			packLane(vectors[lane], w.rows, w.reached, lane)
		}
	}
	const rowsInCache = 256
	for from := 0; from < n && slices.ContainsFunc(vectors[:], vector.dense); from += rowsInCache {
		for lane, x := range vectors {
			if x.dense() {
				copyLane(x.values[from:], w.rows[from:min(from+rowsInCache, n)], lane)
			}
		}
	}
	return vectors
}

// fromDot returns the squared distance, given the dot product of the mean vectors, and whether it is precise: of two
// vectors that are nearly equal, it is mostly rounding.
func (s *exactSpace) fromDot(a, b uint32, dot float64) (distance float64, precise bool) {
	const closest = 1e-7
	squares := s.squares[a] + s.squares[b]
	return squares - 2*dot, squares-2*dot > closest*squares
}

// subtract returns the squared distance entry by entry.
func (s *exactSpace) subtract(a, b uint32) float64 {
	x, y := s.cache.vectors[a], s.cache.vectors[b]
	x.addTo(s.scratch, 1/s.sizes[a])
	y.addTo(s.scratch, -1/s.sizes[b])
	return x.drain(s.scratch) + y.drain(s.scratch)
}

func (s *exactSpace) distance(ctx context.Context, a, b uint32, upcoming iter.Seq[uint32]) (float64, error) {
	if err := s.fetch(ctx, a, b, upcoming); err != nil {
		return 0, err
	}
	x, y := s.cache.vectors[a], s.cache.vectors[b]
	if y.dense() || len(x.values) < len(y.values) {
		x, y = y, x
	}
	var dot float64
	if x.dense() {
		dot = s.secondCore.dot(y, x.values)
	} else {
		dot = x.sparseDot(y, s.scratch)
	}
	if distance, precise := s.fromDot(a, b, dot/(s.sizes[a]*s.sizes[b])); precise {
		return distance, nil
	}
	return s.subtract(a, b), nil
}

func (s *exactSpace) merge(into, from uint32, distance float64) {
	size := s.sizes[into] + s.sizes[from]
	p, q := s.sizes[into]/size, s.sizes[from]/size
	s.sizes[into], s.squares[into] = size, p*s.squares[into]+q*s.squares[from]-p*q*distance
	s.ring[into], s.ring[from] = s.ring[from], s.ring[into]
	s.cache.add(into, from, s.scratch, &s.secondCore)
}

// fetch makes sure that the vectors of a and b are in memory. If that takes a walk, the lanes left over go to the
// communities that will be asked for next.
func (s *exactSpace) fetch(ctx context.Context, a, b uint32, upcoming iter.Seq[uint32]) error {
	if hasA, hasB := s.cache.use(a), s.cache.use(b); hasA && hasB {
		return ctx.Err()
	}
	missing := make([]uint32, 0, lanes)
	want := func(community uint32) bool {
		if !s.cache.use(community) && !slices.Contains(missing, community) {
			missing = append(missing, community)
		}
		return len(missing) < lanes
	}
	want(a)
	want(b)
	upcoming(want)

	w := s.walker
	w.reset()
	for lane, community := range missing {
		for v, more := community, true; more; v, more = s.ring[v], s.ring[v] != community {
			w.reach(v)
			w.rows[v][lane] = s.inverse[v]
		}
	}
	if _, err := w.walk(ctx); err != nil {
		return err
	}
	s.cache.makeRoom(len(missing), a, b)
	room := int64(math.MaxInt64)
	vectors := s.extract(w, alloc.Filled[float64](len(missing), 1), &room, s.cache.tight())
	for lane, community := range missing {
		s.cache.put(community, vectors[lane])
	}
	return nil
}
