package server

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// exchange is one request, and what passes between the holder and the client while it runs.
type exchange struct {
	*connection
	ctx     context.Context
	cancel  context.CancelFunc
	frame   wire.Frame
	request wire.Request
	outcome wire.Outcome

	// blocksWriters reports whether other writers may be waiting for the request, with the session's idle timer paused.
	blocksWriters func() bool

	asking  sync.Mutex // one question at a time
	answers chan wire.Frame

	listening sync.Once
	heard     chan arrival // nil unless a goroutine listens
}

// arrival is a client's next request, or why there is none.
type arrival struct {
	frame wire.Frame
	err   error
}

func newExchange(ctx context.Context, c *connection, f wire.Frame) *exchange {
	x := &exchange{connection: c, frame: f, answers: make(chan wire.Frame, 1)}
	x.ctx, x.cancel = context.WithCancel(ctx)
	return x
}

// listen has another goroutine read what the client sends while the request runs. That starts only once the request has
// lasted a while or asks a question, since waking a thread takes longer than a lookup.
func (x *exchange) listen() {
	x.listening.Do(func() {
		x.heard = make(chan arrival, 1)
		go func() { x.heard <- x.read() }()
	})
}

// nextRequest waits for the request that follows this one, which has ended.
func (x *exchange) nextRequest() arrival {
	x.listening.Do(func() {})
	if x.heard != nil {
		return <-x.heard
	}
	return x.read()
}

// read attends to the client's frames up to its next request. If there is to be none, this one is cancelled.
func (x *exchange) read() arrival {
	for {
		f, err := x.in.Read()
		x.in.Keep()
		switch {
		case err != nil:
			x.cancel()
			return arrival{err: err}
		case f.Kind == wire.Start:
			return arrival{frame: f}
		case f.Kind == wire.Cancel:
			x.cancel()
		case f.Kind == wire.Answer || f.Kind == wire.Failed:
			select {
			case x.answers <- f:
			default: // nobody asked
			}
		default:
			x.cancel()
			return arrival{err: diag.BadOption("there is no frame of the kind %q", f.Kind)}
		}
	}
}

// awaitClient marks the start of a wait for the client, and returns what marks its end. A client that keeps other
// writers waiting for longer than the idle time-out is cut off, which rolls it back.
func (x *exchange) awaitClient() (done func() bool) {
	if x.options.IdleTimeout == 0 || !x.blocksWriters() {
		return func() bool { return true }
	}
	return time.AfterFunc(x.options.IdleTimeout, func() {
		x.options.Logger.Warn("cut off a client that kept other writers waiting", "for", x.options.IdleTimeout)
		_ = x.conn.Close()
	}).Stop
}

// ask puts a question to the client. It is safe for concurrent use.
func (x *exchange) ask(question wire.Frame) (wire.Frame, error) {
	x.asking.Lock()
	defer x.asking.Unlock()
	if err := x.ctx.Err(); err != nil {
		return wire.Frame{}, err
	}
	defer x.awaitClient()()
	x.listen()
	if err := x.out.send(question); err != nil {
		return wire.Frame{}, err
	}
	select {
	case answer := <-x.answers:
		return answer, answer.Err()
	case <-x.ctx.Done():
		return wire.Frame{}, x.ctx.Err()
	}
}

// input returns a stream of the client's, which sends each piece when it is asked for it.
func (x *exchange) input(name string) io.Reader { return &input{x: x, name: name} }

type input struct {
	x     *exchange
	name  string
	piece []byte
	ended bool
}

func (in *input) Read(p []byte) (int, error) {
	if len(in.piece) == 0 && !in.ended {
		f, err := wire.NewFrame(wire.Input, wire.Stream{Name: in.name}, nil)
		if err == nil {
			f, err = in.x.ask(f)
		}
		if err != nil {
			return 0, err
		}
		in.piece, in.ended = f.Body, len(f.Body) == 0
	}
	if in.ended {
		return 0, io.EOF
	}
	n := copy(p, in.piece)
	in.piece = in.piece[n:]
	return n, nil
}

// output is the client's standard output.
type output struct{ x *exchange }

func (o output) Write(p []byte) (n int, err error) {
	for piece := range slices.Chunk(p, wire.Piece) {
		if err := o.x.ctx.Err(); err != nil {
			return n, err
		}
		done := o.x.awaitClient()
		err := o.x.out.send(wire.Frame{Kind: wire.Output, Body: piece})
		done()
		if err != nil {
			return n, err
		}
		n += len(piece)
	}
	return n, nil
}
