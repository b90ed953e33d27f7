// Package affiliation fits BigCLAM's model of overlapping communities.
//
// Node u has a strength F_uc ≥ 0 in each community (column) c. Nodes u and v are linked with probability
// 1 − exp(−x), where the rate x is F_u·F_v plus a background in proportion to the product of their degrees. With S the
// sums of the columns, the part of the log-likelihood that depends on row u, and its gradient, are
//
//	Σ_{v∈N(u)} (ln p_uv + x_uv) − F_u·(S − F_u)        Σ_{v∈N(u)} F_v/p_uv − (S − F_u)
//
// so a row costs only its neighbours' entries. Rows stay short because each entry but a row's first must gain more
// likelihood than a penalty; without that, every stray edge would become a membership.
//
// The likelihood has many local maxima, mostly of one kind: two columns share a community while one spans two. So a
// fit starts with half as many columns again as it needs, from a fine partition, and then merges or drops the extra.
//
// A run (run.go) goes through layout.go, holdout.go (if it must choose the count), seed.go, reduce.go and members.go. The sweeps
// are in model.go, and the step for one row in solver.go. stored.go and update.go update a model as the graph changes.
package affiliation

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
)

const none = math.MaxUint32

// A fit stops when a sweep gains this little log-likelihood for each node.
const (
	looseTolerance = 0.2
	tightTolerance = 0.03
)

// Settings holds all that a fit needs besides the graph and the number of communities.
type Settings struct {
	Seed     uint64
	Workers  int
	Progress func(stage string, done, total int)
}

// Fit fits a model of at most count columns; if count is 0, it chooses one and returns it. It ignores g's loops, and g
// must have no weights or directions.
func Fit(ctx context.Context, g *graph.Graph, count int, s Settings) (m *Model, chosen int, err error) {
	l, err := s.layOut(ctx, g)
	if err != nil {
		return nil, 0, err
	}
	if count == 0 {
		if count, err = s.chooseCount(ctx, l); err != nil {
			return nil, 0, err
		}
	}
	columns := min(count, g.N())
	if m, err = s.start(ctx, l.Graph, columns+(columns+1)/2); err != nil {
		return nil, 0, err
	}
	m.numbers = l.numbers
	if err := m.reduce(ctx, columns, 0); err != nil {
		return nil, 0, err
	}
	return m, count, m.converge(ctx, tightTolerance)
}

// start returns a rough fit of at most count columns.
func (s Settings) start(ctx context.Context, g *graph.Graph, count int) (*Model, error) {
	m := newModel(g, s)
	labels, err := m.seed(ctx, g, count)
	if err != nil {
		return nil, err
	}
	// Many small communities that overlap heavily outnumber the blocks of any one partition.
	if !enough(len(m.sums), count) {
		between := g.Filtered(func(v, arc uint32) bool { return labels[v] != labels[g.Targets[arc]] })
		if 2*len(between.Targets) > len(g.Targets) {
			_, err = m.seed(ctx, between, count-len(m.sums))
		}
	}
	if err == nil {
		err = m.converge(ctx, looseTolerance)
	}
	return m, err
}

// seed adds at most count columns from a partition of some of the edges, and returns the partition.
func (m *Model) seed(ctx context.Context, edges *graph.Graph, count int) ([]uint32, error) {
	d, err := m.partition(ctx, edges, count)
	if err != nil {
		return nil, err
	}
	if err := d.mergeDown(ctx, count); err != nil {
		return nil, err
	}
	m.addColumns(d, d.best(count))
	return d.labels, nil
}
