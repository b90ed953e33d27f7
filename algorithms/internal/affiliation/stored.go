package affiliation

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/incremental"
)

// The tables of a stored model.
const (
	rowTable     = "rows"    // node: its degree, then a column and a strength for each entry
	sumTable     = "sums"    // column: the bits of its sum, or 0 once it is gone
	squareTable  = "squares" // column: the bits of its sum of squares
	summaryTable = "summary" // 0: the summary
)

// summary is the part of a stored model that has a fixed size.
type summary struct {
	Background, Penalty, ChanceGain float64
	// Columns counts the live columns.
	Columns int64
	// Allowance is how many more edges may change before a full fit is due.
	Allowance int64
}

// Save stores the model, whose node v is nodes[v] from now on. Call it after [Model.Communities].
func (m *Model) Save(ctx context.Context, nodes []uint32, store incremental.Store) error {
	const churn = 0.1 // the share of edges that may change between full fits
	saveSummary(store, summary{m.background, m.penalty, m.chanceGain, int64(len(m.sums)), int64(churn * float64(len(m.graph.Targets)/2))})
	for name, figures := range map[string][]float64{sumTable: m.sums, squareTable: m.squares} {
		if err := store.Numbers(name).Fill(ctx, len(figures), func(c int) int64 { return toBits(figures[c]) }); err != nil {
			return err
		}
	}
	rows := alloc.Make[*row](nodes[len(nodes)-1] + 1)
	for v, node := range nodes {
		rows[node] = &m.rows[m.numbers[v]]
	}
	return store.Texts(rowTable).Fill(ctx, len(rows), func(node int) string {
		if rows[node] == nil {
			return ""
		}
		return encodeRow(*rows[node], func(column uint32) uint32 { return column })
	})
}

func saveSummary(store incremental.Store, s summary) {
	encoded, _ := binary.Append(nil, binary.LittleEndian, s) // cannot fail: the size is fixed
	store.Texts(summaryTable).Set(0, string(encoded))
}

func loadSummary(store incremental.Store) (s summary, found bool) {
	_, err := binary.Decode([]byte(store.Texts(summaryTable).Get(0)), binary.LittleEndian, &s)
	return s, err == nil
}

func encodeRow(r row, number func(column uint32) uint32) string {
	if r.degree == 0 {
		return ""
	}
	b := binary.LittleEndian.AppendUint32(make([]byte, 0, 64), math.Float32bits(r.degree))
	for _, e := range r.entries {
		b = binary.LittleEndian.AppendUint32(b, number(e.column))
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(e.strength))
	}
	return string(b)
}

// decodeRow leaves out the entries whose column is none.
func decodeRow(text string, column func(number uint32) uint32) (r row) {
	word := func(at int) uint32 { return binary.LittleEndian.Uint32([]byte(text[at : at+4])) }
	if len(text) >= 4 {
		r.degree = math.Float32frombits(word(0))
	}
	for at := 4; at+8 <= len(text); at += 8 {
		if c := column(word(at)); c != none {
			r.entries = append(r.entries, entry{c, math.Float32frombits(word(at + 4))})
		}
	}
	r.sortEntries()
	return r
}

func toBits(x float64) int64 { return int64(math.Float64bits(x)) }

func fromBits(bits int64) float64 { return math.Float64frombits(uint64(bits)) }

// partialModel is the rows and columns of a stored model that an update has read. It numbers the columns its own way.
type partialModel struct {
	columns
	summary                   summary
	store                     incremental.Store
	storedRows                incremental.Table[string]
	storedSums, storedSquares incremental.Table[int64]
	rows                      map[uint32]*row
	places                    map[uint32]uint32 // stored number: column, or none if it is gone
	numbers                   []uint32          // column: stored number
}

func newPartialModel(store incremental.Store, s summary) *partialModel {
	return &partialModel{
		columns: columns{background: s.Background, penalty: s.Penalty, chanceGain: s.ChanceGain}, summary: s, store: store,
		storedRows: store.Texts(rowTable), storedSums: store.Numbers(sumTable), storedSquares: store.Numbers(squareTable),
		rows: map[uint32]*row{}, places: map[uint32]uint32{},
	}
}

func (x *partialModel) row(v uint32) *row {
	if x.rows[v] == nil {
		r := decodeRow(x.storedRows.Get(v), x.column)
		x.rows[v] = &r
	}
	return x.rows[v]
}

// column returns the column that has a stored number, or none if it is gone.
func (x *partialModel) column(number uint32) uint32 {
	c, known := x.places[number]
	if !known {
		c = none
		if sum := fromBits(x.storedSums.Get(number)); sum > 0 {
			c = x.addColumn(number, sum, fromBits(x.storedSquares.Get(number)))
		}
		x.places[number] = c
	}
	return c
}

func (x *partialModel) addColumn(number uint32, sum, squares float64) uint32 {
	x.places[number] = uint32(len(x.numbers))
	x.numbers = append(x.numbers, number)
	x.sums = append(x.sums, sum)
	x.squares = append(x.squares, squares)
	return x.places[number]
}

// save stores the given rows, and the columns that differ.
func (x *partialModel) save(nodes []uint32) {
	for _, v := range nodes {
		x.storedRows.Set(v, encodeRow(*x.rows[v], func(c uint32) uint32 { return x.numbers[c] }))
	}
	for c, number := range x.numbers {
		if sum := toBits(x.sums[c]); sum != x.storedSums.Get(number) {
			x.storedSums.Set(number, sum)
			x.storedSquares.Set(number, toBits(x.squares[c]))
		}
	}
	saveSummary(x.store, x.summary)
}
