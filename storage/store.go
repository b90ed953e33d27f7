// Package storage keeps a property graph on disk, with one writer and any number of snapshot readers.
//
// Everything is a table of chunks: a column for each property and for the nodes' labels, an adjacency for each
// direction, and a tree for each index. A chunk is a bit-packed base that is read in place, and a short patch of later
// edits. A small commit rewrites only patches, and folds one into its base when it has grown long (fold.go); a large commit
// rewrites bases. Either way it is one synced Badger transaction. One too large for that is written as a new copy
// of the store.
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
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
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

// DefaultCacheBytes is the memory for loaded chunks, unless [Options] says otherwise.
const DefaultCacheBytes = 1 << 30

// Options says how to open a store.
type Options struct {
	// ReadOnly refuses writes, and lets other read-only processes share the directory.
	ReadOnly   bool
	CacheBytes int64
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	readOnly bool
	cache    cache
	writer   chan struct{} // holds a token while a write transaction is open
	closing  chan struct{}
	closed   atomic.Bool
	swept    atomic.Bool // see [Tx.Sweepers]
	epochs   atomic.Uint64

	diskMu       sync.Mutex // held while the disk is written or closed
	disk         *disk.Disk // nil for a store in memory
	retryReclaim int64      // the usage at which to try again, after reclaiming failed

	publishMu sync.Mutex // keeps latest and view together
	latest    atomic.Pointer[state]
	view      *disk.View
	published chan struct{} // closed at the next commit; nil if nobody waits for that
}

// Open opens the database in dir, and makes one if dir is absent or empty.
func Open(dir string, options Options) (*Store, error) {
	d, err := disk.Open(dir, options.ReadOnly)
	if err != nil {
		return nil, err
	}
	s := OpenMemory()
	s.disk, s.view, s.readOnly = d, d.Latest(), options.ReadOnly
	s.cache.budget = cmp.Or(max(options.CacheBytes, 0), DefaultCacheBytes)
	loaded, err := loadState(s.view)
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	s.latest.Store(loaded)
	return s, nil
}

// Visit runs read, which opens the database in dir read-only for a moment. A writer that comes meanwhile waits for it.
func Visit(dir string, read func() error) error { return disk.Visit(dir, read) }

// Stamp returns a text that is different once a process has written to the database in dir and closed it.
func Stamp(dir string) string { return disk.Stamp(dir) }

// OpenMemory makes a temporary database that touches no file.
func OpenMemory() *Store {
	s := &Store{writer: make(chan struct{}, 1), closing: make(chan struct{})}
	s.cache.budget = math.MaxInt64 // a chunk has nowhere else to be
	s.latest.Store(emptyState())
	return s
}

// Close ends the use of the store. It waits only for a commit in progress; open transactions fail from then on.
func (s *Store) Close() error {
	s.diskMu.Lock()
	defer s.diskMu.Unlock()
	if s.closed.Load() {
		return nil
	}
	s.reclaim(wastefulWhenClosing)
	s.closed.Store(true)
	close(s.closing)
	if s.disk == nil {
		return nil
	}
	return s.disk.Close()
}

// Read begins a transaction that sees the latest commit, and no later one. End it with [Tx.Rollback].
func (s *Store) Read() (*Tx, error) {
	if s.closed.Load() {
		return nil, disk.Closed()
	}
	tx := &Tx{store: s, began: time.Now()}
	tx.root = tx
	s.publishMu.Lock()
	tx.state, tx.view = s.latest.Load(), s.view.Retain()
	s.publishMu.Unlock()
	tx.committed = tx.state
	return tx, nil
}

// Write waits until no other write transaction is open, and begins one.
func (s *Store) Write(ctx context.Context) (*Tx, error) {
	if s.readOnly {
		return nil, diag.New(diag.ReadOnly, "", "cannot write: the database is open read-only")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	select {
	case s.writer <- struct{}{}:
	case <-s.closing:
		return nil, disk.Closed()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	tx, err := s.Read()
	if err != nil {
		<-s.writer
		return nil, err
	}
	tx.state, tx.writable = tx.clone(), true
	tx.epoch = s.nextEpoch()
	tx.firstEpoch = tx.epoch
	return tx, nil
}

func (s *Store) nextEpoch() epoch { return epoch(s.epochs.Add(1)) }

// save stores and publishes next, which differs from the latest state by records.
func (s *Store) save(next *state, records []disk.Record) error {
	if s.disk != nil {
		if !disk.Fits(records) {
			return s.rewrite(context.Background(), next)
		}
		if err := s.disk.Commit(records); err != nil {
			return err
		}
	}
	s.publish(next)
	return nil
}

// publish makes next, with the disk as it now is, what new transactions see.
func (s *Store) publish(next *state) {
	s.publishMu.Lock()
	old := s.view
	s.latest.Store(next)
	if s.disk != nil {
		s.view = s.disk.Latest()
	}
	if s.published != nil {
		close(s.published)
		s.published = nil
	}
	s.publishMu.Unlock()
	old.Release()
}

// NextCommit returns a channel that is closed once new transactions see a later commit than they do now.
func (s *Store) NextCommit() <-chan struct{} {
	s.publishMu.Lock()
	defer s.publishMu.Unlock()
	if s.published == nil {
		s.published = make(chan struct{})
	}
	return s.published
}
