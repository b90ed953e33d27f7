package client

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/cgdb/cgdb/internal/filesystem"
	"github.com/cgdb/cgdb/server/internal/lend"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// request is one request, from its start until the holder ends it.
type request struct {
	wire.Request
	body   []byte
	stdin  io.Reader
	stdout io.Writer

	c       *Conn
	lender  *lend.Lender
	room    []byte
	unwatch func() // calls off the cancellation that follows the context

	ended   bool
	outcome wire.Outcome
	err     error
}

// call runs a request to its end, and returns its value.
func call[T any](ctx context.Context, c *Conn, r *request) (value T, err error) {
	if err := r.start(ctx, c); err != nil {
		return value, err
	}
	r.drain()
	if r.err != nil {
		return value, r.err
	}
	err = wire.Unmarshal(r.outcome.Value, &value)
	return value, err
}

func (r *request) start(ctx context.Context, c *Conn) error {
	f, err := wire.NewFrame(wire.Start, &r.Request, r.body)
	if err = cmp.Or(c.refusal(), ctx.Err(), err); err != nil {
		return err
	}
	if c.maxMessage > 0 && f.Size() > c.maxMessage {
		return wire.TooLarge(int64(f.Size()), int64(c.maxMessage))
	}
	if c.send(f) != nil {
		_ = c.lose("the process that held the database has gone")
		return c.refusal()
	}
	r.c = c
	cancelled := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cancelled)
		r.cancel()
	})
	r.unwatch = func() {
		if !stop() {
			<-cancelled // or it might cancel the next request
		}
	}
	return nil
}

// cancel asks the holder to stop. If that has gone, the next read tells so.
func (r *request) cancel() { _ = r.c.send(wire.Frame{Kind: wire.Cancel}) }

func (r *request) drain() {
	for !r.ended {
		r.next()
	}
}

// next attends to one frame from the holder, and returns it. It is valid until the next call.
func (r *request) next() wire.Frame {
	f, err := r.c.in.Read()
	if err != nil {
		r.end(r.c.lose("the process that held the database has gone or cut this one off; a commit that was under way may have been made"))
		return wire.Frame{}
	}
	switch f.Kind {
	case wire.Progress:
		var at wire.Stage
		if wire.Unmarshal(f.Header, &at) == nil && r.c.progress != nil {
			r.c.progress(at.Stage, at.Done, at.Total)
		}
	case wire.Output:
		r.write(f.Body)
	case wire.Input:
		_ = r.c.send(r.read())
	case wire.File:
		if r.lender == nil {
			r.lender = lend.NewLender(filesystem.Own{})
		}
		_ = r.c.send(r.lender.Answer(f))
	case wire.Done, wire.Failed:
		err := wire.Unmarshal(f.Header, &r.outcome)
		r.c.inTransaction = r.outcome.InTransaction
		r.end(cmp.Or(err, r.outcome.Error.Err()))
	}
	return f
}

func (r *request) end(err error) {
	r.unwatch()
	if r.lender != nil {
		r.lender.Close()
	}
	r.ended, r.err = true, cmp.Or(r.err, err)
}

// write stops the request if its output cannot be written.
func (r *request) write(output []byte) {
	if r.err != nil {
		return
	}
	if r.stdout == nil {
		r.err = errors.New("the option Stdout is not set")
	} else {
		_, r.err = r.stdout.Write(output)
	}
	if r.err != nil {
		r.cancel()
	}
}

// read returns the next piece of standard input as an answer.
func (r *request) read() wire.Frame {
	if r.stdin == nil {
		return wire.Refusal(errors.New("the option Stdin is not set"))
	}
	if r.room == nil {
		r.room = make([]byte, wire.Piece)
	}
	n, err := io.ReadAtLeast(r.stdin, r.room, 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return wire.Refusal(err)
	}
	return wire.Frame{Kind: wire.Answer, Body: r.room[:n]}
}
