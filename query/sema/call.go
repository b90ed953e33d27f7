package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// call resolves CALL. One that stands alone needs no YIELD, and returns what it yields.
func (r *resolver) call(c *ast.Call, alone bool) (columns []string, output []Slot) {
	procedure, err := r.catalog.Procedure(c.Name)
	if err != nil {
		r.raise(c, err)
	}
	if procedure.Writes {
		r.noteWrite(c)
	}
	if c.YieldAll && !alone {
		r.fail(c, "UnexpectedSyntax", "YIELD * is only for a CALL that stands alone; name the columns")
	}
	step := &Call{Source: c, Procedure: procedure, Columns: make([]Slot, len(procedure.Columns))}
	step.Args = r.arguments(c, procedure, r.callArguments(c, procedure, alone))

	var names []string
	yields := c.Yields
	for _, column := range procedure.Columns {
		names = append(names, column.Name)
		if alone && len(c.Yields) == 0 {
			yields = append(yields, &ast.Yield{Column: column.Name, Variable: &ast.Variable{Offset: c.Offset, Name: column.Name}})
		}
	}
	for _, yield := range yields {
		i := slices.Index(names, yield.Column)
		if i < 0 {
			r.raise(yield, diag.New(diag.Syntax, "UndefinedVariable", "%s has no column named %s", procedure.Name, yield.Column).
				WithHint("its columns are %v", names).Suggest(yield.Column, names))
		}
		r.requireUnbound(yield.Variable)
		if step.Columns[i] == NoSlot {
			step.Columns[i] = r.newSlot(yield.Variable.Name)
		}
		r.scope.names[yield.Variable.Name] = symbol{step.Columns[i], procedure.Columns[i].Type, value.TypeAny}
		columns, output = append(columns, yield.Variable.Name), append(output, step.Columns[i])
	}
	r.add(step)
	r.filter(r.where(c.Where))
	return columns, output
}

// callArguments supplies, for a call without brackets, the parameters named as the required arguments are.
func (r *resolver) callArguments(c *ast.Call, procedure *Signature, alone bool) []ast.Expr {
	if !c.Implicit {
		return c.Args
	}
	var args []ast.Expr
	for _, param := range procedure.Params[:len(procedure.Params)-procedure.Optional] {
		if !alone {
			r.fail(c, "InvalidArgumentPassingMode", "inside a query, %s needs its arguments in brackets", procedure.Name)
		}
		args = append(args, &ast.Parameter{Offset: c.Offset, Name: param.Name})
	}
	return args
}
