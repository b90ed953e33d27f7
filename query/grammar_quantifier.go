package query

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
)

// The hand-written rules for what repeats a pattern and what selects among its paths. They give nil if it is absent.
type (
	group      any // *ast.RelPattern with a Body, and no Length unless it is quantified
	quantifier any // *ast.Length
	selector   any // ast.Shortest
)

// group parses a pattern in brackets, as in ((a)-->(b) WHERE a.x < b.x){1,3}.
func (p *parser) group() group {
	if !p.peek(0).is("(") || !p.peek(1).is("(") && !p.peek(2).is("=") {
		return nil
	}
	rel := &ast.RelPattern{Offset: p.offset()}
	p.next()
	rel.Body = p.embeddedPattern()
	if rel.Body.Shortest.Selects() {
		panic(p.errorAt(rel.Body.Pos(), unexpectedSyntax, "a shortest path cannot stand in brackets"))
	}
	if where := p.optional("WHERE"); where != nil {
		rel.Body.Where = append(rel.Body.Where, where)
	}
	p.expect(")")
	rel.Length, _ = p.quantifier().(*ast.Length)
	return rel
}

func startsQuantifier(t token) bool { return t.is("+") || t.is("*") || t.is("{") }

// quantifier parses +, *, {2}, {1,3}, {1,} or {,3}.
func (p *parser) quantifier() quantifier {
	if !startsQuantifier(p.peek(0)) {
		return nil
	}
	opening := p.next()
	bounds := &ast.Length{Max: ast.Unbounded}
	if opening.is("+") {
		bounds.Min = 1
	}
	if !opening.is("{") {
		return bounds
	}
	least, given := p.hops()
	if given {
		bounds.Min, bounds.Max = least, least
	}
	if p.accept(",") {
		bounds.Max, _ = p.hops()
	} else if !given || !p.peek(0).is("}") {
		panic(p.expected("a quantifier such as {2} or {1,3}"))
	}
	p.expect("}")
	if bounds.Max != ast.Unbounded && bounds.Max < bounds.Min {
		panic(p.errorAt(opening.Offset, badRelationship, "the lower bound of this quantifier is above its upper bound"))
	}
	return bounds
}

// selector parses SHORTEST k, SHORTEST k GROUPS, ALL SHORTEST, ANY SHORTEST, ANY k or ALL.
// Any k paths may as well be the shortest, which are the quickest to find.
func (p *parser) selector() selector {
	chosen := ast.Shortest{Count: 1}
	switch {
	case p.accept("ALL"):
		chosen = ast.Shortest{}
		if p.accept("SHORTEST") {
			chosen = ast.Shortest{Count: 1, Groups: true}
		}
		p.acceptAny("PATH", "PATHS")
	case p.accept("ANY"):
		if !p.accept("SHORTEST") {
			chosen.Count = p.pathCount()
		}
		p.acceptAny("PATH", "PATHS")
	case p.accept("SHORTEST"):
		chosen.Count = p.pathCount()
		p.acceptAny("PATH", "PATHS")
		chosen.Groups = p.acceptAny("GROUP", "GROUPS")
	default:
		return nil
	}
	return chosen
}

func (p *parser) acceptAny(words ...string) bool { return slices.ContainsFunc(words, p.accept) }

// pathCount parses the number in a selector, which is 1 if it is left out.
func (p *parser) pathCount() int {
	t := p.peek(0)
	if t.Kind != Number && t.Kind != Parameter {
		return 1
	}
	count, whole := p.wholeNumber()
	if !whole || count == 0 {
		panic(p.errorAt(t.Offset, unexpectedSyntax, "the number of paths must be written as a whole number, 1 or more"))
	}
	return count
}

// join adds a pattern's parts to it. A group lies between two nodes, which are anonymous unless they are written.
func (p *parser) join(pattern *ast.Pattern, parts []*partRule) {
	closeGap := func(at ast.Offset) {
		if len(pattern.Nodes) == len(pattern.Rels) {
			pattern.Nodes = append(pattern.Nodes, &ast.NodePattern{Offset: at})
		}
	}
	for _, part := range parts {
		group, isGroup := part.Group.(*ast.RelPattern)
		switch {
		case !isGroup && len(pattern.Nodes) > len(pattern.Rels):
			panic(p.errorAt(part.Chain.First.Pos.Offset, unexpectedSyntax, "expected a relationship or a comma between these two nodes"))
		case !isGroup:
			p.chain(pattern, part.Chain)
		case group.Length != nil:
			closeGap(group.Offset)
			pattern.Rels = append(pattern.Rels, group)
		case len(parts) > 1:
			panic(p.errorAt(group.Pos(), unexpectedSyntax, "a part of a pattern that is in brackets needs a quantifier").
				WithHint("add one, such as + or {1,3}, or remove the brackets"))
		default:
			body := group.Body
			pattern.Nodes, pattern.Rels, pattern.Where = body.Nodes, body.Rels, body.Where
			pattern.Variables = append(pattern.Variables, body.Variables...)
		}
	}
	closeGap(pattern.Offset)
}

// quantified returns the group that a relationship with a quantifier stands for: -->+ is (()-->())+.
func quantified(rel *ast.RelPattern, times *ast.Length) *ast.RelPattern {
	body := &ast.Pattern{Offset: rel.Offset, Nodes: []*ast.NodePattern{{Offset: rel.Offset}, {Offset: rel.Offset}}, Rels: []*ast.RelPattern{rel}}
	return &ast.RelPattern{Offset: rel.Offset, Body: body, Length: times}
}
