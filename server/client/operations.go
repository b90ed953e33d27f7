package client

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"iter"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server/internal/wire"
)

// do runs a request that has no value.
func (c *Conn) do(ctx context.Context, r *request) error {
	_, err := call[struct{}](ctx, c, r)
	return err
}

func named(op string) *request { return &request{Request: wire.Request{Op: op}} }

// Ping fails if the holder has gone.
func (c *Conn) Ping(ctx context.Context) error { return c.do(ctx, named("ping")) }

// Check is [cgdb.DB.Check].
func (c *Conn) Check(ctx context.Context) error { return c.do(ctx, named("check")) }

// Vacuum is [cgdb.DB.Vacuum].
func (c *Conn) Vacuum(ctx context.Context) error { return c.do(ctx, named("vacuum")) }

// Backup is [cgdb.DB.Backup].
func (c *Conn) Backup(ctx context.Context, w io.Writer) error {
	return c.do(ctx, &request{Request: wire.Request{Op: "backup"}, stdout: w})
}

// Access is [cgdb.Session.Access].
func (c *Conn) Access(statement string) (cgdb.Access, error) {
	return call[cgdb.Access](context.Background(), c, &request{Request: wire.Request{Op: "access", Text: statement}})
}

// Schema is [cgdb.Session.Schema].
func (c *Conn) Schema(ctx context.Context) (cgdb.Schema, error) {
	return call[cgdb.Schema](ctx, c, named("schema"))
}

// Procedures is [cgdb.DB.Procedures].
func (c *Conn) Procedures(ctx context.Context) ([]cgdb.Procedure, error) {
	return call[[]cgdb.Procedure](ctx, c, named("procedures"))
}

// Import is [cgdb.Session.Import]. Its progress goes to the connection's.
func (c *Conn) Import(ctx context.Context, paths []string, o cgdb.ImportOptions) (*cgdb.ImportSummary, error) {
	r := &request{Request: wire.Request{Op: "import", Paths: paths}, stdin: o.Stdin}
	o.Stdin, o.Progress = nil, nil
	return callWith[*cgdb.ImportSummary](ctx, c, r, o)
}

// Export is [cgdb.Session.Export].
func (c *Conn) Export(ctx context.Context, path string, o cgdb.ExportOptions) (*cgdb.ExportSummary, error) {
	r := &request{Request: wire.Request{Op: "export", Paths: []string{path}}, stdout: o.Stdout}
	o.Stdout = nil
	return callWith[*cgdb.ExportSummary](ctx, c, r, o)
}

// Draw is [cgdb.Session.Draw].
func (c *Conn) Draw(ctx context.Context, path string, o cgdb.DrawOptions) (*cgdb.DrawSummary, error) {
	r := &request{Request: wire.Request{Op: "draw", Paths: []string{path}}, stdout: o.Stdout}
	o.Stdout = nil
	return callWith[*cgdb.DrawSummary](ctx, c, r, o)
}

// Explore is [cgdb.Explorer.Ask], of an explorer that lasts as long as the connection.
func (c *Conn) Explore(ctx context.Context, q cgdb.Question, w io.Writer) error {
	_, err := callWith[struct{}](ctx, c, &request{Request: wire.Request{Op: "explore"}, stdout: w}, q)
	return err
}

func callWith[T any](ctx context.Context, c *Conn, r *request, options any) (value T, err error) {
	if r.Options, err = wire.Marshal(options); err != nil {
		return value, err
	}
	return call[T](ctx, c, r)
}

// Watch is [cgdb.WatchPath], and also follows the database while it is shared. Its connection lasts until ctx is done.
func Watch(ctx context.Context, dir, property string, o cgdb.WatchOptions) (iter.Seq2[cgdb.Event, error], error) {
	var c *Conn
	var unwatch func() bool
	o.Holder = func(ctx context.Context, cursor *cgdb.Cursor) (events []cgdb.Event, shared bool, err error) {
		if c == nil {
			c, err = Dial(dir, Options{ReadOnly: true, Passive: true})
			if errors.Is(err, ErrNotShared) || errors.Is(err, cgdb.ErrLocked) { // a suspended holder may go on later
				return nil, false, nil
			}
			if err != nil {
				return nil, true, err
			}
			conn := c.conn
			unwatch = context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		next, err := call[wire.Events](ctx, c, &request{Request: wire.Request{Op: "events", Cursor: cursor}})
		switch {
		case err == nil:
			*cursor = next.Cursor
		case ctx.Err() != nil:
			err = ctx.Err()
		case errors.Is(err, sql.ErrConnDone): // the cursor has not moved, and serves with whoever has the database next
			unwatch()
			_ = c.conn.Close()
			c = nil
			return nil, false, nil
		}
		return next.Events, true, err
	}
	return cgdb.WatchPath(ctx, dir, property, o)
}
