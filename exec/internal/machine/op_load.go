package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/load"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
)

// load gives a row for each row of a file.
func (m *machine) load(op *sema.Load, next sink) stage {
	onlyKeys := !m.readWhole[op.Row]
	row, file, line := m.write(op.Row), m.write(op.File), m.write(op.Line)
	path, delimiter, options := m.text(op.Path), m.text(op.Delimiter), m.expr(op.Options)
	take := func(batch load.Batch) bool {
		m.report(batch)
		*file = value.String(batch.File)
		more := true
		for i := 0; i < len(batch.Rows) && more; i++ {
			m.Poll()
			*row, *line = batch.Rows[i], value.Int(int64(batch.Lines[i]))
			more = next()
		}
		*line = value.Null
		return more
	}
	return stage{push: func() bool {
		request := load.Request{Path: path(), CSV: op.Source.CSV, Headers: op.Source.Headers, Delimiter: delimiter(), Keys: op.Keys, OnlyKeys: onlyKeys}
		request.Options = options()
		if request.Options.Kind() != value.KindMap {
			m.failType(op.Options.Source, value.TypeMap, request.Options)
		}
		return m.readAhead(op, request, take)
	}}
}

// text compiles an expression that must give a string.
func (m *machine) text(e *sema.Expr) func() string {
	compute := m.expr(e)
	return func() string {
		v := compute()
		if v.Kind() != value.KindString {
			m.failType(e.Source, value.TypeString, v)
		}
		return v.Text()
	}
}

// readAhead reads a file on a goroutine of its own, a batch or two ahead of take, until that wants no more.
func (m *machine) readAhead(op *sema.Load, request load.Request, take func(load.Batch) bool) bool {
	ctx, cancel := context.WithCancel(m.ctx)
	var reader sync.WaitGroup
	defer reader.Wait()
	defer cancel()
	batches, read := make(chan load.Batch, 1), m.ReadFile
	var err error
	var panicked any
	reader.Go(func() {
		defer close(batches)
		defer func() { panicked = recover() }()
		err = read(ctx, request, func(batch load.Batch) error {
			select {
			case batches <- batch:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	for batch := range batches {
		if !take(batch) {
			return false
		}
	}
	if panicked != nil {
		panic(panicked)
	}
	m.mustAt(op.Source, err)
	return true
}

func (m *machine) report(batch load.Batch) {
	for _, notice := range batch.Notices {
		m.Notices.Add(notice)
	}
	if batch.MissingKey != "" {
		m.Notices.Add(batch.MissingKey)
		m.missingKey = batch.MissingKey
	}
	if m.Progress != nil {
		m.Progress(batch.Stage, batch.Done, batch.Total)
	}
}

// An error names the row that was being worked on. For that, the place of a LOAD's row stays with the row to the end
// of its pipeline, and is null while there is no such row.

// keepRowPlaces has the operators that hold rows back keep their places too. Call it before compiling steps.
func (m *machine) keepRowPlaces(steps plan.Pipeline) {
	for _, step := range steps {
		if op, ok := step.Op.(*sema.Load); ok {
			m.readAll([]sema.Slot{op.File, op.Line})
		}
	}
}

// leavingRow wraps the flushes that follow a LOAD, each of which may end on one of its rows.
func (m *machine) leavingRow(op *sema.Load, flushes []func()) []func() {
	return mapEach(flushes, func(flush func()) func() {
		return inSequence([]func(){flush, func() { m.row[op.Line] = value.Null }})
	})
}

// withRowPlace adds to an error the file and line of the current row, if there is one.
func (m *machine) withRowPlace(err error) error {
	known, ours := errors.AsType[*diag.Error](err)
	if !ours || known.Position.File != "" {
		return err
	}
	for _, op := range slices.Backward(m.executable.Statement.Loads) {
		line := m.row[op.Line]
		if line.IsNull() {
			continue
		}
		placed := *known
		placed.Message += fmt.Sprintf(", at %s:%d", m.row[op.File].Text(), line.Int())
		if placed.Class == diag.Limit && strings.Contains(placed.Message, "memory budget") && m.executable.Statement.Writes && m.Batches == nil {
			placed.Hint = "put the clauses that write in CALL (row) { ... } IN TRANSACTIONS, or raise the budget"
		}
		if placed.Hint == "" {
			placed.Hint = m.missingKey
		}
		return &placed
	}
	return err
}
