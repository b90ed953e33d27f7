package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// hazards records what the operators since the last barrier do while rows flow. A clause must see all the writes of
// the clauses before it and none of those after. So no rows stream out of a write, and none stream into a write that
// could change what was read to make them.
//
// A statement that loads a file or commits in batches may have more rows than fit in memory. There, rows also stream
// between steps whose [effects] show that the order cannot matter.
type hazards struct {
	reads   sema.Footprint
	writing bool
	flowing []*effects
}

// addBarrierBefore adds the barrier, if any, that must come before step.
func (b *builder) addBarrierBefore(step sema.Step) {
	var changes sema.Footprint
	writes := changes.AddChanges(step)
	hazardous := b.writing || writes && b.reads.AffectedBy(changes)
	var own *effects
	if b.streams {
		own = effectsOf(step)
		hazardous = hazardous && !b.canStreamInto(step, own)
	}
	if isBatched(step) && !b.written { // the steps before it read a snapshot instead of waiting
		b.readsSnapshot, b.hazards, hazardous = !b.reads.Empty(), hazards{}, false
	}
	// A lone row passes through the clauses in turn, so for it the barrier only clears the record.
	if b.single || hazardous || b.AlwaysBarrier {
		b.barrier()
	}
	if b.streams {
		b.flowing = append(b.flowing, own)
	}
	if writes {
		b.writing, b.written = true, true
	} else {
		b.noteReads(step)
	}
}

func (b *builder) canStreamInto(step sema.Step, later *effects) bool {
	const mostFlowing = 100 // keeps planning linear
	_, mayStopEarly := step.(*sema.Page)
	if mayStopEarly || len(b.flowing) > mostFlowing {
		return false
	}
	return !slices.ContainsFunc(b.flowing, func(earlier *effects) bool {
		return !commutes(earlier, later) || mayFreeUniqueKey(earlier, later, b.indexes)
	})
}

func isBatched(step sema.Step) bool {
	apply, ok := step.(*sema.Apply)
	return ok && apply.BatchRows != nil
}

// startsWritingInBatches reports whether the first of steps that writes is a CALL IN TRANSACTIONS.
func startsWritingInBatches(steps []sema.Step) bool {
	first := slices.IndexFunc(steps, func(step sema.Step) bool { return new(sema.Footprint).AddChanges(step) })
	return first >= 0 && isBatched(steps[first])
}

// noteReads records what a step will go on reading after it has passed on its first row.
func (b *builder) noteReads(step sema.Step) {
	switch step.(type) {
	case *sema.Group, *sema.Sort: // these hold their rows back, as a barrier does
		b.hazards = hazards{}
		return
	}
	exprs, onlyComputes := computedBy(step)
	if !onlyComputes {
		b.reads.Search = true
	}
	if b.single { // the expressions are computed once, before any row is passed on
		return
	}
	for _, e := range exprs {
		b.reads.AddReads(e)
	}
}

// computedBy returns the expressions that a step computes for each row, if it touches the graph in no other way.
func computedBy(step sema.Step) (exprs []*sema.Expr, onlyComputes bool) {
	var bindings []sema.Binding
	switch s := step.(type) {
	case *sema.Distinct, *sema.Page:
	case *sema.Unwind:
		exprs = append(exprs, s.Expr)
	case *sema.Load:
		exprs = append(exprs, s.Path, s.Delimiter, s.Options)
	case *sema.Filter:
		exprs = s.Conditions
	case *sema.Project:
		bindings = s.Bindings
	case *sema.Group:
		bindings = slices.Concat(s.Keys, s.Aggregates)
	case *sema.Sort:
		for _, key := range s.Keys {
			exprs = append(exprs, key.Expr)
		}
	default:
		return nil, false
	}
	for _, binding := range bindings {
		exprs = append(exprs, binding.Expr)
	}
	return exprs, true
}

func (b *builder) barrier() {
	if !b.single || b.AlwaysBarrier {
		b.emit(&Barrier{}, 1)
	}
	b.hazards = hazards{}
}
