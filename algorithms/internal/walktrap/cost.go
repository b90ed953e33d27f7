package walktrap

import "context"

// Bytes for each node and each edge, whatever the method: the chain, the pairs, and the lists that hold them.
const bytesPerNode, bytesPerEdge = 240, 120

// workerBytes is the memory of one worker's walker and sums.
func (c *Chain) workerBytes() int64 { return int64(walkerBytes*c.N() + 8*(c.N()+c.edges()) + 1) }

// affordableWorkers returns how many workers may walk at once. Their memory is set aside however many there are, so
// that what is evicted, and with it the rounding, does not depend on the number of threads.
func (c *Chain) affordableWorkers(memory int64) int {
	const share = 6
	return int(max(memory/share/c.workerBytes(), 1))
}

func (c *Chain) roomForVectors(memory int64) int64 {
	fixed := int64(bytesPerNode*c.N()+bytesPerEdge*c.edges()) + int64(c.affordableWorkers(memory))*c.workerBytes()
	return max(memory-fixed, 0)
}

// AffordableDimensions returns the most dimensions that [Chain.Approximate] can use within the given memory, but no
// fewer than give a useful answer.
func (c *Chain) AffordableDimensions(memory int64) int {
	const fewest = 32
	return int(max(c.roomForVectors(memory)/int64(4*c.N()+1)/lanes*lanes, fewest))
}

// ExactWork estimates the nanoseconds that [Chain.Exact] takes on one core. It tries a few walks to learn how far they
// spread, unless the estimate is below negligible even if they go everywhere.
func (c *Chain) ExactWork(ctx context.Context, memory int64, negligible float64) (float64, error) {
	n := c.N()
	if worst := c.exactWork(memory, float64(c.steps*len(c.Targets)), float64(n)); worst <= negligible {
		return worst, nil
	}
	const mostSamples, mostArcs, mostSteps = 32, 2e7, 8
	short := *c
	short.steps = min(c.steps, mostSteps)
	w := newWalker(&short)
	var samples, arcs, reached float64
	for ; samples < mostSamples && arcs < mostArcs; samples++ {
		w.reset()
		first := (int(samples)*13 + mostSamples/2) % mostSamples * n / mostSamples // the middle first, then all over
		for v := first; v < min(first+lanes, n); v++ {
			w.reach(uint32(v))
		}
		read, err := w.walk(ctx)
		if err != nil {
			return 0, err
		}
		arcs += float64(read + (c.steps-short.steps)*w.volume())
		reached += float64(len(w.reached))
	}
	return c.exactWork(memory, arcs/samples, reached/samples), nil
}

// exactWork is the cost model, given the arcs that a pass of the walker reads and the nodes that it reaches.
func (c *Chain) exactWork(memory int64, arcs, reached float64) float64 {
	const (
		perArc, perNode = 4, 40 // in a pass
		perEntry        = 10    // of a vector, over all its comparisons
		rewalksPerNode  = 1.5   // when next to no vector stays in memory
	)
	n := float64(c.N())
	missing := max(1-float64(c.roomForVectors(memory))/(8*reached*n+1), 0)
	passes := n/lanes + rewalksPerNode*n*missing*missing
	return passes*(perArc*arcs+perNode*reached) + perEntry*reached*n
}
