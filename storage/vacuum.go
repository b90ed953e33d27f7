package storage

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/storage/internal/disk"
)

// Space is reclaimed once the waste passes half the size of the live records, plus some slack. A store no larger than a
// value log is copied whole. A larger one empties its sparsest logs, and each commit pays for a little of that.
const (
	slackWhileOpen   = 64 << 20
	slackWhenClosing = 32 << 10
	// Every file slows each open, so too many of them count as waste as well.
	freeFiles    = 32
	bytesPerFile = 16 << 20

	// A log is emptied only if a third of it is waste, so at this rate space comes back faster than commits take it.
	movedPerWritten = 3
	// However little a commit wrote, it may move this much.
	movedWhileOpen   = 1 << 20
	movedWhenClosing = 16 << 20
)

func wastefulWhileOpen(live, used int64, _ int) bool { return used > live+live/2+slackWhileOpen }

func wastefulWhenClosing(live, used int64, files int) bool {
	return used > live+live/2+slackWhenClosing || int64(files) > freeFiles+used/bytesPerFile
}

// Vacuum gives back the space of everything that has been overwritten or dropped. Readers go on meanwhile.
func (s *Store) Vacuum(ctx context.Context) error {
	tx, err := s.Write(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	// The commits in the queue go first, so that they do not wait for the copy.
	if err := tx.AwaitDurable(); err != nil || s.disk == nil {
		return err
	}
	if err := tx.separateLargeValues(ctx); err != nil {
		return err
	}
	s.diskTurn <- struct{}{}
	defer s.leaveDisk()
	return s.vacuum(ctx)
}

func (s *Store) vacuum(ctx context.Context) error {
	began, before := time.Now(), s.disk.Bytes()
	tx, err := s.Read()
	if err != nil {
		return err
	}
	err = s.disk.Rewrite(tx.source(ctx))
	tx.Rollback()
	if err != nil {
		return err
	}
	s.retryReclaim = 0
	s.publish(tx.state, nil)
	s.reclaimDue.Store(false)
	s.counters.vacuums.Add(1)
	s.logger.Info("vacuumed", "duration", time.Since(began), "bytesBefore", before, "bytesAfter", s.disk.Bytes())
	return nil
}

// shouldReclaim reports whether it is time to reclaim space on the disk, which holds stored.
func (s *Store) shouldReclaim(stored *state, wasteful func(live, used int64, files int) bool) bool {
	used, files := s.disk.Usage()
	return s.disk.Reclaiming() || used >= s.retryReclaim && wasteful(stored.liveBytes(), used, files)
}

// reclaimIfDue is for a writer that has kept its turn after a commit.
func (s *Store) reclaimIfDue() {
	if !s.reclaimDue.Swap(false) {
		return
	}
	s.diskTurn <- struct{}{}
	defer s.leaveDisk()
	if !s.closed.Load() {
		s.reclaim(movedWhileOpen, wastefulWhileOpen)
	}
}

// reclaim gives back space unasked. A failure loses nothing, so it only puts off the next try.
func (s *Store) reclaim(least int64, wasteful func(live, used int64, files int) bool) {
	var err error
	if s.latest.Load().liveBytes() <= s.copiedWhole {
		err = s.vacuum(context.Background())
	} else {
		err = s.emptyLogs(max(least, movedPerWritten*s.lastWritten), wasteful)
	}
	if err != nil {
		s.putOffReclaiming()
		s.logger.Warn("vacuum failed", "error", err)
	}
}

func (s *Store) putOffReclaiming() { s.retryReclaim = s.disk.Bytes() + slackWhileOpen }

// emptyLogs moves up to about so many bytes out of the sparsest value logs.
func (s *Store) emptyLogs(most int64, wasteful func(live, used int64, files int) bool) error {
	stored := s.latest.Load()
	defer s.disk.DeleteEmptied()
	defer s.publish(stored, nil)
	for most > 0 && s.shouldReclaim(stored, wasteful) {
		if !s.disk.Reclaiming() {
			gainful, err := s.disk.Survey(stored.keysInUse())
			if err != nil {
				return err
			}
			s.retryReclaim = 0
			if !gainful {
				s.putOffReclaiming()
			}
		}
		moved, err := s.disk.Reclaim(most)
		s.counters.bytesWritten.Add(moved)
		if err != nil {
			return err
		}
		most -= moved
	}
	return nil
}

// keysInUse tells the keys of the state's records from those of tables that have been dropped.
func (s *state) keysInUse() func(key []byte) bool {
	ids := map[uint64]bool{0: true}
	for _, t := range s.tables() {
		ids[t.header().id] = true
	}
	return func(key []byte) bool { return ids[tableOf(key)] }
}

// source gives every live record of a read transaction.
func (tx *Tx) source(ctx context.Context) disk.Source {
	return func(emit func(disk.Record) error) error {
		for _, t := range tx.tables() {
			if err := t.export(ctx, tx, emit); err != nil {
				return err
			}
		}
		lists := tx.names.recordsFrom(0)
		for _, ps := range tx.bothProperties() {
			for number := 1; number < len(ps.groups); number++ {
				if record := ps.groupRecord(number); record.Size() > 0 {
					lists = append(lists, record)
				}
			}
		}
		for _, record := range lists {
			if err := emit(record); err != nil {
				return err
			}
		}
		return emit(disk.Record{Key: headKey, Value: tx.encodeHead()})
	}
}
