// Package cgdb is an embedded graph database whose communities are stored data.
//
// [Open] a directory, then run statements of a language that follows openCypher with [DB.Exec] and [DB.Query].
// Each is a transaction of its own; [DB.Update] and [DB.View] group several. There is one writer at a time, and any
// number of readers, each of which sees one commit.
//
//	db, err := cgdb.Open("social.db")
//	...
//	_, err = db.Exec(ctx, "CALL louvain.write('community', {live: true})", nil)
//	...
//	var community int64
//	err = db.QueryRow(ctx, "MATCH (n:Node {id: $id}) RETURN n.community", cgdb.Params{"id": 7}).Scan(&community)
//
// This package, server, and algorithms with its graph, cluster, metric, local and generate, are the stable API.
package cgdb

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/wholefile"
	"github.com/cgdb/cgdb/storage"
)

// DB is an open database. It is safe for concurrent use.
type DB struct {
	settings
	*instance
}

// instance is what a DB shares with its sessions, each of which sees it through a DB with settings of its own.
type instance struct {
	dir         string
	store       *storage.Store
	budget      *memory.Budget
	leaveBudget func()
	procedures  proc.Registry
	clusterings *community.Manager
	plans       planCache

	statements, failedStatements atomic.Int64

	life context.Context // done once the database is closed
	end  context.CancelCauseFunc
}

// Open opens the database in a directory, and makes one if the directory is absent or empty.
func Open(dir string, options ...Option) (*DB, error) {
	s := defaults.with(options)
	if s.filesError != nil {
		return nil, s.filesError
	}
	located, err := wholefile.Locate(dir)
	if err != nil {
		return nil, err
	}
	budget := s.newBudget()
	store, err := storage.Open(dir, storage.Options{ReadOnly: s.readOnly, Memory: budget, Logger: s.logger, GiveWay: s.giveWay})
	if err != nil {
		return nil, err
	}
	return newDB(located, store, budget, s)
}

// OpenTemporary makes an empty database in memory, which is gone once it is closed.
func OpenTemporary(options ...Option) (*DB, error) {
	s := defaults.with(options)
	if s.filesError != nil {
		return nil, s.filesError
	}
	return newDB("", storage.OpenMemory(), s.newBudget(), s)
}

func newDB(dir string, store *storage.Store, budget *memory.Budget, s settings) (*DB, error) {
	db := &DB{settings: s, instance: &instance{dir: dir, store: store, budget: budget, leaveBudget: budget.Use()}}
	db.life, db.end = context.WithCancelCause(context.Background())
	var err error
	if db.clusterings, err = community.New(&db.procedures); err == nil {
		err = db.procedures.Add(append(exec.Procedures(&db.procedures), db.statsProcedure())...)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Dir returns the absolute path of the database's directory. It is empty for a temporary database.
func (db *DB) Dir() string { return db.dir }

// Close ends the use of the database. It stops whatever is running and rolls back open transactions, which fail from
// then on, as open rows do. It waits only for the commits that are on their way to the disk.
func (db *DB) Close() error {
	db.end(sql.ErrConnDone)
	defer db.leaveBudget()
	return db.store.Close()
}

// Check reads everything that is stored and verifies that it is whole and consistent. Writes go on meanwhile.
func (db *DB) Check(ctx context.Context) error {
	if err := db.maintain(ctx, db.store.Check); err != nil {
		return err
	}
	return db.read(ctx, community.Check)
}

// Vacuum gives back at once the disk space of what has been overwritten, which otherwise happens in time.
func (db *DB) Vacuum(ctx context.Context) error { return db.maintain(ctx, db.store.Vacuum) }

// Backup writes the latest commit to w. Writes go on meanwhile.
func (db *DB) Backup(ctx context.Context, w io.Writer) error {
	return db.maintain(ctx, func(ctx context.Context) error { return db.store.Backup(ctx, w) })
}

// Restore makes a database from a backup, in a directory that must not exist. It appears whole or not at all.
func Restore(ctx context.Context, backup io.Reader, dir string) error {
	return storage.Restore(ctx, backup, dir)
}

// Schema is an outline of a database. The names are sorted, and are those in use.
type Schema struct {
	Nodes, Relationships                   int
	Labels, Types, Properties, Clusterings []string
}

// Schema outlines the latest commit. It reads no nodes or relationships.
func (db *DB) Schema(ctx context.Context) (Schema, error) { return db.schema(ctx, db) }

func (db *DB) schema(ctx context.Context, in scope) (schema Schema, err error) {
	err = db.readIn(ctx, in, func(_ context.Context, tx *storage.Tx) error {
		schema = outline(tx)
		return nil
	})
	return schema, err
}

func outline(tx *storage.Tx) Schema {
	return Schema{
		Nodes: tx.NodeCount(), Relationships: tx.RelCount(),
		Labels:      inUse(tx.LabelNames(), tx.LabelCount),
		Types:       inUse(tx.TypeNames(), tx.TypeCount),
		Properties:  inUse(tx.KeyNames(), func(key storage.KeyID) int { return tx.NodeKeyCount(key) + tx.RelKeyCount(key) }),
		Clusterings: community.Properties(tx),
	}
}

func inUse[ID ~uint32](names []string, count func(ID) int) (used []string) {
	for id, name := range names {
		if count(ID(id)) > 0 {
			used = append(used, name)
		}
	}
	slices.Sort(used)
	return used
}
