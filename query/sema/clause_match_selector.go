package sema

import (
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
)

// selector returns the pattern of a clause that has a selector such as SHORTEST 2, or nil.
func (r *resolver) selector(c *ast.Match) *ast.Pattern {
	i := slices.IndexFunc(c.Patterns, func(p *ast.Pattern) bool { return p.Shortest.Selects() && !p.Shortest.Function })
	if i < 0 {
		return nil
	}
	if len(c.Patterns) > 1 {
		r.raise(c.Patterns[i], diag.New(diag.Syntax, "InvalidShortestPath", "a pattern with SHORTEST or ANY must be the only one in its MATCH").
			WithHint("give it a MATCH of its own"))
	}
	return c.Patterns[i]
}

// selectAmongAll adds a clause whose selector covers several parts, or a relationship that is bound already.
// No search suits those, so it lists every path, and keeps the shortest between each two ends.
func (m *matchBuilder) selectAmongAll(pattern *ast.Pattern) {
	from, to := m.Nodes[0], m.Nodes[0]
	parts := []Slot{from}
	for _, rel := range m.Rels {
		if rel.Length != nil && rel.Length.Max == ast.Unbounded {
			m.raise(pattern, diag.New(diag.Syntax, "InvalidShortestPath", "SHORTEST or ANY over several parts needs a bound on the length of each").
				WithHint("give each an upper bound, as in -->{1,4}, or match the other parts in a MATCH of their own"))
		}
		to, parts = rel.To, append(parts, rel.Slot)
	}
	path := m.pathExpr(pattern, parts)
	source := &ast.Function{Offset: pattern.Offset, Name: "length", Args: []ast.Expr{path.Source}}
	length := finish(Expr{Kind: Function, Source: source, Name: "length", Args: []*Expr{path}, Type: value.TypeInt})

	// A condition on the ends alone keeps or drops all the paths between them, so it may as well narrow the search.
	inner := slices.DeleteFunc(slices.Clone(m.New), func(slot Slot) bool { return slot == from || slot == to })
	match, after := m.Match, &Filter{}
	match.Optional, match.Outer = false, nil
	for _, condition := range m.Outer {
		if condition.Reads(inner...) || condition.Volatile {
			after.Conditions = append(after.Conditions, condition)
		} else {
			match.Where = append(match.Where, condition)
		}
	}
	body := []Step{&match, &Sort{Keys: []SortKey{{Expr: length}}}, &Select{Shortest: pattern.Shortest, From: from, To: to, Length: length}}
	if len(after.Conditions) > 0 {
		body = append(body, after)
	}
	m.add(&Apply{Body: body, Slots: m.New, Optional: m.Optional})
}
