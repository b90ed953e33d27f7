package storage_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// loadRandom adds nodes with indexed ids and ten relationships each.
func loadRandom(t testing.TB, store *storage.Store, nodes int) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	batch := storage.RelBatch{Sources: make([]storage.NodeID, 10*nodes), Targets: make([]storage.NodeID, 10*nodes)}
	for row := range batch.Sources {
		batch.Sources[row], batch.Targets[row] = random.Uint32N(uint32(nodes)), random.Uint32N(uint32(nodes))
	}
	update(t, store, func(tx *storage.Tx) {
		label := tx.MakeLabel("Node")
		_, err := tx.CreateNodes(t.Context(), nodes, []storage.LabelID{label})
		must(t, err)
		must(t, tx.CreateIndex(t.Context(), storage.Index{Name: "id", Label: label, Keys: []storage.KeyID{tx.MakeKey("id")}, Unique: true}))
		fill(t, tx, "id", func(i int) value.Value { return value.Int(int64(i)) })
		batch.Type = tx.MakeType("EDGE")
		must(t, tx.CreateRels(t.Context(), batch))
	})
}

func fill(t testing.TB, tx *storage.Tx, key string, at func(i int) value.Value) {
	t.Helper()
	_, err := tx.SetNodeProperties(t.Context(), tx.MakeKey(key), tx.AppendNodes(nil, 0, tx.NodeLimit(), nil), at)
	must(t, err)
}

func insert(t testing.TB, store *storage.Store, source, target storage.NodeID) {
	t.Helper()
	update(t, store, func(tx *storage.Tx) {
		_, err := tx.CreateRel(source, target, 0)
		must(t, err)
	})
}

// digest sums up all that a store holds.
func digest(store *storage.Store) (uint32, error) {
	tx, err := store.Read()
	if err != nil {
		return 0, err
	}
	defer tx.Rollback()
	sum := crc32.NewIEEE()
	for _, node := range tx.AppendNodes(nil, 0, tx.NodeLimit(), nil) {
		_, _ = fmt.Fprint(sum, tx.NodeProperties(node), tx.Labels(node), tx.AppendRels(nil, node, storage.Out, nil), tx.Degree(node, storage.In, nil))
	}
	return sum.Sum32(), tx.Err()
}

func sameContents(t *testing.T, a, b *storage.Store) {
	t.Helper()
	first, firstErr := digest(a)
	second, secondErr := digest(b)
	must(t, errors.Join(firstErr, secondErr))
	same(t, "digest", first, second)
}

func refuses(t *testing.T, class diag.Class, err error) {
	t.Helper()
	if !errors.Is(err, class) {
		t.Fatalf("got %v, want an error of class %s", err, class)
	}
}

func openError(dir string, readOnly bool) error {
	store, err := storage.Open(dir, storage.Options{ReadOnly: readOnly})
	if err != nil {
		return err
	}
	return store.Close()
}

// files describes each file under dir.
func files(t *testing.T, dir string) map[string]fs.FileInfo {
	t.Helper()
	found := map[string]fs.FileInfo{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[path], err = entry.Info()
		}
		return err
	}))
	return found
}

func diskSize(t *testing.T, dir string) (size int64) {
	t.Helper()
	for _, info := range files(t, dir) {
		size += info.Size()
	}
	return size
}

func TestForeignDirectoryIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "000007.sst"), []byte("mine"), 0o600))
	refuses(t, diag.Format, openError(dir, false))
	refuses(t, diag.Format, openError(filepath.Join(dir, "000007.sst"), false))
	refuses(t, diag.Format, openError(filepath.Join(dir, "absent"), true))
	same(t, "files", len(files(t, dir)), 1)
	same(t, "size", diskSize(t, dir), 4)
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, openError(dir, false))
	const marker = "cgdb format 3\n"
	text := fmt.Sprintf("%s%08x\n", marker, crc32.Checksum([]byte(marker), crc32.MakeTable(crc32.Castagnoli)))
	must(t, os.WriteFile(filepath.Join(dir, "CGDB"), []byte(text), 0o600))
	refuses(t, diag.Format, openError(dir, false))
}

