package cgdb

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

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

// Result tells what a statement changed.
type Result struct {
	NodesCreated, NodesDeleted                 int
	RelationshipsCreated, RelationshipsDeleted int
	PropertiesSet, LabelsAdded, LabelsRemoved  int
	IndexesAdded, IndexesRemoved               int
	// Notices holds a line for each clustering that the statement read although it has pending changes.
	Notices []string
}

// String sums up the changes, as in "created 2 nodes, set 1 property". It is empty if there were none.
func (r Result) String() string {
	var parts []string
	add := func(verb string, count int, one, many string) {
		if count > 0 {
			parts = append(parts, verb+" "+counted(int64(count), one, many))
		}
	}
	add("created", r.NodesCreated, "node", "nodes")
	add("created", r.RelationshipsCreated, "relationship", "relationships")
	add("deleted", r.NodesDeleted, "node", "nodes")
	add("deleted", r.RelationshipsDeleted, "relationship", "relationships")
	add("set", r.PropertiesSet, "property", "properties")
	add("added", r.LabelsAdded, "label", "labels")
	add("removed", r.LabelsRemoved, "label", "labels")
	add("created", r.IndexesAdded, "index", "indexes")
	add("dropped", r.IndexesRemoved, "index", "indexes")
	return strings.Join(parts, ", ")
}

func counted(count int64, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprint(count, " ", many)
}

// Exec runs one statement as a transaction of its own, and discards its rows.
func (db *DB) Exec(ctx context.Context, statement string, params Params) (Result, error) {
	return db.exec(ctx, db, statement, params)
}

// Query runs one statement as a transaction of its own. A read makes its rows as they are asked for; a write has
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
		err = rows.stream(func(yield func([]value.Value) bool) {
			rows.err = db.readIn(ctx, in, func(ctx context.Context, tx *storage.Tx) error {
				return db.run(ctx, tx, program, params, rows.handOver(ctx, tx, yield), &rows.result)
			})
		})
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
	for _, key := range program.Reads() {
		if pending := community.Pending(tx, key); pending > 0 {
			result.Notices = append(result.Notices, diag.Printable(fmt.Sprintf("clustering %[1]s has %[2]s; CALL recluster(%[1]s) brings it up to date",
				value.String(key), counted(pending, "pending change", "pending changes"))))
		}
	}
	counts, err := program.Run(ctx, exec.Request{Tx: tx, Params: values, Memory: db.memory, Progress: db.progress, Yield: yield})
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
		if values[i], err = govalue.In(tx, given); err != nil {
			return nil, diag.New(diag.Argument, "", "parameter $%s: %w", name, err)
		}
	}
	return values, nil
}

var errTimeout = errors.New("time-out")

// guard runs do under the time-out, and turns a panic into an error.
func (db *DB) guard(ctx context.Context, do func(context.Context) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	defer survivePanic(&err)
	if db.timeout <= 0 {
		return do(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, db.timeout, errTimeout)
	defer cancel()
	if err = do(ctx); errors.Is(err, context.DeadlineExceeded) && errors.Is(context.Cause(ctx), errTimeout) {
		return &Error{Class: diag.Limit, Message: fmt.Sprint("stopped at the time-out of ", db.timeout), Cause: context.DeadlineExceeded}
	}
	return err
}

func survivePanic(err *error) {
	if reason := recover(); reason != nil {
		*err = &Error{Class: diag.Internal, Message: fmt.Sprint("panic: ", reason), Cause: fmt.Errorf("%v\n%s", reason, debug.Stack())}
	}
}

func (db *DB) compile(text string) (program *exec.Program, err error) {
	if program = db.plans.get(text); program != nil {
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
	if program, err = exec.Compile(statement, &db.procedures); err == nil {
		db.plans.put(text, program)
	}
	return program, err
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

// planCache keeps compiled statements by their text. They never go stale, since they plan again by themselves.
type planCache struct {
	mu       sync.RWMutex
	programs map[string]*exec.Program
	bytes    int
}

// cachedTextBytes bounds the cache by the text in it, to which the size of a program is roughly proportional.
const cachedTextBytes = 128 << 10

func (c *planCache) get(text string) *exec.Program {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.programs[text]
}

func (c *planCache) put(text string, program *exec.Program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(text) > cachedTextBytes/4 || c.programs[text] != nil {
		return
	}
	if c.programs == nil {
		c.programs = map[string]*exec.Program{}
	}
	c.bytes += len(text)
	for old := range c.programs { // a map's order is random, which is a fair way to choose what to drop
		if c.bytes <= cachedTextBytes {
			break
		}
		c.bytes -= len(old)
		delete(c.programs, old)
	}
	c.programs[text] = program
}
