package walktrap

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Bytes for each node and each edge, whatever the method: the chain, the pairs, and the lists that hold them.
const bytesPerNode, bytesPerEdge = 240, 120

// workerBytes is the memory of one worker's walker and sums.
func (c *chain) workerBytes() int64 { return int64(walkerBytes*c.N() + 8*(c.N()+c.edges()) + 1) }

// affordableWorkers returns how many workers may walk at once. Their memory is set aside however many there are, so
// that what is evicted, and with it the rounding, does not depend on the number of threads.
func (c *chain) affordableWorkers(memory int64) int {
	const share = 6
	return int(max(memory/share/c.workerBytes(), 1))
}

func (c *chain) roomForVectors(memory int64) int64 {
	fixed := int64(bytesPerNode*c.N()+bytesPerEdge*c.edges()) + int64(c.affordableWorkers(memory))*c.workerBytes()
	return max(memory-fixed, 0)
}

// AffordableDimensions returns the most dimensions that [Graph.Approximate] can use within the given memory, but no
// fewer than give a useful answer.
func (g *Graph) AffordableDimensions(memory int64) int {
	const fewest = 32
	most := int64(math.MaxInt32)
	for _, c := range g.large {
		most = min(most, c.roomForVectors(memory)/int64(4*c.N()))
	}
	return int(max(most/lanes*lanes, fewest))
}

// SimulatedCost estimates the nanoseconds that [Graph.Simulated] takes on one core, and the bytes that it needs.
func (g *Graph) SimulatedCost(walks int) (work, bytes float64) {
	const perStep, perEntry = 10, 70 // an entry is read for each edge, and again as communities merge
	for _, c := range slices.Concat(g.small, g.large) {
		n, m := float64(c.N()), float64(c.edges())
		entries := float64(min(walks, c.N()))
		work += perStep*n*float64(walks)*float64(c.steps) + perEntry*m*entries
		bytes = max(bytes, (bytesPerNode+bytesPerWalk*entries)*n+bytesPerEdge*m)
	}
	return work, bytes
}

// A pass is what one walk of eight lanes does.
type pass struct{ arcs, reached float64 }

func (p pass) work() float64 {
	const perArc, perNode = 4, 40
	return perArc*p.arcs + perNode*p.reached
}

// ExactWork estimates the nanoseconds that [Graph.Exact] takes on one core. It tries a few walks to learn how far they
// spread, unless the estimate is below negligible even if they go everywhere.
func (g *Graph) ExactWork(ctx context.Context, memory int64, negligible float64) (float64, error) {
	chains := slices.Concat(g.small, g.large)
	works, err := each(ctx, 1, chains, func(c *chain) (float64, error) {
		return c.estimate(ctx, memory, negligible/float64(len(chains)))
	})
	return floats.Sum(works), err
}

func (c *chain) estimate(ctx context.Context, memory int64, negligible float64) (float64, error) {
	everywhere := pass{float64(c.steps * len(c.Targets)), float64(c.N())}
	if worst := c.exactWork(memory, everywhere, everywhere); worst <= negligible {
		return worst, nil
	}
	const mostSteps = 8
	short := *c
	short.steps = min(c.steps, mostSteps)
	w := newWalker(&short)
	first, err := c.sample(ctx, w, 1)
	if err != nil {
		return 0, err
	}
	again, err := c.sample(ctx, w, c.N()/lanes)
	return c.exactWork(memory, first, again), err
}

// sample returns the average of some passes whose lanes start the given number of nodes apart.
func (c *chain) sample(ctx context.Context, w *walker, apart int) (pass, error) {
	const mostSamples, mostArcs = 32, 1e7
	var sum pass
	var samples float64
	for random := rand.New(rand.NewPCG(0, 0)); samples < mostSamples && sum.arcs < mostArcs; samples++ {
		w.reset()
		first := random.IntN(c.N())
		for lane := range lanes {
			w.reach(uint32((first + lane*apart) % c.N()))
		}
		arcs, err := w.walk(ctx)
		if err != nil {
			return pass{}, err
		}
		sum.arcs += float64(arcs + (c.steps-w.steps)*w.volume())
		sum.reached += float64(len(w.reached))
	}
	return pass{sum.arcs / samples, sum.reached / samples}, nil
}

// exactWork is the cost model, given a pass from consecutive nodes and a pass for vectors that were evicted.
func (c *chain) exactWork(memory int64, first, again pass) float64 {
	const (
		perEntry       = 10  // of a vector, over all its comparisons
		rewalksPerNode = 0.4 // when few vectors stay in memory
	)
	n := float64(c.N())
	missing := max(1-float64(c.roomForVectors(memory))/(8*first.reached*n+1), 0)
	return n/lanes*first.work() + rewalksPerNode*n*missing*missing*again.work() + perEntry*first.reached*n
}
