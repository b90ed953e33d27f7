package update

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
)

// Louvain returns the incremental form of [algorithms.Louvain]. An update works at three scales:
//
//   - The nodes at the ends of changed edges move if that gains, then their neighbours, and so on.
//   - A community that has come apart is split into its connected pieces.
//   - A community in which enough weight has changed is reoptimized: clustered again, at every level. That
//     finds what no single move can: a split, a merge, or a group that belongs elsewhere.
//
// Reoptimizing reads its community whole, but only once in many changes, so on average a change costs a fixed amount.
// Under [algorithms.CPM] the resolution must be given, since the default would drift with the graph.
func Louvain(o algorithms.LouvainOptions) Updater { return newLouvainUpdater(o, false).withLimit() }

// Leiden is the same for [algorithms.Leiden].
func Leiden(o algorithms.LouvainOptions) Updater { return newLouvainUpdater(o, true).withLimit() }

const (
	// mostChurn is the share of a community's strength that may change before it is reoptimized.
	mostChurn = 1.0 / 32
	// greatestGrowth is the factor by which the total weight may change before every community is reoptimized.
	// Modularity measures each community against the whole, so even one that nothing touched goes stale.
	greatestGrowth = 1.25
)

type louvainUpdater struct {
	algorithms.LouvainOptions
	leiden bool
}

func newLouvainUpdater(o algorithms.LouvainOptions, leiden bool) louvainUpdater {
	o.Objective = cmp.Or(o.Objective, algorithms.Modularity)
	o.SkipLevels = false
	if o.Objective == algorithms.Modularity {
		o.Resolution = cmp.Or(o.Resolution, 1)
	}
	return louvainUpdater{o, leiden}
}

func (u louvainUpdater) withLimit() Updater {
	if u.MaxCommunitySize > 0 {
		return cappedUpdater{u}
	}
	return u
}

func (u louvainUpdater) FullRun(ctx context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (algorithms.Result, error) {
	if u.Resolution == 0 {
		return algorithms.Result{}, diag.BadOption("updating under the objective '%s' needs a fixed resolution, such as CPM.DefaultResolution of the first graph", algorithms.CPM)
	}
	return u.run(ctx, g)
}

func (u louvainUpdater) run(ctx context.Context, g *graph.Graph) (algorithms.Result, error) {
	if u.leiden {
		return algorithms.Leiden(ctx, g, u.LouvainOptions)
	}
	return algorithms.Louvain(ctx, g, u.LouvainOptions)
}

func (u louvainUpdater) quality(g *graph.Graph, p cluster.Partition) float64 {
	return u.Objective.Quality(g, p, u.Resolution, u.Concurrency)
}

func (u louvainUpdater) isPotts() bool { return u.Objective == algorithms.CPM }

func (u louvainUpdater) Update(ctx context.Context, step *incremental.Step) error {
	p := step.Partition
	if err := p.MoveNodes(ctx, func(visit *incremental.Visit) uint32 { return u.choose(p, visit) }); err != nil {
		return err
	}
	stays := func(piece []uint32) bool { return u.isHostile(p) && u.belongs(p, piece) }
	if err := p.ReconnectExcept(ctx, false, stays); err != nil {
		return err
	}
	return u.reoptimize(ctx, step, dueForReoptimizing(p, !u.isPotts()))
}

// dueForReoptimizing returns the communities to cluster again. Relative says that the objective depends on the total weight.
func dueForReoptimizing(p *incremental.Partition, relative bool) []uint32 {
	positive, negative := p.Totals(), p.NegativeTotals()
	now, before := positive.Weight+negative.Weight, positive.WeightAtReset+negative.WeightAtReset
	if relative && max(now, before) > greatestGrowth*min(now, before) {
		return p.ResetAllChurn()
	}
	return p.Churned(mostChurn)
}

// scorer returns a function that gives what so many nodes, taken out of their own community, gain by joining one.
func (u louvainUpdater) scorer(p *incremental.Partition, v *incremental.Visit, size int, own uint32) func(community uint32, tie float64) float64 {
	signs, total := signsOf(p)
	out, in, hostile := v.Out, v.In, u.isHostile(p)
	if hostile {
		out, in = asDirected(signs, out+in, v.Negative)
	}
	node := u.mover(size, out, in, total)
	return func(community uint32, tie float64) float64 {
		c := p.Community(community)
		if community == own {
			c.Size, c.Out, c.In, c.Negative = c.Size-size, c.Out-v.Out, c.In-v.In, c.Negative-v.Negative
		}
		if hostile {
			c.Out, c.In = asDirected(signs, c.Out+c.In, c.Negative)
		}
		return u.gain(node, tie, &c)
	}
}

// mover describes so many nodes with these weights, in a graph of some total weight.
func (u louvainUpdater) mover(size int, out, in, total float64) quadratic.Mover {
	if u.isPotts() {
		return quadratic.NewMover(quadratic.PottsPenalty(u.Resolution), float64(size), 0)
	}
	return quadratic.NewMover(quadratic.ModularityPenalty(u.Resolution, 1), (out+in)/total, (out-in)/total) // shares cannot overflow
}

// gain returns what a mover gains by joining a community that it is not in.
func (u louvainUpdater) gain(node quadratic.Mover, tie float64, c *incremental.Community) float64 {
	if u.isPotts() {
		return node.Gain(tie, float64(c.Size))
	}
	return node.DirectedGain(tie, c.Out+c.In, c.Out-c.In)
}

// choose returns the community in which a node scores best.
func (u louvainUpdater) choose(p *incremental.Partition, v *incremental.Visit) uint32 {
	score := u.scorer(p, v, 1, v.Community)
	best := v.Community
	most := score(v.Community, v.TieTo(v.Community).Net()) + float64(relabelPenalty*(v.Out+v.In+v.Negative))
	if most < 0 || len(v.Arcs) == 0 && u.isHostile(p) { // a node that only its enemies held there breaks no connection
		best, most = incremental.None, 0
	}
	ties, hostile := v.Ties, v.Negative > 0 && u.isHostile(p)
	if hostile {
		ties = hostileTies(p, v)
	}
	for _, tie := range ties {
		// Without hostility a score is never above its tie, so most communities need not even be read.
		if (tie.Net() > max(most, 0) || hostile) && tie.Community != v.Community {
			if s := score(tie.Community, tie.Net()); s > most {
				best, most = tie.Community, s
			}
		}
	}
	return best
}
