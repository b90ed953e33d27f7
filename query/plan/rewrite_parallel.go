package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// worthSplitting is the estimated work past which threads repay their start.
const worthSplitting = 20_000

// parallel returns the pipeline with its first scan, and as much as can follow it, split across threads.
func (b *builder) parallel() Pipeline {
	if b.NoParallel || b.repeated {
		return b.steps
	}
	for i, step := range b.steps {
		switch op := step.Op.(type) {
		case *Scan:
			if op.Count == sema.NoSlot && (b.cost >= worthSplitting || b.AlwaysParallel) {
				return slices.Concat(b.steps[:i], b.split(op, b.steps[i:]))
			}
			return b.steps
		case *SeekRels:
			if op.Otherwise != nil && (b.cost >= worthSplitting || b.AlwaysParallel) {
				return slices.Concat(b.steps[:i], b.split(op.Scan(), b.steps[i:]))
			}
			return b.steps
		case *Seek:
			if !op.FindsOne() {
				return b.steps
			}
		case *sema.Project, *sema.Filter:
		default:
			return b.steps
		}
	}
	return b.steps
}

func (b *builder) split(scan *Scan, steps Pipeline) Pipeline {
	_, seeksRels := steps[0].Op.(*SeekRels)
	op, end, gains := &Parallel{}, 1, b.AlwaysParallel || seeksRels
	perNode := !seeksRels // each row still belongs to one scanned node, which is in its slot
gather:
	for ; end < len(steps); end++ {
		switch next := steps[end].Op.(type) {
		case *sema.Filter:
			gains = true
		case *sema.Project:
			gains = gains || slices.ContainsFunc(next.Bindings, func(b sema.Binding) bool { return b.Expr.HasSubquery })
		case *Scan, *Seek, *SeekRels, *HashJoin, *Expand, *Walk, *Ends, *Optional, *sema.Unwind, *Cutoff:
		case *Group:
			if perNode && b.groupsByNode(next, scan) {
				gains, perNode = true, false
				next.InRuns = !slices.ContainsFunc(next.Keys, func(key sema.Binding) bool {
					return key.Expr.Volatile || !slices.Equal(key.Expr.Free, []sema.Slot{scan.Node})
				})
				continue
			}
			if !slices.ContainsFunc(next.Aggregates, func(a sema.Binding) bool { return a.Expr.Distinct && len(a.Expr.Args) > 1 }) {
				gains, op.Group = true, next
			}
			break gather
		default:
			break gather
		}
	}
	op.Body = slices.Clone(steps[:end])
	if end < len(steps) && reducesEachRange(steps[end].Op) {
		op.Body, gains = append(op.Body, &Step{steps[end].Op, steps[end].Rows}), true
	}
	if !gains {
		return steps
	}
	scan.Split = true
	return append(Pipeline{{op, op.Body[len(op.Body)-1].Rows}}, steps[end:]...)
}

// reducesEachRange reports whether an operator can be applied to each range as well as to the whole, leaving less to gather.
func reducesEachRange(op any) bool {
	sort, isSort := op.(*Sort)
	_, isDistinct := op.(*sema.Distinct)
	return isDistinct || isSort && sort.Top != nil
}

// groupsByNode reports whether rows of different scanned nodes always fall in different groups.
func (b *builder) groupsByNode(g *Group, scan *Scan) bool {
	return !b.written && slices.ContainsFunc(g.Keys, func(key sema.Binding) bool {
		return key.Expr.Is(scan.Node) || slices.ContainsFunc(b.indexes, func(index Index) bool {
			return index.Unique && len(index.Keys) == 1 && isProperty(key.Expr, scan.Node, index.Keys[0]) &&
				b.covers(index, scan.Labels) && b.stats.Complete(index)
		})
	})
}
