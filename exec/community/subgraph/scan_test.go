package subgraph

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/passes"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// rowOf adds up a row by neighbour, as a scan may leave parallel arcs apart.
func rowOf(g *graph.Graph, row uint32) map[uint32][2]float64 {
	sums := map[uint32][2]float64{math.MaxUint32: {g.Loop(row)}}
	for arc := g.Offsets[row]; arc < g.Offsets[row+1]; arc++ {
		sum := sums[g.Targets[arc]]
		sum[0] += g.Weight(arc)
		if g.Directed() {
			sum[1] += g.Forward[arc]
		}
		sums[g.Targets[arc]] = sum
	}
	return sums
}

func TestAScanGivesTheRowsOfALoad(t *testing.T) {
	const n, rels = 4 * storage.ChunkNodes, 12_000
	store := must(storage.Open(t.TempDir(), storage.Options{}))
	defer store.Close()
	tx := must(store.Write(t.Context()))
	defer tx.Rollback()
	random := rand.New(rand.NewPCG(1, 2))
	must(tx.CreateNodes(t.Context(), n, nil))
	for v := range uint32(n) {
		if v%5 > 0 {
			must(tx.AddLabel(v, tx.MakeLabel("Most")))
		}
	}
	for range rels {
		source := random.Uint32N(n)
		r := must(tx.CreateRel(source, source^random.Uint32N(8), tx.MakeType("T")))
		// Each chunk's weights take another width in the file.
		weight := []float64{1, float64(random.IntN(256)), float64(random.IntN(999)) / 4, random.Float64()}[source/storage.ChunkNodes]
		must(tx.SetRelProperty(r, tx.MakeKey("w"), value.Float(weight)))
		must(tx.SetRelProperty(r, tx.MakeKey("t"), value.Int(random.Int64N(10))))
	}
	for _, s := range []Selection{
		{}, {Weight: "w"}, {Directed: true}, {Weight: "w", Directed: true, Labels: []string{"Most"}}, {Weight: "w", Aggregation: Max, MinWeight: 0.5},
		{RelationshipFilter: "r.t > 2", MaxDegree: 4}, {Weight: "w", Window: Window{Property: "t", From: value.Int(3), To: value.Int(8)}},
	} {
		want := must(Load(t.Context(), tx, s, 0))
		for _, bytes := range []int64{50_000, 200_000, 1 << 30} {
			scan := must(NewScan(t.Context(), tx, s, 0))
			scan.mostArcs = int(bytes / 16)
			if err := scan.Start(t.Context(), bytes); err != nil {
				t.Fatal(err)
			}
			for _, skipped := range []uint32{math.MaxUint32, 3} {
				var request passes.Request
				left := want.Graph.N()
				if skipped == 3 {
					request.Wanted, left = func(v uint32) bool { return v%4 != skipped }, left-left/4
				}
				err := scan.Pass(t.Context(), request, func(b passes.Block) error {
					for row, v := range b.Nodes {
						if got, want := rowOf(b.Rows, uint32(row)), rowOf(want.Graph, v); !maps.Equal(got, want) {
							t.Fatalf("%+v in %d bytes: node %d has %v, want %v", s, bytes, v, got, want)
						}
						left--
					}
					return nil
				})
				if err != nil || left != 0 || scan.Relationships != want.Relationships || !slices.Equal(scan.Hubs, want.Hubs) {
					t.Fatalf("%+v in %d bytes: %v, with %d rows left, %d relationships and %d hubs", s, bytes, err, left, scan.Relationships, len(scan.Hubs))
				}
			}
			scan.Close()
		}
	}
}
