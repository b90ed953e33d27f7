package memory_test

import (
	"errors"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/memory"
)

// These tests are here, and not parallel, because the meter sees the whole process.

func open(t *testing.T, dir string, budget int64, more ...cgdb.Option) *cgdb.DB {
	t.Helper()
	debug.FreeOSMemory()
	db, err := cgdb.Open(dir, append(more, cgdb.WithMemory(budget))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func count(t *testing.T, db *cgdb.DB, statement string) (n int) {
	t.Helper()
	if err := db.QueryRow(t.Context(), statement, nil).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestAProcedureThatOutgrowsTheBudgetChangesNothing(t *testing.T) {
	db := open(t, t.TempDir(), memory.Least)
	for range 10 {
		count(t, db, "UNWIND range(1, 50000) AS i CREATE ()-[:T]->() RETURN count(*)")
	}
	_, err := db.Exec(t.Context(), "CALL infomap.write('c')", nil)
	if !errors.Is(err, cgdb.ErrLimit) || !strings.Contains(err.Error(), "infomap needs more than the memory budget") {
		t.Errorf("got %v", err)
	}
	if n := count(t, db, "MATCH (n) WHERE n.c IS NULL RETURN count(*)"); n != 1_000_000 || db.MemoryBudget().Claimed() != 0 {
		t.Errorf("%d nodes have no label, and %d bytes are claimed", n, db.MemoryBudget().Claimed())
	}
}

func TestATransactionsWritesCountUntilItEnds(t *testing.T) {
	db := open(t, t.TempDir(), 1<<20)
	const create = "CREATE ({text: $text})"
	params, stood := cgdb.Params{"text": strings.Repeat("x", 100_000)}, 0
	if err := db.Update(t.Context(), func(tx *cgdb.Tx) (err error) {
		for err == nil && stood < 100 {
			if _, err = tx.Exec(t.Context(), create, params); err == nil {
				stood++
			}
		}
		if !errors.Is(err, cgdb.ErrLimit) || !strings.Contains(err.Error(), "memory budget") {
			t.Errorf("after %d statements: %v", stood, err)
		}
		if _, err := db.Exec(t.Context(), "UNWIND range(1, 5000) AS i RETURN i ORDER BY -i", nil); err == nil || !strings.Contains(err.Error(), "other work holds") {
			t.Errorf("a reader got %v", err)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	if n := count(t, db, "MATCH (n) RETURN count(*)"); n != stood || n < 5 || db.MemoryBudget().Claimed() != 0 {
		t.Errorf("%d of %d nodes are stored, and %d bytes are claimed", n, stood, db.MemoryBudget().Claimed())
	}
}

func TestTheCacheKeepsToTheBudget(t *testing.T) {
	const texts, bytes = 800, 100_000
	db := open(t, t.TempDir(), memory.Least)
	for range texts / 100 {
		if _, err := db.Exec(t.Context(), "UNWIND range(1, 100) AS i CREATE ({text: $text})", cgdb.Params{"text": strings.Repeat("x", bytes)}); err != nil {
			t.Fatal(err)
		}
	}
	if n := count(t, db, "MATCH (n) RETURN sum(size(n.text))"); n != texts*bytes {
		t.Errorf("read %d bytes", n)
	}
	if cached := db.Stats().CacheBytes; cached == 0 || cached > memory.Least/2 {
		t.Errorf("%d bytes are cached", cached)
	}
	if err := db.Check(t.Context()); err != nil {
		t.Error(err)
	}
}

// Between the budgets that send a run into passes and those that hold it, there are some that only seem to hold it.
func TestALargerBudgetNeverRefusesWhatASmallerOneRuns(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir, 1<<30)
	count(t, db, "CALL generate.lfr({nodes: 300000, averageDegree: 6}) YIELD nodeCount RETURN nodeCount")
	db.Close()
	for budget := int64(40e6); budget < 130e6; budget += 16e6 {
		db := open(t, dir, budget)
		if nodes := count(t, db, "CALL leiden.stats() YIELD nodeCount RETURN nodeCount"); nodes != 300_000 {
			t.Errorf("%d nodes under %d bytes", nodes, budget)
		}
		db.Close()
	}
}

func TestWideRowsAreLoadedAFewAtATime(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir, 1<<30)
	count(t, db, "UNWIND range(1, 3000) AS i CREATE (:Text {id: i, vector: [k IN range(1, 2000) | toFloat(i)]}) RETURN count(*)")
	if _, err := db.Export(t.Context(), filepath.Join(dir, "wide.parquet"), cgdb.ExportOptions{}); err != nil {
		t.Fatal(err)
	}
	db.Close()
	db = open(t, t.TempDir(), memory.Least, cgdb.WithFiles(dir))
	if n := count(t, db, "LOAD FROM 'wide.vertices.parquet' AS row RETURN toInteger(sum(row.vector[1999]))"); n != 3000*3001/2 {
		t.Errorf("the sum is %d", n)
	}
}
