package transfer

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/storage"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // unless the command line gives another
	os.Exit(m.Run())
}

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// emptyTx is a write on a new database, which is closed when the test ends.
func emptyTx(t *testing.T) *storage.Tx {
	t.Helper()
	store := storage.OpenMemory()
	tx := must(store.Write(t.Context()))
	t.Cleanup(func() {
		tx.Rollback()
		_ = store.Close()
	})
	return tx
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func tryLoad(t *testing.T, tx *storage.Tx, o input.Options, paths ...string) (Loaded, error) {
	t.Helper()
	return loadIn(t, nil, tx, o, paths...)
}

func loadIn(t *testing.T, room *spill.Room, tx *storage.Tx, o input.Options, paths ...string) (Loaded, error) {
	t.Helper()
	graph, err := graphio.Read(t.Context(), filesystem.Own{}, paths, o, room)
	if err != nil {
		return Loaded{}, err
	}
	return Load(t.Context(), tx, graph, Names{Type: o.Type, IDProperty: o.IDProperty})
}

func loadText(t *testing.T, tx *storage.Tx, o input.Options, name, text string) Loaded {
	t.Helper()
	return must(tryLoad(t, tx, o, writeFile(t, name, text)))
}

func describeNode(tx *storage.Tx, node storage.NodeID) string {
	var labels []string
	for _, label := range tx.Labels(node) {
		labels = append(labels, ":"+tx.LabelNames()[label])
	}
	slices.Sort(labels)
	return "(" + strings.Join(labels, "") + tx.NodeProperties(node).String() + ")"
}

// describe spells the nodes in the order of their numbers, and the relationships sorted.
func describe(tx *storage.Tx) (nodes, rels []string) {
	for _, node := range tx.AppendNodes(nil, 0, tx.NodeLimit(), nil) {
		nodes = append(nodes, describeNode(tx, node))
		for _, rel := range tx.AppendRels(nil, node, storage.Out, nil) {
			rels = append(rels, fmt.Sprintf("%s-[:%s%s]->%s", describeNode(tx, node), tx.TypeNames()[rel.Type], tx.RelProperties(rel.ID), describeNode(tx, rel.Target)))
		}
	}
	slices.Sort(rels)
	return nodes, rels
}

func expectLines(t tester, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%q\nwant\n%q", got, want)
	}
}

func expectNodes(t *testing.T, tx *storage.Tx, want ...string) {
	t.Helper()
	nodes, _ := describe(tx)
	expectLines(t, nodes, want...)
}
