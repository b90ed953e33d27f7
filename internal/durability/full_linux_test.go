package durability

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cgdb/cgdb"
)

// smallDisk returns the paths of a database and of some ballast on a small disk, and a function that has the ballast fill it.
func smallDisk(t *testing.T, size int) (dir, ballast string, fill func()) {
	t.Helper()
	disk := t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size="+strconv.Itoa(size)); err != nil {
		t.Skip("cannot mount a small file system:", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(disk, unix.MNT_DETACH)) })
	dir, ballast = filepath.Join(disk, "db"), filepath.Join(disk, "ballast")
	return dir, ballast, func() {
		if err := os.WriteFile(ballast, make([]byte, size), 0o600); !errors.Is(err, unix.ENOSPC) {
			t.Fatalf("filling the disk gave %v", err)
		}
	}
}

func TestFullDisk(t *testing.T) {
	dir, ballast, fill := smallDisk(t, 16<<20)
	want := build(t, dir)
	write := func(db *cgdb.DB) error {
		_, err := db.Exec(t.Context(), "CREATE (:Node {note: 'new'})", nil)
		return err
	}
	onlyReads := func(db *cgdb.DB) {
		t.Helper()
		for _, err := range []error{write(db), db.Vacuum(t.Context())} {
			if !errors.Is(err, cgdb.ErrDiskFull) {
				t.Fatalf("a write to a full disk gave %v", err)
			}
		}
		if mustDigest(t, db) != want {
			t.Fatal("a failed write changed the database")
		}
	}

	fill()
	db := open(t, dir)
	onlyReads(db)
	must(t, os.Remove(ballast))
	must(t, write(db))
	want = mustDigest(t, db)

	fill()
	onlyReads(db)
	must(t, db.Close())
	fill()
	db = open(t, dir)
	onlyReads(db)
	must(t, os.Remove(ballast))

	// Now the database fills the disk by itself.
	var err error
	for i := 0; err == nil && i < 1000; i++ {
		_, err = db.Exec(t.Context(), "UNWIND range(1, 20000) AS i CREATE (:Bulk {noise: rand()})", nil)
	}
	if !errors.Is(err, cgdb.ErrDiskFull) {
		t.Fatalf("outgrowing the disk gave %v", err)
	}
	must(t, db.Close())
	must(t, open(t, dir).Check(t.Context()))
}

// The writers run out of room by themselves, with commits at every stage. Exactly those that were acknowledged are kept.
func TestFullDiskUnderManyWriters(t *testing.T) {
	dir, ballast, fill := smallDisk(t, 16<<20)
	db := open(t, dir)
	l := newLedger(t, db)
	fill()
	for range 3 {
		info, err := os.Stat(ballast)
		must(t, err)
		must(t, os.Truncate(ballast, info.Size()-3<<20))
		before := db.Stats().Commits
		for _, err := range l.addTogether(t, db, 1e6) {
			if !errors.Is(err, cgdb.ErrDiskFull) {
				t.Fatalf("a writer ended with %v", err)
			}
		}
		if db.Stats().Commits == before {
			t.Fatal("writes did not resume once there was room")
		}
		l.verify(t, runnerOf(t.Context(), db.Query), 0)
	}
	must(t, db.Close())
	db = open(t, dir)
	must(t, db.Check(t.Context()))
	l.verify(t, runnerOf(t.Context(), db.Query), 0)
}

// Each commit has large values, and so many small ones under rare keys that it is stored in parts.
func TestFullDiskUnderCommitsInParts(t *testing.T) {
	dir, _, _ := smallDisk(t, 16<<20)
	properties := map[string]any{"large": strings.Repeat("l", 50_000)}
	for key := range 1000 {
		properties[strconv.Itoa(key)] = strings.Repeat("s", 1700)
	}
	db, stored := open(t, dir), int64(0)
	for ; ; stored++ {
		// The bare nodes put the next wide one in a chunk of its own.
		_, err := db.Exec(t.Context(), "CREATE (n:Wide) SET n = $p FOREACH (i IN range(1, 4096) | CREATE ())", cgdb.Params{"p": properties})
		if errors.Is(err, cgdb.ErrDiskFull) && stored > 0 {
			break
		}
		must(t, err)
	}
	must(t, db.Close())
	db = open(t, dir)
	must(t, db.Check(t.Context()))
	found, err := runnerOf(t.Context(), db.Query)("MATCH (n:Wide) RETURN sum(size(keys(n)))", nil)
	must(t, err)
	if found[0] != stored*int64(len(properties)) {
		t.Errorf("%d properties after %d commits", found[0], stored)
	}
}

// The disk has a little more room at each try, so that it runs out at each step in turn.
func TestFullDiskUnderAnImportThatSpills(t *testing.T) {
	for _, merge := range []bool{false, true} {
		dir, ballast, fill := smallDisk(t, 16<<20)
		before, after := digestsAroundImport(t, dir, merge)
		db := open(t, dir, cgdb.WithMemory(spillingBudget))
		fill()
		spillFailures := 0
		for err := importLarge(t.Context(), db, merge); err != nil; err = importLarge(t.Context(), db, merge) {
			if !errors.Is(err, cgdb.ErrDiskFull) {
				t.Fatalf("an import to a full disk gave %v", err)
			}
			if strings.Contains(err.Error(), "what does not fit in memory") {
				spillFailures++
			}
			if left := openButDeleted(t, dir); len(left) > 0 {
				t.Fatalf("after %v, the process still holds %q", err, left)
			}
			if mustDigest(t, db) != before {
				t.Fatalf("after %v, the database has changed", err)
			}
			info, err := os.Stat(ballast)
			must(t, err)
			must(t, os.Truncate(ballast, info.Size()-400<<10))
		}
		must(t, db.Close())
		db = open(t, dir)
		must(t, db.Check(t.Context()))
		if same := mustDigest(t, db) == after; !same || spillFailures < 3 {
			t.Errorf("same as in memory: %v, after %d failures to spill", same, spillFailures)
		}
	}
}

// openButDeleted lists the nameless files in dir that this process has open or mapped.
func openButDeleted(t *testing.T, dir string) []string {
	t.Helper()
	mappings, err := os.ReadFile("/proc/self/maps")
	must(t, err)
	files := strings.Split(string(mappings), "\n")
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	for _, descriptor := range descriptors {
		target, _ := os.Readlink(descriptor)
		files = append(files, target)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.Contains(file, dir) || !strings.HasSuffix(file, "(deleted)") })
}

// A reader keeps the emptied files, so the disk fills while values are being moved.
func TestFullDiskWhileSpaceIsReclaimed(t *testing.T) {
	dir, _, _ := smallDisk(t, 300<<20)
	db := open(t, dir)
	fillArchive(t, db)
	reader, err := db.BeginRead()
	must(t, err)
	round := 0
	for ; err == nil && round < 200; round++ {
		err = rewriteTexts(t.Context(), db, round+1)
	}
	if !errors.Is(err, cgdb.ErrDiskFull) {
		t.Fatalf("outgrowing the disk gave %v", err)
	}
	expectArchive(t, db, round-1)
	expectArchive(t, reader, 0)
	reader.Rollback()
	for range 60 {
		round++
		must(t, rewriteTexts(t.Context(), db, round))
	}
	must(t, db.Close())
	db = open(t, dir)
	expectArchive(t, db, round)
	must(t, db.Check(t.Context()))
}
