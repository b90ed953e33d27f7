package storage

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// uncachedGraph returns a transaction on a newly opened store, and the relationships that leave each node.
func uncachedGraph(t *testing.T) (*Tx, [][]Rel) {
	t.Helper()
	const nodes = 3 * ChunkNodes
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 0))
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	want := make([][]Rel, nodes)
	for _, rels := range []int{5000, 20} { // the second lot lies in patches
		store, err := Open(dir, Options{})
		check(err)
		tx, err := store.Write(t.Context())
		check(err)
		_, err = tx.CreateNodes(t.Context(), nodes, nil)
		check(err)
		for range rels {
			_, err = tx.CreateRel(random.Uint32N(nodes), random.Uint32N(nodes), tx.MakeType("EDGE"))
			check(err)
		}
		for node := range NodeID(nodes) {
			want[node] = tx.AppendRels(nil, node, Out, nil)
		}
		check(tx.Commit())
		check(store.Close())
	}
	store, err := Open(dir, Options{})
	check(err)
	t.Cleanup(func() { check(store.Close()) })
	tx, err := store.Read()
	check(err)
	t.Cleanup(tx.Rollback)
	return tx, want
}

func TestAScatteredReaderReadsTheSameAndCachesOnlyWhatRecurs(t *testing.T) {
	tx, want := uncachedGraph(t)
	scattered := &ScatteredReader{tx: tx}
	for node := range NodeID(len(want)) {
		slot := tx.arcs[Out].slot(node / ChunkNodes)
		if got := scattered.AppendRels(nil, node, Out, nil); !slices.Equal(got, want[node]) {
			t.Fatalf("node %d has %v, want %v", node, got, want[node])
		}
		if cached := slot.Swap(nil) != nil; cached != (node%4 == 3) {
			t.Fatalf("after node %d, cached is %v", node, cached)
		}
	}
}

func TestOnlyTheFirstSweepLeavesTheCacheEmpty(t *testing.T) {
	tx, want := uncachedGraph(t)
	for _, wantCached := range []bool{false, true} {
		sweepers := tx.sweepers(2, 0)
		for node := range NodeID(len(want)) {
			if got := sweepers[node%2].AppendRels(nil, node, Out, nil); !slices.Equal(got, want[node]) {
				t.Fatalf("node %d has %v, want %v", node, got, want[node])
			}
			if cached := tx.arcs[Out].slot(node/ChunkNodes).Load() != nil; cached != wantCached {
				t.Fatalf("after node %d, cached is %v", node, cached)
			}
		}
	}
}
