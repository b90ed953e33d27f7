package storage

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
)

func TestALargeStoreReclaimsSpaceBitByBit(t *testing.T) {
	t.Parallel()
	const nodes, valueBytes, perCommit = 1000, 40 << 10, 50
	g, random := &timedGraph{T: t, dir: t.TempDir()}, rand.New(rand.NewPCG(5, 6))
	text := func(node NodeID, version int) value.Value {
		return value.String(fmt.Sprint(node, " ", version, strings.Repeat("x", valueBytes)))
	}
	versions := make([]int, nodes)
	tx := g.reopen()
	g.store.copiedWhole = 0
	tx.lastTable = 1<<32 - 3 // table numbers are used up too
	_, err := tx.CreateNodes(t.Context(), nodes, nil)
	g.check(err)
	_, err = tx.SetNodeProperties(t.Context(), tx.MakeKey("text"), tx.AppendNodes(nil, 0, nodes, nil), func(i int) value.Value { return text(NodeID(i), 0) })
	g.check(err)
	tx.Array("dropped").Set(0, value.String(strings.Repeat("y", 10<<20)))
	g.check(tx.Commit())
	first, err := g.store.Read()
	g.check(err)

	for version := 1; version <= 100; version++ {
		before := g.store.Stats()
		tx, err := g.store.Write(t.Context())
		g.check(err)
		tx.DropTables("dropped")
		for range perCommit {
			node := random.Uint32N(nodes)
			versions[node] = version
			_, err := tx.SetNodeProperty(node, 0, text(node, version))
			g.check(err)
		}
		g.check(tx.Commit())
		now := g.store.Stats()
		if written := now.BytesWritten - before.BytesWritten; written > 5*perCommit*valueBytes || now.Vacuums > 0 || now.DiskBytes > 2*now.DataBytes+slackWhileOpen {
			t.Fatalf("commit %d wrote %d bytes, and left %+v", version, written, now)
		}
		if version == 70 {
			g.store.trimLatest(0)
			g.store.trim(0, first.state)
			if len(first.Array("dropped").Get(0).Text()) == 0 || !value.Identical(first.NodeProperty(7, 0), text(7, 0)) {
				t.Fatalf("an old reader has lost its values: %v", first.Err())
			}
			first.Rollback()
		}
	}
	tx = g.reopen()
	for node, version := range versions {
		if !value.Identical(tx.NodeProperty(NodeID(node), 0), text(NodeID(node), version)) {
			t.Fatalf("node %d has the wrong text: %v", node, tx.Err())
		}
	}
	tx.Rollback()
	g.check(g.store.Check(t.Context()))
	g.check(g.store.Close())
}
