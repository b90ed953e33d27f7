package cgdb

import (
	"context"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/ast"
)

// Session runs statements as a shell does: BEGIN starts a transaction, which lasts until COMMIT or ROLLBACK.
// The context of BEGIN bounds only the wait for other writers. A session is for one goroutine at a time.
type Session struct {
	db *DB
	tx *Tx
}

// Session starts a session. Close it, or an open transaction keeps other writers waiting.
func (db *DB) Session() *Session { return &Session{db: db} }

// InTransaction reports whether a BEGIN is waiting for its COMMIT or ROLLBACK.
func (s *Session) InTransaction() bool { return s.tx != nil }

// Close rolls back the open transaction, if there is one.
func (s *Session) Close() {
	if s.tx != nil {
		s.tx.Rollback()
		s.tx = nil
	}
}

// Exec is [DB.Exec] inside the session.
func (s *Session) Exec(ctx context.Context, statement string, params Params) (Result, error) {
	if controlled, err := s.control(ctx, statement); controlled {
		return Result{}, err
	}
	return s.db.exec(ctx, s.scope(), statement, params)
}

// Query is [DB.Query] inside the session.
func (s *Session) Query(ctx context.Context, statement string, params Params) (*Rows, error) {
	if controlled, err := s.control(ctx, statement); err != nil {
		return nil, err
	} else if controlled {
		return &Rows{}, nil
	}
	return s.db.query(ctx, s.scope(), statement, params)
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
	if transactionAction(statement) != "" {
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
	switch action := transactionAction(statement); {
	case action == "":
		return false, nil
	case action == ast.Begin && s.tx != nil:
		err = diag.New(diag.Transaction, "", "a transaction is already open").WithHint("end it with COMMIT or ROLLBACK")
	case action == ast.Begin && s.db.readOnly:
		s.tx, err = s.db.BeginRead()
	case action == ast.Begin:
		s.tx, err = s.db.begin(ctx, context.WithoutCancel(ctx))
	case s.tx == nil:
		err = diag.New(diag.Transaction, "", "there is no transaction for %s to end", action).WithHint("start one with BEGIN")
	case action == ast.Commit:
		err, s.tx = s.tx.commit(ctx), nil
	default:
		s.Close()
	}
	return true, err
}

// transactionAction returns "" for any text but a valid BEGIN, COMMIT or ROLLBACK. It spares other text the parser.
func transactionAction(text string) ast.Action {
	for token := range query.Tokens(text) {
		switch action := ast.Action(strings.ToUpper(token.Text)); {
		case action == ast.Begin || action == ast.Commit || action == ast.Rollback:
			if _, err := query.Parse(text); err == nil {
				return action
			}
			return ""
		case token.Kind != query.Comment:
			return ""
		}
	}
	return ""
}
