package cgdb

import (
	"context"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// stream carries rows from the goroutine of a read. The reader takes all that have been made at once, so a fast read
// costs few switches of goroutine, and a slow one still gives each row without delay. iter.Pull cannot serve: it
// aborts the process when rows pass to or from a goroutine that is locked to its thread.
type stream struct {
	ctx    context.Context
	result Result // the read's own

	mu          sync.Mutex
	changed     sync.Cond
	made, taken []value.Value // rows, end to end; the two swap
	notices     []string
	wanted      bool // the reader has used up what it took
	watching    bool // the end of ctx wakes the read
	ended       bool
	err         error
}

func startStream(ctx context.Context, read func(rowFunc, *Result) error) *stream {
	s := &stream{ctx: ctx}
	s.changed.L = &s.mu
	go func() {
		var err error = &Error{Class: diag.Internal, Message: "the statement's goroutine was ended from inside"}
		defer func() { s.end(err) }()
		growStack(0)
		err = read(s.put, &s.result)
	}()
	return s
}

// growStack enlarges a new goroutine's stack while it is empty. Left to grow in steps, deep inside a statement,
// it is copied several times, which takes as long as a whole lookup.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	frame[i] = 1
	return frame[len(frame)-1]
}

// put adds a row. It waits while there are many or, after a large one, until the reader has finished with that.
func (s *stream) put(row []value.Value) error {
	large := slices.ContainsFunc(row, isLarge)
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.made) == 0 {
		s.changed.Signal()
	}
	s.made, s.notices, s.wanted = append(s.made, row...), s.result.Notices, false
	for len(s.made) >= bufferedValues || large && !s.wanted {
		if err := s.ctx.Err(); err != nil {
			return err
		}
		if !s.watching {
			s.watching = true
			context.AfterFunc(s.ctx, s.wake)
		}
		s.changed.Wait()
	}
	return nil
}

func (s *stream) wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changed.Broadcast()
}

func (s *stream) end(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended, s.err, s.notices = true, err, s.result.Notices
	s.changed.Signal()
}

// take waits for rows, which last until it is called again. If it gives none the read has ended, with err.
func (s *stream) take() (rows []value.Value, notices []string, err error) {
	clear(s.taken)
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.made) == 0 && !s.ended {
		s.wanted = true
		s.changed.Signal()
		s.changed.Wait()
	}
	s.made, s.taken = s.taken[:0], s.made
	s.changed.Signal()
	return s.taken, s.notices, s.err
}

// wait waits for the goroutine of a read whose context is done.
func (s *stream) wait() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.ended {
		s.changed.Wait()
	}
}
