package temporal

import (
	"cmp"
	"math"
	"math/big"
	"strconv"

	"github.com/cgdb/cgdb/internal/diag"
)

// Duration is an amount of time in three parts that do not convert into each other, since months differ in their days
// and days in their seconds. Each part has its own sign. Make one with [NewDuration].
type Duration struct {
	Months, Days, Seconds int64
	Nanos                 int64 // added to the seconds, from 0 up to a second
}

// secondsPerMonth is the average over the calendar's cycle of 400 years.
const secondsPerMonth = 2_629_746

// maxSeconds bounds each part of a duration, at about 36 billion years. Sums of a few parts then cannot overflow.
const maxSeconds = 1 << 60

// NewDuration carries whole seconds out of the nanoseconds, and refuses a duration that is too long.
func NewDuration(months, days, seconds, nanos int64) (Duration, error) {
	within := func(n, most int64) bool { return -most <= n && n <= most }
	carry, nanos := floorDivide(nanos, NanosPerSecond)
	if !within(months, maxSeconds/secondsPerMonth) || !within(days, maxSeconds/SecondsPerDay) || !within(seconds+carry, maxSeconds) {
		return Duration{}, durationOverflow()
	}
	return Duration{months, days, seconds + carry, nanos}, nil
}

func durationOverflow() error {
	return diag.New(diag.Arithmetic, "TemporalOverflow", "the duration would be longer than 36 billion years")
}

// towardsZero returns the seconds and nanoseconds with one sign.
func (d Duration) towardsZero() (seconds, nanos int64) {
	if d.Seconds < 0 && d.Nanos > 0 {
		return d.Seconds + 1, d.Nanos - NanosPerSecond
	}
	return d.Seconds, d.Nanos
}

// AverageSeconds returns the length in whole seconds, with days of 24 hours and months of the average length.
func (d Duration) AverageSeconds() int64 {
	return d.Months*secondsPerMonth + d.Days*SecondsPerDay + d.Seconds
}

// Compare orders durations by their average length, and then by their parts.
func (d Duration) Compare(other Duration) int {
	return cmp.Or(cmp.Compare(d.AverageSeconds(), other.AverageSeconds()), cmp.Compare(d.Nanos, other.Nanos),
		cmp.Compare(d.Months, other.Months), cmp.Compare(d.Days, other.Days))
}

// Plus adds part to part.
func (d Duration) Plus(other Duration) (Duration, error) {
	return NewDuration(d.Months+other.Months, d.Days+other.Days, d.Seconds+other.Seconds, d.Nanos+other.Nanos)
}

// Negated changes the sign of each part.
func (d Duration) Negated() Duration {
	carry, nanos := floorDivide(-d.Nanos, NanosPerSecond)
	return Duration{-d.Months, -d.Days, carry - d.Seconds, nanos}
}

var (
	lengthNames = []string{"years", "quarters", "months", "weeks", "days", "hours", "minutes", "seconds", "milliseconds", "microseconds", "nanoseconds"}
	lengths     = []Duration{
		{Months: 12}, {Months: 3}, {Months: 1}, {Days: 7}, {Days: 1}, {Seconds: 3600}, {Seconds: 60}, {Seconds: 1}, {Nanos: 1e6}, {Nanos: 1e3}, {Nanos: 1},
	}
)

// LengthOf returns one of a unit such as weeks.
func LengthOf(unit string) (Duration, error) {
	i, err := findName("unit of a duration", lengthNames, unit)
	return lengths[i], err
}

// Total adds up multiples of durations exactly. The zero Total is empty.
type Total struct {
	whole Duration
	exact *[3]big.Rat // months, days and seconds; only fractions and huge numbers need them
}

// Add adds d some number of times.
func (t *Total) Add(d Duration, times int64) {
	largest := max(d.Months, -d.Months, d.Days, -d.Days, d.Seconds, -d.Seconds, d.Nanos)
	if math.Abs(float64(largest)*float64(times)) < 1<<62 {
		w := t.whole
		sum, err := NewDuration(w.Months+d.Months*times, w.Days+d.Days*times, w.Seconds+d.Seconds*times, w.Nanos+d.Nanos*times)
		if err == nil {
			t.whole = sum
			return
		}
	}
	t.AddRatio(d, new(big.Rat).SetInt64(times))
}

// AddRatio adds d some number of times that need not be whole.
func (t *Total) AddRatio(d Duration, times *big.Rat) {
	exact := t.ratios()
	seconds := big.NewRat(d.Nanos, NanosPerSecond)
	seconds.Add(seconds, new(big.Rat).SetInt64(d.Seconds))
	for i, part := range [...]*big.Rat{new(big.Rat).SetInt64(d.Months), new(big.Rat).SetInt64(d.Days), seconds} {
		if part.Sign() != 0 {
			exact[i].Add(&exact[i], part.Mul(part, times))
		}
	}
}

// AddTotal adds all of another total.
func (t *Total) AddTotal(other Total) {
	t.Add(other.whole, 1)
	if other.exact != nil {
		exact := t.ratios()
		for i := range exact {
			exact[i].Add(&exact[i], &other.exact[i])
		}
	}
}

func (t *Total) ratios() *[3]big.Rat {
	if t.exact == nil {
		t.exact = new([3]big.Rat)
	}
	return t.exact
}

// Ratio returns a float as the decimal that it is spelt as, so that 0.3 seconds is not a nanosecond short.
func Ratio(f float64) (*big.Rat, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, diag.BadOption("a duration cannot be made from a number that is infinite or NaN")
	}
	ratio, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64))
	return ratio, nil
}

// Duration returns the total. A fraction of a month becomes days, at the average length of a month, and a fraction of
// a day becomes seconds. A fraction of a nanosecond is dropped.
func (t *Total) Duration() (Duration, error) {
	if t.exact == nil {
		return t.whole, nil
	}
	var all Total
	all.AddRatio(t.whole, big.NewRat(1, 1))
	all.AddTotal(Total{exact: t.exact})
	perUnit := [...]*big.Rat{big.NewRat(secondsPerMonth, SecondsPerDay), big.NewRat(SecondsPerDay, 1), big.NewRat(NanosPerSecond, 1)}
	var parts [3]int64
	var carried big.Rat
	var whole big.Int
	for i := range parts {
		carried.Add(&carried, &all.exact[i])
		if !whole.Quo(carried.Num(), carried.Denom()).IsInt64() {
			return Duration{}, durationOverflow()
		}
		parts[i] = whole.Int64()
		carried.Sub(&carried, new(big.Rat).SetInt(&whole))
		carried.Mul(&carried, perUnit[i])
	}
	return NewDuration(parts[0], parts[1], parts[2], whole.Quo(carried.Num(), carried.Denom()).Int64())
}
