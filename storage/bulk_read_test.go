package storage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
)

func TestBatchReadsAgreeWithSingleOnes(t *testing.T) {
	const nodes = 3 * columnSlots
	random, store := rand.New(rand.NewPCG(1, 2)), OpenMemory()
	defer store.Close()
	succeed := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// Large commits leave packed chunks, and small ones patches.
	for round, writes := range []int{2 * nodes, 50, 50} {
		tx, err := store.Write(t.Context())
		succeed(nil, err)
		key, types := tx.MakeKey("k"), []TypeID{tx.MakeType("S"), tx.MakeType("T")}
		if round == 0 {
			succeed(tx.CreateNodes(t.Context(), nodes, nil))
		}
		for node := NodeID(0); round == 0 && node < columnSlots+99; node++ {
			succeed(tx.SetNodeProperty(node, key, value.Int(random.Int64N(99))))
		}
		for range writes {
			source := random.Uint32N(nodes)
			target := []NodeID{source, random.Uint32N(nodes)}[min(random.IntN(8), 1)]
			rel, err := tx.CreateRel(source, target, types[source/columnSlots%2*random.Uint32N(2)])
			succeed(rel, err)
			succeed(tx.SetRelProperty(rel, key, []value.Value{value.Null, value.Float(0.5), value.String("a")}[random.IntN(2+round/2)]))
			if round > 0 {
				succeed(nil, tx.DeleteRel(tx.AppendRels(nil, source, Out, nil)[0]))
				succeed(tx.SetNodeProperty(source, key, value.String("b")))
			}
		}
		succeed(nil, tx.Commit())

		tx, err = store.Read()
		succeed(nil, err)
		chosen := slices.DeleteFunc(tx.AppendNodes(nil, 0, nodes, nil), func(NodeID) bool { return random.IntN(9) == 0 })
		for _, wanted := range [][]TypeID{nil, types[:1], types[1:]} {
			compareBatch(t, tx, chosen, Out, wanted, key)
			compareBatch(t, tx, chosen, In, wanted, key)
		}
		tx.Rollback()
	}
}

func compareBatch(t *testing.T, tx *Tx, nodes []NodeID, d Direction, types []TypeID, key KeyID) {
	t.Helper()
	var arcs Arcs
	var rels []Rel
	tx.AppendArcs(&arcs, nodes, d, types)
	degrees := make([]uint32, len(nodes))
	tx.AddDegrees(degrees, nodes, d, types)
	for i, node := range nodes {
		if want := tx.Degree(node, d, types); int(degrees[i]) != want {
			t.Fatalf("node %d has the degree %d, want %d", node, degrees[i], want)
		}
		rels = tx.AppendRels(rels, node, d, types)
	}
	withLoops := slices.Clone(degrees)
	tx.SubtractLoops(degrees, nodes, types)
	for i, node := range nodes {
		if want := len(tx.AppendRelsBetween(nil, node, node, types)); int(withLoops[i]-degrees[i]) != want {
			t.Fatalf("node %d has %d loops, want %d", node, withLoops[i]-degrees[i], want)
		}
	}
	if len(arcs.Nodes) != len(rels) {
		t.Fatalf("got %d arcs, want %d", len(arcs.Nodes), len(rels))
	}
	// Short batches are often of one kind, and so packed.
	var ofNeighbors, ofRels value.Column
	for from := 0; from < len(rels); from += 3 {
		to := min(from+3, len(rels))
		tx.GatherNodeProperty(&ofNeighbors, arcs.Neighbors[from:to], key)
		tx.GatherRelProperty(&ofRels, arcs.Rels[from:to], key)
		for i := from; i < to; i++ {
			got := arc{neighbor: arcs.Neighbors[i], rel: arcs.Rels[i], relType: arcs.Types[i]}.relationship(arcs.Nodes[i], d)
			ofRel, ofNeighbor := ofRels.At(i-from), ofNeighbors.At(i-from)
			if got != rels[i] || !value.Identical(ofRel, tx.RelProperty(got.ID, key)) || !value.Identical(ofNeighbor, tx.NodeProperty(arcs.Neighbors[i], key)) {
				t.Fatalf("arc %d is %v with %s and %s, want %v", i, got, ofRel, ofNeighbor, rels[i])
			}
		}
	}
}
