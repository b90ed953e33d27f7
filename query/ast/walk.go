package ast

// Children returns the places in e that hold its direct sub-expressions, in source order, so that a caller can read
// or replace them. Absent parts and declared variables are left out. For a pattern they are its property maps;
// a [Subquery] has none, since its clauses have scopes of their own.
func Children(e Expr) []*Expr {
	var c children
	switch e := e.(type) {
	case *List:
		c.addAll(e.Items)
	case *Map:
		c.addEntries(e.Entries)
	case *MapProjection:
		c.add(&e.Subject)
		c.addEntries(e.Entries)
	case *Property:
		c.add(&e.Subject)
	case *Slice:
		c.add(&e.Subject, &e.From, &e.To)
	case *HasLabels:
		c.add(&e.Subject)
	case *Unary:
		c.add(&e.Operand)
	case *Binary:
		c.add(&e.Left, &e.Right)
	case *Chain:
		c.addAll(e.Operands)
	case *Function:
		c.addAll(e.Args)
	case *Case:
		c.add(&e.Subject)
		for _, branch := range e.Branches {
			c.add(&branch.When, &branch.Then)
		}
		c.add(&e.Else)
	case *Comprehension:
		c.add(&e.List, &e.Where, &e.Result)
	case *Quantifier:
		c.add(&e.List, &e.Where)
	case *Reduce:
		c.add(&e.Initial, &e.List, &e.Step)
	case *PatternExpr:
		c.addPattern(e.Pattern)
	case *PatternComprehension:
		c.addPattern(e.Pattern)
		c.add(&e.Where, &e.Result)
	}
	return c
}

// Inspect calls visit for e and, wherever visit returns true, for the [Children] below. e may be nil.
func Inspect(e Expr, visit func(Expr) bool) {
	if e != nil && visit(e) {
		for _, child := range Children(e) {
			Inspect(*child, visit)
		}
	}
}

type children []*Expr

func (c *children) add(places ...*Expr) {
	for _, place := range places {
		if *place != nil {
			*c = append(*c, place)
		}
	}
}

func (c *children) addAll(list []Expr) {
	for i := range list {
		c.add(&list[i])
	}
}

func (c *children) addEntries(entries []*Entry) {
	for _, entry := range entries {
		c.add(&entry.Value)
	}
}

func (c *children) addPattern(pattern *Pattern) {
	for i, node := range pattern.Nodes {
		c.add(&node.Properties)
		if i < len(pattern.Rels) {
			c.add(&pattern.Rels[i].Properties)
		}
	}
}
