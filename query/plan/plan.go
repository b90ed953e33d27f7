// Package plan chooses how to run a resolved statement.
//
// A [Plan] is a pipeline of operators, each of which pushes rows to the next. Steps that leave no choice, such as
// UNWIND and SET, are their own operators; op.go has the others. The work is in turning a MATCH into seeks, scans and
// expansions (match*.go), by estimates that come from [Stats]. Around that, each rewrite_*.go is one rewrite.
// barrier.go keeps clauses from seeing the writes of later ones, unless effects.go shows that they cannot.
// explain.go describes a plan.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/sema"
)

// Stats describes the graph. The counts only guide choices, but a plan is right only while the other answers hold.
type Stats interface {
	// Nodes counts the nodes that have a label, or all of them for "".
	Nodes(label string) int
	// Rels counts the relationships of a type, or all of them for "".
	Rels(relType string) int
	// Everywhere reports whether every node has the label.
	Everywhere(label string) bool
	// OnlyType reports whether every relationship is of the type.
	OnlyType(relType string) bool
	// Complete reports whether an index has an entry for every node of its label.
	Complete(Index) bool
	Indexes() []Index
}

// Index describes an index on properties of nodes or of relationships.
type Index struct {
	Name     string
	OfRels   bool
	Label    string // or, with OfRels, the type; none means every node
	Keys     []string
	Unique   bool
	Elements bool // a list is indexed under each of its items
}

// Settings switch optimisations off or force them on, so that tests can compare the answers.
type Settings struct {
	NoIndexes      bool
	NoRewrites     bool
	NoParallel     bool
	AlwaysParallel bool
	AlwaysHash     bool // a hash join builds its table for its first row
	AlwaysWide     bool // an index of relationships is taken to hold too many for a seek
	AlwaysBarrier  bool // every step finishes before the next begins
}

// Plan is a way to run a statement. It is never changed.
type Plan struct {
	Main       Pipeline
	Subqueries map[*sema.Subquery]*Subquery
	Slots      int // the length of a row
	// Brief is set if a run gives at most one row, or only looks around a few nodes.
	Brief     bool
	statement *sema.Statement
}

// Subquery is a way to run a subquery.
type Subquery struct {
	Pipeline Pipeline
	Weight   sema.Slot // if set, holds how many rows each row stands for
}

// Pipeline is operators in the order in which rows pass through them.
type Pipeline []*Step

// Step is an operator with the number of rows that it is expected to give.
type Step struct {
	Op   any
	Rows float64
}

// planner holds what all the pipelines of a plan share.
type planner struct {
	Settings
	stats   Stats
	indexes []Index
	plan    *Plan
	streams bool // writes may happen while earlier steps still read; see [hazards]
}

// builder adds steps to one pipeline.
type builder struct {
	*planner
	steps Pipeline
	rows  float64
	cost  float64

	repeated      bool // the pipeline runs many times
	single        bool // at most one row gets this far in one run
	written       bool // the statement may have changed the graph by now
	readsSnapshot bool // for the step being added; see [Apply]
	hazards
}

// Build plans a statement.
func Build(statement *sema.Statement, stats Stats, settings Settings) *Plan {
	plan := &Plan{Subqueries: map[*sema.Subquery]*Subquery{}, Slots: len(statement.Slots), statement: statement}
	p := &planner{Settings: settings, stats: stats, plan: plan}
	if !settings.NoIndexes {
		p.indexes = stats.Indexes()
	}
	p.streams = statement.Commits || statement.Writes && len(statement.Loads) > 0
	p.NoParallel = p.NoParallel || p.streams
	main := &builder{planner: p, rows: 1, single: true, written: p.streams && !startsWritingInBatches(statement.Steps)}
	main.addAll(statement.Steps)
	if len(statement.Output) > 0 && main.writing {
		main.barrier()
	}
	plan.Brief = main.single || main.isCheap()
	plan.Main = main.parallel()
	for _, q := range statement.Subqueries {
		plan.Subqueries[q] = p.subquery(q)
	}
	return plan
}

func (p *planner) subquery(q *sema.Subquery) *Subquery {
	b := &builder{planner: p, rows: 1, single: true, repeated: true, written: p.plan.statement.Writes}
	b.addAll(q.Steps)
	planned := &Subquery{}
	if q.Wanted == sema.Existence {
		b.reachOnly(nil)
	}
	if q.Result == nil {
		planned.Weight = b.countLast(&sema.Group{})
	}
	planned.Pipeline = b.steps
	return planned
}

// isCheap reports whether the pipeline is expected to be cheap, and has no operator that could prove that very wrong.
func (b *builder) isCheap() bool {
	for _, step := range b.steps {
		switch op := step.Op.(type) {
		case *Seek, *Expand, *Group, *Sort, *Cutoff, *sema.Filter, *sema.Project, *sema.Distinct, *sema.Page:
		case *SeekRels:
			if op.Otherwise != nil {
				return false
			}
		default:
			return false
		}
	}
	return b.cost < worthSplitting
}