func TestOneWriterOrManyReaders(t *testing.T) {
	dir := t.TempDir()
	writer := open(t, dir, storage.Options{})
	loadRandom(t, writer, 100)
	refuses(t, diag.Locked, openError(dir, false))
	refuses(t, diag.Locked, openError(dir, true))
	must(t, writer.Close())
	for path, info := range files(t, dir) {
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}

	first, second := open(t, dir, storage.Options{ReadOnly: true}), open(t, dir, storage.Options{ReadOnly: true})
	sameContents(t, first, second)
	refuses(t, diag.Locked, openError(dir, false))
	_, err := first.Write(t.Context())
	refuses(t, diag.ReadOnly, err)
}

func TestWriterWaitsItsTurn(t *testing.T) {
	store := open(t, t.TempDir(), storage.Options{})
	first, err := store.Write(t.Context())
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err = store.Write(ctx)
	same(t, "second writer", err, context.DeadlineExceeded)

	_, err = first.CreateNode(nil)
	must(t, errors.Join(err, store.Close()))
	refuses(t, diag.Transaction, first.Commit())
}

func TestUnstorableValuesAreRefused(t *testing.T) {
	nested := value.Int(1)
	for range 17 {
		nested = value.List([]value.Value{nested})
	}
	update(t, storage.OpenMemory(), func(tx *storage.Tx) {
		node, err := tx.CreateNode(nil)
		must(t, err)
		set := func(v value.Value) error {
			_, err := tx.SetNodeProperty(node, tx.MakeKey("p"), v)
			return err
		}
		refuses(t, diag.Type, set(value.List([]value.Value{value.Map(nil)})))
		refuses(t, diag.Limit, set(nested))
		refuses(t, diag.Limit, set(value.String(strings.Repeat("x", storage.MaxValueBytes+1))))
		must(t, set(nested.List()[0]))
		same(t, "deepest list", tx.NodeProperty(node, 0).String(), nested.List()[0].String())
	})
}

// A commit may pass both Badger's limit on one value and its limit on the small values of one transaction.
func TestLargeCommit(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	store := open(t, dir, storage.Options{})
	large, small := value.String(strings.Repeat("large", 7<<20)), value.String(strings.Repeat("small", 300))
	const chunks, chunkSlots = 8000, 4096
	update(t, store, func(tx *storage.Tx) {
		must(t, tx.Array("large").Fill(t.Context(), 0, 2, func(int) value.Value { return large }))
		for i := range uint32(chunks) {
			tx.Array("small").Set(i*chunkSlots, small)
		}
	})
	must(t, store.Close())
	tx := read(t, open(t, dir, storage.Options{}))
	same(t, "large value", value.Identical(tx.Array("large").Get(1), large), true)
	same(t, "small value", tx.Array("small").Get((chunks-1)*chunkSlots).Text(), small.Text())
}

