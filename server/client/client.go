// Package client reaches a database that another process shares. The shell and the commands use it.
//
// client.go connects, request.go sends a request and attends to the holder until it ends, and operations.go and rows.go
// have the methods of a session. launch.go has what a client in another language leaves to the cgdb command.
//
// The package is not a stable API.
package client

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"sync"
	"time"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/server/internal/socket"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// Options are the settings of a session. A limit of 0 is the holder's.
type Options struct {
	ReadOnly bool
	Memory   int64
	Timeout  time.Duration
	Progress func(stage string, done, total int64)
	// Passive keeps the connection from counting as a client of a holder that runs only while it has one.
	Passive bool
}

// Conn is a session on a shared database, whose paths lead to this process's files. It is for one goroutine at a time.
type Conn struct {
	conn          *net.UnixConn
	in            *wire.Reader
	progress      func(stage string, done, total int64)
	maxMessage    int
	inTransaction bool
	lost          error // why the connection can no longer be used

	sending sync.Mutex // a cancellation comes from another goroutine
	room    []byte
}

// ErrNotShared is part of the error for a database that none of this user's processes shares.
var ErrNotShared = errors.New("the database is not shared")

// Dial connects to the process that shares the database in dir.
func Dial(dir string, o Options) (*Conn, error) {
	const patience = 10 * time.Second
	conn, err := socket.Dial(dir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotShared, err)
	}
	c := &Conn{conn: conn, in: wire.NewReader(conn, 0), progress: o.Progress}
	deadline := time.Now().Add(patience)
	_ = conn.SetDeadline(deadline)
	greeting, err := call[wire.Greeting](context.Background(), c, &request{Request: wire.Request{
		Op: "hello", Version: wire.Version, ReadOnly: o.ReadOnly, Memory: o.Memory, Timeout: o.Timeout.Seconds(),
		Progress: o.Progress != nil, Passive: o.Passive,
	}})
	if err == nil {
		c.maxMessage = greeting.MaxMessage
		return c, conn.SetDeadline(time.Time{})
	}
	_ = conn.Close()
	switch {
	case time.Now().After(deadline):
		return nil, diag.New(diag.Locked, "", "the process that holds the database %s does not answer", dir).WithHint("has it been suspended?")
	case c.lost != nil: // the holder is closing
		return nil, fmt.Errorf("%w: %w", ErrNotShared, err)
	}
	return nil, err
}

// Reach connects to the database in dir if it is shared. Otherwise it calls open, and returns no connection. A holder
// that is starting or closing has the database but does not share it, so it tries both again for a while.
func Reach(dir string, o Options, patience time.Duration, open func() error) (*Conn, error) {
	const pause = 10 * time.Millisecond
	for start := time.Now(); ; time.Sleep(pause) {
		c, notShared := Dial(dir, o)
		if !errors.Is(notShared, ErrNotShared) {
			return c, notShared
		}
		err := open()
		switch {
		case !errors.Is(err, cgdb.ErrLocked):
			return nil, err
		case errors.Is(notShared, socket.ErrOtherUser) || errors.Is(notShared, fs.ErrPermission):
			return nil, diag.New(diag.Locked, "", "the database %s is in use by another user", dir).
				WithHint("only the processes of the user who shares a database can reach it; run this as that user")
		case time.Since(start) >= patience:
			return nil, err
		}
	}
}

// InTransaction reports whether a BEGIN is waiting for its COMMIT or ROLLBACK. It stays so if the holder goes, so that
// the caller does not run the rest of the transaction elsewhere.
func (c *Conn) InTransaction() bool { return c.inTransaction }

// Close returns once the holder has rolled back the open transaction and, if it runs only while it has a client and this
// was the last, has closed the database.
func (c *Conn) Close() error {
	if c.lost == nil && c.conn.CloseWrite() == nil {
		_, _ = io.Copy(io.Discard, c.conn)
	}
	_ = c.lose("the connection is closed")
	return nil
}

// lose ends the use of the connection, and returns the first reason for that.
func (c *Conn) lose(reason string) error {
	if c.lost == nil {
		c.lost = &cgdb.Error{Class: diag.Transaction, Message: reason, Cause: sql.ErrConnDone}
		_ = c.conn.Close()
	}
	return c.lost
}

// refusal tells why a request cannot be sent, or returns nil.
func (c *Conn) refusal() error {
	if c.lost == nil || !c.inTransaction {
		return c.lost
	}
	return &cgdb.Error{
		Class: diag.Transaction, Cause: sql.ErrConnDone, Hint: "if it is still open here, end it with ROLLBACK",
		Message: "the process that held the database has gone, and the transaction was rolled back",
	}
}

func (c *Conn) send(f wire.Frame) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	c.room = f.Append(c.room[:0])
	_, err := c.conn.Write(c.room)
	return err
}
