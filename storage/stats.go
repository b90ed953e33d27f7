package storage

import (
	"sync/atomic"
	"time"
)

// Stats is what a store has done since it was opened, and what it holds now. The root package documents each figure.
type Stats struct {
	Commits, FailedCommits, Syncs, Vacuums int64
	WaitingWriters                         int64
	WriterWait                             time.Duration
	BytesRead, BytesWritten                int64
	CacheBytes, DataBytes, DiskBytes       int64
}

type counters struct {
	commits, failedCommits, syncs, vacuums atomic.Int64
	waitingWriters, writerWait             atomic.Int64
	bytesRead, bytesWritten, diskBytes     atomic.Int64
}

// Stats waits for nothing, and works after Close too.
func (s *Store) Stats() Stats {
	c := &s.counters
	return Stats{
		Commits: c.commits.Load(), FailedCommits: c.failedCommits.Load(), Syncs: c.syncs.Load(), Vacuums: c.vacuums.Load(),
		WaitingWriters: c.waitingWriters.Load(), WriterWait: time.Duration(c.writerWait.Load()),
		BytesRead: c.bytesRead.Load(), BytesWritten: c.bytesWritten.Load(),
		CacheBytes: s.cache.Bytes(), DataBytes: s.latest.Load().liveBytes(), DiskBytes: c.diskBytes.Load(),
	}
}
