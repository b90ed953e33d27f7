package storage

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

func longText(letter string) value.Value { return value.String(strings.Repeat(letter, blockBytes/2)) }

// writeKeys begins a write in which three nodes have a large value under key 0, and node 0 has more keys than can be common.
func writeKeys(t *testing.T) (*Tx, *property) {
	tx, err := OpenMemory().Write(t.Context())
	if err == nil {
		_, err = tx.CreateNodes(t.Context(), 4, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	for key := range fewKeys + 1 {
		tx.nodeProps.set(tx, 0, tx.MakeKey(strings.Repeat("k", key+1)), value.Int(1))
	}
	for node := range NodeID(3) {
		tx.nodeProps.set(tx, node, 0, longText("a"))
	}
	return tx, tx.nodeProps.of(0)
}

func commitAndCheck(t *testing.T, tx *Tx) error {
	return errors.Join(tx.Commit(), tx.store.Check(t.Context()))
}

func TestBlocksOfLargeValuesAreUsedAgain(t *testing.T) {
	tx, p := writeKeys(t)
	for range 5 {
		p.set(tx, 0, value.Int(1))
		p.set(tx, 1, value.Null)
		p.set(tx, 0, longText("b"))
		p.set(tx, 1, longText("c"))
	}
	if err := commitAndCheck(t, tx); err != nil || p.large.blocks.extent != 2 {
		t.Errorf("three values take %d blocks (error: %v)", p.large.blocks.extent, err)
	}
}

func TestALargeValueOfFormat1MovesApartWhenItChanges(t *testing.T) {
	tx, p := writeKeys(t)
	p.small.set(tx, 3, longText("b"))
	if old := p.set(tx, 3, longText("c")); !value.Identical(old, longText("b")) || !value.Identical(p.large.get(tx, 3), longText("c")) {
		t.Errorf("the value was %.9s, and is %.9s", old, p.get(tx, 3))
	}
	if err := commitAndCheck(t, tx); err != nil {
		t.Error(err)
	}
}

func TestAVacuumMovesTheLargeValuesOfFormat1Apart(t *testing.T) {
	t.Parallel()
	const nodes = 2*columnSlots + 100
	of := func(node NodeID) value.Value {
		return [...]value.Value{value.Null, value.Int(int64(node)), value.String(fmt.Sprint(node, strings.Repeat("x", 7000)))}[node%3]
	}
	g := &timedGraph{T: t, dir: t.TempDir()}
	tx := g.reopen()
	_, err := tx.CreateNodes(t.Context(), nodes, nil)
	g.check(err)
	p := tx.nodeProps.writable(tx, tx.MakeKey("text"))
	for node := range NodeID(nodes) {
		p.small.set(tx, node, of(node))
	}
	g.check(tx.Commit())
	g.reopen().Rollback()
	g.check(g.store.Vacuum(t.Context()))
	tx = g.reopen()
	for node := range NodeID(nodes) {
		if !value.Identical(tx.NodeProperty(node, 0), of(node)) {
			t.Fatalf("node %d has the wrong value: %v", node, tx.Err())
		}
		if read := g.store.Stats().BytesRead; node == 2 && read > 2*blockBytes {
			t.Errorf("one text took %d bytes to read", read)
		}
	}
	tx.Rollback()
	g.check(g.store.Check(t.Context()))
	g.check(g.store.Close())
}

func TestCheckFindsBrokenProperties(t *testing.T) {
	for name, spoil := range map[string]func(*Tx, *property){
		"a shared value":       func(tx *Tx, p *property) { p.large.addresses.set(tx, 3, value.Int(0)) },
		"a lost value":         func(tx *Tx, p *property) { p.large.addresses.set(tx, 1, value.Null) },
		"a free block in use":  func(_ *Tx, p *property) { p.large.free = 1 },
		"two values":           func(tx *Tx, p *property) { p.small.set(tx, 1, value.Int(1)) },
		"an unlisted rare key": func(tx *Tx, _ *property) { tx.nodeProps.rareKeys.set(tx, 0, value.Null) },
	} {
		tx, p := writeKeys(t)
		spoil(tx, p)
		if err := commitAndCheck(t, tx); !errors.Is(err, diag.Damaged) {
			t.Errorf("with %s, got %v", name, err)
		}
	}
}
