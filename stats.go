package cgdb

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

// Stats tells what a database has done since it was opened, in all of its sessions, and what it holds now.
type Stats struct {
	// Statements counts those that were started, and FailedStatements those that ended with an error.
	Statements, FailedStatements int64
	// Commits counts the transactions whose changes were stored, and FailedCommits those that the disk did not take.
	Commits, FailedCommits int64
	// Syncs counts the writes to disk that the commits took. Concurrent commits share one.
	Syncs int64
	// Vacuums counts those that were asked for, and those that the database made by itself.
	Vacuums int64
	// WaitingWriters is how many are waiting for their turn now, and WriterWait the sum of all the waits that have ended.
	WaitingWriters int64
	WriterWait     time.Duration
	// BytesRead is what was not in the cache, and BytesWritten what commits stored or moved to give back space.
	BytesRead, BytesWritten int64
	// CacheBytes is about what the cache holds, DataBytes what the database would take after a vacuum, and DiskBytes
	// what it takes now.
	CacheBytes, DataBytes, DiskBytes int64
}

// Stats returns the counters, as CALL db.stats() does. It waits for nothing and reads no file.
func (db *DB) Stats() Stats {
	s := db.store.Stats()
	return Stats{
		Statements: db.statements.Load(), FailedStatements: db.failedStatements.Load(),
		Commits: s.Commits, FailedCommits: s.FailedCommits, Syncs: s.Syncs, Vacuums: s.Vacuums,
		WaitingWriters: s.WaitingWriters, WriterWait: s.WriterWait, BytesRead: s.BytesRead, BytesWritten: s.BytesWritten,
		CacheBytes: s.CacheBytes, DataBytes: s.DataBytes, DiskBytes: s.DiskBytes,
	}
}

// figure is one column of db.stats.
type figure struct {
	name  string
	value int64
}

func (s Stats) figures() []figure {
	return []figure{
		{"statements", s.Statements}, {"failedStatements", s.FailedStatements},
		{"commits", s.Commits}, {"failedCommits", s.FailedCommits}, {"syncs", s.Syncs}, {"vacuums", s.Vacuums},
		{"waitingWriters", s.WaitingWriters}, {"writerWaitMillis", s.WriterWait.Milliseconds()},
		{"bytesRead", s.BytesRead}, {"bytesWritten", s.BytesWritten},
		{"cacheBytes", s.CacheBytes}, {"dataBytes", s.DataBytes}, {"diskBytes", s.DiskBytes},
	}
}

func (db *DB) statsProcedure() *proc.Procedure {
	p := &proc.Procedure{
		Name: "db.stats", Example: "CALL db.stats()",
		Summary: "Counts the statements, commits and bytes since the database was opened, and tells its size.",
		Run: func(_ context.Context, call *proc.Call) error {
			var row []value.Value
			for _, f := range db.Stats().figures() {
				row = append(row, value.Int(f.value))
			}
			return call.Yield(row...)
		},
	}
	for _, f := range (Stats{}).figures() {
		p.Columns = append(p.Columns, proc.Column{Name: f.name, Type: value.TypeInt})
	}
	return p
}
