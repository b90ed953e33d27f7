package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// The work of reading one node, against that of passing a row on.
const (
	scanWork = 0.1
	seekWork = 2
)

// start returns the best way to bind a node without following a relationship. With onlyOne it returns nil unless
// there is a way that finds at most one node.
func (s *search) start(node sema.Slot, onlyOne bool) *move {
	var exact, ranged *move
	labels := s.labels(node)
	for _, c := range s.waiting {
		for _, test := range comparisons(c.Expr) {
			switch {
			case !s.ready(test.other) || test.other.Volatile:
			case test.kind == Range:
				ranged = cheaper(ranged, s.seek(node, labels, test, onlyOne))
			default:
				exact = cheaper(exact, s.seek(node, labels, test, onlyOne))
			}
		}
	}
	if onlyOne {
		return exact
	}
	scan := &Scan{Node: node, Labels: slices.DeleteFunc(slices.Clone(labels), s.everywhere)}
	count := s.nodes(labels...)
	rows := count * s.passingShare(node) / (s.nodes(scan.Labels...) / s.nodes())
	join := s.join(scan, count)
	// A range such as a.id < b.id seldom narrows as much as a join on an equality does.
	if best := cheaper(exact, ranged); best != nil && best.score < s.nodes()*scanWork+count && (best == exact || cheaper(best, join) == best) {
		return best
	}
	if join != nil {
		return join
	}
	return &move{s.nodes()*scanWork + count + rows, func() {
		s.cost += s.rows * s.nodes() * scanWork
		s.multiply(scan, count)
		s.bindNode(node, labels...)
	}}
}

// bindNode binds a node that is known to have the labels.
func (s *search) bindNode(node sema.Slot, labels ...string) {
	s.bind(node)
	s.take(func(c condition) bool {
		tested, label := labelTest(c.Expr)
		return tested == node && slices.Contains(labels, label)
	})
}

// comparison is a condition read as subject, question, other.
type comparison struct {
	whole          *sema.Expr
	subject, other *sema.Expr
	kind           SeekKind
	upper          bool // other is the upper end of a Range
}

// comparisons returns each way to read e as a question about one of its sides.
func comparisons(e *sema.Expr) []comparison {
	if e.Kind != sema.Binary {
		return nil
	}
	left, right := e.Args[0], e.Args[1]
	switch e.Op {
	case ast.Equal:
		return []comparison{{e, left, right, Equal, false}, {e, right, left, Equal, false}}
	case ast.In:
		return []comparison{{e, left, right, AnyOf, false}, {e, right, left, Contains, false}}
	case ast.StartsWith:
		return []comparison{{e, left, right, Prefix, false}}
	case ast.Less, ast.LessEqual:
		return []comparison{{e, left, right, Range, true}, {e, right, left, Range, false}}
	case ast.Greater, ast.GreaterEqual:
		return []comparison{{e, left, right, Range, false}, {e, right, left, Range, true}}
	default:
		return nil
	}
}

func isProperty(e *sema.Expr, node sema.Slot, key string) bool {
	return e.Kind == sema.Property && e.Name == key && e.Args[0].Is(node)
}

// covers reports whether an index has every node that has the labels and its property.
func (b *builder) covers(index Index, labels []string) bool {
	return index.Label == "" || slices.Contains(labels, index.Label) || b.everywhere(index.Label)
}

// seek returns the best seek that answers a comparison, or nil.
func (s *search) seek(node sema.Slot, labels []string, test comparison, onlyOne bool) (best *move) {
	if subject := test.subject; subject.Kind == sema.Function && subject.Name == "id" && subject.Args[0].Is(node) && test.kind <= AnyOf && !s.NoIndexes {
		return s.seekIn(Index{Unique: true}, node, test, onlyOne)
	}
	for _, index := range s.indexes {
		answers := index.Elements && test.kind <= Contains || !index.Elements && test.kind != Contains
		if answers && isProperty(test.subject, node, index.Key) && s.covers(index, labels) {
			best = cheaper(best, s.seekIn(index, node, test, onlyOne))
		}
	}
	return best
}

func (s *search) seekIn(index Index, node sema.Slot, test comparison, onlyOne bool) *move {
	one := index.Unique && test.kind == Equal
	if onlyOne && !one {
		return nil
	}
	op, size := &Seek{Node: node, Index: index, Kind: test.kind, Value: test.other}, s.nodes(index.Label)
	count := nodesPerValue(size)
	switch {
	case one:
		count = 1
	case test.kind == AnyOf && index.Unique:
		count = min(length(test.other), count)
	case test.kind == AnyOf:
		count = min(length(test.other)*count, size/4)
	case test.kind == Range:
		count = size * s.bounds(op, test)
	}
	score := count * seekWork
	if one {
		score = 0
	}
	return &move{score, func() {
		s.cost += s.rows * count * seekWork
		if test.kind != Prefix && test.kind != Range {
			s.emit(op, count)
		} else {
			labels := slices.DeleteFunc([]string{index.Label}, func(label string) bool { return label == "" || s.everywhere(label) })
			s.emit(&Scan{Node: node, Labels: labels, Within: op}, count)
		}
		s.single = s.single && one
		s.bindNode(node, index.Label)
		if test.kind <= AnyOf && !index.Elements {
			s.take(func(c condition) bool { return c.Expr == test.whole })
		}
	}}
}

// bounds sets the ends of a range from test and from a condition on the other end, and estimates its share.
func (s *search) bounds(op *Seek, test comparison) float64 {
	var opposite *sema.Expr
	share := 0.3
	for _, c := range s.waiting {
		for _, other := range comparisons(c.Expr) {
			if other.kind == Range && other.upper != test.upper && isProperty(other.subject, op.Node, op.Index.Key) &&
				s.ready(other.other) && !other.other.Volatile {
				opposite, share = other.other, 0.05
			}
		}
	}
	op.Upper = opposite
	if test.upper {
		op.Value, op.Upper = opposite, test.other
	}
	return share
}
