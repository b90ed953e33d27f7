package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

const (
	// memtableBytes is part of the format: after a crash, Badger cannot replay its log into a smaller table.
	// It is small because a process's first commit may have to clear that much memory.
	memtableBytes = 16 << 20
	// inlineBytes is the size from which a value goes to the value log rather than the tree.
	inlineBytes   = 2048
	valueLogBytes = 256 << 20
	// Each process that writes leaves a table, and Badger's own compactors start too late for short ones.
	treeFilesBeforeCompaction = 8
	// Badger starts a new write-ahead log now and then, without telling.
	commitsBetweenAdvice = 64
	draftSuffix          = ".new"
)

// generation is one Badger directory.
type generation struct {
	number int
	dir    string

	mu       sync.RWMutex // held for reading while db is read; for writing while it is swapped or its files are remapped
	db       *badger.DB   // nil once closed
	writable bool
	failure  atomic.Pointer[error] // once set, no commit is trusted
	views    atomic.Int64
	retired  atomic.Bool // a newer generation has replaced this one, which goes with its last view

	bytes, treeBytes, reserved int64
	files, treeFiles, commits  int
}

func newGeneration(root string, number int) *generation {
	return &generation{number: number, dir: filepath.Join(root, generationPrefix+strconv.Itoa(number))}
}

func (g *generation) openBadger(writable bool) (err error) {
	g.db, err = badger.Open(badger.DefaultOptions(g.dir).
		WithReadOnly(!writable).
		WithBypassLockGuard(true).
		WithSyncWrites(true).
		WithMemTableSize(memtableBytes).
		WithValueThreshold(inlineBytes).
		WithValueLogFileSize(valueLogBytes).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithDetectConflicts(false).
		WithMetricsEnabled(false).
		WithNumCompactors(2).
		WithCompactL0OnClose(g.treeFiles >= treeFilesBeforeCompaction).
		WithChecksumVerificationMode(options.OnTableRead).
		WithLogger(failureLog{g}))
	if g.writable = writable; err != nil {
		g.db = nil
		return fmt.Errorf("cannot open %s: %w", g.dir, err)
	}
	return nil
}

// failureLog catches the errors that Badger only logs, such as a failed sync of the value log.
type failureLog struct{ generation *generation }

func (l failureLog) Errorf(format string, args ...any) {
	l.generation.fail(fmt.Errorf(format, args...))
}
func (failureLog) Warningf(string, ...any) {}
func (failureLog) Infof(string, ...any)    {}
func (failureLog) Debugf(string, ...any)   {}

func (g *generation) fail(cause error) {
	err := fmt.Errorf("the store has failed, and takes no writes until it is reopened: %w", cause)
	g.failure.CompareAndSwap(nil, &err)
}

func (g *generation) failed() error {
	if err := g.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// build writes a sealed generation under a draft name, then gives it its own.
func (g *generation) build(source Source) error {
	draft := &generation{dir: g.dir + draftSuffix}
	err := errors.Join(os.RemoveAll(draft.dir), requireSpace(filepath.Dir(g.dir), spareBytes))
	if err == nil {
		err = draft.openBadger(true)
	}
	if err == nil {
		err = draft.commitAll(source)
		draft.retired.Store(err != nil)
		err = errors.Join(err, draft.close())
	}
	if err == nil {
		err = renameDurably(draft.dir, g.dir)
	}
	return errors.Join(err, os.RemoveAll(draft.dir))
}

// remove takes the generation's name away first, so that a crash cannot leave half of it in use.
func (g *generation) remove() error {
	if !exists(g.dir, "") {
		return nil
	}
	if err := renameDurably(g.dir, g.dir+draftSuffix); err != nil {
		return err
	}
	return os.RemoveAll(g.dir + draftSuffix)
}

// recoverFromCrash replays Badger's log and seals the generation, unless it is sealed already.
func (g *generation) recoverFromCrash() error {
	if g.sealed() {
		return nil
	}
	if !exists(g.dir, "MANIFEST") {
		return Damaged("%s has no MANIFEST", g.dir) // Badger would delete every table
	}
	entries, err := os.ReadDir(g.dir)
	for _, entry := range entries {
		// Badger cannot open a log that it was killed while making or deleting.
		if info, statErr := entry.Info(); statErr == nil && info.Size() == 0 {
			err = errors.Join(err, os.Remove(filepath.Join(g.dir, entry.Name())))
		}
	}
	if err = errors.Join(err, g.useReserve()); err != nil {
		return err
	}
	if err := g.openBadger(true); err != nil {
		return err
	}
	return g.close()
}

// openSealed opens the generation for reading and returns its first view.
func (g *generation) openSealed() (*View, error) {
	if err := g.verifySeal(); err != nil {
		return nil, err
	}
	if err := g.openBadger(false); err != nil {
		return nil, err
	}
	return g.newView(), nil
}

// makeWritable reopens Badger for writing. Nothing has been committed yet, so only is the one view that exists.
func (g *generation) makeWritable(only *View) error {
	if err := g.failed(); err != nil || g.writable {
		return err
	}
	if err := requireSpace(g.dir, g.headroom()); err != nil {
		return err
	}
	if err := os.Remove(filepath.Join(g.dir, sealFile)); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	only.txn.Discard()
	if err := errors.Join(syncDir(g.dir), g.db.Close(), g.openBadger(true), syncDir(g.dir)); err != nil {
		g.fail(err)
	}
	if g.db != nil {
		only.txn = g.db.NewTransaction(false)
	}
	return g.failed()
}

func (g *generation) isClosed() bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.db == nil
}

// close seals the generation if it was written to, or deletes it if it is retired.
func (g *generation) close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	db := g.db
	if g.db = nil; db == nil {
		return nil
	}
	if g.writable {
		// Closing writes tables. Without room for them, the log is left for the next open to replay.
		if err := g.useReserve(); err != nil {
			return err
		}
	}
	err := db.Close()
	switch {
	case g.retired.Load():
		return os.RemoveAll(g.dir)
	case err != nil || !g.writable:
		return err
	case g.failed() != nil:
		return g.failed()
	}
	return g.seal()
}
