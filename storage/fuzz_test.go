package storage

import (
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// FuzzRecords feeds any bytes to each decoder, and reads whatever it accepts.
func FuzzRecords(f *testing.F) {
	tx, err := OpenMemory().Write(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	_ = tx.CreateIndex(f.Context(), Index{Name: "index", Label: tx.MakeLabel("L"), Keys: []KeyID{tx.MakeKey("first")}})
	for _, v := range []value.Value{value.Int(-7), value.String("text"), value.List([]value.Value{value.Float(1.5), value.Bool(true)})} {
		node, _ := tx.CreateNode([]LabelID{0})
		_, _ = tx.CreateRel(0, node, tx.MakeType("T"))
		_, _ = tx.SetNodeProperty(node, 0, v)
		_, _ = tx.SetNodeProperty(node, tx.MakeKey(v.String()), v)
	}
	patches := [][]byte{nil, columnLayout.encodePatch(tx.nodeProps.of(0).small.chunk(tx, 0)), adjacencyLayout.encodePatch(tx.arcs[Out].chunk(tx, 0))}
	records := append(tx.records(), disk.Record{Value: tx.encodeHead()})
	for _, record := range records {
		for _, patch := range patches {
			f.Add(record.Value, patch)
		}
	}
	f.Fuzz(func(t *testing.T, base, patch []byte) {
		readAll(t, columnLayout, base, patch)
		readAll(t, adjacencyLayout, base, patch)
		readAll(t, newTreeLayout(1, 0), base, patch)
		readAll(t, newTreeLayout(2, 2), base, patch)
		_ = new(names).readPage(base)
		_, _ = decodeHead(base, tx.names)
	})
}

func readAll[E, B any](t *testing.T, l *layout[E, B], base, patch []byte) {
	const roomy = 1 << 16 // a few bytes can rightly stand for billions of parallel edges
	c, err := l.decode(base, patch)
	if err != nil || c.size > roomy {
		return
	}
	if entries := l.entries(c); len(entries) > c.size+len(c.patch) {
		t.Fatalf("%d entries from a base of %d and a patch of %d", len(entries), c.size, len(c.patch))
	}
}
