package value

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/cgdb/cgdb/internal/temporal"
)

func TestMomentsOfAnyEraKeepTheirPartsAndOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (temporal.Moment, *big.Int) {
		reach := []int64{2, 110_000, 365e9}[random.IntN(3)]
		m := temporal.Moment{Kind: temporal.DateTime, Day: random.Int64N(2*reach) - reach, Clock: random.Int64N(temporal.NanosPerDay)}
		m.Zone.Offset = random.Int32N(2*temporal.MaxOffset+1) - temporal.MaxOffset
		seconds, nanos := m.Epoch()
		instant := new(big.Int).Mul(big.NewInt(seconds), big.NewInt(1e9))
		return m, instant.Add(instant, big.NewInt(nanos))
	}
	for range 20000 {
		a, x := draw()
		b, y := draw()
		if got := Moment(a).Moment(); got != a {
			t.Fatalf("%s comes back as %s", a, got)
		}
		if order := Order(Moment(a), Moment(b)); order != x.Cmp(y) || order < 0 && OrderPrefix(Moment(a)) > OrderPrefix(Moment(b)) {
			t.Fatalf("%s and %s are in the wrong order", a, b)
		}
		column, wall := Column{Values: []Value{Moment(a)}}, []int64{0}
		column.Pack()
		if column.WallTimes(wall) && wall[0] != a.Day*temporal.NanosPerDay+a.Clock {
			t.Fatalf("%s is at %d on the wall clock", a, wall[0])
		}
	}
}

func TestUsualTimesTakeNoMemoryOfTheirOwn(t *testing.T) {
	for text, kind := range map[string]Kind{
		"9999-12-31T23:59:59.999999999[Asia/Tokyo]": KindDateTime, "0001-01-01T00:00": KindLocalDateTime, "P2000Y400DT100000H0.5S": KindDuration,
	} {
		allocations := testing.AllocsPerRun(3, func() {
			if v, err := ParseTemporal(kind, text); err != nil || !v.IsFlat() {
				t.Errorf("%s gives %s, %v", text, v, err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s allocates", text)
		}
	}
}
