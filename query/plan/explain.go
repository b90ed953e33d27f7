package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// Line describes one operator.
type Line struct {
	Step              *Step // nil for a heading
	Depth             int
	Operator, Details string
}

// Explain lists the operators in the order in which rows pass through them. An operator's own pipelines follow it,
// one level deeper, and the subqueries of expressions come last.
func (p *Plan) Explain() []Line {
	lines := p.explain(nil, p.Main, 0)
	for _, q := range p.statement.Subqueries {
		lines = append(lines, Line{Operator: "Subquery", Details: ast.Format(q.Source)})
		lines = p.explain(lines, p.Subqueries[q].Pipeline, 1)
	}
	return lines
}

func (p *Plan) explain(lines []Line, pipeline Pipeline, depth int) []Line {
	for _, step := range pipeline {
		operator, details := p.describe(step.Op)
		lines = append(lines, Line{step, depth, operator, details})
		for _, inner := range innerPipelines(step.Op) {
			lines = p.explain(lines, inner, depth+1)
		}
	}
	return lines
}

func innerPipelines(op any) []Pipeline {
	switch op := op.(type) {
	case *HashJoin:
		return []Pipeline{op.Build}
	case *SeekRels:
		return []Pipeline{op.Otherwise}
	case *Optional:
		return []Pipeline{op.Pipeline}
	case *Apply:
		return []Pipeline{op.Pipeline}
	case *Merge:
		return []Pipeline{op.Pipeline}
	case *Foreach:
		return []Pipeline{op.Body}
	case *Parallel:
		return []Pipeline{op.Body}
	case *Union:
		return op.Branches
	}
	return nil
}

func (p *Plan) approach(a *Approach) string {
	if a == nil {
		return ""
	}
	return " toward " + p.node(a.From)
}

// describe names an operator after its type, unless it has a variant.
func (p *Plan) describe(op any) (operator, details string) {
	_, operator, _ = strings.Cut(fmt.Sprintf("%T", op), ".")
	switch op := op.(type) {
	case *Scan:
		if op.Within != nil {
			return "SeekOrScan", p.seek(op.Within)
		}
		return when(op.Count != sema.NoSlot, "Count") + operator, p.node(op.Node, op.Labels...)
	case *Seek:
		return operator, p.seek(op)
	case *SeekRels:
		return operator + when(op.Otherwise != nil, "OrScan"), p.hop(op.Ends.Hop, nil) + " where " + p.seek(&op.Seek)
	case *HashJoin:
		return operator, list(op.Keys, (*sema.Expr).String) + when(len(op.Keys) > 0, " = ") + list(op.Probes, (*sema.Expr).String)
	case *Expand:
		details = p.hop(op.Hop, nil) + when(len(op.Meets) > 0, " meeting ") + list(op.Meets, func(h Hop) string { return p.node(h.From) })
		return when(op.Count != sema.NoSlot, "Count") + operator + when(op.Into, "Into"), details + p.approach(op.Approach)
	case *Walk:
		if op.Reach {
			operator = "Reach"
		}
		return operator + when(op.Into, "Into"), p.walk(op, nil) + when(!op.Into, p.approach(op.Approach))
	case *Shortest:
		return selection(op.Wanted), p.walk(&op.Walk, op.Where)
	case *sema.Select:
		return operator, selection(op.Shortest) + " from " + p.name(op.From) + " to " + p.name(op.To)
	case *Ends:
		return operator, p.hop(op.Hop, op.Length)
	case *Sort:
		if op.Top != nil {
			operator = "Top"
		}
		return operator, list(op.Keys, func(key sema.SortKey) string { return key.Expr.String() + when(key.Descending, " DESC") })
	}
	return operator, p.details(op)
}

