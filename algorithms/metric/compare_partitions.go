package metric

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// comparePartitions fills in all but ONMI and F1.
func (t table) comparePartitions(ctx context.Context, concurrency int) (Comparison, error) {
	if len(t.cells) == len(t.covers[0]) && len(t.cells) == len(t.covers[1]) {
		return Comparison{NMI: 1, AMI: 1, ARI: 1, Omega: 1}, nil // which settles every case of 0/0
	}
	pairs := func(count int) float64 { return float64(count) * float64(count-1) / 2 }
	var entropies, joint, pairsInBoth float64
	var pairsIn [2]float64
	for side, cover := range t.covers {
		for _, members := range cover {
			entropies, pairsIn[side] = entropies+t.entropy(len(members)), pairsIn[side]+pairs(len(members))
		}
	}
	for _, c := range t.cells {
		joint, pairsInBoth = joint+t.entropy(int(c.shared)), pairsInBoth+pairs(int(c.shared))
	}
	information := max(entropies-joint, 0)
	pairsByChance := pairsIn[0] * pairsIn[1] / pairs(t.n)
	byChance, err := t.expectedInformation(ctx, concurrency)
	ari := (pairsInBoth - pairsByChance) / ((pairsIn[0]+pairsIn[1])/2 - pairsByChance)
	return Comparison{
		NMI: 2 * information / entropies, AMI: (information - byChance) / (entropies/2 - byChance),
		ARI: ari, Omega: ari, VI: entropies - 2*information,
	}, err
}

// expectedInformation returns the mean mutual information of two random partitions with the table's sizes (Vinh, Epps
// and Bailey, 2010). It works on distinct sizes, of which there are at most √(2n).
func (t table) expectedInformation(ctx context.Context, concurrency int) (float64, error) {
	var sizes [2][]int
	var counts [2][]float64
	for side, cover := range t.covers {
		bySize := map[int]float64{}
		for _, members := range cover {
			bySize[len(members)]++
		}
		sizes[side] = slices.Sorted(maps.Keys(bySize))
		for _, size := range sizes[side] {
			counts[side] = append(counts[side], bySize[size])
		}
	}
	logs := alloc.Make[float64](min(slices.Max(sizes[0]), slices.Max(sizes[1])) + 1)
	for x := 1; x < len(logs); x++ {
		logs[x] = math.Log(float64(x))
	}
	rows := alloc.Make[float64](len(sizes[0]))
	err := parallel.For(ctx, parallel.Workers(concurrency), len(rows), func(_, i int) error {
		sum := 0.0
		for j, b := range sizes[1] {
			sum += counts[1][j] * expectedTerm(sizes[0][i], b, t.n, logs)
		}
		rows[i] = counts[0][i] * sum
		return nil
	})
	total := 0.0
	for _, row := range rows {
		total += row
	}
	return total / float64(t.n), err
}

// expectedTerm returns the mean of x·ln(nx/ab), where x is the overlap of random sets of a and b nodes out of n.
// It goes outwards from the likeliest x, each chance following from the last, until they no longer count.
func expectedTerm(a, b, n int, logs []float64) float64 {
	const negligible = 1e-15
	logMean := math.Log(float64(a) * float64(b) / float64(n))
	mode := int(int64(a+1) * int64(b+1) / int64(n+2))
	term := func(x int) float64 { return float64(x) * (logs[x] - logMean) }
	rise := func(x int) float64 { return float64(a-x) * float64(b-x) / (float64(x+1) * float64(n-a-b+x+1)) }
	sum, chances := term(mode), 1.0
	for x, chance := mode, 1.0; x < min(a, b) && chance > negligible; x++ {
		chance *= rise(x)
		sum, chances = sum+chance*term(x+1), chances+chance
	}
	for x, chance := mode, 1.0; x > max(0, a+b-n) && chance > negligible; x-- {
		chance /= rise(x - 1)
		sum, chances = sum+chance*term(x-1), chances+chance
	}
	return sum / chances
}
