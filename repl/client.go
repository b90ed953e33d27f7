package repl

import (
	"cmp"
	"context"
	"io"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/server"
	"github.com/cgdb/cgdb/server/client"
)

// database is a session, and all else that commands need of a database, whether this process holds it or another.
type database interface {
	Query(ctx context.Context, statement string, params cgdb.Params) (resultRows, error)
	Access(statement string) (cgdb.Access, error)
	InTransaction() bool
	Schema(ctx context.Context) (cgdb.Schema, error)
	Procedures(ctx context.Context) ([]cgdb.Procedure, error)

	Import(ctx context.Context, paths []string, o cgdb.ImportOptions) (*cgdb.ImportSummary, error)
	Export(ctx context.Context, path string, o cgdb.ExportOptions) (*cgdb.ExportSummary, error)
	Draw(ctx context.Context, path string, o cgdb.DrawOptions) (*cgdb.DrawSummary, error)
	Check(ctx context.Context) error
	Vacuum(ctx context.Context) error
	Backup(ctx context.Context, w io.Writer) error

	// Ping fails if the database can no longer be reached.
	Ping(ctx context.Context) error
	Close() error
}

// resultRows is a statement's rows, and what it changed.
type resultRows interface {
	source
	Result() cgdb.Result
	Close() error
}

// shared is a database that another process holds.
type shared struct{ *client.Conn }

func (d shared) Query(ctx context.Context, statement string, params cgdb.Params) (resultRows, error) {
	return d.Conn.Query(ctx, statement, params)
}

// held is a database that this process has open.
type held struct {
	*cgdb.Session
	db     *cgdb.DB
	server *server.Server // nil unless other processes may use it
}

// hold opens the database in dir, or with an empty dir a temporary one. The memory budget is the whole process's, and the
// time-out the session's alone.
func hold(dir string, o client.Options) (*held, error) {
	options := []cgdb.Option{cgdb.WithMemory(o.Memory)}
	if o.ReadOnly {
		options = append(options, cgdb.ReadOnly())
	}
	db, err := OpenDatabase(dir, options...)
	if err != nil {
		return nil, err
	}
	session := db.Session(cgdb.WithTimeout(o.Timeout), cgdb.WithProgress(o.Progress), cgdb.WithAllFiles())
	return &held{Session: session, db: db}, nil
}

// OpenDatabase opens the database in dir, or with an empty dir a temporary one.
func OpenDatabase(dir string, options ...cgdb.Option) (*cgdb.DB, error) {
	if dir == "" {
		return cgdb.OpenTemporary(options...)
	}
	return cgdb.Open(dir, options...)
}

func (d *held) Query(ctx context.Context, statement string, params cgdb.Params) (resultRows, error) {
	return d.Session.Query(ctx, statement, params)
}

func (d *held) Procedures(context.Context) ([]cgdb.Procedure, error) { return d.db.Procedures(), nil }
func (d *held) Check(ctx context.Context) error                      { return d.db.Check(ctx) }
func (d *held) Vacuum(ctx context.Context) error                     { return d.db.Vacuum(ctx) }
func (d *held) Backup(ctx context.Context, w io.Writer) error        { return d.db.Backup(ctx, w) }
func (d *held) Ping(context.Context) error                           { return nil }

func (d *held) Close() (err error) {
	d.Session.Close()
	if d.server != nil {
		err = d.server.Close()
	}
	return cmp.Or(d.db.Close(), err)
}
