package percolate

import "github.com/cgdb/cgdb/algorithms/internal/clique"

// A summit is a k-clique in which no node can give way to one of an earlier row. Such swaps lead from any k-clique to a
// summit of its community. A dense block has few summits, since most of its cliques differ by just such swaps.

// climb is a clique under construction, with the nodes that still matter to it.
type climb struct {
	members    clique.Set
	candidates clique.Set // may join it
	passed     clique.Set // are linked to all of it, but may not join
	rivals     clique.Set // could take the place of one later member

	branches, scratch clique.Set
}

// seedSummits starts a basin at every summit.
func (f *flood) seedSummits() {
	f.climbs = make([]climb, f.k+1)
	for i := range f.climbs {
		f.climbs[i] = climb{f.newSet(), f.newSet(), f.newSet(), f.newSet(), f.newSet(), f.newSet()}
	}
	f.climbs[0].candidates.Fill(len(f.nodes))
	f.extend(0, len(f.nodes))
}

// seedAround starts basins at the summits among some rows and one more, which never gives way. It reports whether there are any.
func (f *flood) seedAround(row int, among clique.Set) bool {
	first := &f.climbs[1]
	clear(first.members)
	clear(first.passed)
	clear(first.rivals)
	first.members.Add(row)
	return f.extend(1, first.candidates.Intersect(f.Row(row), among))
}

// extend seeds the summits that the clique of a size can become, given its number of candidates. It may seed a few
// other k-cliques too.
func (f *flood) extend(size, count int) (found bool) {
	now := &f.climbs[size]
	if size == f.k {
		if found = now.rivals.First() < 0; found {
			f.seed(now.members)
		}
		return found
	}
	lacking := f.k - size
	if count < lacking || !f.spend(2*count*f.Words, 0) || f.Colorable(now.candidates, now.branches, now.scratch, lacking-1) {
		return false
	}
	copy(now.branches, now.candidates)
	now.branches.Subtract(f.Row(f.pivot(now)))
	next := &f.climbs[size+1]
	for row := range now.branches.All {
		now.candidates.Remove(row)
		for w, linked := range f.Row(row) {
			earlier := uint64(1)<<min(max(row-64*w, 0), 64) - 1
			next.members[w] = now.members[w]
			next.passed[w] = now.passed[w] & linked
			next.rivals[w] = now.rivals[w]&linked | (now.passed[w]|now.candidates[w])&^linked&earlier
		}
		next.members.Add(row)
		found = f.extend(size+1, next.candidates.Intersect(now.candidates, f.Row(row))) || found
		now.passed.Add(row)
	}
	return found
}

// pivot returns a node to which some candidate of each summit is not linked, with as few such candidates as it can. Any
// rival will do, and so will the first candidate or a passed node before it, since a later member would give way to those.
func (f *flood) pivot(now *climb) int {
	first := now.candidates.First()
	pivot, most := first, now.scratch.Intersect(now.candidates, f.Row(first))
	consider := func(rows clique.Set, limit int) {
		for row := range rows.All {
			if row >= limit {
				return
			}
			if linked := now.scratch.Intersect(now.candidates, f.Row(row)); linked > most {
				pivot, most = row, linked
			}
		}
	}
	consider(now.rivals, len(f.nodes))
	consider(now.passed, first)
	return pivot
}
