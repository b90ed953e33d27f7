package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// matchBuilder gathers a [Match].
type matchBuilder struct {
	*resolver
	Match
	first    Slot // the slots from here on are new
	relNames []string
	// later resolves the property maps and conditions, which may use any variable of the clause.
	later []func()
}

func (r *resolver) match(c *ast.Match) {
	r.limitPatterns(c.Patterns...)
	r.Searches = true
	m := &matchBuilder{resolver: r, Match: Match{Optional: c.Optional}, first: r.nextSlot()}
	selected := r.selector(c)
	for _, pattern := range c.Patterns {
		m.pattern(pattern)
	}
	m.New = r.slotsSince(m.first)
	m.resolveConditions()
	if selected == nil {
		m.Where = append(m.Where, r.where(c.Where)...)
	} else {
		m.Outer = r.where(c.Where)
	}
	searched := slices.ContainsFunc(m.Rels, func(rel *Rel) bool { return rel.Shortest.Selects() })
	if selected != nil && !searched && len(m.New) > 0 { // with nothing new, there is at most one path
		m.selectAmongAll(selected)
		return
	}
	match := m.Match
	r.add(&match)
}

func (m *matchBuilder) resolveConditions() {
	for _, resolve := range m.later {
		resolve()
	}
}

func (r *resolver) limitPatterns(patterns ...*ast.Pattern) {
	elements := 0
	for _, pattern := range patterns {
		elements += len(pattern.Nodes) + len(pattern.Rels)
		for _, rel := range pattern.Rels {
			if rel.Body != nil {
				elements += 2*len(rel.Body.Rels) - 2
			}
		}
		if elements > MaxPatternElements {
			r.raise(pattern, diag.New(diag.Limit, "", "one clause can match at most %d nodes and relationships", MaxPatternElements))
		}
	}
}

// searchFor returns what the search of a pattern's one relationship should select. It is nothing if the pattern has no
// selector, or one that is left to [matchBuilder.selectAmongAll].
func (m *matchBuilder) searchFor(pattern *ast.Pattern) ast.Shortest {
	isOneNew := len(pattern.Rels) == 1 && !m.isBound(pattern.Rels[0].Variable)
	if pattern.Shortest.Function && !isOneNew {
		m.fail(pattern, "InvalidShortestPath", "a shortest path needs a pattern of one new relationship, such as (a)-[*]-(b)")
	}
	if pattern.Shortest.Function || isOneNew && pattern.Rels[0].Length != nil {
		return pattern.Shortest
	}
	return ast.Shortest{}
}

func (m *matchBuilder) pattern(pattern *ast.Pattern) {
	shortest := m.searchFor(pattern)
	from := m.node(pattern.Nodes[0])
	parts := []Slot{from}
	for i, source := range pattern.Rels {
		var rel *Rel
		if source.Body != nil {
			rel = m.group(source, from)
		} else {
			rel = m.rel(source, shortest.Selects())
		}
		rel.From, rel.To, rel.Shortest = from, m.node(pattern.Nodes[i+1]), shortest
		from, parts = rel.To, append(parts, rel.Slot)
	}
	m.Paths = append(m.Paths, m.path(pattern, parts)...)
	m.later = append(m.later, func() {
		for _, condition := range pattern.Where {
			m.Where = append(m.Where, m.where(condition)...)
		}
	})
}

// path declares a pattern's names, given its first node and its relationships.
func (r *resolver) path(pattern *ast.Pattern, parts []Slot) (named []Binding) {
	for _, variable := range pattern.Variables {
		named = append(named, Binding{r.declare(variable, value.TypePath, value.TypeAny), r.pathExpr(pattern, parts)})
	}
	return named
}

func (r *resolver) pathExpr(pattern *ast.Pattern, parts []Slot) *Expr {
	e := Expr{Kind: Path, Source: &ast.PatternExpr{Offset: pattern.Offset, Pattern: pattern}, Type: value.TypePath}
	for _, part := range parts {
		e.Args = append(e.Args, r.slotExpr(pattern, part, value.TypeAny))
	}
	return finish(e)
}

// element returns the slot of a node or relationship, declaring its variable if need be.
func (m *matchBuilder) element(v *ast.Variable, typ, items value.Type) Slot {
	if !m.isBound(v) {
		return m.shadow(v, typ, items)
	}
	bound := m.boundElement(v, typ)
	if bound.Slot < m.first && !slices.Contains(m.Nodes, bound.Slot) {
		m.Given = append(m.Given, present(bound))
	}
	return bound.Slot
}

func (r *resolver) boundElement(v *ast.Variable, typ value.Type) *Expr {
	bound := r.variable(v)
	if bound.Type&typ == 0 {
		r.fail(v, "VariableTypeConflict", "%s is already declared as %s, so it cannot be %s here", v.Name, bound.Type, typ)
	}
	bound.Type = typ
	return bound
}

func present(e *Expr) *Expr {
	source := &ast.Unary{Offset: ast.Offset(e.Source.Pos()), Op: ast.IsNotNull, Operand: e.Source}
	return finish(Expr{Kind: Present, Source: source, Args: []*Expr{e}, Type: value.TypeBool})
}

