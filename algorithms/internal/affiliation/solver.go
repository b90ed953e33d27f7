package affiliation

import (
	"cmp"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

const (
	// maxStrength keeps a strength finite where the likelihood has no maximum, as at the hub of a star.
	maxStrength = 1000
	// minStrength is the strength below which an entry counts as zero.
	minStrength = 1e-9
)

// solver fits one row at a time, with all others held still. Each worker has its own.
type solver struct {
	*columns
	slots       []int32 // one above each column's place in coordinates, or 0
	coordinates []coordinate
	chosen      []int32 // the coordinates worth a step, in the order to take them
	ties, own   []tie   // all ties by neighbour, and the chosen ones by coordinate
	pairs       []pair  // one for each neighbour
	evidence    []evidence
	hubs        []int32 // the neighbours whose rows are long
	shared      []entry
	held        int // the number of coordinates above zero
}

// coordinate is one column, as the row in hand sees it.
type coordinate struct {
	column         uint32
	from, to       int32 // its ties in own; until those are grouped, to counts them
	strength       float64
	others         float64 // the column's sum without this row
	pull           float64 // Σ F_vc / p_uv over the neighbours; the gradient is pull − others
	curvatureBound float64 // Σ (F_vc / p_uv)², which bounds the curvature
	priority       float64 // the higher, the earlier its step
}

// tie is a neighbour's strength in a coordinate.
type tie struct {
	slot, neighbor int32
	strength       float32
}

// pair is the model's view of one edge: its probability is 1 − exp(−rate).
type pair struct{ rate, background, inverseChance float64 }

// inverseChance returns 1 / (1 − exp(−rate)), the reciprocal of an edge's probability.
func inverseChance(rate float64) float64 {
	if rate > 2 {
		return 1 / (1 - math.Exp(-rate))
	}
	square := rate * rate // the Bernoulli series, good to six digits here and far faster
	return 1/rate + 0.5 + rate*(1.0/12-square*(1.0/720-square*(1.0/30240-square*(1.0/1209600-square*(1.0/47900160)))))
}

// load gathers a row's neighbours and computes the gradient in every column that the row or any of them holds.
func (s *solver) load(own row, neighbors []row) {
	if missing := len(s.sums) - len(s.slots); missing > 0 {
		s.slots = append(s.slots, alloc.Make[int32](missing)...)
	}
	s.coordinates = s.coordinates[:0]
	s.ties = s.ties[:0]
	s.hubs = s.hubs[:0]
	s.held = len(own.entries)
	for _, e := range own.entries {
		strength := float64(e.strength)
		s.coordinates = append(s.coordinates, coordinate{column: e.column, strength: strength, others: s.sums[e.column] - strength})
		s.slots[e.column] = int32(len(s.coordinates))
	}
	s.pairs = slices.Grow(s.pairs[:0], len(neighbors))[:len(neighbors)]
	scale := s.background * float64(own.degree)
	for i := range neighbors {
		if neighbor := &neighbors[i]; neighbor.long() {
			s.hubs = append(s.hubs, int32(i))
		} else {
			s.link(int32(i), neighbor.entries, scale*float64(neighbor.degree))
		}
	}
	for _, i := range s.hubs {
		s.link(i, s.relevant(&neighbors[i]), scale*float64(neighbors[i].degree))
	}
	for i := range s.coordinates {
		c := &s.coordinates[i]
		s.slots[c.column] = 0
		c.others = max(c.others, 1.0/maxStrength)
	}
}

// link adds a neighbour's entries to the gradient.
func (s *solver) link(neighbor int32, entries []entry, background float64) {
	rate := background
	first := len(s.ties)
	coordinates, slots := s.coordinates, s.slots
	s.ties = slices.Grow(s.ties, len(entries))[:first+len(entries)]
	ties := s.ties[first:]
	for i, e := range entries {
		slot := slots[e.column] - 1
		if slot < 0 {
			slot = int32(len(coordinates))
			coordinates = append(coordinates, coordinate{})
			coordinates[slot].column, coordinates[slot].others, slots[e.column] = e.column, s.sums[e.column], slot+1
			s.coordinates = coordinates
		}
		t := &ties[i]
		t.slot, t.neighbor, t.strength = slot, neighbor, e.strength
		rate += coordinates[slot].strength * float64(e.strength)
	}
	rare := inverseChance(rate)
	s.pairs[neighbor] = pair{rate, background, rare}
	for i := range ties {
		c := &coordinates[ties[i].slot]
		pull := float64(ties[i].strength) * rare
		c.pull, c.curvatureBound, c.to = c.pull+pull, c.curvatureBound+pull*pull, c.to+1
	}
}

// relevant returns a hub's entries in the columns that are in play already. That a hub is in a community is by itself
// no reason to join it, unless there is no other to join.
func (s *solver) relevant(hub *row) []entry {
	if len(s.coordinates) == 0 {
		return hub.entries
	}
	s.shared = s.shared[:0]
	if 16*len(s.coordinates) > len(hub.entries) {
		for _, e := range hub.entries {
			if s.slots[e.column] != 0 {
				s.shared = append(s.shared, e)
			}
		}
		return s.shared
	}
	for i := range s.coordinates {
		if strength := hub.strength(s.coordinates[i].column); strength > 0 {
			s.shared = append(s.shared, entry{s.coordinates[i].column, strength})
		}
	}
	return s.shared
}

// choose picks the coordinates to step in: the row's own, weakest first, and then the most promising of the rest.
func (s *solver) choose() {
	s.chosen = s.chosen[:0]
	best := -1
	for slot := range s.coordinates {
		c := &s.coordinates[slot]
		if slot < s.held {
			c.priority = math.MaxFloat32 / (1 + c.strength*c.others)
			s.chosen = append(s.chosen, int32(slot))
			continue
		}
		if c.pull <= c.others {
			continue
		}
		// These are exact if the neighbours in the column all pull alike.
		ratio, supporters := c.pull/c.others, c.pull*c.pull/c.curvatureBound
		c.priority = supporters * (math.Log(ratio) - 1 + 1/ratio)
		if c.priority > 0.7*s.penaltyOf(supporters*(1-1/ratio)) {
			s.chosen = append(s.chosen, int32(slot))
		} else if best < 0 || c.priority > s.coordinates[best].priority {
			best = slot
		}
	}
	if len(s.chosen) == 0 && best >= 0 {
		s.chosen = append(s.chosen, int32(best))
	}
	slices.SortFunc(s.chosen, func(a, b int32) int {
		return cmp.Or(cmp.Compare(s.coordinates[b].priority, s.coordinates[a].priority), int(a-b))
	})
}

// group sorts the ties of the chosen coordinates into own.
func (s *solver) group() {
	for i := range s.coordinates {
		s.coordinates[i].from = -1
	}
	var end int32
	for _, slot := range s.chosen {
		c := &s.coordinates[slot]
		c.from, c.to, end = end, end, end+c.to
	}
	s.own = slices.Grow(s.own[:0], int(end))[:end]
	for _, t := range s.ties {
		if c := &s.coordinates[t.slot]; c.from >= 0 {
			s.own[c.to] = t
			c.to++
		}
	}
}

// fit improves a row by one projected gradient step in each chosen coordinate. It appends the new entries to dst,
// and returns roughly how much the objective rose.
func (s *solver) fit(dst []entry, own row, neighbors []row) (entries []entry, gain float64) {
	s.load(own, neighbors)
	s.choose()
	s.group()
	for i, slot := range s.chosen {
		c := &s.coordinates[slot]
		gain += s.step(c, i == len(s.chosen)-1)
		if c.strength > 0 {
			dst = append(dst, entry{c.column, float32(c.strength)})
		}
	}
	return dst, gain
}

// step follows the gradient in one coordinate, by the distance that is exact when the column alone explains its
// edges. It then projects: the strength goes to zero if it is negative or does not earn its penalty.
// After a row's last step nothing reads the inverse chances, so it leaves them stale.
func (s *solver) step(c *coordinate, last bool) (gain float64) {
	ties := s.own[c.from:c.to]
	c.pull, c.curvatureBound = 0, 0
	var curvature float64
	for _, t := range ties {
		pull := float64(t.strength) * s.pairs[t.neighbor].inverseChance
		c.pull, c.curvatureBound, curvature = c.pull+pull, c.curvatureBound+pull*pull, curvature+pull*(pull-float64(t.strength))
	}
	gradient := c.pull - c.others
	next := 0.0
	if len(ties) > 0 {
		next = min(c.strength+gradient*c.pull/(c.curvatureBound*c.others), maxStrength)
	}
	penalty := s.penaltyOf(next * c.others)
	if c.strength > 0 {
		s.held--
	}
	if s.held == 0 {
		penalty = 0 // a node's first community is free
	}
	// The curvature only grows towards zero, which bounds the present worth and mostly spares the exact sum.
	profit := c.strength*(gradient+c.strength*curvature/2) - penalty
	if next > minStrength && profit <= 0 {
		profit = s.worth(c, next) - penalty
	}
	if next <= minStrength || profit <= 0 {
		next = 0
	} else {
		s.held++
	}
	switch {
	case next == 0 && c.strength == 0:
		return 0
	case next == 0:
		gain = 1
	case c.strength == 0:
		gain = profit
	default:
		gain = gradient * (next - c.strength) / 2
	}
	for _, t := range ties {
		p := &s.pairs[t.neighbor]
		p.rate = max(p.rate+(next-c.strength)*float64(t.strength), p.background)
		if !last {
			p.inverseChance = inverseChance(p.rate)
		}
	}
	c.strength = next
	return gain
}

// worth returns how much higher the log-likelihood is with a coordinate at some strength than at zero.
func (s *solver) worth(c *coordinate, strength float64) float64 {
	worth := logSum{sum: -strength * c.others}
	for _, t := range s.own[c.from:c.to] {
		p := &s.pairs[t.neighbor]
		added := strength * float64(t.strength)
		without := max(p.rate-c.strength*float64(t.strength), p.background)
		worth.add(added, inverseChance(without)/inverseChance(without+added))
	}
	return worth.value()
}

// noise returns how many of the row's edges are put down to the background.
func (s *solver) noise() float32 {
	var edges float64
	for _, p := range s.pairs {
		edges += p.background / p.rate
	}
	return float32(edges)
}

// penaltyOf returns the penalty of an entry that is expected to make some edges. It is meant for stray edges, so it falls
// as they grow many: in a dense graph, faint entries of many edges are how columns find their way.
func (c *columns) penaltyOf(edges float64) float64 { return c.penalty * 4 / max(edges*edges, 4) }
