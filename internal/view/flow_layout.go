package view

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The bands fill this range of heights.
const flowTop, flowBottom = headingHeight + 12, 640.0

// untangle orders each column so that few members' ribbons cross. It sorts the bands by the mean place of their
// neighbours, sweeping each way in turn (Sugiyama, Tagawa and Toda, 1981), and then swaps any two while that helps.
func (f *flow) untangle() {
	const sweeps = 12
	best, fewest := f.columns, math.Inf(1)
	for sweep := range sweeps {
		columns := slices.All(f.columns)
		if sweep%2 == 1 {
			columns = slices.Backward(f.columns)
		}
		for _, column := range columns {
			sortByNeighbours(column, sweep%2 == 0)
		}
		for swapped := true; swapped; {
			swapped = false
			for _, column := range f.columns {
				swapped = swapNeighbours(column) || swapped
			}
		}
		if crossings := f.crossings(); crossings < fewest {
			best, fewest = nil, crossings
			for _, column := range f.columns {
				best = append(best, slices.Clone(column))
			}
		}
	}
	f.columns = best
	for _, column := range f.columns {
		rerank(column)
	}
}

func rerank(column []*band) {
	for rank, b := range column {
		b.rank = rank
	}
}

// other returns the band at the far end of a ribbon.
func (r *ribbon) other(near *band) *band {
	if r.from == near {
		return r.to
	}
	return r.from
}

// sortByNeighbours looks to the column before, or to the one after. A band with no ribbon that way keeps its place.
func sortByNeighbours(column []*band, before bool) {
	places := map[*band]float64{}
	for _, b := range column {
		ribbons := b.out
		if before {
			ribbons = b.in
		}
		sum, weight := float64(b.rank), 1.0
		for i, r := range ribbons {
			if i == 0 {
				sum, weight = 0, 0
			}
			pull := float64(r.Nodes) * float64(r.Nodes) // so that a band follows its main ribbon, and does not fall between two
			sum, weight = sum+pull*float64(r.other(b).rank), weight+pull
		}
		places[b] = sum / weight
	}
	slices.SortStableFunc(column, func(a, b *band) int { return cmp.Compare(places[a], places[b]) })
	rerank(column)
}

func swapNeighbours(column []*band) (swapped bool) {
	for i := 1; i < len(column); i++ {
		if crossed(column[i], column[i-1]) < crossed(column[i-1], column[i]) {
			column[i-1], column[i], swapped = column[i], column[i-1], true
		}
	}
	rerank(column)
	return swapped
}

// crossed counts the pairs of members whose ribbons cross while one band is above another.
func crossed(upper, lower *band) (pairs int) {
	for _, side := range [][2][]*ribbon{{upper.in, lower.in}, {upper.out, lower.out}} {
		for _, a := range side[0] {
			for _, b := range side[1] {
				if a.other(upper).rank > b.other(lower).rank {
					pairs += a.Nodes * b.Nodes
				}
			}
		}
	}
	return pairs
}

func (f *flow) crossings() (pairs float64) {
	for _, column := range f.columns {
		for i, upper := range column {
			for _, lower := range column[i+1:] {
				pairs += float64(crossed(upper, lower)) / 2 // each is seen from both of its ends
			}
		}
	}
	return pairs
}

func members(column []*band) (sum int) {
	for _, b := range column {
		sum += b.size
	}
	return sum
}

// place stacks each column about the middle, on one scale, and each band's ribbons in the order of their far ends.
func (f *flow) place() {
	const gap, tallestMember = 9, keyPitch
	f.scale = tallestMember
	for _, column := range f.columns {
		f.scale = min(f.scale, (flowBottom-flowTop-gap*float64(len(column)-1))/float64(members(column)))
	}
	for _, column := range f.columns {
		y := (flowTop + flowBottom - f.scale*float64(members(column)) - gap*float64(len(column)-1)) / 2
		for _, b := range column {
			b.top = y
			y += f.scale*float64(b.size) + gap
			byFarEnd := func(r, s *ribbon) int { return r.other(b).rank - s.other(b).rank }
			slices.SortFunc(b.in, byFarEnd)
			slices.SortFunc(b.out, byFarEnd)
			in, out := b.top, b.top
			for _, r := range b.in {
				r.toTop, in = in, in+f.scale*r.In
			}
			for _, r := range b.out {
				r.fromTop, out = out, out+f.scale*r.Out
			}
		}
	}
}

// colourBands gives each community one colour for good. The largest of the last column have those of a picture of the
// network. Each other takes the colour that it is least likely to be mistaken for.
func (f *flow) colourBands() {
	totals, likeness := map[int64]int{}, map[[2]int64]float64{}
	liken := func(a, b *band, by float64) {
		likeness[[2]int64{a.id, b.id}] += by
		likeness[[2]int64{b.id, a.id}] += by
	}
	for _, column := range f.columns {
		for i, b := range column {
			totals[b.id] += b.size
			for _, lower := range column[i+1:] {
				liken(b, lower, float64(min(b.size, lower.size))/float64(lower.rank-b.rank))
			}
			for _, r := range b.out {
				liken(b, r.to, 4*r.Out)
			}
		}
	}
	ids, chosen := slices.Collect(maps.Keys(totals)), map[int64]int{}
	order := largestOf(ids, f.Versions[len(f.Versions)-1].Sizes, len(palette))
	if f.Only != nil {
		order = []int64{*f.Only}
	}
	for i, id := range order {
		chosen[id] = i
	}
	for _, id := range largestOf(ids, totals, len(ids)) {
		if _, done := chosen[id]; done {
			continue
		}
		risks := make([]float64, len(palette))
		for _, other := range order {
			risks[chosen[other]] += likeness[[2]int64{id, other}] + 1e-3 // and else the least used
		}
		if f.Only != nil {
			risks[0] = math.Inf(1)
		}
		chosen[id], order = slices.Index(risks, slices.Min(risks)), append(order, id)
	}
	for _, column := range f.columns {
		for _, b := range column {
			b.colour = palette[chosen[b.id]]
		}
	}
}
