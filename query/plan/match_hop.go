package plan

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// closingShare is a guess at the share of rows in which a relationship joins two nodes that are bound already.
const closingShare = 0.1

// oriented views a relationship from its left end or, if reversed, its right.
func oriented(rel *sema.Rel, reversed bool) Hop {
	hop := Hop{From: rel.From, Rel: rel.Slot, To: rel.To, Types: rel.Types, Direction: rel.Direction}
	if reversed {
		hop.From, hop.To = hop.To, hop.From
		hop.Direction = map[ast.Direction]ast.Direction{ast.Left: ast.Right, ast.Right: ast.Left}[hop.Direction]
	}
	return hop
}

// hop is oriented with what follows from the part of the pattern that is bound.
func (s *search) hop(rel *sema.Rel, reversed bool) Hop {
	hop := oriented(rel, reversed)
	hop.Into = s.isBound(hop.To) || hop.To == hop.From
	for _, earlier := range s.placed {
		shared := slices.ContainsFunc(rel.Types, func(t string) bool { return slices.Contains(earlier.Types, t) })
		if earlier.Clause == rel.Clause && (shared || len(rel.Types) == 0 || len(earlier.Types) == 0) {
			hop.Unlike = append(hop.Unlike, earlier.Slot)
		}
	}
	return hop
}

func (s *search) place(rel *sema.Rel) {
	s.left = slices.DeleteFunc(s.left, func(r *sema.Rel) bool { return r == rel })
	s.placed = append(s.placed, rel)
	s.bind(rel.From, rel.Slot, rel.To)
}

// relMove returns the way to bind a relationship from what is bound, or nil.
func (s *search) relMove(rel *sema.Rel) *move {
	if s.isBound(rel.Slot) {
		return s.endsMove(rel)
	}
	if rel.Shortest.Selects() || !s.isBound(rel.From) && !s.isBound(rel.To) {
		return nil
	}
	if slices.ContainsFunc(outerReads(rel), func(slot sema.Slot) bool { return !s.isBound(slot) }) {
		return nil
	}
	// Between two bound nodes, start at the one that changes less often, whose relationships stay in the cache.
	reversed := !s.isBound(rel.From) || s.isBound(rel.To) && slices.Index(s.order, rel.To) < slices.Index(s.order, rel.From)
	hop := s.hop(rel, reversed)
	work := s.degree(hop, s.labels(hop.From))
	if rel.Length != nil {
		work = trails(work, *rel.Length)
	}
	fanout := work
	if hop.Into {
		fanout = min(work, 1) * closingShare
		if rel.Length == nil {
			work = 0
		}
	}
	meets := s.meets(rel, hop)
	fanout *= math.Pow(closingShare, float64(len(meets)))
	// Of equal moves, go on from the latest node, so that the hops that it meets start at earlier ones.
	recency := 1e-6 * float64(slices.Index(s.order, hop.From))
	return &move{work*scanWork + fanout*s.passingShare(hop.Rel, hop.To) - recency, func() {
		s.cost += s.rows * (seekWork + work*scanWork)
		if rel.Length == nil {
			s.multiply(&Expand{Hop: hop, Meets: meets, Approach: s.approach(rel, hop)}, fanout)
		} else {
			op := s.walk(rel, hop, reversed)
			if len(op.Legs) <= 1 {
				op.Approach = s.approach(rel, hop)
			}
			s.multiply(op, fanout)
		}
		s.place(rel)
	}}
}

// trails estimates how many trails start at a node.
func trails(degree float64, length ast.Length) float64 {
	const longest = 6
	steps := length.Max
	if steps == ast.Unbounded || steps > longest {
		steps = longest
	}
	return float64(steps+1) + math.Pow(degree, float64(steps))
}

// meets returns the other single relationships that join hop's new node to a bound one.
func (s *search) meets(rel *sema.Rel, hop Hop) (meets []Hop) {
	if hop.Into || rel.Length != nil || s.NoRewrites {
		return nil
	}
	for _, other := range s.left {
		if other != rel && other.Length == nil && (other.From == hop.To && s.isBound(other.To) || other.To == hop.To && s.isBound(other.From)) {
			meets = append(meets, s.hop(other, other.From == hop.To))
		}
	}
	return meets
}

