package affiliation

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/parallel"
)

// removal is the cheapest way to be rid of a column: merging it into another, or dropping it (into itself).
type removal struct {
	column, into uint32
	loss         float64
}

// reduce removes the columns that the objective misses least, until count are left, or at most slack more.
func (m *Model) reduce(ctx context.Context, count, slack int) error {
	for len(m.sums) > count+slack {
		removals, err := m.removals(ctx)
		if err != nil {
			return err
		}
		m.combine(m.plan(removals, count, slack))
		if err := m.converge(ctx, roughly); err != nil {
			return err
		}
	}
	return nil
}

// plan picks the removals of one round, as input for combine. Each removal changes the cost of others, so while many
// columns are to go it takes only half of them, but for those that do no harm.
func (m *Model) plan(removals []removal, count, slack int) []uint32 {
	excess := len(m.sums) - count
	batch := max((excess+1)/2, min(excess, 2+count/20+3*slack))
	into, busy := cluster.NewUnionFind(len(m.sums)), make([]bool, len(m.sums))
	for rank, taken := 0, 0; rank < len(removals) && taken < excess; rank++ {
		r := removals[rank]
		if r.loss > 0 && (taken >= batch || rank >= 2*excess) {
			break
		}
		swallowed := into[r.into] == r.into && m.sums[r.into] > dwarfing*m.sums[r.column]
		if busy[r.column] || busy[r.into] && !swallowed {
			continue
		}
		busy[r.column], busy[r.into], into[r.column] = true, true, r.into
		if taken++; r.into == r.column {
			into[r.column] = none
		}
	}
	return into
}

// combine merges each column into the one given, or drops it if that is none, and closes the gaps.
func (m *Model) combine(into []uint32) {
	numbers, norms := make([]uint32, len(into)), make([]float64, len(into))
	var count uint32
	for c, target := range into {
		if target == uint32(c) {
			numbers[c], count = count, count+1
		}
		if target != none {
			norms[target] = math.Hypot(norms[target], m.sums[c])
		}
	}
	for v := range m.rows {
		r := &m.rows[v]
		kept := r.entries[:0]
		for _, e := range r.entries {
			target := into[e.column]
			if target != e.column || norms[target] != m.sums[target] {
				m.stale[v].Store(true)
			}
			if target == none {
				continue
			}
			e = entry{numbers[target], e.strength * float32(m.sums[e.column]/norms[target])}
			if at := slices.IndexFunc(kept, func(other entry) bool { return other.column == e.column }); at >= 0 {
				kept[at].strength += e.strength
			} else {
				kept = append(kept, e)
			}
		}
		r.entries = kept
	}
	m.sums = m.sums[:count]
}

// removals returns every column's removal, cheapest first.
func (m *Model) removals(ctx context.Context) ([]removal, error) {
	if err := m.rateArcs(ctx, m.graph); err != nil {
		return nil, err
	}
	members := transpose(m.rows, len(m.sums))
	removals := make([]removal, len(members))
	judges := make([]*judge, m.Workers)
	err := parallel.For(ctx, m.Workers, len(members), func(worker, task int) error {
		if judges[worker] == nil {
			judges[worker] = &judge{m, members, make([]float64, len(members)), make([][2]float64, len(m.rows)), nil}
		}
		j, c := judges[worker], uint32(task)
		removals[c] = removal{c, c, j.loss(c, c)}
		if twin := j.twin(c); twin != c {
			if loss := j.loss(c, twin); loss < removals[c].loss {
				removals[c] = removal{c, twin, loss}
			}
		}
		return nil
	})
	slices.SortStableFunc(removals, func(a, b removal) int { return cmp.Compare(a.loss, b.loss) })
	return removals, err
}

// judge prices removals. Each worker has its own.
type judge struct {
	*Model
	members   []column
	products  []float64    // by column; zero between calls
	strengths [][2]float64 // by node, in the two columns in hand; zero between calls
	touched   []uint32
}

// twin returns the column at the smallest angle to c, or c if none is near.
func (j *judge) twin(c uint32) uint32 {
	j.touched = j.touched[:0]
	for i, u := range j.members[c].nodes {
		for _, e := range j.rows[u].entries {
			if j.products[e.column] == 0 {
				j.touched = append(j.touched, e.column)
			}
			j.products[e.column] += j.members[c].strengths[i] * float64(e.strength)
		}
	}
	twin, nearest := c, 0.05
	for _, other := range j.touched {
		if cosine := j.products[other] / math.Sqrt(j.squares[c]*j.squares[other]); other != c && cosine > nearest {
			twin, nearest = other, cosine
		}
		j.products[other] = 0
	}
	return twin
}

// loss returns how far the objective falls, before any refitting, if a is merged into b or, if it is b, dropped.
// A merge keeps each node's expected degree.
func (j *judge) loss(a, b uint32) float64 {
	sides, shares := []uint32{a}, [2]float64{}
	if a != b {
		norm := math.Hypot(j.sums[a], j.sums[b])
		sides, shares = append(sides, b), [2]float64{j.sums[a] / norm, j.sums[b] / norm}
	}
	var loss logSum
	var mergedSum float64
	j.touched = j.touched[:0]
	for side, c := range sides {
		loss.sum -= (j.sums[c]*j.sums[c] - j.squares[c]) / 2
		for i, u := range j.members[c].nodes {
			if j.strengths[u] == [2]float64{} {
				j.touched = append(j.touched, u)
			}
			j.strengths[u][side] = j.members[c].strengths[i]
		}
	}
	split := func(v uint32) (first, second, merged float64) {
		first, second = j.strengths[v][0], j.strengths[v][1]
		return first, second, first*shares[0] + second*shares[1]
	}
	for _, u := range j.touched {
		first, second, merged := split(u)
		loss.sum, mergedSum = loss.sum+merged*mergedSum, mergedSum+merged
		if first*second > 0 || a == b && len(j.rows[u].entries) > 1 {
			loss.sum -= j.price
		}
		for arc := j.graph.Offsets[u]; arc < j.graph.Offsets[u+1] && j.graph.Targets[arc] < u; arc++ {
			if v := j.graph.Targets[arc]; j.strengths[v] != [2]float64{} {
				otherFirst, otherSecond, otherMerged := split(v)
				background := j.backgroundRate(&j.rows[u], &j.rows[v])
				before := background + j.rates[arc]
				after := background + max(j.rates[arc]-first*otherFirst-second*otherSecond, 0) + merged*otherMerged
				loss.add(before-after, rarity(after)/rarity(before))
			}
		}
	}
	for _, u := range j.touched {
		j.strengths[u] = [2]float64{}
	}
	return loss.value()
}
