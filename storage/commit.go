package storage

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// A commit has three stages, and the first overlaps with the others:
//
//  1. Queue. With the turn to write, a transaction packs its chunks and joins the queue. The next writer may then
//     begin, and builds on the state of the last commit in the queue.
//  2. Store. With the turn at the disk, one of the waiting committers stores the front of the queue as a group: one
//     Badger transaction and one sync. Nobody waits for a group to fill; it is what came while the disk was busy.
//  3. Publish. The group's last state becomes what readers see, and then its committers return.
//
// So only a write transaction can see a commit that is not durable. If that commit fails, so does all that came after
// it: the rest of the queue, and the open write transaction.

// groupBytes bounds a group, well within one Badger transaction. A larger commit is stored alone, and nothing is built
// on it meanwhile, since it is the likeliest to take long or to find no room.
const groupBytes = 1 << 20

// commit is a transaction's work on its way to the disk.
type commit struct {
	state   *state
	records []disk.Record // those that differ from the state before it
	bytes   int64
	done    chan struct{} // closed once it is published, or has failed
	err     error
}

// Commit ends the transaction. If it returns nil, all of the writes are on disk, as is all that the transaction read.
// Otherwise none of the writes is visible.
func (tx *Tx) Commit() error {
	if !tx.writable || !tx.changed {
		return tx.Abandon(tx.Err())
	}
	tx.numbers.release(tx)
	// The transaction ends before its pages are shared, so that it cannot fill them once later commits are stored.
	if err := tx.Err(); err != nil || tx.ended.Swap(true) {
		return tx.Abandon(cmp.Or(err, tx.Err()))
	}
	s, holdsTurn := tx.store, true
	defer func() {
		if holdsTurn {
			tx.release()
		}
	}()
	records := tx.records()
	c, err := tx.enqueue(tx.state, records)
	if err != nil {
		return err
	}
	// A vacuum keeps the turn too, so that other writers wait for it where they can still give up.
	if c.bytes <= groupBytes && !tx.staging.inUse() && !s.reclaimDue.Load() {
		holdsTurn = false
		tx.release()
	}
	if err := s.await(c); err != nil {
		return err
	}
	s.admit(tx, c.bytes)
	if holdsTurn {
		s.reclaimIfDue()
	}
	return nil
}

// CommitSoFar commits the writes so far, and goes on as the next write transaction with no other between them.
// Frozen views must not be used afterwards, and tracking is off. After an error it can only be rolled back.
func (tx *Tx) CommitSoFar() error {
	if err := tx.writeError(); err != nil || !tx.changed {
		return cmp.Or(err, tx.AwaitDurable())
	}
	tx.numbers.release(tx)
	s, records := tx.store, tx.records()
	c, err := tx.enqueue(tx.clone(), records)
	if err == nil {
		err = s.await(c)
	}
	if err != nil {
		tx.fail(err)
		return err
	}
	tx.staging.clear()
	tx.epoch = s.nextEpoch()
	tx.committed, tx.firstEpoch, tx.changed, tx.tracker = c.state, tx.epoch, false, tracker{}
	s.admit(tx, c.bytes)
	s.reclaimIfDue()
	return nil
}

// AwaitDurable waits until what the transaction began with is on disk, and readers see it. That takes at most a few
// syncs. An error means that it never will be.
func (tx *Tx) AwaitDurable() error {
	before := tx.root.builtOn
	if before == nil {
		return nil
	}
	<-before.done
	return before.err
}

// ChangedChunks counts the chunks that a commit would now write.
func (tx *Tx) ChangedChunks() (count int) {
	for _, t := range tx.tablesSince(tx.firstEpoch) {
		count += len(t.written(tx))
	}
	return count
}

// records packs the chunks that tx has changed, and returns what stores them. It reads nothing from the disk.
func (tx *Tx) records() (records []disk.Record) {
	tx.nodeProps.dropEmpty(tx)
	tx.relProps.dropEmpty(tx)
	for _, t := range tx.tablesSince(tx.firstEpoch) {
		records = t.flush(tx, records)
	}
	records = tx.relProps.flushGroups(tx, tx.nodeProps.flushGroups(tx, records))
	if before := tx.committed.names; tx.names != before {
		records = append(records, tx.names.recordsFrom(max(len(before.pages)-1, 0))...)
	}
	return records
}

// enqueue makes next what the next writer builds on. The caller must then await the commit.
func (tx *Tx) enqueue(next *state, records []disk.Record) (*commit, error) {
	c := &commit{state: next, records: records, bytes: recordBytes(records), done: make(chan struct{})}
	s := tx.store
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := tx.failure.Load(); err != nil { // what it was built on may have failed just now
		return nil, *err
	}
	s.queue = append(s.queue, c)
	return c, nil
}

