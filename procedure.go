package cgdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cgdb/cgdb/exec/function"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/value"
)

// Type is what a parameter accepts or a column gives. Join types with |. Null belongs to all; the zero Type is TypeAny.
type Type = value.Type

// The types.
const (
	TypeAny           = value.TypeAny
	TypeBool          = value.TypeBool
	TypeInt           = value.TypeInt
	TypeFloat         = value.TypeFloat
	TypeNumber        = value.TypeNumber
	TypeString        = value.TypeString
	TypeList          = value.TypeList
	TypeMap           = value.TypeMap
	TypeNode          = value.TypeNode
	TypeRelationship  = value.TypeRel
	TypePath          = value.TypePath
	TypeDate          = value.TypeDate
	TypeLocalTime     = value.TypeLocalTime
	TypeTime          = value.TypeTime
	TypeLocalDateTime = value.TypeLocalDateTime
	TypeDateTime      = value.TypeDateTime
	TypeDuration      = value.TypeDuration
)

// Procedure describes something that CALL runs.
type Procedure struct {
	Name, Summary, Example string
	Params                 []Param
	// Options documents the keys of its config map, if it takes one.
	Options []Param
	Columns []Column
	// Writes must be set for Run to change anything.
	Writes bool
	// Run yields the rows. It may be running on several goroutines at once. A panic fails only its statement.
	Run func(ctx context.Context, call *Call) error
}

// Param is an argument or an option.
type Param struct {
	Name, Summary string
	Type          Type
	// Optional lets a caller leave out a last argument, which then has the Default.
	Optional bool
	Default  any
}

// Column is one output of a procedure.
type Column struct {
	Name string
	Type Type
}

// Call is one run of a procedure. It is valid until Run returns, on Run's goroutine.
type Call struct {
	// Args has a value of the declared type, or nil, for each of Params, in the forms that [Rows.Values] gives.
	Args []any
	// Tx runs statements inside the caller's transaction.
	Tx *Tx

	procedure *proc.Procedure
	call      *proc.Call
	stopped   error // from Yield; it ends the statement even if Run drops or wraps it
}

// Yield gives one row, with a value for each column in any form that [Params] takes.
// Run must return its error, which is also how LIMIT stops a procedure.
func (c *Call) Yield(values ...any) error {
	if c.stopped == nil {
		c.stopped = c.yield(values)
	}
	return c.stopped
}

func (c *Call) yield(values []any) error {
	columns := c.procedure.Columns
	if len(values) != len(columns) {
		return diag.New(diag.Procedure, "", "%s yielded %d values for %d columns", c.procedure.Name, len(values), len(columns))
	}
	row := make([]value.Value, len(values))
	for i, v := range values {
		var err error
		if row[i], err = govalue.In(c.call.Tx, v); err == nil && !columns[i].Type.Accepts(row[i].Kind()) {
			err = fmt.Errorf("expected %s, but got %s", columns[i].Type, row[i].Kind())
		}
		if err != nil {
			return diag.New(diag.Procedure, "", "%s yielded a bad %s: %w", c.procedure.Name, columns[i].Name, err)
		}
	}
	return c.call.Yield(row...)
}

// Signature spells how the procedure is called, as in louvain.write(property, config = {}).
func (p Procedure) Signature() string {
	params := make([]string, len(p.Params))
	for i, param := range p.Params {
		params[i] = param.Name
		if param.Optional {
			params[i] += " = " + Format(param.Default)
		}
	}
	return p.Name + "(" + strings.Join(params, ", ") + ")"
}

// Functions returns the names of the language's functions, sorted.
func Functions() []string { return function.Names() }

// Procedures describes every procedure, in name order. Their Run is nil.
func (db *DB) Procedures() []Procedure {
	var described []Procedure
	for _, p := range db.procedures.All() {
		d := Procedure{Name: p.Name, Summary: p.Summary, Example: p.Example, Params: describe(p.Params), Options: describe(p.Options), Writes: p.Writes}
		for _, column := range p.Columns {
			d.Columns = append(d.Columns, Column(column))
		}
		described = append(described, d)
	}
	return described
}

func describe(params []proc.Param) (described []Param) {
	for _, p := range params {
		described = append(described, Param{Name: p.Name, Summary: p.Summary, Type: p.Type, Optional: p.Optional, Default: govalue.Out(nil, p.Default)})
	}
	return described
}

func declare(params []Param) (declared []proc.Param, err error) {
	for _, p := range params {
		d := proc.Param{Name: p.Name, Summary: p.Summary, Type: cmp.Or(p.Type, TypeAny), Optional: p.Optional}
		if d.Default, err = govalue.In(nil, p.Default); err != nil || !d.Type.Accepts(d.Default.Kind()) {
			return nil, diag.New(diag.Argument, "", "the default of %s is not of type %s", p.Name, d.Type)
		}
		declared = append(declared, d)
	}
	return declared, nil
}

// RegisterProcedure lets statements CALL p until the database is closed. A name cannot be taken twice.
func (db *DB) RegisterProcedure(p Procedure) error {
	if p.Name == "" || p.Run == nil {
		return diag.New(diag.Argument, "", "a procedure needs a Name and a Run")
	}
	params, badParam := declare(p.Params)
	options, badOption := declare(p.Options)
	if err := cmp.Or(badParam, badOption); err != nil {
		return err
	}
	declared := &proc.Procedure{Name: p.Name, Summary: p.Summary, Example: p.Example, Params: params, Options: options, Writes: p.Writes}
	for _, column := range p.Columns {
		declared.Columns = append(declared.Columns, proc.Column{Name: column.Name, Type: cmp.Or(column.Type, TypeAny)})
	}
	declared.Run = func(ctx context.Context, call *proc.Call) error {
		tx := db.newTx(ctx, call.Tx)
		tx.lent = true
		defer tx.stop()
		if !p.Writes {
			tx.stored = call.Tx.Freeze()
		}
		call.Notices.ReadNodes(value.List(call.Args))
		own := &Call{Args: govalue.OutList(call.Tx, call.Args), Tx: tx, procedure: declared, call: call}
		err := p.Run(ctx, own)
		if _, classed := errors.AsType[*Error](err); own.stopped != nil || err == nil || classed {
			return cmp.Or(own.stopped, err)
		}
		return cmp.Or[error](ctx.Err(), diag.New(diag.Procedure, "", "%s: %w", p.Name, err))
	}
	return db.procedures.Add(declared)
}
