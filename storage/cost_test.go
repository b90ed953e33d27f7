package storage_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// traffic returns the bytes that work reads from the disk and writes to it.
func traffic(store *storage.Store, work func()) (read, written int64) {
	before := store.Stats()
	work()
	after := store.Stats()
	return after.BytesRead - before.BytesRead, after.BytesWritten - before.BytesWritten
}

func TestALargeValueIsReadAndWrittenWithFewOthers(t *testing.T) {
	t.Parallel()
	for name, of := range map[string]func(i int) value.Value{
		"embedding": func(i int) value.Value {
			return value.List(slices.Repeat([]value.Value{value.Float(float64(i) + 0.1)}, 768))
		},
		"short text": func(i int) value.Value { return value.String(fmt.Sprint(i, strings.Repeat(" word", 100))) },
		"text":       func(i int) value.Value { return value.String(fmt.Sprint(i, strings.Repeat(" word", 1500))) },
	} {
		const nodes, most = 500, 80 << 10
		dir := t.TempDir()
		store := open(t, dir, storage.Options{})
		update(t, store, func(tx *storage.Tx) {
			_, err := tx.CreateNodes(t.Context(), nodes, nil)
			must(t, err)
			_, err = tx.SetNodeProperties(t.Context(), tx.MakeKey(name), tx.AppendNodes(nil, 0, nodes, nil), of)
			must(t, err)
		})
		must(t, store.Close())
		store = open(t, dir, storage.Options{})
		for round := range 20 {
			node := storage.NodeID(round * 23)
			fetched, written := traffic(store, func() {
				update(t, store, func(tx *storage.Tx) {
					old, err := tx.SetNodeProperty(node, 0, of(nodes+round))
					must(t, err)
					same(t, name, value.Identical(old, of(int(node))), true)
				})
			})
			if fetched > most || written > most {
				t.Fatalf("updating one %s read %d bytes and wrote %d", name, fetched, written)
			}
		}
		var gathered value.Column
		read(t, store).GatherNodeProperty(&gathered, []storage.NodeID{0, 1}, 0)
		same(t, "gathered", value.Identical(gathered.At(0), of(nodes)) && value.Identical(gathered.At(1), of(1)), true)
		must(t, store.Check(t.Context()))
	}
}

func TestKeysCostNothingWhereTheyAreAbsentOrGone(t *testing.T) {
	t.Parallel()
	const nodes = 3000
	dir := t.TempDir()
	store := open(t, dir, storage.Options{})
	set := func(tx *storage.Tx, node storage.NodeID, key string) {
		_, err := tx.SetNodeProperty(node, tx.MakeKey(key), value.String(key))
		must(t, err)
	}
	update(t, store, func(tx *storage.Tx) {
		_, err := tx.CreateNodes(t.Context(), nodes, nil)
		must(t, err)
		for node := range storage.NodeID(nodes) {
			set(tx, node, fmt.Sprint("key", node))
		}
	})
	must(t, store.Close())
	store = open(t, dir, storage.Options{})
	fetched, _ := traffic(store, func() {
		same(t, "properties", read(t, store).NodeProperties(2500).String(), value.Map([]value.Field{{Key: "key2500", Value: value.String("key2500")}}).String())
	})
	if fetched > 32<<10 {
		t.Errorf("the properties of one node took %d bytes to read", fetched)
	}
	for _, key := range []string{"key1", "key2999", "a new key"} {
		if _, written := traffic(store, func() { update(t, store, func(tx *storage.Tx) { set(tx, 7, key) }) }); written > 12<<10 {
			t.Errorf("among many keys, setting %s wrote %d bytes", key, written)
		}
	}
	must(t, store.Vacuum(t.Context()))
	must(t, store.Check(t.Context()))
	update(t, store, func(tx *storage.Tx) {
		for node := range storage.NodeID(nodes - 1) {
			must(t, tx.DeleteNode(node))
		}
	})
	if _, written := traffic(store, func() { update(t, store, func(tx *storage.Tx) { set(tx, nodes-1, "key0") }) }); written > 2<<10 {
		t.Errorf("with the keys gone, a small commit wrote %d bytes", written)
	}
	must(t, store.Check(t.Context()))
}

func TestScatteredWritesDoNotCopyTheStore(t *testing.T) {
	t.Parallel()
	const chunks = 30_000 // more than one Badger transaction takes
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	store := open(t, dir, storage.Options{})
	loadRandom(t, store, 3000)
	update(t, store, func(tx *storage.Tx) {
		for i := range uint32(chunks) {
			tx.Array("wide").Set(i*storage.ArrayChunk, value.Int(random.Int64()))
		}
	})
	if stats := store.Stats(); stats.Vacuums > 0 || stats.DiskBytes > 200*chunks {
		t.Errorf("got %+v", stats)
	}
	first, err := os.Stat(filepath.Join(dir, "data-1", "SEAL"))
	if err != nil || first.Size() == 0 {
		t.Errorf("the first generation has been replaced: %v", err)
	}
}
