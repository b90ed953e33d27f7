package plan

import "github.com/cgdb/cgdb/query/sema"

// hazards records what the operators since the last barrier do while rows flow. A clause must see all the writes of
// the clauses before it and none of those after, so nothing may stream into or out of a write. The exceptions are
// a pipeline with one row, which does pass through the clauses in turn, and rows that owe nothing to the graph.
type hazards struct{ reading, writing bool }

// separate adds the barrier, if any, that must come before step.
func (b *builder) separate(step sema.Step) {
	if !writes(step) {
		b.beforeReading()
		unwind, isUnwind := step.(*sema.Unwind)
		b.reading = b.reading || !isUnwind || unwind.Expr.HasSubquery
		return
	}
	switch b.last().(type) {
	case *Group, *Sort: // these hold their rows back anyway
	default:
		if b.reading || b.writing {
			b.barrier()
		}
	}
	b.hazards, b.written = hazards{writing: true}, true
}

func (b *builder) beforeReading() {
	if b.writing {
		b.barrier()
	}
}

func (b *builder) barrier() {
	if !b.single {
		b.emit(&Barrier{}, 1)
	}
	b.hazards = hazards{}
}

func writes(step sema.Step) bool {
	switch s := step.(type) {
	case *sema.Create, *sema.Merge, *sema.Set, *sema.Delete, *sema.Foreach, *sema.Schema:
		return true
	case *sema.Apply:
		return s.Writes
	case *sema.Call:
		return s.Procedure.Writes
	}
	return false
}
