package exec

import (
	"unsafe"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

const valueBytes = int64(unsafe.Sizeof(value.Value{}))

// growth multiplies the charge for a slice that grows by append: its old selves stay until they are collected.
const growth = 3

// garbageShare adds a third to all that is charged. By default Go lets the heap grow to twice what is live, and this
// keeps that, with the allocator's rounding, under twice the budget.
const garbageShare = 3

// account is the part of the memory budget that one holder of data has taken.
type account struct {
	run            *execution
	used, reserved int64
}

func (m *machine) account() account { return account{run: m.execution} }

// charge throws if the bytes do not fit in the budget.
func (a *account) charge(bytes int64) {
	a.used += bytes
	if a.used > a.reserved {
		a.reserve()
	}
}

// reserve takes a little more than is needed, so that threads seldom meet at the shared count.
func (a *account) reserve() {
	const least = 1 << 10
	more := a.used - a.reserved + max(least, a.used/32)
	a.reserved += more
	if used, budget := a.run.used.Add(more), a.run.Memory; used+used/garbageShare > budget && budget > 0 {
		panic(thrown{diag.New(diag.Limit, "", "the statement needs more than its memory budget of %.4g MB", float64(budget)/(1<<20)).
			WithHint("add a LIMIT, narrow the pattern, work in batches, or raise the budget")})
	}
}

// chargeContents charges for what v refers to.
func (a *account) chargeContents(v value.Value) {
	if v.Kind().HasContents() {
		bytes, err := a.run.env.Admit(v)
		if err != nil {
			panic(thrown{err})
		}
		a.charge(bytes)
	}
}

func (a *account) release() {
	if a.reserved > 0 {
		a.run.used.Add(-a.reserved)
	}
	a.used, a.reserved = 0, 0
}

// hold charges, in place of whatever the account had, for a value that an operator keeps for a while, if it is large.
func (m *machine) hold(a *account, v value.Value) {
	const large = 1 << 16
	if bytes := int64(len(v.List()))*valueBytes + int64(len(v.Text())); bytes >= large {
		a.release()
		*a = m.account()
		a.charge(bytes)
	}
}

// rows holds rows of one width within the budget. It grows by chunks, so it never needs twice its size.
type rows struct {
	account
	width, count int
	chunks       [][]value.Value
}

const chunkRows = 1024

func (m *machine) newRows(width int) rows { return rows{account: m.account(), width: width} }

func (r *rows) at(i int) []value.Value {
	start := int(uint(i)%chunkRows) * r.width
	return r.chunks[uint(i)/chunkRows][start : start+r.width]
}

func (r *rows) add(row []value.Value) {
	r.charge(max(int64(r.width)*valueBytes, 1)) // even empty rows must run out
	for i, v := range row {
		// Rows often repeat one large value, which takes its room only once.
		if v.Kind().HasContents() && (r.count == 0 || !value.Aliased(v, r.at(r.count - 1)[i])) {
			r.chargeContents(v)
		}
	}
	if r.count%chunkRows == 0 {
		r.chunks = append(r.chunks, make([]value.Value, 0, min(r.count+1, chunkRows)*r.width))
	}
	last := &r.chunks[len(r.chunks)-1]
	*last = append(*last, row...)
	r.count++
}

func (r *rows) free() {
	r.release()
	*r = rows{}
}

// replay pushes each row on, until next wants no more.
func (m *machine) replay(held *rows, to cells, next sink) bool {
	for i := range held.count {
		m.poll()
		to.restore(held.at(i))
		if !next() {
			return false
		}
	}
	return true
}

// listBuilder makes a list within the budget.
type listBuilder struct {
	account
	items  []value.Value
	nested bool
}

func (m *machine) newList(capacity int) listBuilder {
	return listBuilder{account: m.account(), items: make([]value.Value, 0, capacity)}
}

func (b *listBuilder) add(v value.Value) {
	b.charge(growth * valueBytes)
	b.chargeContents(v)
	b.nested = b.nested || v.Kind() == value.KindList || v.Kind() == value.KindMap
	b.items = append(b.items, v)
}

func (m *machine) finishList(at place, b *listBuilder) value.Value {
	b.release()
	if !b.nested {
		return value.List(b.items)
	}
	return m.admit(at, value.List(b.items))
}

// admit throws if v is too large or nests too deeply.
func (m *machine) admit(at place, v value.Value) value.Value {
	_, err := m.env.Admit(v)
	m.mustAt(at, err)
	return v
}
