package subgraph

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newTx(t *testing.T) *storage.Tx {
	store := storage.OpenMemory()
	t.Cleanup(func() { _ = store.Close() })
	return must(store.Write(t.Context()))
}

// Each bit of the setting turns on one feature of the selection or the graph.
func TestLoadAndViewEqualAGraphBuiltFromTheEdges(t *testing.T) {
	const n = 2500 // more than two blocks
	for setting := range uint64(32) {
		byLabel, byType, weighted, repeats := setting&1 != 0, setting&2 != 0, setting&4 != 0, setting&8 != 0
		tx, random := newTx(t), rand.New(rand.NewPCG(setting, 0))
		s := Selection{Weight: "w", Directed: setting&16 != 0}
		if byLabel {
			s.Labels = []string{"A", "B", "unknown"}
		}
		if byType {
			s.Types = []string{"T"}
		}
		var nodes []storage.NodeID
		for node := range storage.NodeID(n) {
			label := []string{"A", "B", "C"}[random.IntN(3)]
			must(tx.CreateNode([]storage.LabelID{tx.MakeLabel(label)}))
			if !byLabel || label != "C" {
				nodes = append(nodes, node)
			}
		}
		var edges []graph.Edge
		for range 2 * n {
			source, target := random.Uint32N(n), random.Uint32N(n)
			if repeats {
				target = min(source^random.Uint32N(4), n-1)
			}
			kind, weight := []string{"T", "U"}[random.IntN(2)], 1.0
			r := must(tx.CreateRel(source, target, tx.MakeType(kind)))
			if weighted && source > n/2 {
				weight = float64(random.IntN(8)) / 4
				must(tx.SetRelProperty(r, tx.MakeKey("w"), value.Float(weight)))
			}
			u, hasSource := slices.BinarySearch(nodes, source)
			v, hasTarget := slices.BinarySearch(nodes, target)
			if hasSource && hasTarget && (!byType || kind == "T") {
				edges = append(edges, graph.Edge{Source: uint32(u), Target: uint32(v), Weight: weight})
			}
		}
		want := &Loaded{Graph: must(graph.New(len(nodes), edges)), Nodes: nodes, Relationships: len(edges)}
		if s.Directed {
			want.Graph = must(graph.NewDirected(len(nodes), edges))
		}
		got := must(Load(t.Context(), tx, s, 0))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("setting %05b: %s", setting, cmp.Diff(want, got, cmpopts.EquateEmpty()))
		}
		checkView(t, Open(tx, s), want)
	}
}

func TestLoadKeepsToItsMemory(t *testing.T) {
	const n, plain, weights = 1000, 4 * (2*1000 + 2*1000), 8 * 2 * 1000
	tx := newTx(t)
	must(tx.CreateNodes(t.Context(), n, nil))
	for v := range uint32(n) {
		must(tx.SetRelProperty(must(tx.CreateRel(v, (v+1)%n, tx.MakeType("T"))), tx.MakeKey("w"), value.Int(2)))
	}
	load := func(s *Selection, bytes int64) (*Loaded, error) {
		job := memory.Default().Start(bytes)
		defer job.End()
		return Load(memory.With(t.Context(), job), tx, *s, 0)
	}
	for s, need := range map[*Selection]int64{{}: plain, {Weight: "w"}: plain + weights, {Weight: "w", Directed: true}: plain + 2*weights} {
		if got := must(load(s, need)); !reflect.DeepEqual(got, must(load(s, 0))) {
			t.Errorf("%+v loads differently in %d bytes", *s, need)
		}
		for _, bytes := range []int64{1, need - 1} {
			_, err := load(s, bytes)
			if !errors.Is(err, diag.Limit) || !strings.Contains(err.Error(), "the graph needs 0.0") {
				t.Errorf("%+v in %d bytes gives %v, want a limit", *s, bytes, err)
			}
		}
	}
}

func checkView(t *testing.T, view *View, want *Loaded) {
	t.Helper()
	g := want.Graph
	paired, joined := map[[2]uint32]bool{}, map[[2]uint32]bool{}
	for _, ends := range view.Pairs(nil, want.Nodes) {
		if ends[0] != ends[1] {
			paired[ends], paired[[2]uint32{ends[1], ends[0]}] = true, true
		}
	}
	for v, node := range want.Nodes {
		var (
			arcs      []graph.Arc
			neighbors []uint32
		)
		for i := g.Offsets[v]; i < g.Offsets[v+1]; i++ {
			arc := graph.Arc{Target: want.Nodes[g.Targets[i]], Weight: g.Weight(i), Forward: g.Weight(i) / 2}
			if g.Directed() {
				arc.Forward = g.Forward[i]
			}
			if link := view.Link(node, arc.Target); link != (incremental.Link{Present: true, Weight: arc.Weight, Forward: arc.Forward}) {
				t.Fatalf("node %d has the link %v for the arc %v", node, link, arc)
			}
			arcs, neighbors = append(arcs, arc), append(neighbors, arc.Target)
			if arc.Weight > 0 {
				joined[[2]uint32{node, arc.Target}] = true
			}
		}
		row, _ := view.Row(nil, node)
		if !slices.Equal(row, arcs) || !slices.Equal(view.Neighbors(nil, node), neighbors) ||
			view.Link(node, node).Weight != g.Loop(uint32(v)) {
			t.Fatalf("node %d has the arcs %v, want %v", node, row, arcs)
		}
	}
	if !maps.Equal(paired, joined) {
		t.Fatalf("the pairs are %v, want %v", paired, joined)
	}
}

func TestAnyValuesServeAsLabels(t *testing.T) {
	list := func(items ...value.Value) value.Value { return value.List(items) }
	a, big := value.String("a"), value.Int(1e12)
	for _, c := range []struct {
		labels []value.Value
		want   string
	}{
		{[]value.Value{big, a, value.Null, value.Float(1e12), value.String("1000000000000"), a}, "[[0 3] [1 5] [4]]"},
		{[]value.Value{value.Int(1), value.Int(-1), value.Int(0), value.Float(1), value.Float(0.5), value.Int(0)}, "[[0 3] [1] [2 5] [4]]"},
		{[]value.Value{a, list(big, a, a), list(), value.Null, list(big)}, "[[0 1] [1 4]]"},
	} {
		tx := newTx(t)
		for _, label := range c.labels {
			must(tx.SetNodeProperty(must(tx.CreateNode(nil)), tx.MakeKey("p"), label))
		}
		labelOf := func(node storage.NodeID) value.Value { return tx.NodeProperty(node, tx.MakeKey("p")) }
		if got := fmt.Sprint(ReadLabels(Open(tx, Selection{}).Nodes(), labelOf).Cover()); got != c.want {
			t.Errorf("%v gives %s, want %s", c.labels, got, c.want)
		}
	}
}
