package durability

import (
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/cgdb/cgdb"
)

// The limit holds for the whole process, so this test is not parallel.
func TestLimitOnTheSizeOfFiles(t *testing.T) {
	dir, crashed := t.TempDir(), t.TempDir()
	want := build(t, dir)
	build(t, crashed)
	kill(t, rand.New(rand.NewPCG(4, 4)), crashed, 0, 24)
	before := fingerprint(t, dir)

	var usual unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
	must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 100 << 20, Max: usual.Max}))
	lift := func() { must(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &usual)) }
	defer lift()

	db := open(t, dir)
	_, writeErr := db.Exec(t.Context(), "CREATE ()", nil)
	empty := t.TempDir()
	_, createErr := cgdb.Open(empty)
	if left, _ := os.ReadDir(empty); len(left) > 0 {
		t.Errorf("a database that could not be made left %v", left)
	}
	for _, err := range []error{writeErr, db.Vacuum(t.Context()), createErr} {
		if !errors.Is(err, cgdb.ErrLimit) {
			t.Errorf("a write under the limit gave %v", err)
		}
	}
	if mustDigest(t, db) != want || fingerprint(t, dir) != before {
		t.Error("a failed write changed the database")
	}
	must(t, open(t, crashed, cgdb.ReadOnly()).Check(t.Context()))

	lift()
	_, err := db.Exec(t.Context(), "CREATE ()", nil)
	must(t, err)
}

func TestCrashedDatabaseOnAReadOnlyDisk(t *testing.T) {
	disk := t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, "size=64m"); err != nil {
		t.Skip("cannot mount a small file system:", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(disk, unix.MNT_DETACH)) })
	build(t, disk)
	kill(t, rand.New(rand.NewPCG(5, 5)), disk, 0, 24)
	want := mustDigest(t, open(t, copyOf(t, disk)))
	must(t, unix.Mount("", disk, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	if mustDigest(t, open(t, disk, cgdb.ReadOnly())) != want {
		t.Error("the graph is not the one that recovery gives")
	}
}
