package storage

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// timedGraph is a store of relationships with random ends and times, which it also holds in order of time.
type timedGraph struct {
	*testing.T
	dir   string
	store *Store
	rels  []Rel
}

const timedNodes = 20 * ChunkNodes

func (g *timedGraph) check(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

// reopen begins a write with nothing loaded.
func (g *timedGraph) reopen() *Tx {
	if g.store != nil {
		g.check(g.store.Close())
	}
	var err error
	g.store, err = Open(g.dir, Options{})
	g.check(err)
	tx, err := g.store.Write(g.Context())
	g.check(err)
	return tx
}

func newTimedGraph(t *testing.T) *timedGraph {
	const rels = 4 * timedNodes
	g, random := &timedGraph{T: t, dir: t.TempDir()}, rand.New(rand.NewPCG(1, 2))
	tx := g.reopen()
	t.Cleanup(func() { g.check(g.store.Close()) })
	_, err := tx.CreateNodes(t.Context(), timedNodes, nil)
	g.check(err)
	row := func(row int) value.Value { return value.Int(int64(row)) }
	batch := RelBatch{Type: tx.MakeType("T"), Properties: []RelColumn{{tx.MakeKey("at"), row}, {tx.MakeKey("amount"), row}}}
	for range rels {
		batch.Sources, batch.Targets = append(batch.Sources, random.Uint32N(timedNodes)), append(batch.Targets, random.Uint32N(timedNodes))
	}
	g.check(tx.CreateRels(t.Context(), batch))
	g.check(tx.CreateIndex(t.Context(), Index{Name: "times", OfRels: true, Keys: []KeyID{0}}))
	for _, r := range tx.SeekRels("times", Range{}) {
		g.rels = append(g.rels, r)
	}
	g.check(tx.Commit())
	return g
}

func (g *timedGraph) expire(tx *Tx, count int) {
	deleted, err := tx.DeleteRels(g.Context(), g.rels[:count])
	g.check(err)
	if deleted != count {
		g.Fatalf("deleted %d of %d", deleted, count)
	}
	g.rels = g.rels[count:]
}

func (g *timedGraph) expectRels(tx *Tx, want []Rel) {
	g.Helper()
	byNumber := func(a, b Rel) int { return cmp.Compare(a.ID, b.ID) }
	want = slices.SortedFunc(slices.Values(want), byNumber)
	for _, d := range []Direction{Out, In} {
		var got []Rel
		for node := range tx.NodeLimit() {
			got = tx.AppendRels(got, node, d, nil)
		}
		slices.SortFunc(got, byNumber)
		if !slices.Equal(got, want) {
			g.Fatalf("found %d relationships, which differ from the %d wanted", len(got), len(want))
		}
	}
}

func loadedBases[E, B any](t *table[E, B]) (count int) {
	for number := range t.extent {
		if c := t.slot(number).Load(); c != nil && !c.baseless {
			count++
		}
	}
	return count
}

func TestExpiringAFewLoadsFewBases(t *testing.T) {
	g := newTimedGraph(t)
	tx := g.reopen()
	g.expire(tx, 100)
	g.check(tx.Commit())
	// One chunk of times tells where to enter the index, and now and then a chunk is drawn for a fold.
	loaded := loadedBases(&tx.arcs[Out].table) + loadedBases(&tx.arcs[In].table) + loadedBases(&tx.relProps.of(0).small.table) + loadedBases(&tx.relProps.of(1).small.table)
	if loaded > 8 {
		t.Errorf("%d of 80 chunks were loaded", loaded)
	}
	g.check(g.store.Vacuum(t.Context()))
	g.check(g.store.Check(t.Context()))
}

func TestPatchesOfUnreadChunks(t *testing.T) {
	g := newTimedGraph(t)
	for round := range 8 {
		tx, atStart := g.reopen(), g.rels
		reader, err := g.store.Read()
		g.check(err)
		g.expire(tx, 300)
		frozen, whenFrozen := tx.Freeze(), g.rels
		g.expire(tx, 300)
		switch round % 4 {
		case 0:
			g.expectRels(tx.withWindows(), g.rels)
		case 1:
			g.expectRels(frozen, whenFrozen)
		case 2:
			tx.Restore(frozen)
			g.rels = whenFrozen
		}
		g.check(tx.DeleteRel(g.rels[0]))
		g.rels = g.rels[1:]
		moved := g.rels[0]
		moved.Target++
		if deleted, err := tx.DeleteRels(t.Context(), []Rel{atStart[0], moved}[round%2:]); err != nil || deleted > 0 {
			t.Fatalf("deleted %d that are not there (error: %v)", deleted, err)
		}
		g.check(tx.Commit())
		g.expectRels(reader, atStart)
		reader.Rollback()
		reader, err = g.store.Read()
		g.check(err)
		g.expectRels(reader, g.rels)
		reader.Rollback()
	}
	g.check(g.store.Check(t.Context()))
}

func TestCheckFindsAnIndexWithWrongEnds(t *testing.T) {
	g := newTimedGraph(t)
	tx := g.reopen()
	ix, wrong := &tx.indexes[0], g.rels[0]
	wrong.Target++
	tx.relProps.set(tx, wrong.ID, 0, value.Int(-1))
	var change indexChange
	change.replace(ix, relElement(wrong), value.Int(0), value.Int(-1), 1)
	g.check(ix.update(t.Context(), tx, change))
	g.check(tx.Commit())
	if err := g.store.Check(t.Context()); !errors.Is(err, diag.Damaged) {
		t.Errorf("got %v", err)
	}
}
