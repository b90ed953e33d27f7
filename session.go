package cgdb

import (
	"context"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/ast"
)

// Session runs statements as a shell does: BEGIN starts a transaction, which lasts until COMMIT or ROLLBACK.
// The context of BEGIN bounds only the wait for other writers. A session is for one goroutine at a time.
type Session struct {
	db   *DB
	tx   *Tx
	idle *idleTimer
}

// Session starts a session, with the database's options as these change them: it can have its own limits, progress
// and files, and be read-only. Close it, or an open transaction keeps other writers waiting.
func (db *DB) Session(options ...Option) *Session {
	return &Session{db: &DB{settings: db.with(options), instance: db.instance}}
}

// InTransaction reports whether a BEGIN is waiting for its COMMIT or ROLLBACK.
func (s *Session) InTransaction() bool { return s.tx != nil }

// InWriteTransaction reports whether that transaction can write, and so keeps other writers waiting.
func (s *Session) InWriteTransaction() bool { return s.tx != nil && s.tx.stored.Writable() }

// Begin is BEGIN. It waits for other writers, unless the session is read-only.
func (s *Session) Begin(ctx context.Context) (err error) {
	if s.tx != nil || s.db.readOnly {
		return s.BeginRead()
	}
	if s.tx, err = s.db.begin(ctx, context.WithoutCancel(ctx)); err == nil {
		s.idle = startIdleTimer(s.tx, s.db.idleTimeout)
	}
	return err
}

// BeginRead is BEGIN READ ONLY. The transaction sees one commit, and neither waits for writers nor holds them up.
func (s *Session) BeginRead() (err error) {
	if s.tx != nil {
		return diag.New(diag.Transaction, "", "a transaction is already open").WithHint("end it with COMMIT or ROLLBACK")
	}
	s.tx, err = s.db.BeginRead()
	return err
}

// Commit is COMMIT. The transaction has ended afterwards, even if it fails.
func (s *Session) Commit(ctx context.Context) error {
	if s.tx == nil {
		return noTransaction(ast.Commit)
	}
	defer s.Rollback()
	s.idle.pause()
	return s.tx.commit(ctx)
}

// Rollback rolls back the open transaction, if there is one.
func (s *Session) Rollback() {
	if s.tx != nil {
		s.tx.Rollback()
		s.tx, s.idle = nil, nil
	}
}

// Close is Rollback.
func (s *Session) Close() { s.Rollback() }

func noTransaction(action ast.Action) error {
	return diag.New(diag.Transaction, "", "there is no transaction for %s to end", action).WithHint("start one with BEGIN")
}

// Exec is [DB.Exec] inside the session.
func (s *Session) Exec(ctx context.Context, statement string, params Params) (Result, error) {
	if controlled, err := s.control(ctx, statement); controlled {
		return Result{}, err
	}
	s.idle.pause()
	defer s.idle.resume()
	return s.db.exec(ctx, s.scope(), statement, params)
}

// Query is [DB.Query] inside the session.
func (s *Session) Query(ctx context.Context, statement string, params Params) (*Rows, error) {
	if controlled, err := s.control(ctx, statement); err != nil {
		return nil, err
	} else if controlled {
		return &Rows{}, nil
	}
	s.idle.pause()
	defer s.idle.resume()
	rows, err := s.db.query(ctx, s.scope(), statement, params)
	if err == nil {
		rows.idle = s.idle
	}
	return rows, err
}

// Import is [DB.Import] inside the session, and so part of its transaction if one is open.
func (s *Session) Import(ctx context.Context, paths []string, o ImportOptions) (*ImportSummary, error) {
	s.idle.pause()
	defer s.idle.resume()
	return s.db.importIn(ctx, s.scope(), paths, o)
}

// Export is [DB.Export], with the writes of the open transaction.
func (s *Session) Export(ctx context.Context, path string, o ExportOptions) (*ExportSummary, error) {
	s.idle.pause()
	defer s.idle.resume()
	return s.db.export(ctx, s.scope(), path, o)
}

// Draw is [DB.Draw], with the writes of the open transaction.
func (s *Session) Draw(ctx context.Context, path string, o DrawOptions) (*DrawSummary, error) {
	s.idle.pause()
	defer s.idle.resume()
	return s.db.draw(ctx, s.scope(), path, o)
}

// QueryRow is [DB.QueryRow] inside the session.
func (s *Session) QueryRow(ctx context.Context, statement string, params Params) *Row {
	return firstRow(s.Query(ctx, statement, params))
}

// Access tells what a statement would do with the stored data. RETURN 1 and BEGIN do nothing with it.
type Access struct {
	Reads  bool // it has a MATCH, a pattern in an expression, or a procedure that looks at the graph
	Writes bool
	// Returns is set if it has columns, even if it will give no rows.
	Returns bool
}

// Access checks a statement without running it.
func (s *Session) Access(statement string) (Access, error) {
	if query.TransactionAction(statement) != "" {
		return Access{}, nil
	}
	program, err := s.db.compile(statement)
	if err != nil {
		return Access{}, err
	}
	return Access{Reads: program.Searches(), Writes: program.Writes(), Returns: len(program.Columns()) > 0}, nil
}

// Schema is [DB.Schema], with the writes of the open transaction.
func (s *Session) Schema(ctx context.Context) (Schema, error) { return s.db.schema(ctx, s.scope()) }

func (s *Session) scope() scope {
	if s.tx != nil {
		return s.tx
	}
	return s.db
}

// control carries out the statement if it is BEGIN, COMMIT or ROLLBACK.
func (s *Session) control(ctx context.Context, statement string) (controlled bool, err error) {
	switch query.TransactionAction(statement) {
	case ast.Begin:
		return true, s.Begin(ctx)
	case ast.BeginRead:
		return true, s.BeginRead()
	case ast.Commit:
		return true, s.Commit(ctx)
	case ast.Rollback:
		if s.tx == nil {
			return true, noTransaction(ast.Rollback)
		}
		s.Rollback()
		return true, nil
	}
	return false, nil
}
