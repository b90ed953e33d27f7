package cgdb

import (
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

// Exec runs one statement as a transaction of its own, and discards its rows.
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
	program, err := db.compile(text)
	if err != nil {
		return Result{}, err
	}
	run := func(ctx context.Context, tx *storage.Tx) error { return db.run(ctx, tx, program, params, nil, &result) }
	if program.Writes() {
		err = in.write(ctx, run)
	} else {
		err = db.readIn(ctx, in, run)
	}
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

func (db *DB) query(ctx context.Context, in scope, text string, params Params) (*Rows, error) {
	program, err := db.compile(text)
	if err != nil {
		return nil, err
	}
	rows := &Rows{columns: program.Columns()}
	if program.Writes() {
		err = in.write(ctx, func(ctx context.Context, tx *storage.Tx) error {
			return db.run(ctx, tx, program, params, rows.keep(tx, db.memory), &rows.result)
		})
	} else {
		err = rows.read(ctx, request{db, program, params}, in)
	}
	if err != nil {
		return nil, err
	}
	return rows, nil
}

func (db *DB) run(ctx context.Context, tx *storage.Tx, program *exec.Program, params Params, yield rowFunc, result *Result) error {
	values, err := bind(tx, program, params)
	if err != nil {
		return err
	}
	notices := community.NewNotices(tx)
	if yield != nil {
		yield = result.watchRows(notices, yield)
	}
	counts, err := program.Run(ctx, exec.Request{
		Tx: tx, Params: values, Memory: db.memory, GraphMemory: db.graphMemory, Progress: db.progress, Notices: notices, Yield: yield,
	})
	result.takeNotices(notices)
	result.NodesCreated, result.NodesDeleted = counts.NodesCreated, counts.NodesDeleted
	result.RelationshipsCreated, result.RelationshipsDeleted = counts.RelationshipsCreated, counts.RelationshipsDeleted
	result.PropertiesSet, result.LabelsAdded, result.LabelsRemoved = counts.PropertiesSet, counts.LabelsAdded, counts.LabelsRemoved
	result.IndexesAdded, result.IndexesRemoved = counts.IndexesAdded, counts.IndexesRemoved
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
