package sema

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/neo4j"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// call resolves CALL. One that stands alone needs no YIELD, and returns what it yields.
func (r *resolver) call(c *ast.Call, alone bool) (columns []string, output []Slot) {
	procedure, err := r.catalog.Procedure(c.Name)
	if err != nil {
		r.raise(c, err)
	}
	r.procedures++
	if procedure.Writes {
		r.noteWrite(c)
	}
	r.Searches = r.Searches || !procedure.IgnoresGraph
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
			err := diag.New(diag.Syntax, "UndefinedVariable", "%s has no column named %s", procedure.Name, yield.Column).
				WithHint("its columns are %v", names).Suggest(yield.Column, names)
			err.Hint = cmp.Or(neo4j.ForField(neo4j.Columns, yield.Column, names), err.Hint)
			r.raise(yield, err)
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

// callQuery resolves CALL { }, which sees only the variables that it imports.
func (r *resolver) callQuery(c *ast.CallQuery) {
	imported, importable := newScope(nil), r.scope
	if c.Scoped {
		importable = nil
	}
	if c.ImportAll {
		imported.parent = r.scope
	}
	for _, v := range c.Imports {
		r.variable(v)
		imported.names[v.Name], _ = r.scope.find(v.Name)
	}

	step, around, outer, wrote := &Apply{Optional: c.Optional}, r.scope, r.outer, r.Writes
	r.outer, r.Writes = imported, false
	step.Body = r.inOwnScope(func() {
		columns, output := r.query(c.Query, importable)
		copies := &Project{} // a column may be an outer variable, whose slot OPTIONAL must not set to null
		for i, name := range columns {
			if known, found := imported.find(name); found && known.slot == output[i] {
				continue
			}
			if _, taken := around.find(name); taken {
				r.fail(c, "VariableAlreadyBound", "the subquery returns %s, which is already declared outside it", name)
			}
			copies.Bindings = append(copies.Bindings, Binding{r.newSlot(name), r.slotExpr(c, output[i], value.TypeAny)})
		}
		for _, column := range copies.Bindings {
			around.names[r.Slots[column.Slot].Name] = symbol{column.Slot, value.TypeAny, value.TypeAny}
			step.Slots = append(step.Slots, column.Slot)
		}
		if len(columns) > 0 && len(step.Slots) == 0 {
			r.fail(c, "VariableAlreadyBound", "the subquery returns only variables that are already declared outside it")
		}
		if len(step.Slots) > 0 {
			r.add(copies)
		}
	})
	step.Writes = r.Writes
	batchRows := r.batchRows(c.Batches)
	if batchRows != nil && step.Writes {
		step.BatchRows, r.Commits = batchRows, true
	}
	r.outer, r.Writes = outer, wrote || step.Writes
	r.add(step)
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
