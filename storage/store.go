// Package storage keeps a property graph on disk, with one writer and any number of snapshot readers.
//
// Everything is a table of chunks: a column for each property and for the nodes' labels, an adjacency for each
// direction, and a tree for each index. Large values lie apart, in chunks that are filled by bytes (large.go).
// A chunk is a bit-packed base that is read in place, and a short patch of later edits.
// A small commit rewrites only patches, and folds one into its base when it has grown long (fold.go); a large commit
// rewrites bases. Either way it is in one synced Badger transaction, which commits that come together share (commit.go).
// One too large for that is written in parts, which count all together or not at all.
//
// A state lists the tables and holds their loaded chunks. A writer copies the state and then each page and chunk that
// it changes, so readers take no locks, a savepoint is one more copy, and a rollback is forgetting the copy.
//
// Reads return no errors. If a chunk cannot be read, it seems empty and [Tx.Err] is set for good:
// check it before a result leaves.
//
// The package is not a stable API. Programs should use the root package.
package storage

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

type (
	// NodeID numbers a node.
	NodeID = value.NodeID
	// Rel is a relationship. There is no look-up by number alone: a Rel carries its ends and type.
	Rel = value.Rel
	// TypeID numbers a relationship type.
	TypeID = value.TypeID
	// LabelID numbers a label.
	LabelID uint32
	// KeyID numbers a property key.
	KeyID uint32
)

// Options says how to open a store.
type Options struct {
	// ReadOnly refuses writes, and lets other read-only processes share the directory.
	ReadOnly bool
	// Memory is the budget that the cache draws on; nil means the default. CacheBytes, if not 0, bounds the cache further.
	Memory     *memory.Budget
	CacheBytes int64
	// Logger hears of recoveries, vacuums and failed commits. It may be nil.
	Logger *slog.Logger
	// GiveWay, if set, has another writer wait for the store rather than fail, and is called once one does.
	GiveWay func()
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	dir      string // empty for a store in memory
	readOnly bool
	logger   *slog.Logger
	cache    *memory.Cache // nil for a store in memory, where a chunk has nowhere else to be
	counters counters
	closing  chan struct{}
	closed   atomic.Bool
	swept    atomic.Bool // see [Tx.Sweepers]
	epochs   atomic.Uint64

	writeTurn chan struct{} // holds a token while a write transaction is open

	diskTurn     chan struct{} // holds a token while the disk is written or closed
	disk         device        // nil for a store in memory
	retryReclaim int64         // the usage at which to try again, after reclaiming failed
	lastWritten  int64         // by the last commit
	copiedWhole  int64         // the size up to which space is reclaimed by a vacuum
	reclaimDue   atomic.Bool

	mu        sync.Mutex            // guards the rest, though latest may be loaded without it
	latest    atomic.Pointer[state] // the last state that is durable
	view      *disk.View            // the records of latest
	published chan struct{}         // closed when latest changes; nil if nobody waits for that
	queue     []*commit             // not durable yet, each built on the one before
	building  *Tx                   // the open write transaction, built on them all
}

// device is a [disk.Disk], or one that a test makes slow or faulty.
type device interface {
	Latest() *disk.View
	Commit(records []disk.Record) error
	Rewrite(source disk.Source) error
	Bytes() int64
	Usage() (bytes int64, files int)
	Survey(inUse func(key []byte) bool) (gainful bool, err error)
	Reclaiming() bool
	Reclaim(most int64) (written int64, err error)
	DeleteEmptied()
	Close() error
}

// Open opens the database in dir, and makes one if dir is absent or empty.
func Open(dir string, options Options) (*Store, error) {
	d, err := options.openDisk(dir)
	if err != nil {
		return nil, err
	}
	s := OpenMemory()
	s.disk, s.view, s.readOnly = d, d.Latest(), options.ReadOnly
	s.dir, s.copiedWhole = d.Dir(), disk.LogBytes
	loaded, err := loadState(s.view)
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	s.latest.Store(loaded)
	if options.Memory == nil {
		options.Memory = memory.Default()
	}
	d.BoundMemory(options.Memory.Buffer())
	s.cache = options.Memory.NewCache(options.CacheBytes, s.trimLatest)
	s.counters.diskBytes.Store(d.Bytes())
	s.logger = cmp.Or(options.Logger, s.logger)
	if d.Recovered() {
		s.logger.Warn("recovered the database after a crash", "path", dir)
	}
	return s, nil
}

