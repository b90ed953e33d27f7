// Package commonneighbors makes edges between the nodes that have neighbours in common, for projection and polishing.
package commonneighbors

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
)

// StepsPerPair is the work of counting one shared neighbour of two nodes.
const StepsPerPair = 5

// Counter adds up what one node has in common with each higher node.
type Counter struct {
	sums []float64 // by node; 0 between uses
	met  []uint32  // the nodes with a sum
}

// AddAbove adds a share, which must be above 0, for each node above v in an increasing list.
func (s *Counter) AddAbove(v uint32, nodes []uint32, share float64) {
	sums, met, count := s.sums, s.met[:cap(s.met)], len(s.met)
	for i := len(nodes) - 1; i >= 0 && nodes[i] > v; i-- {
		u := nodes[i]
		sum := sums[u]
		met[count] = u
		sums[u] = sum + share
		if math.Float64bits(sum) == 0 { // compiled without a branch, which would be a coin toss
			count++
		}
	}
	s.met = met[:count]
}

// Drain appends an edge from v to each node met, weighing its sum, and clears the sums for the next node.
func (s *Counter) Drain(edges []graph.Edge, v uint32) []graph.Edge {
	edges = slices.Grow(edges, len(s.met))
	for _, u := range slices.Backward(s.met) {
		edges = append(edges, graph.Edge{Source: v, Target: u, Weight: s.sums[u]})
		s.sums[u] = 0
	}
	s.met = s.met[:0]
	return edges
}

// EdgeMaker makes edges node by node.
type EdgeMaker struct {
	// Stage names the work in progress reports.
	Stage string
	// Pairs holds, for each node, about how many pairs EdgesOf counts.
	Pairs []float64
	// EdgesOf appends v's edges to higher nodes. It is called from several goroutines, each with its own Counter.
	EdgesOf func(edges []graph.Edge, v uint32, s *Counter) []graph.Edge
}

const pairsPerBlock = 1 << 13

// blocks cuts the nodes into runs whose edges fit in the cache. Run i is from starts[i] up to starts[i+1].
func (m EdgeMaker) blocks() (starts []uint32) {
	filled := math.Inf(1)
	for v, pairs := range m.Pairs {
		if filled >= pairsPerBlock {
			starts = append(starts, uint32(v))
			filled = 0
		}
		filled += pairs + 1
	}
	return append(starts, uint32(len(m.Pairs)))
}

// Steps estimates the work of a run, in nanoseconds.
func (m EdgeMaker) Steps() (steps float64) {
	for _, pairs := range m.Pairs {
		steps += StepsPerPair * pairs
	}
	return steps
}

// Run hands the edges to visit a block at a time, in order of their sources and on the caller's goroutine, and stops at
// its first error. The workers take the blocks in turn and keep only a little ahead, so few edges are ever held.
func (m EdgeMaker) Run(ctx context.Context, threads int, report func(stage string, done, total int), visit func([]graph.Edge) error) error {
	const ahead = 4
	n := len(m.Pairs)
	starts := m.blocks()
	blocks := len(starts) - 1
	lanes, stop := make([]chan []graph.Edge, min(threads, blocks)), make(chan struct{})
	var workers sync.WaitGroup
	defer workers.Wait()
	defer close(stop)
	for lane := range lanes {
		lanes[lane] = make(chan []graph.Edge, ahead)
		workers.Go(func() {
			s := Counter{sums: alloc.Make[float64](n), met: alloc.Make[uint32](n)[:0]}
			var buffers [ahead + 2][]graph.Edge // those waiting, the one being visited and the one being filled
			for block := lane; block < blocks; block += len(lanes) {
				buffer := &buffers[block/len(lanes)%len(buffers)]
				edges := slices.Grow((*buffer)[:0], min(pairsPerBlock, n*n))
				for v := starts[block]; v < starts[block+1]; v++ {
					edges = m.EdgesOf(edges, v, &s)
				}
				*buffer = edges
				select {
				case lanes[lane] <- edges:
				case <-stop:
					return
				}
			}
		})
	}
	for block := 0; block < blocks && ctx.Err() == nil; block++ {
		if block%64 == 0 {
			report(m.Stage, block, blocks)
		}
		if err := visit(<-lanes[block%len(lanes)]); err != nil {
			return err
		}
	}
	return ctx.Err()
}