func (p *Plan) details(op any) string {
	switch op := op.(type) {
	case *sema.Filter:
		return list(op.Conditions, (*sema.Expr).String)
	case *sema.Project:
		return list(op.Bindings, p.binding)
	case *sema.Unwind:
		return p.binding(op.Binding)
	case *sema.Load:
		return op.Path.String() + " AS " + p.name(op.Row)
	case *Apply:
		return optional("in transactions of ", op.BatchRows)
	case *Foreach:
		return p.binding(op.Binding)
	case *Group:
		return list(slices.Concat(op.Keys, op.Aggregates), p.binding)
	case *Cutoff:
		return op.Key.String()
	case *sema.Distinct:
		return list(op.Slots, p.name)
	case *sema.Page:
		return strings.TrimSpace(optional("SKIP ", op.Skip) + optional(" LIMIT ", op.Limit))
	case *sema.Call:
		return fmt.Sprintf("%s(%s)", op.Procedure.Name, list(op.Args, (*sema.Expr).String))
	case *sema.Create:
		return list(op.Elements, p.element)
	case *Merge:
		return list(op.Create.Elements, p.element)
	case *sema.Set:
		return list(op.Changes, func(c sema.Change) string {
			if c.Source.ComputedKey != nil {
				return c.Target.String() + "[" + c.Key.String() + "]"
			}
			return c.Target.String() + when(c.Source.Key != "", ".") + c.Source.Key + names(":", c.Source.Labels)
		})
	case *Delete:
		return when(op.Detach, "DETACH ") + list(op.Targets, (*sema.Expr).String)
	}
	return ""
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func optional(prefix string, e *sema.Expr) string {
	if e == nil {
		return ""
	}
	return prefix + e.String()
}

func list[T any](items []T, spell func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, ", ")
}

func names(separator string, names []string) string {
	return when(len(names) > 0, ":") + strings.Join(names, separator)
}

func (p *Plan) name(slot sema.Slot) string { return p.statement.Slots[slot].Name }

func (p *Plan) binding(b sema.Binding) string {
	text := b.Expr.String()
	return text + when(text != p.name(b.Slot), " AS "+p.name(b.Slot))
}

func (p *Plan) node(slot sema.Slot, labels ...string) string {
	return "(" + p.name(slot) + names(":", labels) + ")"
}

func (p *Plan) element(e *sema.Element) string {
	if rel := e.Rel; rel != nil {
		return p.hop(Hop{From: rel.From, Rel: rel.Slot, To: rel.To, Types: rel.Types, Direction: rel.Direction}, nil)
	}
	return p.node(e.Slot, e.Labels...)
}

func (p *Plan) hop(h Hop, length *ast.Length) string {
	inside := p.name(h.Rel) + names("|", h.Types)
	if length != nil {
		inside += fmt.Sprintf("*%d..", length.Min) + when(length.Max != ast.Unbounded, fmt.Sprint(length.Max))
	}
	return p.node(h.From) + when(h.Direction == ast.Left, "<") + "-[" + inside + "]-" + when(h.Direction == ast.Right, ">") + p.node(h.To)
}

func selection(wanted ast.Shortest) string {
	return when(wanted.Groups, "All") + "Shortest" + when(wanted.Count > 1, fmt.Sprint(" ", wanted.Count))
}

func (p *Plan) walk(w *Walk, where []*sema.Expr) string {
	details := p.hop(w.Hop, &w.Length)
	if w.Legs != nil {
		details += " repeating " + list(w.Legs, func(leg Leg) string { return p.hop(leg.Hop, nil) })
	}
	where = slices.Concat(where, w.Tests())
	return details + when(len(where) > 0, " where ") + list(where, (*sema.Expr).String)
}

func (p *Plan) seek(op *Seek) string {
	name := p.name(op.Element)
	subject, index := "id("+name+")", ""
	if op.Index.Name != "" {
		subject, index = "", " in index "+op.Index.Name
		for i, v := range op.Leading {
			subject += name + "." + op.Index.Keys[i] + " = " + v.String() + ", "
		}
		subject += name + "." + op.Index.Keys[len(op.Leading)]
	}
	relation := [...]string{Equal: " = ", AnyOf: " IN ", Contains: " holds ", Prefix: " STARTS WITH ", Range: " from "}[op.Kind]
	return subject + optional(relation, op.Value) + optional(" up to ", op.Upper) + index
}
