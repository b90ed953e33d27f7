package bicover

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/sorted"
)

// growingRounds bounds the rounds in which a block may take in nodes, as they need not settle. Later ones only drop nodes.
const growingRounds = 4

// widen makes each side of a biclique in turn the nodes that are linked to enough of the other, until neither changes.
// At a density of 1 that gives a maximal biclique. The result is empty if the seed drops out, or else every seed would
// wander to the same block of hubs.
func (s *search) widen(b Block, seed uint32) Block {
	for round := 0; ; round++ {
		rows := s.linkedTo(b.Items, s.items.Links)
		if round >= growingRounds {
			rows = sorted.Common(rows, b.Rows)
		}
		items := s.linkedTo(rows, s.rows.Links)
		if round >= growingRounds {
			items = sorted.Common(items, b.Items)
		}
		if !sorted.Contains(items, seed) {
			return Block{}
		}
		settled := slices.Equal(items, b.Items)
		b = Block{Rows: rows, Items: items}
		if settled {
			break
		}
	}
	s.eachLink(b, func(covered *bool) {
		b.Links++
		if !*covered {
			b.Gain++
		}
	})
	return b
}

// linkedTo returns, in increasing order, the nodes that are linked to enough of some members. It leaves out those
// whose only links to them are to hubs.
func (s *search) linkedTo(members []uint32, links cluster.Cover) []uint32 {
	const (
		rounding   = 1e-9
		searchCost = 8  // of a binary search, in entries read
		hubRatio   = 16 // of a hub's list to the shortest
	)
	needed := int(math.Ceil(s.density*float64(len(members)) - rounding))
	members = slices.Clone(members)
	slices.SortFunc(members, func(u, v uint32) int { return len(links[u]) - len(links[v]) })
	met := s.met[:0]
	for i, member := range members {
		// A node that is in none of the short lists cannot be in enough, so a hub's list need only be searched.
		tooLate := len(members)-i < needed || len(links[member]) > hubRatio*len(links[members[0]])
		if tooLate {
			met = s.dropBelow(met, needed-(len(members)-i))
		}
		if tooLate && len(links[member]) > searchCost*len(met) {
			for _, v := range met {
				if sorted.Contains(links[member], v) {
					s.counts[v]++
				}
			}
			continue
		}
		for _, v := range links[member] {
			if s.counts[v] > 0 {
				s.counts[v]++
			} else if !tooLate {
				s.counts[v] = 1
				met = append(met, v)
			}
		}
	}
	s.met = s.dropBelow(met, needed)
	for _, v := range s.met {
		s.counts[v] = 0
	}
	slices.Sort(s.met)
	return slices.Clone(s.met)
}

// dropBelow removes the nodes with a lower count from a list, and clears their counts.
func (s *search) dropBelow(nodes []uint32, least int) []uint32 {
	return slices.DeleteFunc(nodes, func(v uint32) bool {
		if int(s.counts[v]) < least {
			s.counts[v] = 0
		}
		return s.counts[v] == 0
	})
}
