package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// column is one output of WITH or RETURN.
type column struct {
	name string
	expr *Expr // over the rows that come in
	slot Slot
}

func (c column) symbol() symbol { return symbol{c.slot, c.expr.Type, c.expr.Items} }

// projectionBuilder gathers the steps of one WITH or RETURN.
type projectionBuilder struct {
	*resolver
	columns []column
	group   *Group // nil if nothing is aggregated
	narrows bool   // rows are merged, so only the columns are left
}

func (r *resolver) projection(c *ast.Projection) (names []string, output []Slot) {
	p := &projectionBuilder{resolver: r}
	p.limitColumns(c, max(len(c.Items), len(c.OrderBy)))
	p.resolveColumns(c)
	after := newScope(r.outer)
	for _, column := range p.columns {
		if _, taken := after.names[column.name]; taken {
			r.fail(column.expr.Source, "ColumnNameConflict", "two columns are named %s", column.name)
		}
		after.names[column.name] = column.symbol()
		names, output = append(names, column.name), append(output, column.slot)
	}
	p.narrows = p.group != nil || c.Distinct
	p.compute()
	if c.Distinct {
		r.add(&Distinct{Slots: output})
	}

	r.scope = &scope{names: after.names, parent: r.scope}
	p.sort(c.OrderBy)
	if c.Skip != nil || c.Limit != nil {
		r.add(&Page{Skip: r.rowCount(c.Skip, "SKIP"), Limit: r.rowCount(c.Limit, "LIMIT")})
	}
	if c.Where != nil {
		r.filter(conjuncts(nil, p.overColumns(r.typed(c.Where, value.TypeBool))))
	}
	r.scope = after

	for _, item := range c.Items {
		if _, isVariable := item.Expr.(*ast.Variable); !c.Return && item.Alias == nil && !isVariable {
			r.raise(item.Expr, diag.New(diag.Syntax, "NoExpressionAlias", "an expression in WITH needs a name").WithHint("add AS and a name"))
		}
	}
	return names, output
}

func (p *projectionBuilder) limitColumns(at place, count int) {
	if count > MaxColumns {
		p.raise(at, diag.New(diag.Limit, "", "one clause can have at most %d each of columns, sort keys and aggregates", MaxColumns))
	}
}

func (p *projectionBuilder) resolveColumns(c *ast.Projection) {
	defer p.withAggregation(aggregatesAllowed)()
	for _, item := range c.Items {
		name := item.Text
		if v, ok := item.Expr.(*ast.Variable); ok {
			name = v.Name
		}
		if item.Alias != nil {
			name = item.Alias.Name
		}
		p.columns = append(p.columns, column{name: name, expr: p.expr(item.Expr)})
	}
	if c.Star {
		var all []column
		for _, name := range p.scope.visible() {
			if !slices.ContainsFunc(p.columns, func(c column) bool { return c.name == name }) {
				all = append(all, column{name: name, expr: p.variable(&ast.Variable{Offset: c.Offset, Name: name})})
			}
		}
		p.columns = append(all, p.columns...)
		if len(p.columns) == 0 && c.Return && p.outer == nil {
			p.fail(c, "NoVariablesInScope", "RETURN * needs at least one variable")
		}
	}
	for i := range p.columns {
		column := &p.columns[i]
		column.slot = column.expr.Slot
		if column.expr.Kind != Variable {
			column.slot = p.newSlot(column.name)
			p.noteSource(column.slot, column.expr)
		}
		if column.expr.HasAggregate {
			p.group = &Group{}
		}
	}
}

// compute adds the steps that fill the columns.
func (p *projectionBuilder) compute() {
	project := &Project{}
	for _, column := range p.columns {
		switch binding := (Binding{column.slot, column.expr}); {
		case p.group != nil && !column.expr.HasAggregate:
			p.group.Keys = append(p.group.Keys, binding)
		case column.expr.Kind == Aggregate:
			p.group.Aggregates = append(p.group.Aggregates, binding)
		case p.group == nil && column.expr.Kind != Variable:
			project.Bindings = append(project.Bindings, binding)
		}
	}
	for _, column := range p.columns {
		if column.expr.HasAggregate && column.expr.Kind != Aggregate {
			e := p.overGroups(column.expr, true)
			if lost := p.ungroupedSlot(e); lost != NoSlot {
				p.ambiguous(e, lost)
			}
			project.Bindings = append(project.Bindings, Binding{column.slot, e})
		}
	}
	if p.group != nil {
		p.add(p.group)
	}
	if len(project.Bindings) > 0 {
		p.add(project)
	}
}

