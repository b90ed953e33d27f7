package bicover

import (
	"slices"

	"github.com/cgdb/cgdb/internal/sorted"
)

// A tally counts the present rows that have an item, and those whose link to it is not yet covered.
type tally struct{ rows, fresh int32 }

// core returns a biclique that holds the seed. It starts from the rows whose links to the seed are not yet covered,
// and again and again keeps those that have the item with the most such links. The best step wins.
func (s *search) core(seed uint32, fewestRows, fewestItems int) (best Block) {
	var rows, items []uint32
	s.met = s.met[:0]
	for _, row := range s.items.Links[seed] {
		if i, _ := slices.BinarySearch(s.rows.Links[row], seed); !s.covered[row][i] {
			rows = append(rows, row)
			s.count(row, 1)
		}
	}
	open := slices.Clone(s.met) // the items that some of the rows have, but not all
	for len(rows) >= fewestRows {
		var next uint32
		var most tally
		kept := open[:0]
		for _, item := range open {
			switch t := s.tallies[item]; {
			case int(t.rows) == len(rows):
				items = append(items, item)
			case int(t.rows) >= fewestRows:
				kept = append(kept, item)
				if t.fresh > most.fresh || t.fresh == most.fresh && t.rows > most.rows {
					next, most = item, t
				}
			}
		}
		open = kept
		gain := 0
		for _, item := range items {
			gain += int(s.tallies[item].fresh)
		}
		if gain > best.Gain && len(items) >= fewestItems {
			best = Block{Rows: append(best.Rows[:0], rows...), Items: items, Links: len(rows) * len(items), Gain: gain}
		}
		if len(open) == 0 {
			break
		}
		rows = slices.DeleteFunc(rows, func(row uint32) bool {
			lacks := !sorted.Contains(s.rows.Links[row], next)
			if lacks {
				s.count(row, -1)
			}
			return lacks
		})
	}
	for _, item := range s.met {
		s.tallies[item] = tally{}
	}
	slices.Sort(best.Items)
	return best
}

// count adds a row to the tallies, or with a sign of -1 takes it out.
func (s *search) count(row uint32, sign int32) {
	covered := s.covered[row]
	for i, item := range s.rows.Links[row] {
		t := &s.tallies[item]
		if t.rows == 0 {
			s.met = append(s.met, item)
		}
		t.rows += sign
		if !covered[i] {
			t.fresh += sign
		}
	}
}
