package exec

import (
	"context"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// testDB runs each statement as a transaction of its own.
type testDB struct {
	*testing.T
	store      *storage.Store
	procedures *proc.Registry
	settings   plan.Settings
	memory     int64
	params     map[string]value.Value
}

func newTestDB(t *testing.T, setup ...string) *testDB {
	t.Helper()
	db := &testDB{T: t, store: storage.OpenMemory(), procedures: &proc.Registry{}}
	t.Cleanup(func() { db.store.Close() })
	db.check(db.procedures.Add(Procedures(db.procedures)...))
	for _, text := range setup {
		db.rows(text)
	}
	return db
}

func (db *testDB) check(err error) {
	db.Helper()
	if err != nil {
		db.Fatal(err)
	}
}

func (db *testDB) with(settings plan.Settings) *testDB {
	changed := *db
	changed.settings = settings
	return &changed
}

func (db *testDB) compile(text string) (*Program, error) {
	statement, err := query.Parse(text)
	if err != nil {
		return nil, err
	}
	program, err := Compile(statement, db.procedures)
	if err == nil {
		program.settings = db.settings
	}
	return program, err
}

func (db *testDB) run(ctx context.Context, program *Program) (rows []string, err error) {
	begin := db.store.Read
	if program.Writes() {
		begin = func() (*storage.Tx, error) { return db.store.Write(ctx) }
	}
	tx, err := begin()
	if err != nil {
		return nil, err
	}
	defer tx.Rollback()
	params := collect(program.Parameters(), func(name string) value.Value { return db.params[name] })
	if _, err := program.Run(ctx, Request{Tx: tx, Params: params, Memory: db.memory, Yield: func(row []value.Value) error {
		rows = append(rows, strings.Join(collect(row, value.Value.String), ", "))
		return nil
	}}); err != nil {
		return rows, err
	}
	return rows, tx.Commit()
}

func (db *testDB) try(ctx context.Context, text string) ([]string, error) {
	program, err := db.compile(text)
	if err != nil {
		return nil, err
	}
	return db.run(ctx, program)
}

// rows returns each row of a statement's result as text.
func (db *testDB) rows(text string) []string {
	db.Helper()
	rows, err := db.try(db.Context(), text)
	if err != nil {
		db.Fatalf("%s: %v", text, err)
	}
	return rows
}

// expect compares the result with rows that are separated by semicolons.
func (db *testDB) expect(text, want string) {
	db.Helper()
	if got := strings.Join(db.rows(text), "; "); got != want {
		db.Errorf("%s\n got: %s\nwant: %s", text, got, want)
	}
}

// plan returns a line for each operator of a statement.
func (db *testDB) plan(text string) string {
	db.Helper()
	program, err := db.compile(text)
	db.check(err)
	tx, err := db.store.Read()
	db.check(err)
	defer tx.Rollback()
	return strings.Join(collect(program.prepare(tx).Plan.Explain(), func(line plan.Line) string {
		return strings.TrimRight(strings.Repeat("  ", line.Depth)+line.Operator+" "+line.Details, " ")
	}), "\n")
}

// indexMemberships makes the kind of index that an overlapping clustering keeps.
func (db *testDB) indexMemberships(key string) {
	db.Helper()
	tx, err := db.store.Write(db.Context())
	db.check(err)
	db.check(tx.CreateIndex(db.Context(), storage.Index{Name: key, Label: storage.AnyLabel, Keys: []storage.KeyID{tx.MakeKey(key)}, Elements: true}))
	db.check(tx.Commit())
}

func collect[T, U any](items []T, convert func(T) U) []U {
	var converted []U
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}
