package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// search orders the parts of one MATCH. It is greedy, but tries each part of a small pattern as the start.
type search struct {
	builder
	match   *sema.Match
	unbound []sema.Slot
	order   []sema.Slot // the nodes, as they were bound
	left    []*sema.Rel
	placed  []*sema.Rel
	paths   []sema.Binding
	waiting []condition
}

type condition struct {
	*sema.Expr
	inWhere bool
	outer   bool // it has no say in which paths are the shortest
}

const mostStartsTried = 12

// search adds the operators for m. group is the step that takes its rows, if that is a grouping.
func (b *builder) search(m *sema.Match, group *sema.Group) {
	starts := []sema.Slot{sema.NoSlot}
	if len(m.Nodes) <= mostStartsTried && len(m.Rels) > 0 && !b.NoRewrites {
		starts = append(starts, m.Nodes...)
		for _, rel := range m.Rels {
			starts = append(starts, rel.Slot)
		}
	}
	var best *search
	for _, start := range starts {
		s := newSearch(b, m)
		if start != sema.NoSlot && (s.isBound(start) || slices.ContainsFunc(m.Nodes, s.isBound)) {
			continue
		}
		if !s.run(start) {
			continue
		}
		if group == nil || !s.canCountLast(group) {
			s.cost += s.rows
		}
		if best == nil || s.cost < best.cost*0.99 {
			best = s
		}
	}
	best.steps, best.cost = append(b.steps, best.steps...), b.cost+best.cost
	*b = best.builder
}

func newSearch(b *builder, m *sema.Match) *search {
	s := &search{builder: *b, match: m, unbound: slices.Clone(m.New), left: slices.Clone(m.Rels)}
	s.steps, s.cost = nil, 0
	for _, path := range m.Paths {
		if b.plan.statement.Slots[path.Slot].Used {
			s.paths = append(s.paths, path)
		}
	}
	for i, e := range slices.Concat(m.Given, m.Where, m.Outer) {
		if node, label := labelTest(e); !slices.Contains(m.Nodes, node) || !b.everywhere(label) {
			s.waiting = append(s.waiting, condition{e, i >= len(m.Given), i >= len(m.Given)+len(m.Where)})
		}
	}
	return s
}

// everywhere reports whether every node is sure to have a label.
func (b *builder) everywhere(label string) bool {
	return !b.written && !b.NoRewrites && b.stats.Everywhere(label)
}

// labelTest returns the parts of a condition such as n:Label, or NoSlot.
func labelTest(e *sema.Expr) (node sema.Slot, label string) {
	if e.Kind == sema.HasLabels && len(e.Names) == 1 && e.Args[0].Kind == sema.Variable {
		return e.Args[0].Slot, e.Names[0]
	}
	return sema.NoSlot, ""
}

// labels returns those that a node must have.
func (s *search) labels(node sema.Slot) (labels []string) {
	for _, e := range slices.Concat(s.match.Given, s.match.Where, s.match.Outer) {
		if tested, label := labelTest(e); tested == node {
			labels = append(labels, label)
		}
	}
	return labels
}

func (s *search) isBound(slot sema.Slot) bool { return !slices.Contains(s.unbound, slot) }

// ready reports whether e can be computed once the given slots are bound too.
func (s *search) ready(e *sema.Expr, also ...sema.Slot) bool {
	return !slices.ContainsFunc(e.Free, func(slot sema.Slot) bool { return !s.isBound(slot) && !slices.Contains(also, slot) })
}

func (s *search) bind(slots ...sema.Slot) {
	for _, slot := range slots {
		if !s.isBound(slot) {
			s.order = append(s.order, slot)
		}
	}
	s.unbound = slices.DeleteFunc(s.unbound, func(slot sema.Slot) bool { return slices.Contains(slots, slot) })
}

// take removes and returns the waiting conditions that are wanted.
func (s *search) take(wanted func(condition) bool) (taken []*sema.Expr) {
	s.waiting = slices.DeleteFunc(s.waiting, func(c condition) bool {
		if !wanted(c) {
			return false
		}
		taken = append(taken, c.Expr)
		return true
	})
	return taken
}

// move is one way to go on.
type move struct {
	score float64 // the work and the rows, for each row that comes in
	apply func()
}

func cheaper(a, b *move) *move {
	if a == nil || b != nil && b.score < a.score {
		return b
	}
	return a
}

// run adds the operators, and reports whether the search can start at first, which may be NoSlot.
func (s *search) run(first sema.Slot) bool {
	s.addReady(false)
	if first != sema.NoSlot {
		start := s.startAt(first)
		if start == nil {
			return false
		}
		start.apply()
		s.addReady(false)
	}
	for next := s.choose(); next != nil; next = s.choose() {
		next.apply()
		s.addReady(false)
	}
	for _, rel := range slices.Clone(s.left) {
		s.shortest(rel)
		s.addReady(false)
	}
	s.addReady(true)
	return true
}

func (s *search) startAt(slot sema.Slot) *move {
	if i := slices.IndexFunc(s.left, func(rel *sema.Rel) bool { return rel.Slot == slot }); i >= 0 {
		return s.startAtRel(s.left[i], false)
	}
	return s.start(slot, false)
}

// choose returns the best next move, or nil if only shortest paths are left.
func (s *search) choose() *move {
	var hop, start *move
	for _, rel := range s.left {
		hop = cheaper(hop, s.relMove(rel))
	}
	for _, node := range s.match.Nodes {
		if !s.isBound(node) {
			start = cheaper(start, s.start(node, hop != nil))
		}
	}
	for _, rel := range s.left {
		start = cheaper(start, s.startAtRel(rel, hop != nil))
	}
	return cheaper(hop, start)
}

// addReady adds the paths and the conditions that can now be computed.
func (s *search) addReady(finally bool) {
	s.filter(finally)
	for _, path := range s.paths {
		wanted := finally || slices.ContainsFunc(s.waiting, func(c condition) bool { return c.Reads(path.Slot) }) ||
			slices.ContainsFunc(s.left, func(rel *sema.Rel) bool { return slices.Contains(outerReads(rel), path.Slot) })
		if wanted && !s.isBound(path.Slot) && s.ready(path.Expr) {
			s.emit(&sema.Project{Bindings: []sema.Binding{path}}, 1)
			s.bind(path.Slot)
			s.filter(finally)
		}
	}
}

// filter applies the conditions that are ready. One that may fail waits for those before it in the WHERE, which
// may be its guards.
func (s *search) filter(finally bool) {
	guarded := false
	conditions := s.take(func(c condition) bool {
		early := c.Kind == sema.Present || !s.NoRewrites && !c.Volatile && (!guarded || safeToHoist(c.Expr))
		now := s.ready(c.Expr) && (finally || early)
		guarded = guarded || !now && c.inWhere
		return now
	})
	if len(conditions) > 0 {
		s.emit(&sema.Filter{Conditions: conditions}, s.selectivity(conditions...))
	}
}

// passingShare is the share of rows that would pass the conditions that binding the slots makes ready.
func (s *search) passingShare(slots ...sema.Slot) float64 {
	share := 1.0
	for _, c := range s.waiting {
		if c.Reads(slots...) && s.ready(c.Expr, slots...) {
			share *= s.selectivity(c.Expr)
		}
	}
	return share
}
