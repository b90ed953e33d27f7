package storage

import (
	"context"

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
	s.diskMu.Lock()
	defer s.diskMu.Unlock()
	if s.disk == nil {
		return nil
	}
	return s.rewrite(ctx, s.latest.Load())
}

// reclaim vacuums if it is time to. A failure loses nothing, so it only puts off the next try.
func (s *Store) reclaim(wasteful func(live, used int64, files int) bool) {
	if s.disk == nil {
		return
	}
	used, files := s.disk.Usage()
	latest := s.latest.Load()
	due := wasteful(latest.liveBytes(), used, files) || s.disk.Worn()
	if due && used >= s.retryReclaim && s.rewrite(context.Background(), latest) != nil {
		s.retryReclaim = used + slackWhileOpen
	}
}

// rewrite replaces the disk's contents with a fresh copy of next, whose unloaded chunks are those of the latest commit.
func (s *Store) rewrite(ctx context.Context, next *state) error {
	tx, err := s.Read()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	tx.state = next
	if err := s.disk.Rewrite(tx.source(ctx)); err != nil {
		return err
	}
	s.publish(next)
	s.retryReclaim = 0
	return nil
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
