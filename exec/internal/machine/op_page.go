package machine

import (
	"math"

	"github.com/cgdb/cgdb/query/sema"
)

// pageBounds compiles a page to the positions of its first row and of the row after its last.
func (m *machine) pageBounds(page *sema.Page) func() (from, to int64) {
	count := func(e *sema.Expr, absent int64) func() int64 {
		if e == nil {
			return func() int64 { return absent }
		}
		compute := m.expr(e)
		return func() int64 {
			v := compute()
			if err := sema.CheckRowCount(v); err != nil {
				m.fail(e.Source, err)
			}
			return v.Int()
		}
	}
	skip, limit := count(page.Skip, 0), count(page.Limit, math.MaxInt64)
	return func() (from, to int64) {
		from = skip()
		return from, from + min(limit(), math.MaxInt64-from)
	}
}

// page applies SKIP and LIMIT.
func (m *machine) page(op *sema.Page, next sink) stage {
	var seen, from, to int64
	bounds := m.pageBounds(op)
	return stage{
		open: func() {
			seen = 0
			from, to = bounds()
		},
		push: func() bool {
			seen++
			return seen <= to && (seen <= from || next()) && seen < to
		},
	}
}
