package affiliation

import (
	"cmp"
	"context"
	"math"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/parallel"
)

// removal is the cheapest way to be rid of a column: merging it into another, or dropping it (into itself).
type removal struct {
	column, into uint32
	loss         float64
}

// fewestCandidates is how many columns a round judges besides twice the number that must go.
const fewestCandidates = 64

// reduce removes the columns that the objective misses least, until count are left, or at most slack more.
func (m *Model) reduce(ctx context.Context, count, slack int) error {
	candidates := cluster.Identity(len(m.sums))
	for len(m.sums) > count+slack {
		removals, err := m.removals(ctx, candidates)
		if err != nil {
			return err
		}
		into := m.plan(removals, count, slack)
		numbers := m.combine(into)
		// A round changes the losses little, so the next judges only the columns that came close.
		candidates = candidates[:0]
		for _, r := range removals {
			if into[r.column] == r.column && len(candidates) < 2*(len(m.sums)-count)+fewestCandidates {
				candidates = append(candidates, numbers[r.column])
			}
		}
		slices.Sort(candidates)
		if err := m.converge(ctx, looseTolerance); err != nil {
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
	into := cluster.Identity(len(m.sums))
	busy := alloc.Make[bool](len(m.sums))
	for rank, taken := 0, 0; rank < len(removals) && taken < excess; rank++ {
		r := removals[rank]
		if r.loss > 0 && (taken >= batch || rank >= 2*excess) {
			break
		}
		absorbed := into[r.into] == r.into && m.sums[r.into] > absorbRatio*m.sums[r.column]
		if busy[r.column] || busy[r.into] && !absorbed {
			continue
		}
		busy[r.column], busy[r.into], into[r.column] = true, true, r.into
		taken++
		if r.into == r.column {
			into[r.column] = none
		}
	}
	return into
}

// combine merges each column into the one given, or drops it if that is none, and closes the gaps.
// It returns the new number of each column that is left.
func (m *Model) combine(into []uint32) []uint32 {
	numbers, norms := alloc.Make[uint32](len(into)), alloc.Make[float64](len(into))
	var count uint32
	for c, target := range into {
		if target == uint32(c) {
			numbers[c] = count
			count++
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
			kept = append(kept, entry{numbers[target], e.strength * float32(m.sums[e.column]/norms[target])})
		}
		r.entries = kept
		r.sortEntries()
	}
	m.sums = m.sums[:count]
	return numbers
}

// removals returns the removal of each of some columns, cheapest first.
func (m *Model) removals(ctx context.Context, columns []uint32) ([]removal, error) {
	if err := m.rateArcs(ctx, m.graph); err != nil {
		return nil, err
	}
	members := transpose(m.rows, len(m.sums))
	removals := make([]removal, len(columns))
	scorers := make([]*removalScorer, m.Workers)
	err := parallel.Ranges(ctx, m.Workers, len(columns), 1+len(columns)/256, func(worker, from, to int) error {
		if scorers[worker] == nil {
			scorers[worker] = &removalScorer{
				Model: m, members: members, products: alloc.Make[float64](len(members)),
				strengths: alloc.Make[[2]float64](len(m.rows)), inPair: alloc.Make[uint8](len(m.rows)),
			}
		}
		for i := from; i < to; i++ {
			removals[i] = scorers[worker].cheapest(columns[i])
		}
		return nil
	})
	slices.SortStableFunc(removals, func(a, b removal) int { return cmp.Compare(a.loss, b.loss) })
	return removals, err
}

// removalScorer works out what removals lose. Each worker has its own.
type removalScorer struct {
	*Model
	members       []column
	products      []float64    // by column; zero between calls
	strengths     [][2]float64 // by node, in the two columns in hand; zero between calls
	inPair        []uint8      // by node, 1 if it is in either
	touched, arcs []uint32
	_             cpu.CacheLinePad
}

func (s *removalScorer) cheapest(c uint32) removal {
	best := removal{c, c, s.loss(c, c)}
	if mostSimilar := s.mostSimilar(c); mostSimilar != c {
		if loss := s.loss(c, mostSimilar); loss < best.loss {
			return removal{c, mostSimilar, loss}
		}
	}
	return best
}

// mostSimilar returns the column at the smallest angle to c, or c if none is near.
func (s *removalScorer) mostSimilar(c uint32) uint32 {
	s.touched = s.touched[:0]
	for i, u := range s.members[c].nodes {
		if s.rows[u].long() { // a hub would make all its communities look alike
			continue
		}
		for _, e := range s.rows[u].entries {
			if s.products[e.column] == 0 {
				s.touched = append(s.touched, e.column)
			}
			s.products[e.column] += s.members[c].strengths[i] * float64(e.strength)
		}
	}
	mostSimilar, nearest := c, 0.05
	for _, other := range s.touched {
		if cosine := s.products[other] / math.Sqrt(s.squares[c]*s.squares[other]); other != c && cosine > nearest {
			mostSimilar, nearest = other, cosine
		}
		s.products[other] = 0
	}
	return mostSimilar
}

// loss returns how far the objective falls, before any refitting, if a is merged into b or, if it is b, dropped.
// A merge keeps each node's expected degree.
func (s *removalScorer) loss(a, b uint32) float64 {
	sides, shares := []uint32{a}, [2]float64{}
	if a != b {
		norm := math.Hypot(s.sums[a], s.sums[b])
		sides = append(sides, b)
		shares = [2]float64{s.sums[a] / norm, s.sums[b] / norm}
	}
	var loss logSum
	var mergedSum float64
	s.touched = s.touched[:0]
	for side, c := range sides {
		loss.sum -= (s.sums[c]*s.sums[c] - s.squares[c]) / 2
		for i, u := range s.members[c].nodes {
			if s.inPair[u] == 0 {
				s.touched = append(s.touched, u)
				s.inPair[u] = 1
			}
			s.strengths[u][side] = s.members[c].strengths[i]
		}
	}
	split := func(v uint32) (first, second, merged float64) {
		first, second = s.strengths[v][0], s.strengths[v][1]
		return first, second, first*shares[0] + second*shares[1]
	}
	for _, u := range s.touched {
		first, second, merged := split(u)
		loss.sum, mergedSum = loss.sum+merged*mergedSum, mergedSum+merged
		if first*second > 0 || a == b && len(s.rows[u].entries) > 1 {
			loss.sum -= s.penalty
		}
		for _, arc := range s.arcsWithin(u) {
			v := s.graph.Targets[arc]
			otherFirst, otherSecond, otherMerged := split(v)
			background := s.backgroundRate(&s.rows[u], &s.rows[v])
			before := background + s.rates[arc]
			after := background + max(s.rates[arc]-first*otherFirst-second*otherSecond, 0) + merged*otherMerged
			loss.add(before-after, inverseChance(after)/inverseChance(before))
		}
	}
	for _, u := range s.touched {
		s.strengths[u] = [2]float64{}
		s.inPair[u] = 0
	}
	return loss.value()
}

// arcsWithin returns u's arcs to the lower nodes in hand. They are valid until the next call.
func (s *removalScorer) arcsWithin(u uint32) []uint32 {
	neighbors := s.graph.Neighbors(u)
	first := s.graph.Offsets[u]
	arcs := slices.Grow(s.arcs[:0], len(neighbors))[:len(neighbors)]
	count := 0
	if len(neighbors) > 32*len(s.touched) { // a hub
		for _, v := range s.touched {
			if at, found := slices.BinarySearch(neighbors, v); found && v < u {
				arcs[count], count = first+uint32(at), count+1
			}
		}
	} else {
		for at := 0; at < len(neighbors) && neighbors[at] < u; at++ {
			arcs[count] = first + uint32(at)
			count += int(s.inPair[neighbors[at]])
		}
	}
	s.arcs = arcs
	return arcs[:count]
}
