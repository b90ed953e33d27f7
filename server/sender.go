package server

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb/server/internal/wire"
)

const (
	sendAtBytes  = 64 << 10
	sendInterval = 100 * time.Millisecond // for progress, and rows that come slowly
)

// sender gathers frames, so that a small result goes in one write. It is safe for concurrent use.
type sender struct {
	// stage is the progress that is yet to be sent. It is outside the lock, so that no statement waits for a client.
	stage atomic.Pointer[wire.Stage]
	// whileBusy is called at intervals during a request, and perhaps once after it.
	whileBusy func()

	mu      sync.Mutex
	to      io.Writer
	frames  []byte
	rows    []byte // they follow the frames
	err     error
	busy    bool // a request is running
	ticking bool
}

func (s *sender) report(stage string, done, total int64) {
	s.stage.Store(&wire.Stage{Stage: stage, Done: done, Total: total})
}

// begin marks the start of a request. A run of quick ones shares one timer.
func (s *sender) begin() {
	s.stage.Store(nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = true
	if !s.ticking {
		s.ticking = true
		time.AfterFunc(sendInterval, s.tick)
	}
}

func (s *sender) tick() {
	s.whileBusy()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ticking = s.busy
	if !s.busy {
		return
	}
	s.addProgress()
	_ = s.flush()
	time.AfterFunc(sendInterval, s.tick)
}

// end sends the last frame of a request.
func (s *sender) end(f wire.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = false
	s.add(f)
	_ = s.flush()
}

// stop ends the timer, even if a request has panicked.
func (s *sender) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy = false
}

// queue adds a frame that can wait for the next.
func (s *sender) queue(f wire.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(f)
}

// send sends a frame at once. The progress goes first, as the client may be a long time over a question.
func (s *sender) send(f wire.Frame) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addProgress()
	s.add(f)
	return s.flush()
}

// Write adds to the bytes of a statement's rows. It waits while the client is behind.
func (s *sender) Write(rows []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for piece := range slices.Chunk(rows, wire.Piece-sendAtBytes) {
		s.rows = append(s.rows, piece...)
		if len(s.rows) >= sendAtBytes && s.flush() != nil {
			return 0, s.err
		}
	}
	return len(rows), nil
}

func (s *sender) add(f wire.Frame) {
	s.frameRows()
	s.frames = f.Append(s.frames)
}

func (s *sender) addProgress() {
	if stage := s.stage.Swap(nil); stage != nil {
		f, _ := wire.NewFrame(wire.Progress, stage, nil) // it holds only text and numbers
		s.add(f)
	}
}

func (s *sender) frameRows() {
	if len(s.rows) > 0 {
		s.frames, s.rows = wire.Frame{Kind: wire.Rows, Body: s.rows}.Append(s.frames), s.rows[:0]
	}
}

func (s *sender) flush() error {
	s.frameRows()
	if s.err == nil && len(s.frames) > 0 {
		_, s.err = s.to.Write(s.frames)
	}
	s.frames = s.frames[:0]
	return s.err
}
