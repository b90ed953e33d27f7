package server

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/server/internal/lend"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// connection is one local client, whose requests are carried out in turn.
type connection struct {
	*Server
	conn     net.Conn
	in       *wire.Reader
	out      *sender
	session  *cgdb.Session
	readOnly bool
	explorer cgdb.Explorer
	current  atomic.Pointer[exchange] // the latest request
}

func (s *Server) serveLocal(ctx context.Context, conn net.Conn, leave func()) {
	c := &connection{Server: s, conn: conn, in: wire.NewReader(conn, s.options.MaxMessage)}
	c.out = &sender{to: conn, whileBusy: func() { c.current.Load().listen() }}
	hello, err := c.readHello()
	if err == nil {
		err = s.local.take()
	}
	if err != nil {
		c.dismiss(err)
		return
	}
	defer s.local.give()
	if hello.Passive {
		leave()
	}
	c.session, c.readOnly = s.db.Session(c.sessionOptions(hello)...), hello.ReadOnly
	defer c.out.stop()
	defer c.session.Close()
	defer c.explorer.Close()
	c.finish(wire.Outcome{}, wire.Greeting{Version: wire.Version, MaxMessage: s.options.MaxMessage}, nil)

	next := (&exchange{connection: c, cancel: func() {}}).nextRequest()
	for next.err == nil {
		x := newExchange(ctx, c, next.frame)
		c.carryOut(x)
		next = x.nextRequest()
	}
	c.session.Close() // before a write that might wait
	c.dismiss(next.err)
}

func (c *connection) readHello() (hello wire.Request, err error) {
	const patience = 10 * time.Second
	defer time.AfterFunc(patience, func() { _ = c.conn.Close() }).Stop()
	f, err := c.in.Read()
	if err != nil {
		return hello, err
	}
	err = wire.Unmarshal(f.Header, &hello)
	switch {
	case f.Kind != wire.Start || hello.Op != "hello":
		return hello, diag.BadOption("a connection must start with hello")
	case hello.Version != wire.Version:
		return hello, diag.New(diag.Format, "", "the database's holder speaks version %d of the protocol, and this client version %d",
			wire.Version, hello.Version).WithHint("use the same release of cgdb for both")
	}
	return hello, err
}

// sessionOptions replaces the files and the progress that the holder chose for itself.
func (c *connection) sessionOptions(hello wire.Request) []cgdb.Option {
	files := lend.Borrowed(func(question wire.Frame) (wire.Frame, error) { return c.current.Load().ask(question) })
	options := append(slices.Clip(c.sessionDefaults), cgdb.WithFileSystem(files))
	if hello.ReadOnly {
		options = append(options, cgdb.ReadOnly())
	}
	if hello.Memory > 0 {
		options = append(options, cgdb.WithMemory(hello.Memory))
	}
	if hello.Timeout > 0 {
		options = append(options, cgdb.WithTimeout(time.Duration(math.Round(min(hello.Timeout, math.MaxInt32)*float64(time.Second)))))
	}
	if hello.Progress {
		options = append(options, cgdb.WithProgress(c.out.report))
	}
	return options
}

// dismiss tells a client why it is let go, unless it has left by itself.
func (c *connection) dismiss(reason error) {
	if _, ours := errors.AsType[*cgdb.Error](reason); ours {
		c.options.Logger.Warn("refused a client", "error", reason)
		_ = c.conn.SetWriteDeadline(time.Now().Add(time.Second))
		_ = c.out.send(wire.Refusal(reason))
	}
}

func (c *connection) carryOut(x *exchange) {
	defer x.cancel()
	c.current.Store(x)
	c.out.begin()
	value, err := x.run()
	known, ours := errors.AsType[*cgdb.Error](err)
	if c.life.Err() != nil && errors.Is(err, context.Canceled) && !(ours && known.Detail == diag.PartlyCommitted) {
		err = &cgdb.Error{Class: diag.Transaction, Message: "the process that holds the database is closing it", Cause: sql.ErrConnDone}
	}
	c.finish(x.outcome, value, x.rewordError(err))
}

// finish ends a request. If the client has gone, the next read finds that out.
func (c *connection) finish(outcome wire.Outcome, value any, err error) {
	if err == nil && value != nil {
		outcome.Value, err = wire.Marshal(value)
	}
	outcome.InTransaction, outcome.Error = c.session.InTransaction(), wire.NewError(err)
	kind := wire.Done
	if err != nil {
		kind = wire.Failed
	}
	f, err := wire.NewFrame(kind, &outcome, nil)
	if err != nil {
		f = wire.Refusal(err)
	}
	c.out.end(f)
}
