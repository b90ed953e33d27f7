package machine

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/exec/internal/abort"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/query/sema"
	"github.com/cgdb/cgdb/storage"
)

// conditionMemory is the budget of a condition, which also runs in commits, where no statement lends one.
const conditionMemory = 64 << 20

// Condition tests one node or relationship at a time, outside any statement. It is not safe for concurrent use.
type Condition struct {
	m       *machine
	subject *value.Value
	run     func()
	held    bool
}

// NewCondition compiles what [sema.ResolveCondition] returned, for one transaction.
func NewCondition(source string, statement *sema.Statement, e *sema.Expr, tx *storage.Tx) *Condition {
	executable := &Executable{
		Statement: statement, Source: source, Plan: &plan.Plan{Slots: len(statement.Slots)},
		OnComparison: func(*storage.Tx, *proc.Notices, int, value.Value) bool { return false },
	}
	m := executable.newMachine(nil)
	c := &Condition{m: m, subject: &m.row[statement.Output[0]]}
	holds := m.predicate(e)
	c.run = func() { c.held = holds() }
	m.execution = newExecution(context.Background(), Request{Tx: tx, Memory: conditionMemory})
	m.env.Now = time.Unix(0, 0) // a time of day takes a named zone's offset on this date, so answers never change
	m.tx = tx
	m.names.bind(tx)
	c.Watch(context.Background())
	return c
}

// Watch makes a test fail once ctx is done. Call it with the background context to stop.
func (c *Condition) Watch(ctx context.Context) {
	c.m.StopWatching()
	c.m.ctx = ctx
	c.m.StartWatching(ctx)
}

// Holds reports whether the condition is true of a node or relationship, rather than false or null.
func (c *Condition) Holds(subject value.Value) (bool, error) {
	*c.subject = subject
	c.held = false
	err := abort.Catch(c.run)
	return c.held, err
}