func recordBytes(records []disk.Record) (bytes int64) {
	for _, record := range records {
		bytes += int64(record.Size()) + disk.RecordOverhead
	}
	return bytes
}

// await returns once c is published or has failed. If the disk falls idle before that, it does the storing itself.
func (s *Store) await(c *commit) error {
	select {
	case <-c.done:
	case s.diskTurn <- struct{}{}:
		defer s.leaveDisk()
		s.storeUpTo(c)
	}
	return c.err
}

func (s *Store) leaveDisk() { <-s.diskTurn }

// storeUpTo stores groups until c is done. If one is refused, those of its commits that can be stored alone still are.
func (s *Store) storeUpTo(c *commit) {
	defer func() {
		if cause := recover(); cause != nil {
			s.failQueue(diag.New(diag.Internal, "", "panic while storing a commit: %v", cause))
			panic(cause)
		}
	}()
	for limit := int64(groupBytes); !c.isDone(); {
		group := s.nextGroup(limit)
		switch err := s.storeGroup(group); {
		case err == nil:
			s.publish(group[len(group)-1].state, group)
		case len(group) > 1:
			limit = -1
		default:
			s.failQueue(err)
		}
	}
}

func (c *commit) isDone() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// nextGroup returns the first commit in the queue, and those after it that keep the group within limit bytes.
func (s *Store) nextGroup(limit int64) []*commit {
	s.mu.Lock()
	defer s.mu.Unlock()
	count, bytes := 1, s.queue[0].bytes
	for count < len(s.queue) && bytes+s.queue[count].bytes <= limit {
		bytes += s.queue[count].bytes
		count++
	}
	return slices.Clone(s.queue[:count])
}

// storeGroup puts all of a group on disk, or none of it.
func (s *Store) storeGroup(group []*commit) error {
	if s.closed.Load() {
		return disk.Closed()
	}
	if s.disk == nil {
		return nil
	}
	next, records := group[len(group)-1].state, newestRecords(group)
	records = append(records, disk.Record{Key: headKey, Value: next.encodeHead()})
	if err := s.disk.Commit(records); err != nil {
		return err
	}
	s.counters.syncs.Add(1)
	s.lastWritten = recordBytes(records)
	s.counters.bytesWritten.Add(s.lastWritten)
	s.reclaimDue.Store(s.shouldReclaim(next, wastefulWhileOpen))
	return nil
}

// newestRecords returns the last record of each key in a group.
func newestRecords(group []*commit) []disk.Record {
	if len(group) == 1 {
		return group[0].records
	}
	records := make([]disk.Record, 0, len(group)*len(group[0].records))
	seen := make(map[recordKey]bool, cap(records))
	for _, c := range slices.Backward(group) {
		for _, record := range c.records {
			if key := asRecordKey(record.Key); !seen[key] {
				seen[key] = true
				records = append(records, record)
			}
		}
	}
	return records
}

// publish makes next, with the disk as it now is, what readers see, and acknowledges the group that led to it.
func (s *Store) publish(next *state, group []*commit) {
	s.mu.Lock()
	old := s.view
	s.latest.Store(next)
	if s.disk != nil {
		s.view = s.disk.Latest()
		s.counters.diskBytes.Store(s.disk.Bytes())
	}
	s.queue = slices.Delete(s.queue, 0, len(group))
	if s.published != nil {
		close(s.published)
		s.published = nil
	}
	s.mu.Unlock()
	s.counters.commits.Add(int64(len(group)))
	finish(group, nil)
	old.Release()
}

// failQueue fails the first commit in the queue, and all that was built on it. The next writer starts from the disk.
func (s *Store) failQueue(err error) {
	s.mu.Lock()
	failed := s.queue
	s.queue = nil
	if s.building != nil && len(failed) > 0 {
		s.building.fail(err)
	}
	s.mu.Unlock()
	s.counters.failedCommits.Add(int64(len(failed)))
	finish(failed, err)
	if !s.closed.Load() {
		s.logger.Error("commit failed", "commits", len(failed), "error", err)
	}
}

func finish(commits []*commit, err error) {
	for _, c := range commits {
		c.records, c.err = nil, err
		close(c.done)
	}
}

// NextCommit returns a channel that is closed once new readers see a later commit than they do now.
func (s *Store) NextCommit() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.published == nil {
		s.published = make(chan struct{})
	}
	return s.published
}
