package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// member is a variable of a quantified pattern. Inside the pattern it is one node or relationship; outside, a list
// with an item for each repetition.
type member struct {
	variable *ast.Variable
	typ      value.Type
	position int // among the nodes and relationships of one repetition
}

// members lists the variables of a pattern, each where it first appears.
func members(body *ast.Pattern) (found []member) {
	add := func(v *ast.Variable, typ value.Type, position int) {
		if v != nil && !slices.ContainsFunc(found, func(known member) bool { return known.variable.Name == v.Name }) {
			found = append(found, member{v, typ, position})
		}
	}
	for i, node := range body.Nodes {
		add(node.Variable, value.TypeNode, 2*i)
		if i < len(body.Rels) {
			add(body.Rels[i].Variable, value.TypeRel, 2*i+1)
		}
	}
	return found
}

// group resolves a quantified pattern that starts at a node. It becomes one relationship of variable length, with a
// leg for each of its own.
func (m *matchBuilder) group(source *ast.RelPattern, from Slot) *Rel {
	body, legs := source.Body, len(source.Body.Rels)
	m.checkRepeatable(body)
	rel := &Rel{Length: &ast.Length{Min: source.Length.Min * legs, Max: ast.Unbounded}, Types: typesOf(body.Rels), Clause: m.clauses}
	if source.Length.Max != ast.Unbounded {
		rel.Length.Max = source.Length.Max * legs
	}
	var list *ast.Variable // the name of all the relationships, if they have one
	if legs == 1 {
		list, rel.Direction = body.Rels[0].Variable, body.Rels[0].Direction
	}
	rel.Slot = m.declare(list, value.TypeList, value.TypeRel)
	path := m.pathExpr(body, []Slot{from, rel.Slot})
	for _, each := range members(body) {
		if each.variable != list {
			items := finish(Expr{Kind: PathItems, Source: each.variable, Args: []*Expr{path}, Index: each.position, Stride: 2 * legs, Type: value.TypeList})
			m.Paths = append(m.Paths, Binding{m.declare(each.variable, value.TypeList, each.typ), items})
		}
	}
	m.Rels = append(m.Rels, rel)
	m.later = append(m.later, func() { m.inOwnScope(func() { m.legs(rel, body) }) })
	return rel
}

func (r *resolver) checkRepeatable(body *ast.Pattern) {
	if len(body.Rels) == 0 {
		r.fail(body, "UnexpectedSyntax", "a quantified pattern needs a relationship")
	}
	if len(body.Variables) > 0 {
		r.raise(body, diag.New(diag.Syntax, "UnexpectedSyntax", "a quantified pattern cannot name its path").
			WithHint("name the whole path, as in p = ((a)-->(b))+"))
	}
	for _, rel := range body.Rels {
		if rel.Length != nil {
			r.fail(rel, "UnexpectedSyntax", "what a quantifier repeats cannot have a variable length of its own")
		}
	}
}

// typesOf returns the types that any of the relationships may have, or nil for all.
func typesOf(rels []*ast.RelPattern) (types []string) {
	for _, rel := range rels {
		if len(rel.Types) == 0 {
			return nil
		}
		types = append(types, rel.Types...)
	}
	return slices.Compact(slices.Sorted(slices.Values(types)))
}

// legs resolves one repetition of a quantified pattern, in which each of its variables has a slot of its own.
func (m *matchBuilder) legs(rel *Rel, body *ast.Pattern) {
	once := &matchBuilder{resolver: m.resolver, first: m.nextSlot()}
	for _, each := range members(body) {
		m.shadow(each.variable, each.typ, value.TypeAny)
	}
	once.pattern(body)
	once.resolveConditions()
	rel.Legs, rel.Conditions = once.Rels, slices.Concat(once.Given, once.Where)

	nodes := []Slot{rel.Legs[0].From}
	for i, leg := range rel.Legs {
		if slices.Contains(nodes, leg.To) { // a variable that appears again
			again := m.newSlot("")
			rel.Conditions = append(rel.Conditions, impliedTest(m.slotExpr(body, again, value.TypeNode), ast.Equal, m.slotExpr(body, leg.To, value.TypeNode)))
			leg.To = again
		}
		leg.From, nodes = nodes[i], append(nodes, leg.To)
	}
	for _, condition := range rel.Conditions {
		m.refuseLaterSlots(condition)
	}
}

// refuseLaterSlots refuses a condition of a quantified pattern that reads a path or a list of the same clause, which
// may not be known until the pattern has been matched.
func (m *matchBuilder) refuseLaterSlots(condition *Expr) {
	for _, slot := range condition.Free {
		isSingle := slices.Contains(m.Nodes, slot) || slices.ContainsFunc(m.Rels, func(rel *Rel) bool { return rel.Slot == slot && rel.Length == nil })
		if slices.Contains(m.New, slot) && !isSingle {
			m.raise(condition.Source, diag.New(diag.Syntax, "UndefinedVariable", "%s is not yet known inside a quantified pattern", m.Slots[slot].Name).
				WithHint("move this condition to the WHERE after the pattern"))
		}
	}
}
