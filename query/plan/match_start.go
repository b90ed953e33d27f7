package plan

import (
	"slices"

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
	labels, tests := s.labels(node), s.readyComparisons()
	for _, test := range tests {
		if test.kind == Range {
			ranged = cheaper(ranged, s.seek(node, labels, test, tests, onlyOne))
		} else {
			exact = cheaper(exact, s.seek(node, labels, test, tests, onlyOne))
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

// covers reports whether an index has every node that has the labels and its properties.
func (b *builder) covers(index Index, labels []string) bool {
	return !index.OfRels && (index.Label == "" || slices.Contains(labels, index.Label) || b.everywhere(index.Label))
}

// seek returns the best seek that answers test, which is one of tests, or nil.
func (s *search) seek(node sema.Slot, labels []string, test comparison, tests []comparison, onlyOne bool) (best *move) {
	if subject := test.subject; subject.Kind == sema.Function && subject.Name == "id" && subject.Args[0].Is(node) && test.kind <= AnyOf && !s.NoIndexes {
		return s.seekNodes(seekFor(Index{Unique: true}, s.nodes(), node, test, tests), onlyOne)
	}
	for _, index := range s.indexes {
		if index.OfRels {
			continue
		}
		if q := seekFor(index, s.nodes(index.Label), node, test, tests); q != nil && s.covers(index, labels) {
			best = cheaper(best, s.seekNodes(q, onlyOne))
		}
	}
	return best
}

func (s *search) seekNodes(q *candidateSeek, onlyOne bool) *move {
	if onlyOne && !q.FindsOne() {
		return nil
	}
	score := q.count * seekWork
	if q.FindsOne() {
		score = 0
	}
	return &move{score, func() {
		s.cost += s.rows * q.count * seekWork
		if q.Kind != Prefix && q.Kind != Range {
			s.emit(q.Seek, q.count)
		} else {
			labels := slices.DeleteFunc([]string{q.Index.Label}, func(label string) bool { return label == "" || s.everywhere(label) })
			s.emit(&Scan{Node: q.Element, Labels: labels, Within: q.Seek}, q.count)
		}
		s.single = s.single && q.FindsOne()
		s.bindNode(q.Element, q.Index.Label)
		if q.Kind <= AnyOf && !q.Index.Elements {
			s.takeAnswered(q)
		}
	}}
}
