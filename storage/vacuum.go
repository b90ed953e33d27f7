package storage

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/storage/internal/disk"
)

// Space is reclaimed by copying the live records once the waste passes half their size, plus some slack.
// Each byte written thus pays for at most two bytes copied.
const (
	slackWhileOpen   = 64 << 20
	slackWhenClosing = 32 << 10
	// Every file slows each open, so too many of them count as waste as well.
	freeFiles    = 32
	bytesPerFile = 2 << 20
)

func wastefulWhileOpen(live, used int64, _ int) bool { return used > live+live/2+slackWhileOpen }

func wastefulWhenClosing(live, used int64, files int) bool {
	return used > live+live/2+slackWhenClosing || int64(files) > freeFiles+live/bytesPerFile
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

// shouldReclaim reports whether it is time to vacuum the disk, which holds stored.
func (s *Store) shouldReclaim(stored *state, wasteful func(live, used int64, files int) bool) bool {
	used, files := s.disk.Usage()
	return used >= s.retryReclaim && (wasteful(stored.liveBytes(), used, files) || s.disk.Worn())
}

// reclaimIfDue is for a writer that has kept its turn after a commit.
func (s *Store) reclaimIfDue() {
	if !s.reclaimDue.Swap(false) {
		return
	}
	s.diskTurn <- struct{}{}
	defer s.leaveDisk()
	if !s.closed.Load() {
		s.reclaim()
	}
}

// reclaim vacuums unasked. A failure loses nothing, so it only puts off the next try.
func (s *Store) reclaim() {
	if err := s.vacuum(context.Background()); err != nil {
		s.retryReclaim = s.disk.Bytes() + slackWhileOpen
		s.logger.Warn("vacuum failed", "error", err)
	}
}

// source gives every live record of a read transaction.
func (tx *Tx) source(ctx context.Context) disk.Source {
	return func(emit func(disk.Record) error) error {
		for _, t := range tx.tables() {
			if err := t.export(ctx, tx, emit); err != nil {
				return err
			}
		}
		if err := emit(disk.Record{Key: namesKey, Value: tx.names.encode()}); err != nil {
			return err
		}
		return emit(disk.Record{Key: headKey, Value: tx.encodeHead()})
	}
}