// inner starts a pipeline that runs once for each of b's rows.
func (b *builder) inner() *builder {
	return &builder{planner: b.planner, rows: b.rows, single: true, repeated: b.repeated || !b.single, written: b.written}
}

// emit adds an operator that is expected to give fanout rows for each that it takes.
func (b *builder) emit(op any, fanout float64) {
	const most = 1e18
	b.cost += b.rows
	b.rows = min(b.rows*fanout, most)
	b.steps = append(b.steps, &Step{Op: op, Rows: b.rows})
}

// multiply is emit for an operator that may give several rows for one.
func (b *builder) multiply(op any, fanout float64) {
	b.emit(op, fanout)
	b.single = false
}

func (b *builder) last() any {
	if len(b.steps) == 0 {
		return nil
	}
	return b.steps[len(b.steps)-1].Op
}

func (b *builder) addAll(steps []sema.Step) {
	if !b.NoRewrites {
		steps = pushDown(steps)
	}
	for i, step := range steps {
		var next sema.Step
		if i+1 < len(steps) {
			next = steps[i+1]
		}
		b.addBarrierBefore(step)
		b.add(step, next)
	}
}

// The guesses for what no statistic covers.
const (
	listLength    = 100
	procedureRows = 1000
	fileRows      = 10_000
	groupShare    = 0.1
)

func (b *builder) add(step, next sema.Step) {
	switch s := step.(type) {
	case *sema.Match:
		b.match(s, next)
	case *sema.Filter:
		b.emit(s, b.selectivity(s.Conditions...))
	case *sema.Unwind:
		b.multiply(s, length(s.Expr))
	case *sema.Load:
		b.multiply(s, fileRows)
	case *sema.Call:
		b.multiply(s, procedureRows)
		if s.Procedure.Writes { // it may drop or replace the index of a clustering
			b.indexes = slices.DeleteFunc(b.indexes, func(index Index) bool { return index.Label == "" && !index.Unique })
		}
	case *sema.Group:
		b.group(s)
	case *sema.Distinct:
		b.reachOnly(s.Slots)
		b.emit(s, 1)
	case *sema.Sort:
		b.sort(s, next)
	case *sema.Page:
		b.emit(s, b.pageShare(s))
	case *sema.Union:
		b.union(s)
	case *sema.Apply:
		b.apply(s)
	case *sema.Merge:
		match := b.inner()
		match.search(s.Match, nil)
		b.multiply(&Merge{Merge: s, Pipeline: match.steps}, 1)
	case *sema.Delete: // unless there is just one row, a barrier or the end of the pipeline follows
		b.emit(&Delete{Delete: s, Bulk: !b.single && !b.NoRewrites}, 1)
	case *sema.Foreach:
		body := b.inner()
		body.repeated = true
		body.addAll(s.Body)
		b.emit(&Foreach{Binding: s.Binding, Body: body.steps}, 1)
	default:
		b.emit(s, 1)
	}
}

func (b *builder) match(m *sema.Match, next sema.Step) {
	if !m.Optional {
		group, _ := next.(*sema.Group)
		b.search(m, group)
		return
	}
	inner := b.inner()
	inner.search(m, nil)
	b.emit(&Optional{Pipeline: inner.steps, Slots: m.New}, max(1, inner.rows/max(b.rows, 1)))
	b.single, b.cost = b.single && inner.single, b.cost+inner.cost
}

func (b *builder) group(g *sema.Group) {
	b.reachForGroup(g)
	op := &Group{Group: g, Weight: b.countLast(g), Counted: b.countable()}
	if len(g.Keys) > 0 {
		b.emit(op, groupShare)
		return
	}
	b.cost, b.rows, b.single = b.cost+b.rows, 1, true
	b.emit(op, 1)
}

func (b *builder) union(u *sema.Union) {
	op, rows := &Union{}, 0.0
	for _, steps := range u.Branches {
		branch := b.inner()
		branch.addAll(steps)
		b.written, rows = branch.written, rows+branch.rows
		op.Branches = append(op.Branches, branch.parallel())
	}
	b.multiply(op, rows)
}

func (b *builder) apply(a *sema.Apply) {
	body := b.inner()
	body.addAll(a.Body)
	op := &Apply{Apply: a, Pipeline: body.parallel(), ReadsSnapshot: b.readsSnapshot}
	b.readsSnapshot = false
	if len(a.Slots) == 0 {
		b.emit(op, 1)
	} else {
		b.multiply(op, max(1, body.rows/max(b.rows, 1)))
	}
	b.cost += body.cost
}

// pageShare is the part of the rows that a page, which may be nil, keeps.
func (b *builder) pageShare(page *sema.Page) float64 {
	if page == nil || page.Limit == nil || page.Limit.Kind != sema.Constant {
		return 1
	}
	return min(1, float64(page.Limit.Value.Int())/max(b.rows, 1))
}

func length(list *sema.Expr) float64 {
	if literal, ok := list.Source.(*ast.List); ok {
		return float64(len(literal.Items))
	}
	return listLength
}