func (s *search) endsMove(rel *sema.Rel) *move {
	if rel.Length != nil && rel.Length.Min == 0 && !s.isBound(rel.From) && !s.isBound(rel.To) {
		return nil // an empty list has no ends
	}
	op := &Ends{Hop: s.hop(rel, false), Length: rel.Length, FromBound: s.isBound(rel.From)}
	return &move{-1, func() {
		s.multiply(op, 1)
		s.place(rel)
	}}
}

// walk makes a [Walk] that tests each step against the conditions that hold of all its steps.
func (s *search) walk(rel *sema.Rel, hop Hop, reversed bool) *Walk {
	op := &Walk{Hop: hop, Length: *rel.Length, Reversed: reversed, Legs: legs(rel, hop.Unlike, reversed)}
	if s.NoRewrites {
		return op
	}
	s.tightenMaxLength(op)
	s.take(func(c condition) bool {
		each, ok := s.eachItem(c.Expr)
		if !ok || c.outer {
			return false
		}
		list := c.Args[0]
		if list.Is(rel.Slot) {
			op.Rels = append(op.Rels, each)
			return true
		}
		for _, path := range s.match.Paths {
			if list.Kind != sema.Function || !list.Args[0].Is(path.Slot) || !path.Expr.Reads(rel.Slot) {
				continue
			}
			switch list.Name {
			case "relationships":
				op.Rels = append(op.Rels, each)
			case "nodes":
				op.Nodes = append(op.Nodes, each)
			default:
				return false
			}
			return len(path.Expr.Args) == 2 // the walk is the whole path
		}
		return false
	})
	return op
}

// tightenMaxLength lowers a walk's bound to that of a condition such as length(p) < 4, past which it would search in vain.
func (s *search) tightenMaxLength(op *Walk) {
	for _, c := range s.waiting {
		for _, test := range comparisons(c.Expr) {
			subject, bound := test.subject, test.other.Value
			if subject.Kind != sema.Function || subject.Name != "length" || bound.Kind() != value.KindInt || !test.upper && test.kind != Equal {
				continue
			}
			ofWalk := slices.ContainsFunc(s.match.Paths, func(path sema.Binding) bool { return subject.Args[0].Is(path.Slot) && path.Expr.Reads(op.Rel) })
			if most := int(max(bound.Int(), 0)); ofWalk && (op.Max == ast.Unbounded || most < op.Max) {
				op.Max = most
			}
		}
	}
}

// eachItem returns what all(...) or none(...) requires of each item, if that can be computed now.
func (s *search) eachItem(e *sema.Expr) (each sema.Binding, ok bool) {
	if e.Kind != sema.Quantifier || e.Volatile || !s.ready(e.Args[1]) || e.Args[0].Kind == sema.Function && len(e.Args[0].Args) == 0 {
		return each, false
	}
	each = sema.Binding{Slot: e.Locals[0], Expr: e.Args[1]}
	if ast.Quantity(e.Name) == ast.None {
		each.Expr = sema.Not(each.Expr)
	}
	return each, ast.Quantity(e.Name) == ast.All || ast.Quantity(e.Name) == ast.None
}

// shortest adds a shortest path between two bound nodes. Conditions on the path are part of the question.
func (s *search) shortest(rel *sema.Rel) {
	op := &Shortest{Walk: *s.walk(rel, s.hop(rel, false), false), Wanted: rel.Shortest}
	s.place(rel)
	own := []sema.Slot{rel.Slot}
	for _, path := range s.paths {
		if path.Expr.Reads(rel.Slot) {
			op.Paths, own = append(op.Paths, path), append(own, path.Slot)
			s.bind(path.Slot)
		}
	}
	op.Where = s.take(func(c condition) bool { return !c.outer && c.Reads(own...) && s.ready(c.Expr) })
	s.cost += s.rows * nodesPerValue(s.nodes())
	s.multiply(op, 1)
}
