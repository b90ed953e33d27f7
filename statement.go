package cgdb

import (
	"cmp"
	"context"
	"strings"

	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/storage"
)

// Params gives values to a statement's $parameters: nil, booleans, numbers, strings, a [Node] or [Relationship],
// and slices, string-keyed maps, structs and pointers of these. Plans are cached by a statement's text, so a
// parameter is faster than a value spelt into the text, as well as safer.
type Params map[string]any

// Exec runs one statement as a transaction of its own, and discards its rows. If one with CALL { } IN TRANSACTIONS
// fails, the result tells what it had committed.
func (db *DB) Exec(ctx context.Context, statement string, params Params) (Result, error) {
	return db.exec(ctx, db, statement, params)
}

// Query runs one statement as a transaction of its own. A read streams its rows, a little ahead; a write has
// been committed by the time that Query returns. Close the rows, unless they are read to the end.
func (db *DB) Query(ctx context.Context, statement string, params Params) (*Rows, error) {
	return db.query(ctx, db, statement, params)
}

// QueryRow is [DB.Query] for the first row only. Any error is returned by [Row.Scan], which must be called.
func (db *DB) QueryRow(ctx context.Context, statement string, params Params) *Row {
	return firstRow(db.Query(ctx, statement, params))
}

func (db *DB) exec(ctx context.Context, in scope, text string, params Params) (result Result, err error) {
	trace := db.startTrace(text)
	defer func() { trace.end(ctx, err) }()
	program, err := db.compile(text)
	if err != nil {
		return Result{}, err
	}
	q := request{db: db, program: program, params: params}
	if program.Writes() {
		err = q.write(ctx, in, nil, &result)
	} else {
		err = db.readIn(ctx, in, func(ctx context.Context, tx *storage.Tx) error { return q.runOn(ctx, tx, nil, &result) })
	}
	if err != nil && !program.Commits() {
		return Result{}, err
	}
	return result, err
}

func (db *DB) query(ctx context.Context, in scope, text string, params Params) (*Rows, error) {
	trace := db.startTrace(text)
	program, err := db.compile(text)
	if err != nil {
		trace.end(ctx, err)
		return nil, err
	}
	rows := &Rows{columns: program.Columns()}
	q := request{db: db, program: program, params: params}
	if program.Writes() {
		err = q.write(ctx, in, rows, &rows.result)
		trace.end(ctx, err)
	} else {
		err = rows.read(ctx, q, in, trace)
	}
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// request is a statement with its parameters.
type request struct {
	db       *DB
	program  *exec.Program
	params   Params
	writesIn scope        // set if it writes
	batches  exec.Batches // set if it commits as it goes
}

// write runs a statement that writes, and leaves its rows in rows unless that is nil.
func (q request) write(ctx context.Context, in scope, rows *Rows, result *Result) error {
	q.writesIn = in
	run := func(ctx context.Context, tx *storage.Tx) error {
		if rows == nil {
			return q.runOn(ctx, tx, nil, result)
		}
		return q.runOn(ctx, tx, rows.keep(ctx, tx, q.db.statementMemory()), result)
	}
	if !q.program.Commits() {
		return in.write(ctx, run)
	}
	b := &batches{db: q.db}
	q.batches = b
	return b.write(ctx, in, run, result)
}

func (q request) runOn(ctx context.Context, tx *storage.Tx, yield rowFunc, result *Result) error {
	db, program := q.db, q.program
	if program.Loads() && db.readFile == nil {
		return cmp.Or[error](db.filesError, diag.New(diag.Input, "", "LOAD may not read files here").
			WithHint("allow it one folder: cgdb.WithFiles(dir) in Go, files= in Python, or cgdb serve --files"))
	}
	values, err := bind(tx, program, q.params)
	if err != nil {
		return err
	}
	notices := community.NewNotices(tx)
	if yield != nil {
		yield = result.watchRows(notices, yield)
	}
	counts, err := program.Run(ctx, exec.Request{
		Tx: tx, Params: values, Memory: db.statementMemory(), Progress: db.progress, Notices: notices, Yield: yield,
		ReadFile: db.readFile, Batches: q.batches,
	})
	result.takeNotices(notices)
	result.setCounts(counts)
	if err == nil && counts.Bytes > 0 {
		return q.writesIn.chargeWrites(counts.Bytes)
	}
	return err
}

func bind(tx *storage.Tx, program *exec.Program, params Params) ([]value.Value, error) {
	values := make([]value.Value, len(program.Parameters()))
	for i, name := range program.Parameters() {
		given, found := params[name]
		if !found {
			return nil, program.Missing(i)
		}
		var err error
		if values[i], err = govalue.Parameter(tx, given, program.ParameterKeys()); err != nil {
			return nil, diag.New(diag.Argument, "", "parameter $%s: %w", name, err)
		}
	}
	return values, nil
}

func (db *DB) compile(text string) (program *exec.Program, err error) {
	program = db.plans.get(text)
	if program != nil {
		return program, nil
	}
	defer survivePanic(&err)
	text = strings.Clone(text) // it may be a piece of a long script, which the cache should not keep alive
	statement, err := query.Parse(text)
	if err != nil {
		return nil, err
	}
	if control, ok := statement.Body.(*ast.Transaction); ok {
		return nil, diag.New(diag.Transaction, "", "%s needs a session", control.Action).WithHint("use DB.Update, DB.Begin or DB.Session")
	}
	if program, err = exec.Compile(statement, &db.procedures); err != nil {
		return nil, err
	}
	db.plans.put(text, program)
	return program, nil
}
