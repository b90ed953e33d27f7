package plan

import (
	"slices"

	"github.com/cgdb/cgdb/query/sema"
)

// sort adds a sort which, if a LIMIT follows, keeps only the top rows.
func (b *builder) sort(s *sema.Sort, next sema.Step) {
	op := &Sort{Keys: s.Keys}
	if page, ok := next.(*sema.Page); ok && !b.NoRewrites && page.Limit != nil && !page.Limit.Volatile && (page.Skip == nil || !page.Skip.Volatile) {
		op.Top = page
		b.cutEarly(op)
	}
	b.emit(op, b.pageShare(op.Top))
}

// cutEarly spares most rows their projection, if the first key is a property that can be read before it.
func (b *builder) cutEarly(op *Sort) {
	key, at := op.Keys[0].Expr, len(b.steps)
	if project, ok := b.last().(*sema.Project); ok {
		at--
		for _, binding := range project.Bindings {
			if key.Is(binding.Slot) {
				key = binding.Expr
			} else if key.Reads(binding.Slot) {
				return
			}
		}
	}
	if at > 0 && key.Kind == sema.Property && key.Args[0].Kind == sema.Variable {
		b.steps = slices.Insert(b.steps, at, &Step{&Cutoff{Key: key, Sort: op}, b.rows})
	}
}