func (m *matchBuilder) node(source *ast.NodePattern) Slot {
	m.refuseParameter(source.Properties)
	slot := m.element(source.Variable, value.TypeNode, value.TypeAny)
	if !slices.Contains(m.Nodes, slot) {
		m.Nodes = append(m.Nodes, slot)
	}
	m.later = append(m.later, func() {
		node := m.slotExpr(source, slot, value.TypeNode)
		properties := m.properties(source.Properties)
		m.reconcile(properties, LoadedKey{Labels: source.Labels})
		m.Given = append(m.Given, m.elementConditions(node, source.Labels, properties)...)
		m.testLabels(slot, value.TypeNode, source.LabelTest)
		m.Where = append(m.Where, m.where(source.Where)...)
	})
	return slot
}

// testLabels adds the condition, if any, that a label expression puts on the element in a slot.
func (m *matchBuilder) testLabels(slot Slot, typ value.Type, test ast.Expr) {
	if test == nil {
		return
	}
	m.inOwnScope(func() {
		m.scope.names[ast.Itself] = symbol{slot, typ, value.TypeAny}
		m.Given = append(m.Given, m.where(test)...)
	})
}

func (m *matchBuilder) rel(source *ast.RelPattern, shortest bool) *Rel {
	m.refuseParameter(source.Properties)
	rel := &Rel{Direction: source.Direction, Length: source.Length, Clause: m.clauses}
	m.mention(source, TypeName, source.Types...)
	rel.Types = slices.Compact(slices.Sorted(slices.Values(source.Types)))
	if shortest && rel.Length == nil {
		rel.Length = &ast.Length{Min: 1, Max: 1}
	}
	if rel.Length == nil {
		rel.Slot = m.element(source.Variable, value.TypeRel, value.TypeAny)
	} else {
		rel.Slot = m.element(source.Variable, value.TypeList, value.TypeRel)
	}
	if v := source.Variable; v != nil {
		if slices.Contains(m.relNames, v.Name) {
			m.fail(v, "RelationshipUniquenessViolation", "the relationship %s cannot appear twice in one MATCH", v.Name)
		}
		m.relNames = append(m.relNames, v.Name)
	}
	m.Rels = append(m.Rels, rel)
	if (source.Where != nil || source.TypeTest != nil) && rel.Length != nil {
		m.raise(source, diag.New(diag.Syntax, "UnexpectedSyntax", "a relationship of variable length cannot hold a WHERE, a ! or an &").
			WithHint("give it a quantifier in place of the *, as in -[r WHERE r.weight > 1]->{1,3}"))
	}
	m.later = append(m.later, func() {
		m.testLabels(rel.Slot, value.TypeRel, source.TypeTest)
		m.Given, m.Where = append(m.Given, m.describesRel(source, rel)...), append(m.Where, m.where(source.Where)...)
	})
	return rel
}

func (m *matchBuilder) describesRel(source *ast.RelPattern, rel *Rel) []*Expr {
	properties := m.properties(source.Properties)
	if rel.Length == nil || properties == nil {
		return m.elementConditions(m.slotExpr(source, rel.Slot, value.TypeRel), nil, properties)
	}
	list, each := m.slotExpr(source, rel.Slot, value.TypeList), m.slotExpr(source, m.newSlot(""), value.TypeRel)
	conditions := m.elementConditions(each, nil, properties)
	for i, condition := range conditions {
		all := &ast.Quantifier{
			Offset: source.Offset, Quantity: ast.All, Variable: &ast.Variable{Name: each.String()}, List: list.Source, Where: condition.Source,
		}
		conditions[i] = finish(Expr{
			Kind: Quantifier, Source: all, Name: string(ast.All), Locals: []Slot{each.Slot}, Args: []*Expr{list, condition}, Type: value.TypeBool,
		})
	}
	return conditions
}

func (r *resolver) refuseParameter(properties ast.Expr) {
	if p, ok := properties.(*ast.Parameter); ok {
		r.raise(p, diag.New(diag.Syntax, "InvalidParameterUse", "a parameter cannot stand for all the properties to match").
			WithHint("name each one, as in {id: $%s.id}", p.Name))
	}
}

func (r *resolver) properties(source ast.Expr) *Expr {
	if source == nil {
		return nil
	}
	return r.expr(source)
}

// elementConditions returns the conditions that subject has each of the labels and properties.
func (r *resolver) elementConditions(subject *Expr, labels []string, properties *Expr) (conditions []*Expr) {
	at := ast.Offset(subject.Source.Pos())
	for _, label := range labels {
		conditions = append(conditions, r.hasLabels(&ast.HasLabels{Offset: at, Subject: subject.Source, Labels: []string{label}}, subject))
	}
	if properties != nil {
		for i, key := range properties.Names {
			property := r.property(&ast.Property{Offset: at, Subject: subject.Source, Key: key}, subject)
			conditions = append(conditions, r.impliedComparison(property, ast.Equal, properties.Args[i]))
		}
	}
	return conditions
}
