package function

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// exactSum adds up numbers in twice their precision, so that the order of the rows, which a parallel scan changes,
// does not show in the result.
type exactSum struct {
	count        int64
	high         int64 // with low, the 128-bit sum of the integers
	low          uint64
	floats, dust float64 // the sum of the floats, and what rounding took from it
	hasFloat     bool
}

func (t *exactSum) addInteger(high int64, low uint64) {
	var carry uint64
	t.low, carry = bits.Add64(t.low, low, 0)
	t.high += high + int64(carry)
}

// addFloat is Knuth's two-sum.
func (t *exactSum) addFloat(x float64) {
	sum := t.floats + x
	absorbed := sum - t.floats
	t.dust += (t.floats - (sum - absorbed)) + (x - absorbed)
	t.floats = sum
}

func (t *exactSum) fitsInteger() bool { return t.high == int64(t.low)>>63 }

func (t *exactSum) float() float64 {
	if t.fitsInteger() {
		t.addFloat(float64(int64(t.low)))
	} else {
		t.addFloat(math.Ldexp(float64(t.high), 64) + float64(t.low))
	}
	if math.IsInf(t.floats, 0) {
		return t.floats
	}
	return t.floats + t.dust
}

// summer is sum or avg.
type summer struct {
	groups[exactSum]
	durations groups[durationSum]
	name      string
	mean      bool
}

type durationSum struct {
	temporal.Total
	count int64
}

func (s *summer) Add(group int, v, _ value.Value) error {
	t := s.at(group)
	switch v.Kind() {
	case value.KindInt:
		t.addInteger(v.Int()>>63, v.Bits())
	case value.KindFloat:
		t.addFloat(v.Float())
		t.hasFloat = true
	case value.KindDuration:
		sum := s.durations.at(group)
		sum.Add(v.Duration(), 1)
		sum.count++
		return nil
	case value.KindNull:
		return nil
	default:
		return badArgument(s.name, quantity, v)
	}
	t.count++
	return nil
}

func (s *summer) AddColumn(groups []int32, column *value.Column) bool {
	if column.Kind != value.KindInt && column.Kind != value.KindFloat {
		return false
	}
	for row, word := range column.Words {
		t := s.at(int(groups[row]))
		t.count++
		if column.Kind == value.KindInt {
			t.addInteger(int64(word)>>63, word)
		} else {
			t.addFloat(math.Float64frombits(word))
			t.hasFloat = true
		}
	}
	return true
}

func (s *summer) Merge(into []int32, other Aggregator) {
	for i, more := range statesIn[exactSum](other, len(into)) {
		t := s.at(int(into[i]))
		t.addInteger(more.high, more.low)
		t.addFloat(more.floats)
		t.dust += more.dust
		t.count += more.count
		t.hasFloat = t.hasFloat || more.hasFloat
	}
	for i, more := range other.(*summer).durations.first(len(into)) {
		sum := s.durations.at(int(into[i]))
		sum.AddTotal(more.Total)
		sum.count += more.count
	}
}

func (s *summer) Result(group int) (value.Value, error) {
	t, durations := s.get(group), s.durations.get(group)
	switch {
	case durations.count > 0 && t.count > 0:
		return value.Null, diag.New(diag.Type, "InvalidArgumentValue", "%s() cannot add durations to numbers", s.name)
	case durations.count > 0:
		return durations.result(s.mean)
	case s.mean && t.count == 0:
		return value.Null, nil
	case s.mean:
		return value.Float(t.float() / float64(t.count)), nil
	case t.hasFloat:
		return value.Float(t.float()), nil
	case t.fitsInteger():
		return value.Int(int64(t.low)), nil
	}
	return value.Null, diag.New(diag.Arithmetic, "IntegerOverflow", "the sum does not fit in a 64-bit integer")
}

func (s durationSum) result(mean bool) (value.Value, error) {
	sum, err := s.Duration()
	if err != nil || !mean {
		return value.Duration(sum), err
	}
	return scaled(sum, big.NewRat(1, s.count))
}

// moments holds the count, the mean and the sum of squared distances from it.
type moments struct{ count, mean, squares float64 }

// add is the pairwise update of Chan, Golub and LeVeque, which is stable where the mean is large.
func (m *moments) add(more moments) {
	if more.count == 0 {
		return
	}
	gap, share := more.mean-m.mean, more.count/(m.count+more.count)
	m.squares += more.squares + gap*m.count*share*gap
	m.mean += gap * share
	m.count += more.count
}

// deviation is the standard deviation.
type deviation struct {
	groups[moments]
	name string
	lost float64 // degrees of freedom: 1 for a sample, 0 for a population
}

func (d *deviation) Add(group int, v, _ value.Value) error {
	if !v.IsNumber() {
		return unlessNull(d.name, v)
	}
	d.at(group).add(moments{count: 1, mean: v.Float()})
	return nil
}

func (d *deviation) Merge(into []int32, other Aggregator) {
	for i, more := range statesIn[moments](other, len(into)) {
		d.at(int(into[i])).add(more)
	}
}

func (d *deviation) Result(group int) (value.Value, error) {
	m := d.get(group)
	if m.count < 2 {
		return value.Float(0), nil
	}
	return value.Float(math.Sqrt(m.squares / (m.count - d.lost))), nil
}
