package ast

import (
	"fmt"
	"strings"
)

// Format spells an expression for a plan or a message. A subquery's clauses are left out.
func Format(e Expr) string {
	var p printer
	p.expr(e)
	return p.String()
}

type printer struct{ strings.Builder }

// put writes strings, operators, expressions and patterns in turn.
func (p *printer) put(parts ...any) {
	for _, part := range parts {
		switch part := part.(type) {
		case Expr:
			p.expr(part)
		case *Pattern:
			p.pattern(part)
		case nil:
		default:
			fmt.Fprint(p, part)
		}
	}
}

// optional writes e after prefix, unless e is absent.
func (p *printer) optional(prefix string, e Expr) {
	if e != nil {
		p.put(prefix, e)
	}
}

// operand writes e, in brackets if it has an operator of its own.
func (p *printer) operand(e Expr) {
	binary, isBinary := e.(*Binary)
	_, isUnary := e.(*Unary)
	_, isChain := e.(*Chain)
	if isUnary || isChain || isBinary && binary.Op != Index {
		p.put("(", e, ")")
	} else {
		p.expr(e)
	}
}

func (p *printer) list(items []Expr) {
	for i, item := range items {
		p.put(when(i > 0, ", "), item)
	}
}

func (p *printer) entries(all bool, entries []*Entry) {
	p.put("{", when(all, ".*"))
	for i, entry := range entries {
		p.put(when(all || i > 0, ", "), entry.Key, ": ", entry.Value)
	}
	p.put("}")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (p *printer) expr(e Expr) {
	switch e := e.(type) {
	case *Literal:
		p.put(e.Value.String())
	case *Parameter:
		p.put("$", e.Name)
	case *Variable:
		p.put(e.Name)
	case *List:
		p.put("[")
		p.list(e.Items)
		p.put("]")
	case *Map:
		p.entries(false, e.Entries)
	case *MapProjection:
		p.operand(e.Subject)
		p.entries(e.All, e.Entries)
	case *Function:
		p.put(e.Name, "(", when(e.Distinct, "DISTINCT "), when(e.Star, "*"))
		p.list(e.Args)
		p.put(")")
	case *Case:
		p.put("CASE")
		p.optional(" ", e.Subject)
		for _, branch := range e.Branches {
			p.put(" WHEN ", branch.When, " THEN ", branch.Then)
		}
		p.optional(" ELSE ", e.Else)
		p.put(" END")
	case *PatternExpr:
		p.pattern(e.Pattern)
	case *Subquery:
		p.put(when(e.Count, "COUNT"), when(e.Collect, "COLLECT"), when(!e.Count && !e.Collect, "EXISTS"), " { ... }")
	case *Comprehension, *PatternComprehension, *Quantifier, *Reduce:
		p.loop(e)
	default:
		p.operator(e)
	}
}

func (p *printer) loop(e Expr) {
	switch e := e.(type) {
	case *Comprehension:
		p.put("[", e.Variable, " IN ", e.List)
		p.optional(" WHERE ", e.Where)
		p.optional(" | ", e.Result)
		p.put("]")
	case *PatternComprehension:
		p.put("[", e.Pattern)
		p.optional(" WHERE ", e.Where)
		p.put(" | ", e.Result, "]")
	case *Quantifier:
		p.put(e.Quantity, "(", e.Variable, " IN ", e.List, " WHERE ", e.Where, ")")
	case *Reduce:
		p.put("reduce(", e.Accumulator, " = ", e.Initial, ", ", e.Variable, " IN ", e.List, " | ", e.Step, ")")
	}
}

func (p *printer) operator(e Expr) {
	switch e := e.(type) {
	case *Property:
		p.operand(e.Subject)
		p.put(".", e.Key)
	case *Slice:
		p.operand(e.Subject)
		p.put("[", e.From, "..", e.To, "]")
	case *HasLabels:
		p.operand(e.Subject)
		p.put(":", strings.Join(e.Labels, ":"))
	case *Unary:
		p.put(when(e.Op == Not, "NOT "), when(e.Op == Negate, "-"), when(e.Op == Plus, "+"))
		p.operand(e.Operand)
		p.put(when(e.Op == IsNull || e.Op == IsNotNull, " "+string(e.Op)))
	case *Binary:
		p.operand(e.Left)
		if e.Op == Index {
			p.put("[", e.Right, "]")
			return
		}
		p.put(" ", e.Op, " ")
		p.operand(e.Right)
	case *Chain:
		p.operand(e.Operands[0])
		for i, op := range e.Ops {
			p.put(" ", op, " ")
			p.operand(e.Operands[i+1])
		}
	}
}

func (p *printer) pattern(pattern *Pattern) {
	for _, variable := range pattern.Variables {
		p.put(variable, " = ")
	}
	shortest := pattern.Shortest
	if shortest.Function {
		p.put(when(!shortest.Groups, "shortestPath("), when(shortest.Groups, "allShortestPaths("))
	} else if shortest.Selects() {
		p.put("SHORTEST ", shortest.Count, when(shortest.Groups, " GROUPS"), " ")
	}
	for i, node := range pattern.Nodes {
		if i > 0 {
			p.rel(pattern.Rels[i-1])
		}
		p.put("(")
		p.element(node.Variable, node.Labels, ":")
		p.optional(" ", node.LabelTest)
		p.optional(" ", node.Properties)
		p.optional(" WHERE ", node.Where)
		p.put(")")
	}
	for _, condition := range pattern.Where {
		p.put(" WHERE ", condition)
	}
	p.put(when(shortest.Function, ")"))
}

func (p *printer) rel(rel *RelPattern) {
	if rel.Body != nil {
		p.put("(", rel.Body, "){", rel.Length.Min, ",", when(rel.Length.Max != Unbounded, fmt.Sprint(rel.Length.Max)), "}")
		return
	}
	p.put(when(rel.Direction == Left, "<"), "-[")
	p.element(rel.Variable, rel.Types, "|")
	p.optional(" ", rel.TypeTest)
	if rel.Length != nil {
		p.put("*", rel.Length.Min, "..", when(rel.Length.Max != Unbounded, fmt.Sprint(rel.Length.Max)))
	}
	p.optional(" ", rel.Properties)
	p.optional(" WHERE ", rel.Where)
	p.put("]-", when(rel.Direction == Right, ">"))
}

func (p *printer) element(variable *Variable, names []string, separator string) {
	if variable != nil {
		p.put(variable)
	}
	p.put(when(len(names) > 0, ":"), strings.Join(names, separator))
}
