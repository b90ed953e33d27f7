//go:build unix

package disk

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
)

func everyKey([]byte) bool { return true }

func valueLogsIn(t *testing.T, dir string) []string {
	names, err := fileNames(filepath.Join(dir, "data-1"))
	must(t, err)
	return slices.DeleteFunc(names, func(name string) bool { return !isValueLog(name) })
}

// reclaimAll empties the logs of earlier sessions, which are all small, a value at a time.
func reclaimAll(d *Disk, inUse func([]byte) bool) error {
	_, err := d.Survey(inUse)
	for err == nil && d.Reclaiming() {
		_, err = d.Reclaim(1)
	}
	d.DeleteEmptied()
	return err
}

func TestCrashWhileEmptyingLogs(t *testing.T) {
	watch(t, afterSessions(t, 6), 6, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		m.crashes = nil
		before := valueLogsIn(t, m.root)
		must(t, reclaimAll(d, everyKey))
		if after := valueLogsIn(t, m.root); len(after) != len(before)-2 {
			t.Errorf("the logs were %v, and are %v", before, after)
		}
		m.commit(d)
		must(t, d.Close())
	})
}

// The write-ahead log then has commits that point into a log which is gone.
func TestCrashAfterEmptyingALogOfTheSameSession(t *testing.T) {
	dir := t.TempDir()
	d := mustOpen(t, dir)
	for n := 1; n <= 3; n++ {
		commitNumber(t, d, n)
	}
	first := d.latest.generation.logs.values.name()
	for d.latest.generation.logs.values.name() == first {
		must(t, d.Commit([]Record{{Key: []byte("filler"), Value: bytes.Repeat([]byte{1}, LogBytes/4)}}))
	}
	must(t, d.Commit([]Record{{Key: []byte("filler")}}))
	must(t, reclaimAll(d, everyKey))
	if slices.Contains(valueLogsIn(t, dir), first) {
		t.Fatalf("%s is still there", first)
	}
	files := imageOf(t, dir)
	must(t, commitInParts(d, 4, 2))
	if files.judge(t, "a kill", false, 3, 3) || imageOf(t, dir).judge(t, "a later kill", false, 4, 4) {
		t.Error("the missing log looks like damage")
	}
	must(t, d.Close())
	delete(files, "data-1/"+lastCommitFile) // as after a power cut
	log := files.last(writeAheadSuffix)
	if !files.flipped(log, len(files[log].data)-10, 0).judge(t, "damage to the commit that moved a value", false, 3, 3) {
		t.Error("the damage went unnoticed")
	}
}

func TestAnEmptiedLogWaitsForItsReaders(t *testing.T) {
	dir := afterSessions(t, 6).write(t)
	d := mustOpen(t, dir)
	commitNumber(t, d, 7)
	old, logs, dropped := d.Latest(), len(valueLogsIn(t, dir)), numbered(6)
	must(t, reclaimAll(d, func(key []byte) bool { return !bytes.Equal(key, dropped.Key) }))
	commitNumber(t, d, 8)
	for _, want := range []Record{numbered(3), dropped} {
		if got, err := old.Get(want.Key); !bytes.Equal(got, want.Value) {
			t.Errorf("an old view has lost %s: %v", want.Key, err)
		}
	}
	old.Release()
	commitNumber(t, d, 9)
	if got, err := d.latest.Get(dropped.Key); got != nil || err != nil || len(valueLogsIn(t, dir)) != logs-2 {
		t.Errorf("the dropped record has %d bytes (error: %v), and the logs are %v", len(got), err, valueLogsIn(t, dir))
	}
	must(t, d.Close())
}

func TestADamagedLogIsNotEmptied(t *testing.T) {
	files := afterSessions(t, 3)
	log := files.last(valueLogSuffix)
	dir := files.flipped(log, 100, 0).write(t)
	d := mustOpen(t, dir)
	commitNumber(t, d, 4)
	if err := reclaimAll(d, everyKey); !errors.Is(err, diag.Damaged) {
		t.Errorf("got %v", err)
	}
	commitNumber(t, d, 5)
	must(t, d.Close())
	_, err := os.Stat(filepath.Join(dir, log))
	must(t, err)
}

func TestFailedSyncWhileEmptyingLogs(t *testing.T) {
	files := afterSessions(t, 3)
	for failing := 1; ; failing++ {
		dir := files.write(t)
		d := mustOpen(t, dir)
		commitNumber(t, d, 4)
		var err error
		if synced := recordSyncs(failing, func() { err = reclaimAll(d, everyKey) }); len(synced) < failing {
			must(t, errors.Join(err, d.Close()))
			return
		}
		if value, _ := d.latest.Get(numbered(3).Key); !errors.Is(err, syscall.EIO) || !bytes.Equal(value, numbered(3).Value) {
			t.Fatalf("with sync %d failing, got %v, and a read of %d bytes", failing, err, len(value))
		}
		killed := imageOf(t, dir)
		_ = d.Close()
		if killed.judge(t, "a kill", false, 4, 4) || imageOf(t, dir).judge(t, "a close", false, 4, 4) {
			t.Fatal("the failure looks like damage")
		}
	}
}
