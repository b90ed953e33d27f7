package charged

import (
	"github.com/cgdb/cgdb/internal/value"
)

// Rows holds rows of one width within the budget. It grows by chunks, so it never needs twice its size.
type Rows struct {
	Account
	Width, Count int
	Chunks       [][]value.Value
}

// ChunkRows is the number of rows in a full chunk.
const ChunkRows = 1024

// NewRows makes an empty set of rows.
func (b *Budget) NewRows(width int) Rows { return Rows{Account: b.NewAccount(), Width: width} }

// At returns a row, which stays in place until the rows are freed.
func (r *Rows) At(i int) []value.Value {
	start := int(uint(i)%ChunkRows) * r.Width
	return r.Chunks[uint(i)/ChunkRows][start : start+r.Width]
}

// Add appends a copy of a row.
func (r *Rows) Add(row []value.Value) {
	r.Charge(max(int64(r.Width)*ValueBytes, 1)) // even empty rows must run out
	for i, v := range row {
		// Rows often repeat one large value, which takes its room only once.
		if v.Kind().HasContents() && (r.Count == 0 || !value.Aliased(v, r.At(r.Count - 1)[i])) {
			r.ChargeContents(v)
		}
	}
	if r.Count%ChunkRows == 0 {
		r.Chunks = append(r.Chunks, make([]value.Value, 0, min(r.Count+1, ChunkRows)*r.Width))
	}
	last := &r.Chunks[len(r.Chunks)-1]
	*last = append(*last, row...)
	r.Count++
}

// Free drops the rows and their charge.
func (r *Rows) Free() {
	r.Release()
	*r = Rows{}
}
