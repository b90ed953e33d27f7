// Package updatetest runs an [update.Updater] on a changing graph in memory, for tests.
package updatetest

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/internal/incremental"
)

// Driver is a graph and its clustering. Change the graph through its methods, then call [Driver.Update].
type Driver struct {
	*Graph
	Clustering *incremental.Clustering
	// Labels holds the ids of each node's communities, as a user would see them.
	Labels map[uint32][]int64
	// FullRuns counts the updates that asked for a full run.
	FullRuns    int
	t           testing.TB
	updater     update.Updater
	state       *Store
	edited      map[uint32]bool
	overlapping bool
}

// New clusters a copy of g with an algorithm that finds a partition.
func New(t testing.TB, g *graph.Graph, updater update.Updater) *Driver {
	t.Helper()
	return newDriver(t, g, updater, false)
}

// NewCover is [New] for an overlapping algorithm.
func NewCover(t testing.TB, g *graph.Graph, updater update.Updater) *Driver {
	t.Helper()
	return newDriver(t, g, updater, true)
}

func newDriver(t testing.TB, g *graph.Graph, updater update.Updater, overlapping bool) *Driver {
	t.Helper()
	d := &Driver{
		Graph: NewGraph(g), Labels: map[uint32][]int64{}, t: t, updater: updater, state: NewStore(), edited: map[uint32]bool{},
		overlapping: overlapping,
	}
	d.Clustering = &incremental.Clustering{Totals: &incremental.Totals{}, Graph: d.Graph, Store: NewStore(), Labelled: d.labelled}
	d.publish(d.fullRun())
	return d
}

// Edit sets a node's label by hand.
func (d *Driver) Edit(v uint32, ids ...int64) {
	if d.Has(v) {
		d.Labels[v], d.edited[v] = ids, true
	}
}

// Shake makes some random changes of every kind, among nodes numbered below n. Weights are whole numbers.
func (d *Driver) Shake(random *rand.Rand, n uint32, changes int) {
	for range changes {
		u, v := random.Uint32N(n), random.Uint32N(n)
		switch kind := random.IntN(20); {
		case kind == 0:
			d.RemoveNode(u)
		case kind == 1:
			d.Edit(u, random.Int64N(d.Clustering.NextID+2))
		case kind < 11:
			d.AddEdge(u, v, float64(1+kind%2*random.IntN(3)))
		case d.Has(u):
			if neighbors := d.Neighbors(nil, u); len(neighbors) > 0 {
				d.RemoveEdge(u, neighbors[random.IntN(len(neighbors))])
			}
		}
	}
}

// Update reclusters, and checks that the moves reported and the totals kept are true.
func (d *Driver) Update() incremental.Outcome {
	d.t.Helper()
	change := d.takeChange()
	for _, v := range slices.Sorted(maps.Keys(d.edited)) {
		if d.Has(v) {
			change.Edits = append(change.Edits, incremental.Edit{Node: v, IDs: d.Labels[v]})
		}
	}
	outcome, err := d.Clustering.Update(d.t.Context(), change, d.state, d.updater.Update)
	if errors.Is(err, incremental.ErrNeedsFullRun) {
		d.FullRuns++
		outcome, err = d.fullRun(), nil
	}
	d.must(err)
	d.publish(outcome)
	return outcome
}

// Snapshot returns the graph without gaps and its communities, sorted.
func (d *Driver) Snapshot() (*graph.Graph, cluster.Cover) {
	d.t.Helper()
	g, nodes, err := d.Compact()
	d.must(err)
	members := map[int64][]uint32{}
	for v, node := range nodes {
		for _, id := range d.Labels[node] {
			members[id] = append(members[id], uint32(v))
		}
	}
	return g, slices.SortedFunc(maps.Values(members), slices.Compare)
}

// Partition is [Driver.Snapshot] for disjoint communities.
func (d *Driver) Partition() (*graph.Graph, cluster.Partition) {
	g, cover := d.Snapshot()
	partition := make(cluster.Partition, g.N())
	for community, members := range cover {
		for _, v := range members {
			partition[v] = uint32(community)
		}
	}
	return g, partition
}

func (d *Driver) fullRun() incremental.Outcome {
	d.t.Helper()
	g, nodes, err := d.Compact()
	d.must(err)
	d.state.Clear()
	result, err := d.updater.FullRun(d.t.Context(), g, nodes, d.state)
	d.must(err)
	found := incremental.Found{
		Graph: g, Nodes: nodes, Overlapping: d.overlapping,
		Partition: result.Partition, Cover: result.Cover, Levels: result.Levels, Modularity: math.NaN(),
	}
	if !found.Overlapping {
		found.Modularity = metric.Modularity(g, result.Partition, 1, 0)
	}
	_, outcome, err := d.Clustering.Replace(d.t.Context(), found)
	d.must(err)
	return outcome
}

func (d *Driver) publish(outcome incremental.Outcome) {
	d.t.Helper()
	for v := range d.edited {
		d.Labels[v] = d.Clustering.Label(v)
	}
	clear(d.edited)
	for move := range outcome.Moves {
		d.Labels[move.Node] = slices.Clone(move.After)
	}
	maps.DeleteFunc(d.Labels, func(_ uint32, ids []int64) bool { return ids == nil })
	if stored := maps.Collect(d.Clustering.Labels); !maps.EqualFunc(stored, d.Labels, slices.Equal) {
		d.t.Fatalf("the moves lead to %v, but the store has %v", d.Labels, stored)
	}
	g, cover := d.Snapshot()
	if len(d.Labels) != g.N() || int64(len(cover)) != d.Clustering.Communities {
		d.t.Fatalf("%d labels on %d nodes; %d communities counted as %d", len(d.Labels), g.N(), len(cover), d.Clustering.Communities)
	}
	if !d.Clustering.Overlapping {
		g, partition := d.Partition()
		want := metric.Modularity(g, partition, 1, 0)
		got := d.Clustering.Modularity
		if math.IsNaN(want) != math.IsNaN(got) || math.Abs(want-got) > 1e-9 {
			d.t.Fatalf("modularity is kept as %v, but is %v", got, want)
		}
	}
}

func (d *Driver) labelled(id int64) (nodes []uint32) {
	for v := range d.Limit() {
		if d.Has(v) && slices.Contains(d.Labels[v], id) {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

func (d *Driver) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}