func (o Options) openDisk(dir string) (*disk.Disk, error) {
	if o.GiveWay != nil && !o.ReadOnly {
		return disk.OpenAsStandIn(dir, o.GiveWay)
	}
	return disk.Open(dir, o.ReadOnly)
}

// Visit runs read, which opens the database in dir read-only for a moment. A writer that comes meanwhile waits for it.
func Visit(dir string, read func() error) error { return disk.Visit(dir, read) }

// Stamp returns a text that is different once a process has written to the database in dir and closed it.
func Stamp(dir string) string { return disk.Stamp(dir) }

// OpenMemory makes a temporary database that touches no file.
func OpenMemory() *Store {
	s := &Store{
		logger: slog.New(slog.DiscardHandler), closing: make(chan struct{}),
		writeTurn: make(chan struct{}, 1), diskTurn: make(chan struct{}, 1),
	}
	s.latest.Store(emptyState())
	return s
}

// Close ends the use of the store. It waits only for the commits that are waiting for the disk already; later ones and
// open transactions fail.
func (s *Store) Close() error {
	s.diskTurn <- struct{}{}
	defer s.leaveDisk()
	if s.closed.Load() {
		return nil
	}
	if s.disk != nil && s.shouldReclaim(s.latest.Load(), wastefulWhenClosing) {
		s.reclaim(movedWhenClosing, wastefulWhenClosing)
	}
	s.closed.Store(true)
	close(s.closing)
	s.cache.Close()
	if s.disk == nil {
		return nil
	}
	return s.disk.Close()
}

// Read begins a transaction that sees the latest durable commit, and no later one. End it with [Tx.Rollback].
func (s *Store) Read() (*Tx, error) {
	if s.closed.Load() {
		return nil, disk.Closed()
	}
	tx := &Tx{store: s, began: time.Now()}
	tx.root = tx
	s.mu.Lock()
	tx.state, tx.view = s.latest.Load(), s.view.Retain()
	s.mu.Unlock()
	tx.committed = tx.state
	return tx, nil
}

// latestView returns the records of the latest durable commit, which the caller must release.
func (s *Store) latestView() *disk.View {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.view.Retain()
}

// Write waits until no other write transaction is open, and begins one. It sees every earlier commit, also those that
// are still on their way to the disk: see [Tx.AwaitDurable].
func (s *Store) Write(ctx context.Context) (*Tx, error) {
	if s.readOnly {
		return nil, diag.New(diag.ReadOnly, "", "cannot write: the database is open read-only")
	}
	if err := s.takeWriteTurn(ctx); err != nil {
		return nil, err
	}
	if s.closed.Load() {
		<-s.writeTurn
		return nil, disk.Closed()
	}
	tx := &Tx{store: s, began: time.Now(), writable: true, firstEpoch: s.nextEpoch()}
	tx.root = tx
	s.mu.Lock()
	tx.committed = s.latest.Load()
	if len(s.queue) > 0 {
		tx.builtOn = s.queue[len(s.queue)-1]
		tx.committed = tx.builtOn.state
	}
	s.building = tx
	s.mu.Unlock()
	tx.state = tx.committed.clone()
	tx.epoch = tx.firstEpoch
	return tx, nil
}

func (s *Store) takeWriteTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s.writeTurn <- struct{}{}:
		return nil
	default:
	}
	since := time.Now()
	s.counters.waitingWriters.Add(1)
	defer func() {
		s.counters.waitingWriters.Add(-1)
		s.counters.writerWait.Add(int64(time.Since(since)))
	}()
	select {
	case s.writeTurn <- struct{}{}:
		return nil
	case <-s.closing:
		return disk.Closed()
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) leaveWriteTurn() {
	s.mu.Lock()
	s.building = nil
	s.mu.Unlock()
	<-s.writeTurn
}

func (s *Store) nextEpoch() epoch { return epoch(s.epochs.Add(1)) }