// The sizes lie on both sides of the most records that one Badger transaction takes.
func TestCommitOfVeryManyChunks(t *testing.T) {
	t.Parallel()
	for _, chunks := range []uint32{24_990, 30_000} {
		const chunkSlots = 4096
		dir := t.TempDir()
		store := open(t, dir, storage.Options{})
		loadRandom(t, store, 3000)
		want, err := digest(store)
		must(t, errors.Join(err, store.Close()))

		store = open(t, dir, storage.Options{})
		earlier, text := read(t, store), value.String(strings.Repeat("x", 35))
		update(t, store, func(tx *storage.Tx) {
			for i := range chunks {
				tx.Array("wide").Set(i*chunkSlots, text)
			}
		})
		same(t, "entries that an earlier reader sees", earlier.Array("wide").Len(), 0)
		same(t, "an earlier reader's id", earlier.NodeProperty(7, 0).Int(), 7)
		update(t, store, func(tx *storage.Tx) { tx.Array("wide").Set(1, value.Int(1)) })
		must(t, store.Close())

		store = open(t, dir, storage.Options{})
		got, err := digest(store)
		must(t, err)
		same(t, "the graph", got, want)
		wide := read(t, store).Array("wide")
		same(t, "entries", wide.Len(), int(chunks)+1)
		for i := range chunks {
			same(t, "entry", wide.Get(i*chunkSlots).Text(), text.Text())
		}
	}
}

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	store, parent := open(t, t.TempDir(), storage.Options{}), t.TempDir()
	loadRandom(t, store, 1500)
	insert(t, store, 1, 2)
	var backup bytes.Buffer
	must(t, store.Backup(t.Context(), &backup))

	dir := filepath.Join(parent, "copy")
	random := rand.New(rand.NewPCG(3, 4))
	for range 5 {
		at, flipped := 20+random.IntN(backup.Len()-20), bytes.Clone(backup.Bytes())
		flipped[at] ^= 1 << random.IntN(8)
		refuses(t, diag.Damaged, storage.Restore(t.Context(), bytes.NewReader(flipped), dir))
		refuses(t, diag.Damaged, storage.Restore(t.Context(), bytes.NewReader(backup.Bytes()[:at]), dir))
	}
	refuses(t, diag.Format, storage.Restore(t.Context(), strings.NewReader("source,target\n1,2\n"), dir))
	refuses(t, diag.Format, storage.Restore(t.Context(), bytes.NewReader(backup.Bytes()), parent))
	same(t, "files left by failed restores", len(files(t, parent)), 0)

	must(t, storage.Restore(t.Context(), &backup, dir))
	restored := open(t, dir, storage.Options{})
	must(t, restored.Check(t.Context()))
	sameContents(t, store, restored)
}

func TestSpaceIsReclaimedUnasked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	store := open(t, dir, storage.Options{})
	loadRandom(t, store, 3000)
	for round := range 100 {
		update(t, store, func(tx *storage.Tx) {
			fill(t, tx, "label", func(i int) value.Value { return value.Int(int64(i * (round + 2) % 997)) })
		})
	}
	must(t, store.Close())
	afterRewrites := diskSize(t, dir)
	for i := range uint32(25) {
		store = open(t, dir, storage.Options{})
		insert(t, store, i*100, i)
		must(t, store.Close())
	}
	afterInserts, fileCount := diskSize(t, dir), len(files(t, dir))

	store = open(t, dir, storage.Options{})
	must(t, errors.Join(store.Vacuum(t.Context()), store.Check(t.Context()), store.Close()))
	if fresh := diskSize(t, dir); max(afterRewrites, afterInserts) > 2*fresh || fileCount > 20 {
		t.Errorf("%d bytes after rewrites, %d in %d files after inserts; a fresh copy has %d", afterRewrites, afterInserts, fileCount, fresh)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		store := open(b, b.TempDir(), storage.Options{})
		loadRandom(b, store, 1_000_000)
		must(b, store.Close())
	}
}

func BenchmarkInsert(b *testing.B) {
	const nodes = 1_000_000
	store := open(b, b.TempDir(), storage.Options{})
	loadRandom(b, store, nodes)
	for b.Loop() {
		insert(b, store, rand.Uint32N(nodes), rand.Uint32N(nodes))
	}
}

func BenchmarkScan(b *testing.B) {
	store := storage.OpenMemory()
	loadRandom(b, store, 1_000_000)
	tx := read(b, store)
	var neighbors []storage.NodeID
	for b.Loop() {
		for node := range tx.NodeLimit() {
			neighbors = tx.AppendNeighbors(neighbors[:0], node, storage.Out, nil)
			for _, neighbor := range neighbors {
				tx.NodeProperty(neighbor, 0)
			}
		}
	}
}

func BenchmarkIndexLabels(b *testing.B) {
	store := storage.OpenMemory()
	update(b, store, func(tx *storage.Tx) {
		_, err := tx.CreateNodes(b.Context(), 1_000_000, nil)
		must(b, err)
		fill(b, tx, "label", func(i int) value.Value { return value.Int(int64(i * 7919 % 4001)) })
		for b.Loop() {
			must(b, errors.Join(tx.CreateIndex(b.Context(), storage.Index{Name: "labels", Label: storage.AnyLabel, Keys: []storage.KeyID{0}}), tx.DropIndex("labels")))
		}
	})
}
