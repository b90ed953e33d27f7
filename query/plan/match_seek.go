package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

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

// readyComparisons returns the comparisons with something that can be computed now, and so be looked for.
func (s *search) readyComparisons() (tests []comparison) {
	for _, c := range s.waiting {
		for _, test := range comparisons(c.Expr) {
			if s.ready(test.other) && !test.other.Volatile {
				tests = append(tests, test)
			}
		}
	}
	return tests
}

func isProperty(e *sema.Expr, element sema.Slot, key string) bool {
	return e.Kind == sema.Property && e.Name == key && e.Args[0].Is(element)
}

// candidateSeek is a seek with what the planner knows of it.
type candidateSeek struct {
	*Seek
	answered []*sema.Expr // the conditions that it stands for
	count    float64      // an estimate of what it finds
}

// seekFor returns the seek that answers test about an element from an index of some size, or nil. The test is of the
// index's last property. Others among tests must fix those before it, and may give a range its second bound.
func seekFor(index Index, size float64, element sema.Slot, test comparison, tests []comparison) *candidateSeek {
	answers := index.Elements && test.kind <= Contains || !index.Elements && test.kind != Contains
	last := len(index.Keys) - 1
	if !answers || last >= 0 && !isProperty(test.subject, element, index.Keys[last]) {
		return nil
	}
	q := &candidateSeek{Seek: &Seek{Element: element, Index: index, Kind: test.kind, Value: test.other}, answered: []*sema.Expr{test.whole}}
	for _, key := range index.Keys[:max(last, 0)] {
		i := slices.IndexFunc(tests, func(other comparison) bool { return other.kind == Equal && isProperty(other.subject, element, key) })
		if i < 0 {
			return nil
		}
		q.Leading, q.answered = append(q.Leading, tests[i].other), append(q.answered, tests[i].whole)
		size = nodesPerValue(size)
	}
	q.count = nodesPerValue(size)
	switch {
	case q.FindsOne():
		q.count = 1
	case test.kind == AnyOf && index.Unique:
		q.count = min(length(test.other), q.count)
	case test.kind == AnyOf:
		q.count = min(length(test.other)*q.count, size/4)
	case test.kind == Range:
		q.count = size * q.setBounds(test, tests)
	}
	return q
}

// setBounds sets the ends of a range from test and from a condition on the other end, and estimates its share.
func (q *candidateSeek) setBounds(test comparison, tests []comparison) (share float64) {
	q.Value = nil
	q.setBound(test)
	for _, other := range tests {
		if other.kind == Range && other.upper != test.upper && isProperty(other.subject, q.Element, test.subject.Name) {
			q.setBound(other)
			q.answered = append(q.answered, other.whole)
			return 0.05
		}
	}
	return 0.3
}

func (q *candidateSeek) setBound(test comparison) {
	inclusive := test.whole.Op == ast.LessEqual || test.whole.Op == ast.GreaterEqual
	if test.upper {
		q.Upper, q.IncludesUpper = test.other, inclusive
	} else {
		q.Value, q.IncludesValue = test.other, inclusive
	}
}

// takeAnswered removes the conditions that a seek has made true.
func (s *search) takeAnswered(q *candidateSeek) []*sema.Expr {
	return s.take(func(c condition) bool { return slices.Contains(q.answered, c.Expr) })
}
