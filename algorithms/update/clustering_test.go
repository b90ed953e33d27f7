package update_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/graphtest"
	"github.com/cgdb/cgdb/algorithms/internal/updatetest"
	"github.com/cgdb/cgdb/algorithms/metric"
	"github.com/cgdb/cgdb/internal/incremental"
)

// scripted starts from connected components, and then does as it is told.
type scripted func(context.Context, *incremental.Step) error

func (scripted) FullRun(_ context.Context, g *graph.Graph, _ []uint32, _ incremental.Store) (algorithms.Result, error) {
	sets := cluster.NewUnionFind(g.N())
	for v := range uint32(g.N()) {
		for _, u := range g.Neighbors(v) {
			sets.Union(u, v)
		}
	}
	return algorithms.Result{Partition: sets.Partition()}, nil
}

func (s scripted) Update(ctx context.Context, step *incremental.Step) error { return s(ctx, step) }

func TestCommunitiesStayConnectedAndSumsTrueUnderAnyMoves(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 1))
		wander := func(ctx context.Context, step *incremental.Step) error {
			moves := 5
			err := step.Partition.MoveNodes(ctx, func(visit *incremental.Visit) uint32 {
				moves--
				if moves < 0 || len(visit.Ties) == 0 {
					return visit.Community
				}
				return visit.Ties[random.IntN(len(visit.Ties))].Community
			})
			if err != nil {
				return err
			}
			return step.Partition.Reconnect(ctx, true)
		}
		g := graphtest.Build(t, 30, graphtest.RandomEdges(seed, 30, 40, seed%2 == 0), seed%3 == 0)
		f := updatetest.New(t, g, scripted(wander))
		for range 20 {
			f.Shake(random, 35, 1+random.IntN(8))
			f.Update()
			if g, partition := f.Partition(); metric.Disconnected(g, partition) > 0 {
				t.Fatalf("seed %d: a community is disconnected", seed)
			}
		}
	}
}

func TestTheLargestOverlapKeepsTheID(t *testing.T) {
	var script scripted
	f := updatetest.New(t, graphtest.Parse(t, "0-1 2-3 3-4 4-5 6-7"), scripted(func(ctx context.Context, step *incremental.Step) error {
		return script(ctx, step)
	}))
	// Each script moves the larger side, so the numbers end up the wrong way round.
	moveAll := func(to func(*incremental.Partition) uint32, nodes ...uint32) scripted {
		return func(_ context.Context, step *incremental.Step) error {
			community := to(step.Partition)
			for _, v := range nodes {
				step.Partition.Move(v, community)
			}
			return nil
		}
	}
	check := func(wantMoved []uint32, wantEvents string) {
		t.Helper()
		outcome := f.Update()
		var moved []uint32
		for move := range outcome.Moves {
			moved = append(moved, move.Node)
		}
		if got := fmt.Sprint(outcome.Events); !slices.Equal(moved, wantMoved) || got != wantEvents {
			t.Fatalf("moved %v with events %s, want %v with %s", moved, got, wantMoved, wantEvents)
		}
	}
	script = moveAll(func(p *incremental.Partition) uint32 { return p.Of(0) }, 2, 3, 4, 5)
	check([]uint32{0, 1}, "[{merge 1 [0] 6 {4 2 0}}]")
	script = moveAll((*incremental.Partition).New, 2, 3, 4, 5)
	check([]uint32{0, 1}, "[{split 1 [3] 4 {6 0 2}}]")
	script = moveAll((*incremental.Partition).New, 8, 9)
	f.AddEdge(8, 9, 1)
	f.RemoveNode(6)
	f.RemoveNode(7)
	check([]uint32{6, 7, 8, 9}, "[{death 2 [] 2 {2 0 2}} {birth 4 [] 2 {0 2 0}}]")
	script = moveAll(func(p *incremental.Partition) uint32 { return p.Of(0) }, 2)
	check([]uint32{2}, "[{shrink 1 [] 3 {4 0 1}} {grow 3 [] 3 {2 1 0}}]")
	script = func(context.Context, *incremental.Step) error { return incremental.ErrNeedsFullRun }
	check([]uint32{2}, "[{grow 1 [] 4 {3 1 0}} {shrink 3 [] 2 {3 0 1}}]")
}

func TestReconnectReadsOnlyNearTheLoss(t *testing.T) {
	const n = 5000
	var ladder []graph.Edge
	for v := range uint32(n - 2) {
		ladder = append(ladder, graph.Edge{Source: v, Target: v + 1, Weight: 1}, graph.Edge{Source: v, Target: v + 2, Weight: 1})
	}
	f := updatetest.New(t, graphtest.Build(t, n, ladder, false), scripted(func(ctx context.Context, step *incremental.Step) error {
		return step.Partition.Reconnect(ctx, false)
	}))
	f.RemoveEdge(1000, 1001)
	f.RemoveEdge(4000, 4001)
	f.Reads = 0
	if outcome := f.Update(); outcome.Moved > 0 || f.Reads > 100 {
		t.Errorf("moved %d nodes and read %d arcs", outcome.Moved, f.Reads)
	}
}
