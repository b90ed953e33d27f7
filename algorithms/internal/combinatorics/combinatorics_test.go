package combinatorics

import (
	"math"
	"testing"
)

func near(t *testing.T, got, want, tolerance float64, what ...any) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%v: got %v, want %v", what, got, want)
	}
}

func TestFactorialsAndBinomials(t *testing.T) {
	sum := 0.0
	for n, got := range LogFactorials(1000) {
		sum += math.Log(float64(max(n, 1)))
		near(t, got, sum, 1e-10, n)
	}
	near(t, LogBinomial(52, 5), math.Log(2598960), 1e-12, "hands of cards")
	near(t, LogMultisets(3, 4), math.Log(15), 1e-12, "four things in three bins")
	near(t, LogMultisets(1, 9)+LogMultisets(9, 0)+LogMultisets(0, 0), 0, 0, "one way")
}

// listed counts the partitions of m into at most n parts, none above largest.
func listed(m, n, largest int) (count float64) {
	if m == 0 {
		return 1
	}
	for part := 1; n > 0 && part <= min(m, largest); part++ {
		count += listed(m-part, n-1, part)
	}
	return count
}

func TestPartitionsMatchAListOfThem(t *testing.T) {
	var terms []Restricted
	total := 0.0
	for m := range 25 {
		for n := 1; n < 28; n++ {
			want := math.Log(listed(m, n, m))
			near(t, LogPartitions(m, n), want, 1e-12, m, n)
			terms, total = append(terms, Restricted{m, n}), total+want
		}
	}
	near(t, SumLogPartitions(terms), total, 1e-9, "the sum")
}

func TestTheQuickFormIsNearTheExactOne(t *testing.T) {
	for _, m := range []int{255, 256, 300, 1000, 4000, 50_000, 3_000_000} {
		for n := 1; n < 2*m; n += 1 + n {
			near(t, LogPartitions(m, n), SumLogPartitions([]Restricted{{m, n}}), 0.15, m, n)
		}
	}
}

func TestLargePartitionsMatchGraphTool(t *testing.T) {
	for term, want := range map[Restricted]float64{
		{10001, 500}: 245.25462609559906, {20000, 11}: 66.42540462503034, {20000, 12}: 71.48431133415308,
		{20000, 20000}: 350.9207847888535, {1000000, 32}: 268.64425144736765, {1000000, 50000}: 2549.34854926031,
	} {
		near(t, SumLogPartitions([]Restricted{term}), want, 1e-3, term) // graph-tool stops its iteration sooner
	}
}
