package plan

import "github.com/cgdb/cgdb/query/sema"

// hazards records what the operators since the last barrier do while rows flow. A clause must see all the writes of
// the clauses before it and none of those after. So no rows stream out of a write, and none stream into a write that
// could change what was read to make them.
type hazards struct {
	reads   sema.Footprint
	writing bool
}

// addBarrierBefore adds the barrier, if any, that must come before step.
func (b *builder) addBarrierBefore(step sema.Step) {
	var changes sema.Footprint
	writes := changes.AddChanges(step)
	// A lone row passes through the clauses in turn, so for it the barrier only clears the record.
	if b.single || b.writing || writes && b.reads.AffectedBy(changes) || b.AlwaysBarrier {
		b.barrier()
	}
	if writes {
		b.writing, b.written = true, true
	} else {
		b.noteReads(step)
	}
}

// noteReads records what a step will go on reading after it has passed on its first row.
func (b *builder) noteReads(step sema.Step) {
	var exprs []*sema.Expr
	switch s := step.(type) {
	case *sema.Group, *sema.Sort: // these hold their rows back, as a barrier does
		b.hazards = hazards{}
	case *sema.Distinct, *sema.Page:
	case *sema.Unwind:
		exprs = append(exprs, s.Expr)
	case *sema.Filter:
		exprs = s.Conditions
	case *sema.Project:
		for _, binding := range s.Bindings {
			exprs = append(exprs, binding.Expr)
		}
	default:
		b.reads.Search = true
	}
	if b.single { // the expressions are computed once, before any row is passed on
		return
	}
	for _, e := range exprs {
		b.reads.AddReads(e)
	}
}

func (b *builder) barrier() {
	if !b.single || b.AlwaysBarrier {
		b.emit(&Barrier{}, 1)
	}
	b.hazards = hazards{}
}
