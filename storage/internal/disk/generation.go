package disk

import (
	"cmp"
	"errors"
	"fmt"
	"math"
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
	// InlineBytes is the size from which a value goes to the value log rather than the tree.
	InlineBytes = 2048
	// LogBytes is the size at which a value log is full. Badger takes no longer value, so it is at least partBytes.
	LogBytes         = 64 << 20
	minValueLogBytes = 1 << 20
	draftSuffix      = ".new"
)

// mode says what Badger is opened for.
type mode int

const (
	reading    mode = iota
	committing      // each commit is durable
	drafting        // nothing counts until the generation is closed
	replaying       // there are no commits
)

// generation is one Badger directory.
type generation struct {
	number int
	dir    string

	mu      sync.RWMutex // held for reading while db is read; for writing while it is swapped
	db      *badger.DB   // nil once closed
	mode    mode
	failure atomic.Pointer[error] // once set, no commit is trusted
	stuck   atomic.Bool           // Badger failed to read a value, and may have kept a lock that its Close would wait for
	retired atomic.Bool           // the generation has been replaced or is a private copy, and goes with its last view

	valueLogs atomic.Pointer[map[string]*os.File] // by name; renewed before a commit goes to a new one

	versionsMu sync.Mutex
	versions   map[uint64]int // how many views there are of each

	reclaiming reclaiming
	emptied    map[string]uint64 // the value logs that have left the seal, each with the first version that does not read it
	reclaimed  uint64            // the highest that those versions have been

	tables               mappedTables
	mostBytes, undropped int64 // see pages.go

	seal       seal                  // as it is on disk
	whole      uint64                // the end of the last commit that was stored in parts
	synced     map[string]sealedFile // the finished files that are known to be on disk
	unpin      func()                // lets Badger delete the files of the seal
	logs       activeLogs
	lastCommit *os.File

	bytes, treeBytes, reserved int64
	files, unmergedTables      int
}

func generationAt(dir string) *generation {
	return &generation{dir: dir, synced: map[string]sealedFile{}, versions: map[uint64]int{}, emptied: map[string]uint64{}, unpin: func() {}}
}

func newGeneration(root string, number int) *generation {
	g := generationAt(filepath.Join(root, generationPrefix+strconv.Itoa(number)))
	g.number = number
	return g
}

func (g *generation) openBadger(m mode) error {
	settings := badger.DefaultOptions(g.dir).
		WithReadOnly(m == reading).
		WithBypassLockGuard(true).
		WithSyncWrites(false). // makeDurable does that
		WithMemTableSize(memtableBytes).
		WithValueThreshold(InlineBytes).
		WithValueLogFileSize(LogBytes).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithDetectConflicts(false).
		WithMetricsEnabled(false).
		WithNumCompactors(0).
		WithBaseLevelSize(smallTreeBytes).
		WithNumLevelZeroTablesStall(math.MaxInt32).
		WithChecksumVerificationMode(options.NoVerification). // the seal has done that, without mapping the tables
		WithLogger(failureLog{g})
	if m == replaying {
		settings.ValueLogFileSize = minValueLogBytes // so that a limit on the size of files seldom stops a recovery
	}
	if m != reading {
		if err := requireFileSize(g.dir, largestFileBytes(settings)); err != nil {
			return err
		}
		if err := addEmptyValueLog(g.dir); err != nil {
			return err
		}
	}
	db, err := badger.Open(settings)
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", g.dir, err)
	}
	g.db, g.mode = db, m
	shortenManifest(db, false) // see compactFrom
	g.tables.replace(nil)
	if m == reading {
		g.tables.replace(findTables(db))
	}
	g.valueLogs.Store(new(findValueLogs(db)))
	return nil
}

// failureLog catches the errors that Badger only logs, such as a failure to write a table.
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
	if g.stuck.Load() {
		return Damaged("a value log in %s cannot be read", g.dir)
	}
	if err := g.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// build writes a sealed generation under a draft name, then gives it its own.