// overGroups rewrites an expression that holds aggregates to read their results and the plain grouping keys.
// An aggregate that is not yet computed is added if it reads no variable, or with addAny.
func (p *projectionBuilder) overGroups(e *Expr, addAny bool) *Expr {
	return rewrite(e, func(part *Expr) *Expr {
		if part.Kind != Aggregate && !part.isPlain() {
			return nil
		}
		for _, known := range slices.Concat(p.group.Keys, p.group.Aggregates) {
			if same(known.Expr, part) {
				return reference(part.Source, symbol{known.Slot, part.Type, part.Items})
			}
		}
		if part.Kind != Aggregate {
			return nil
		}
		if !addAny && len(part.Free) > 0 {
			return part
		}
		p.limitColumns(part.Source, len(p.group.Aggregates)+1)
		slot := p.newSlot(part.String())
		p.group.Aggregates = append(p.group.Aggregates, Binding{slot, part})
		return reference(part.Source, symbol{slot, part.Type, part.Items})
	})
}

// ungroupedSlot returns a slot that e reads but that has no one value once rows are merged, or NoSlot.
func (p *projectionBuilder) ungroupedSlot(e *Expr) Slot {
	for _, slot := range e.Free {
		kept := slices.ContainsFunc(p.columns, func(c column) bool { return c.slot == slot }) ||
			p.group != nil && slices.ContainsFunc(p.group.Aggregates, func(b Binding) bool { return b.Slot == slot }) ||
			slices.ContainsFunc(p.outer.visible(), func(name string) bool {
				found, _ := p.outer.find(name)
				return found.slot == slot
			})
		if !kept {
			return slot
		}
	}
	return NoSlot
}

func (p *projectionBuilder) ambiguous(e *Expr, lost Slot) {
	p.raise(e.Source, diag.New(diag.Syntax, "AmbiguousAggregationExpression",
		"%s is used beside an aggregate, but is not a grouping key", p.Slots[lost].Name).
		WithHint("make it a column of its own, or aggregate in an earlier WITH"))
}

// overColumns rewrites a sort key or a condition to read the columns that it repeats.
func (p *projectionBuilder) overColumns(e *Expr) *Expr {
	mixed := e.HasAggregate
	if mixed {
		e = p.overGroups(e, false)
	}
	rewritten := rewrite(e, func(part *Expr) *Expr {
		for _, column := range p.columns {
			if len(part.Free) > 0 && !part.Volatile && same(column.expr, part) {
				return reference(part.Source, column.symbol())
			}
		}
		return nil
	})
	if !p.narrows {
		return rewritten
	}
	if lost := p.ungroupedSlot(rewritten); lost != NoSlot {
		p.raise(e.Source, diag.New(diag.Syntax, "UndefinedVariable", "%s is not available after DISTINCT or an aggregate", p.Slots[lost].Name).
			WithHint("make this expression a column"))
	}
	if e.HasAggregate {
		p.fail(e.Source, "InvalidAggregation", "to sort by this aggregate, make it a column")
	}
	if lost := p.ungroupedSlot(e); mixed && lost != NoSlot {
		p.ambiguous(e, lost)
	}
	return rewritten
}

func (p *projectionBuilder) sort(items []*ast.SortItem) {
	if len(items) == 0 {
		return
	}
	if p.group != nil {
		defer p.withAggregation(aggregatesAllowed)()
	}
	step := &Sort{}
	for _, item := range items {
		step.Keys = append(step.Keys, SortKey{p.sortKey(item.Expr), item.Descending})
	}
	p.add(step)
}

func (p *projectionBuilder) sortKey(source ast.Expr) *Expr {
	for _, column := range p.columns {
		// Compared as written, since a column's name may hide a variable that the aggregate reads.
		if column.expr.HasAggregate && ast.Same(column.expr.Source, source) {
			return reference(source, column.symbol())
		}
	}
	return p.overColumns(p.expr(source))
}

// rowCount resolves the argument of SKIP or LIMIT, which may be absent.
func (r *resolver) rowCount(source ast.Expr, clause string) *Expr {
	if source == nil {
		return nil
	}
	e := r.expr(source)
	if len(e.Free) > 0 || e.HasSubquery {
		r.fail(source, "NonConstantExpression", "%s cannot depend on a variable or on the graph", clause)
	}
	if e.Kind == Constant {
		if err := CheckRowCount(e.Value); err != nil {
			r.raise(source, err)
		}
	}
	return r.require(e, value.TypeInt)
}

// CheckRowCount refuses a value that SKIP and LIMIT cannot take.
func CheckRowCount(v value.Value) *diag.Error {
	switch {
	case v.Kind() != value.KindInt:
		return diag.New(diag.Syntax, "InvalidArgumentType", "SKIP and LIMIT take an integer, not %s", v.Kind())
	case v.Int() < 0:
		return diag.New(diag.Syntax, "NegativeIntegerArgument", "SKIP and LIMIT cannot take %d, which is negative", v.Int())
	}
	return nil
}
