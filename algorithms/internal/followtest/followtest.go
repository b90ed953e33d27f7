// Package followtest runs an [algorithms.Updater] on a changing graph in memory, for tests.
package followtest

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/incremental"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// Follower is a graph and its clustering. Change the graph through its methods, then call [Follower.Update].
type Follower struct {
	*Graph
	Clustering *incremental.Clustering
	// Labels holds the ids of each node's communities, as a user would see them.
	Labels map[uint32][]int64
	// Reruns counts the updates that asked for a full run.
	Reruns      int
	t           testing.TB
	updater     algorithms.Updater
	state       *Store
	edited      map[uint32]bool
	overlapping bool
}

// Follow clusters a copy of g with an algorithm that finds a partition.
func Follow(t testing.TB, g *graph.Graph, updater algorithms.Updater) *Follower {
	t.Helper()
	return follow(t, g, updater, false)
}

// FollowCover is [Follow] for an overlapping algorithm.
func FollowCover(t testing.TB, g *graph.Graph, updater algorithms.Updater) *Follower {
	t.Helper()
	return follow(t, g, updater, true)
}

func follow(t testing.TB, g *graph.Graph, updater algorithms.Updater, overlapping bool) *Follower {
	t.Helper()
	f := &Follower{
		Graph: NewGraph(g), Labels: map[uint32][]int64{}, t: t, updater: updater, state: NewStore(), edited: map[uint32]bool{},
		overlapping: overlapping,
	}
	f.Clustering = &incremental.Clustering{Totals: &incremental.Totals{}, Graph: f.Graph, Store: NewStore(), Labelled: f.labelled}
	f.publish(f.rerun())
	return f
}

// Edit sets a node's label by hand.
func (f *Follower) Edit(v uint32, ids ...int64) {
	if f.Has(v) {
		f.Labels[v], f.edited[v] = ids, true
	}
}

// Shake makes some random changes of every kind, among nodes numbered below n. Weights are whole numbers.
func (f *Follower) Shake(random *rand.Rand, n uint32, changes int) {
	for range changes {
		u, v := random.Uint32N(n), random.Uint32N(n)
		switch kind := random.IntN(20); {
		case kind == 0:
			f.RemoveNode(u)
		case kind == 1:
			f.Edit(u, random.Int64N(f.Clustering.NextID+2))
		case kind < 11:
			f.AddEdge(u, v, float64(1+kind%2*random.IntN(3)))
		case f.Has(u):
			if neighbors := f.Neighbors(nil, u); len(neighbors) > 0 {
				f.RemoveEdge(u, neighbors[random.IntN(len(neighbors))])
			}
		}
	}
}

// Update reclusters, and checks that the moves reported and the totals kept are true.
func (f *Follower) Update() incremental.Outcome {
	f.t.Helper()
	change := f.takeChange()
	for _, v := range slices.Sorted(maps.Keys(f.edited)) {
		if f.Has(v) {
			change.Edits = append(change.Edits, incremental.Edit{Node: v, IDs: f.Labels[v]})
		}
	}
	outcome, err := f.Clustering.Update(f.t.Context(), change, f.state, f.updater.Update)
	if errors.Is(err, incremental.ErrRerun) {
		f.Reruns++
		outcome, err = f.rerun(), nil
	}
	f.must(err)
	f.publish(outcome)
	return outcome
}

// Snapshot returns the graph without gaps and its communities, sorted.
func (f *Follower) Snapshot() (*graph.Graph, cluster.Cover) {
	f.t.Helper()
	g, nodes, err := f.Compact()
	f.must(err)
	members := map[int64][]uint32{}
	for v, node := range nodes {
		for _, id := range f.Labels[node] {
			members[id] = append(members[id], uint32(v))
		}
	}
	return g, slices.SortedFunc(maps.Values(members), slices.Compare)
}

// Partition is [Follower.Snapshot] for disjoint communities.
func (f *Follower) Partition() (*graph.Graph, cluster.Partition) {
	g, cover := f.Snapshot()
	partition := make(cluster.Partition, g.N())
	for community, members := range cover {
		for _, v := range members {
			partition[v] = uint32(community)
		}
	}
	return g, partition
}

func (f *Follower) rerun() incremental.Outcome {
	f.t.Helper()
	g, nodes, err := f.Compact()
	f.must(err)
	f.state.Clear()
	result, err := f.updater.Start(f.t.Context(), g, nodes, f.state)
	f.must(err)
	found := incremental.Found{
		Graph: g, Nodes: nodes, Overlapping: f.overlapping,
		Partition: result.Partition, Cover: result.Cover, Levels: result.Levels, Modularity: math.NaN(),
	}
	if !found.Overlapping {
		found.Modularity = metric.Modularity(g, result.Partition, 1, 0)
	}
	_, outcome, err := f.Clustering.Replace(f.t.Context(), found)
	f.must(err)
	return outcome
}

func (f *Follower) publish(outcome incremental.Outcome) {
	f.t.Helper()
	for v := range f.edited {
		f.Labels[v] = f.Clustering.Label(v)
	}
	clear(f.edited)
	for _, move := range outcome.Moves {
		f.Labels[move.Node] = move.After
	}
	maps.DeleteFunc(f.Labels, func(_ uint32, ids []int64) bool { return ids == nil })
	if stored := maps.Collect(f.Clustering.Labels); !maps.EqualFunc(stored, f.Labels, slices.Equal) {
		f.t.Fatalf("the moves lead to %v, but the store has %v", f.Labels, stored)
	}
	g, cover := f.Snapshot()
	if len(f.Labels) != g.N() || int64(len(cover)) != f.Clustering.Communities {
		f.t.Fatalf("%d labels on %d nodes; %d communities counted as %d", len(f.Labels), g.N(), len(cover), f.Clustering.Communities)
	}
	if !f.Clustering.Overlapping {
		g, partition := f.Partition()
		want, got := metric.Modularity(g, partition, 1, 0), f.Clustering.Modularity
		if math.IsNaN(want) != math.IsNaN(got) || math.Abs(want-got) > 1e-9 {
			f.t.Fatalf("modularity is kept as %v, but is %v", got, want)
		}
	}
}

func (f *Follower) labelled(id int64) (nodes []uint32) {
	for v := range f.Limit() {
		if f.Has(v) && slices.Contains(f.Labels[v], id) {
			nodes = append(nodes, v)
		}
	}
	return nodes
}

func (f *Follower) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