func (g *generation) build(source Source) error {
	draft := generationAt(g.dir + draftSuffix)
	err := errors.Join(os.RemoveAll(draft.dir), requireSpace(filepath.Dir(g.dir), spareBytes))
	if err == nil {
		err = os.Mkdir(draft.dir, 0o700)
	}
	if err == nil {
		err = draft.openBadger(drafting)
	}
	if err == nil {
		err = inBatches(source, draft.commit)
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

// retire ends a generation that a newer one has replaced. Without its seal, it cannot pass for the database should
// the newer one be lost.
func (g *generation) retire() {
	_ = os.Remove(filepath.Join(g.dir, sealFile))
	g.retired.Store(true)
}

// openSealed opens a generation that was closed cleanly for reading, and returns its first view.
func (g *generation) openSealed() (view *View, err error) {
	if g.seal, err = readSeal(g.dir); err != nil {
		return nil, err
	}
	if err := g.seal.verify(g.dir); err != nil {
		return nil, err
	}
	g.measure(g.seal.files, 0)
	for _, file := range g.seal.files {
		if !file.isEmptyValueLog() {
			g.synced[file.name] = file
		}
	}
	if err := g.openBadger(reading); err != nil {
		return nil, err
	}
	return g.newView(), nil
}

// measure sets the generation's sizes from its files, and what the write-ahead log holds besides.
func (g *generation) measure(files []sealedFile, logged int64) {
	g.files, g.bytes, g.treeBytes = 0, logged, logged
	for _, file := range files {
		g.bytes += file.size
		if isTable(file.name) {
			g.treeBytes += file.size
		} else {
			g.files++
		}
	}
}

// makeWritable reopens Badger for commits. If it cannot, the generation goes on as it was.
// Nothing has been committed yet, so only is the one view that exists.
func (g *generation) makeWritable(only *View) error {
	if err := g.failed(); err != nil || g.mode == committing {
		return err
	}
	if err := requireSpace(g.dir, g.headroom()); err != nil {
		return err
	}
	if err := requireFileSize(g.dir, valueLogFileBytes); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.failed(); err != nil { // a reader may have failed meanwhile
		return err
	}
	only.txn.Discard()
	err := g.closeBadger()
	if err == nil {
		err = g.startCommitting()
	}
	if err != nil {
		g.returnToReading()
	}
	if g.db != nil {
		only.txn = g.db.NewTransaction(false)
	}
	return err
}

func (g *generation) startCommitting() (err error) {
	g.lastCommit, err = os.OpenFile(filepath.Join(g.dir, lastCommitFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := g.openBadger(committing); err != nil {
		return err
	}
	return g.checkpoint()
}

// returnToReading undoes a startCommitting that failed. Whatever it cannot undo is left as after a crash.
func (g *generation) returnToReading() {
	err := g.closeBadger()
	if err == nil && g.mode == reading {
		err = removeLeftovers(g.dir, g.seal.names()) // Badger did not open, and may have left half a file
	}
	if err == nil {
		err = g.sealClosed()
	}
	if err == nil {
		g.failure.Store(nil)
		err = g.openBadger(reading)
	}
	if err != nil {
		g.fail(err)
	}
}

func (g *generation) isClosed() bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.db == nil
}

// close seals the generation if it was written to, or deletes it if it is retired.
// After an error, the seal and its files are still there for the next open to recover.
func (g *generation) close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.db == nil {
		return nil
	}
	if g.mode != reading {
		// Closing writes a table. Without room for it, Badger is left as it is.
		if err := g.useReserve(); err != nil {
			g.db = nil
			return errors.Join(err, g.closeBadger())
		}
	}
	if g.compactsAtClose() {
		compactAtClose(g.db)
	}
	err := g.closeBadger()
	if g.retired.Load() {
		g.releasePin()
		return os.RemoveAll(g.dir)
	}
	if g.mode == reading {
		return err
	}
	if err := cmp.Or(err, g.failed()); err != nil {
		return err
	}
	return g.sealClosed()
}

func (g *generation) closeBadger() error {
	db := g.db
	g.db = nil
	if g.lastCommit != nil {
		_ = g.lastCommit.Close()
		g.lastCommit = nil
	}
	if db == nil || g.stuck.Load() {
		return nil
	}
	return db.Close()
}
