package machine

import (
	"context"
	"errors"

	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

var errEnoughRows = errors.New("the statement needs no more rows")

// call runs a procedure for each row, and passes on the rows that it yields.
func (m *machine) call(op *sema.Call, next sink) stage {
	procedure, _ := m.executable.Procedures.Find(op.Procedure.Name)
	columns := cells(mapEach(op.Columns, m.write))
	exprs := m.exprs(op.Args)
	memo := m.memo(procedure)
	var ended error // why no more rows are taken
	pass := func() {
		m.Poll()
		if !next() {
			ended = errEnoughRows
		}
	}
	yield := func(row ...value.Value) error {
		if ended == nil && len(row) != len(columns) {
			ended = diag.New(diag.Procedure, "", "%s gave %d values for %d columns", procedure.Name, len(row), len(columns))
		}
		if ended == nil && len(columns) > 0 {
			columns.restore(row)
			if err := abort.Catch(pass); err != nil {
				ended = err
			}
		}
		return ended
	}
	return stage{push: func() bool {
		call := &proc.Call{
			Tx: m.tx, Args: m.arguments(op, procedure, exprs), Yield: yield,
			Memory: m.Memory, Progress: m.Progress, Notices: m.Notices, Memo: memo,
		}
		if call.Progress == nil {
			call.Progress = func(string, int64, int64) {}
		}
		ended = nil
		err := runProcedure(m.ctx, procedure, call)
		if procedure.Writes {
			m.noteUnknownWrites()
			m.emptyMemosBut(memo)
		}
		m.names.bind(m.Tx) // m.tx may be an earlier snapshot
		if errors.Is(ended, errEnoughRows) {
			return false
		}
		m.must(ended)
		m.must(err)
		return len(columns) > 0 || next() // a procedure with no columns lets the row through
	}}
}

// runProcedure gives back the memory that the procedure has taken as soon as it ends.
func runProcedure(ctx context.Context, procedure *proc.Procedure, call *proc.Call) error {
	job := memory.From(ctx).Part()
	defer job.End()
	job.Measure()
	return procedure.Run(memory.With(ctx, job), call)
}

// memo returns the place where a procedure may keep something for the length of a run.
func (m *machine) memo(procedure *proc.Procedure) *any {
	if m.memos == nil {
		m.memos = map[*proc.Procedure]*any{}
		m.resets = append(m.resets, func() { m.emptyMemosBut(nil) })
	}
	if m.memos[procedure] == nil {
		m.memos[procedure] = new(any)
	}
	return m.memos[procedure]
}

func (m *machine) emptyMemosBut(kept *any) {
	for _, memo := range m.memos {
		if memo != kept {
			*memo = nil
		}
	}
}

// arguments checks the given arguments and adds the defaults of the rest.
func (m *machine) arguments(op *sema.Call, procedure *proc.Procedure, exprs []expr) []value.Value {
	args := mapEach(procedure.Params, func(param proc.Param) value.Value { return param.Default })
	for i, arg := range evaluate(args, exprs)[:len(exprs)] {
		switch param := procedure.Params[i]; {
		case param.Type.Accepts(arg.Kind()):
		case arg.Kind() == value.KindInt && param.Type.Accepts(value.KindFloat):
			args[i] = value.Float(arg.Float())
		default:
			m.failType(op.Args[i].Source, param.Type.String()+" for "+param.Name, arg)
		}
	}
	return args
}
