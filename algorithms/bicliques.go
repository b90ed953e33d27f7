package algorithms

import (
	"cmp"
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/adjacency"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/sorted"
)

// BicliquesOptions are the options of [Bicliques].
type BicliquesOptions struct {
	Common
	// Left marks the nodes of the left side, and edges within a side are then ignored. If it is nil, the edges of a
	// directed graph run from left to right, and in an undirected graph any node may be on either side.
	Left []bool
	// MinLeft and MinRight leave out bicliques with fewer nodes on that side. Neither side is ever empty.
	MinLeft, MinRight int
}

// Bicliques calls visit once with each maximal biclique: two sets, each in increasing order, with every node of one
// linked to every node of the other. It stops at visit's first error. The slices are valid only during the call.
// Weights and loops are ignored.
//
// There may be exponentially many, so they are not kept, and the time for each is polynomial. The search is that for
// closed item sets (LCM: Uno, Kiyomi and Arimura, 2004). One that would outgrow Memory fails.
func Bicliques(ctx context.Context, g *graph.Graph, o BicliquesOptions, visit func(left, right []uint32) error) error {
	rights, lefts, err := adjacency.Sides(g, o.Left)
	if err != nil {
		return err
	}
	minLeft := max(o.MinLeft, 1)
	minRight := max(o.MinRight, 1)
	twoWay := o.Left == nil && !g.Directed()
	s := &bicliqueSearch{Common: o.Common, minRows: minLeft, minItems: minRight, counts: alloc.Make[uint32](g.N())}
	s.visit = func(left, right []uint32) error {
		if !twoWay || len(right) < minLeft || len(left) < minRight {
			return visit(left, right)
		}
		// It is found both ways round. Keeping the earlier find means that no long search passes without a visit.
		if order := rarestFirst(lefts); order(slices.MinFunc(right, order), slices.MinFunc(left, order)) < 0 {
			return visit(right, left)
		}
		return nil
	}
	if adjacency.PairsWithin(rights) > adjacency.PairsWithin(lefts) { // a row is read once for each of its items, so short rows are better
		lefts, s.minRows, s.minItems = rights, minRight, minLeft
		s.visit = func(rows, items []uint32) error { return visit(items, rows) }
	}
	return s.grow(ctx, s.rank(lefts), 0, 0)
}

// bicliqueSearch calls the nodes of one side rows, and those of the other, which it knows by rank, items.
type bicliqueSearch struct {
	Common
	minRows, minItems int
	visit             func(rows, items []uint32) error
	nodeOf            []uint32 // by rank
	chosen            []uint32 // the nodes of the items that all the present rows have
	counts            []uint32 // by item; 0 between uses
	levels            []*bicliqueLevel
	held              int64 // the bytes in levels
	left, right       []uint32
}

// bicliqueRow is a node and those of its items that may still matter.
type bicliqueRow struct {
	node  uint32
	items []uint32
}

// bicliqueLevel is the room for one depth of the search.
type bicliqueLevel struct {
	met        []uint32 // the items in the rows
	rows       []bicliqueRow
	items      []uint32 // backs rows
	candidates []uint32 // the items to branch on
	ends       []uint32 // where each candidate's stretch of holders ends
	holders    []uint32 // places in rows
	branch     []bicliqueRow
}

func (l *bicliqueLevel) bytes() int64 {
	return int64(4*(cap(l.met)+cap(l.items)+cap(l.candidates)+cap(l.ends)+cap(l.holders)) + 32*(cap(l.rows)+cap(l.branch)))
}

func rarestFirst(rowsOf cluster.Cover) func(u, v uint32) int {
	return func(u, v uint32) int { return cmp.Or(len(rowsOf[u])-len(rowsOf[v]), cmp.Compare(u, v)) }
}

// rank numbers the items from the rarest, which keeps the branches small, and returns the rows.
func (s *bicliqueSearch) rank(rowsOf cluster.Cover) (rows []bicliqueRow) {
	for v, holders := range rowsOf {
		if len(holders) >= s.minRows {
			s.nodeOf = append(s.nodeOf, uint32(v))
		}
	}
	slices.SortFunc(s.nodeOf, rarestFirst(rowsOf))
	byRank := make(cluster.Cover, len(s.nodeOf))
	for rank, v := range s.nodeOf {
		byRank[rank] = rowsOf[v]
	}
	rows = alloc.Make[bicliqueRow](len(rowsOf))[:0]
	for v, items := range byRank.Memberships(len(rowsOf)) {
		if len(items) >= s.minItems {
			rows = append(rows, bicliqueRow{uint32(v), items})
		}
	}
	return rows
}

// grow visits the biclique of some rows, and those below it that add items from first on. If all the rows have an
// earlier item, the branch of that item finds them instead.
func (s *bicliqueSearch) grow(ctx context.Context, rows []bicliqueRow, first uint32, depth int) error {
	if err := ctx.Err(); err != nil || len(rows) < s.minRows {
		return err
	}
	if _, shared := sharedItemBefore(rows, first); shared {
		return nil
	}
	s.trimHubs(rows, first)
	if depth == len(s.levels) {
		s.levels = append(s.levels, &bicliqueLevel{})
	}
	l := s.levels[depth]
	inherited := len(s.chosen)
	s.held -= l.bytes()
	fresh := s.count(l, rows, first)
	if fresh && len(l.candidates) > 0 {
		s.distribute(l, rows)
	}
	for _, item := range l.met {
		s.counts[item] = 0
	}
	s.held += l.bytes()
	if s.held > s.memory() {
		return outOfMemory("the search for bicliques", s.memory())
	}
	if fresh && len(s.chosen) >= s.minItems {
		if err := s.emit(rows); err != nil {
			return err
		}
	}
	for i, from := 0, uint32(0); fresh && i < len(l.candidates); i, from = i+1, l.ends[i] {
		if depth == 0 && i%256 == 0 {
			s.report("searching", i, len(l.candidates))
		}
		l.branch = l.branch[:0]
		for _, place := range l.holders[from:l.ends[i]] {
			if row := l.rows[place]; len(s.chosen)+len(row.items) >= s.minItems {
				l.branch = append(l.branch, row)
			}
		}
		if err := s.grow(ctx, l.branch, l.candidates[i], depth+1); err != nil {
			return err
		}
	}
	s.chosen = s.chosen[:inherited]
	return nil
}

// sharedItemBefore returns an item below first that all the rows have. It searches rather than reads them, as the
// long rows of two hubs meet again in the branch of every item that they share.
func sharedItemBefore(rows []bicliqueRow, first uint32) (item uint32, shared bool) {
	items := slices.MinFunc(rows, shorterRow).items
	earlier, _ := slices.BinarySearch(items, first)
	for _, item := range slices.Backward(items[:earlier]) { // the commonest are the likeliest
		if !slices.ContainsFunc(rows, func(row bicliqueRow) bool { return !sorted.Contains(row.items, item) }) {
			return item, true
		}
	}
	return 0, false
}

func shorterRow(a, b bicliqueRow) int { return len(a.items) - len(b.items) }

// trimHubs cuts the longest rows down to the items of the others, so that a hub's row is not read in the branch of each
// of its items. An item that only hubs have leads to bicliques of hubs alone. So the hubs must either be too few for
// one, or share an earlier item, which they keep, and whose branch finds those bicliques.
func (s *bicliqueSearch) trimHubs(rows []bicliqueRow, first uint32) {
	const searchCost = 16 // of looking for an item in a row, in items read
	total, longest := 0, 0
	for _, row := range rows {
		total += len(row.items)
		longest = max(longest, len(row.items))
	}
	if longest < searchCost*len(slices.MinFunc(rows, shorterRow).items) || longest < searchCost*len(rows) {
		return
	}
	byLength := slices.SortedStableFunc(slices.Values(rows), func(a, b bicliqueRow) int { return shorterRow(b, a) })
	var wanted []uint32
	hubs, leastCost := 0, total // in searches, since an item that stays may start a branch, which begins with one
	for count, rest := 1, total; count < len(rows) && count < leastCost; count++ {
		rest -= len(byLength[count-1].items)
		cost := rest * (count + 1)
		if cost >= leastCost {
			continue
		}
		if count >= s.minRows {
			item, shared := sharedItemBefore(byLength[:count], first)
			if !shared {
				break
			}
			wanted = []uint32{item}
		}
		hubs, leastCost = count, cost
	}
	if hubs == 0 {
		return
	}
	for _, row := range byLength[hubs:] {
		wanted = append(wanted, row.items...)
	}
	wanted = sorted.Set(wanted)
	for _, hub := range byLength[:hubs] {
		place := slices.IndexFunc(rows, func(row bicliqueRow) bool { return row.node == hub.node })
		rows[place].items = sorted.Common(wanted, hub.items)
	}
}

// count chooses the items that all the rows have, and lists the candidates. It reports whether the branch is worth
// going on with.
func (s *bicliqueSearch) count(l *bicliqueLevel, rows []bicliqueRow, first uint32) bool {
	met := l.met[:0]
	counts := s.counts
	for _, row := range rows {
		for _, item := range row.items {
			counts[item]++
			if counts[item] == 1 {
				met = append(met, item)
			}
		}
	}
	l.met = met
	l.candidates = l.candidates[:0]
	for _, item := range met {
		switch count := int(counts[item]); {
		case count == len(rows):
			s.chosen = append(s.chosen, s.nodeOf[item])
			counts[item] = 0
		case count < s.minRows:
			counts[item] = 0
		case item >= first:
			l.candidates = append(l.candidates, item)
		}
	}
	return len(s.chosen)+len(l.candidates) >= s.minItems
}

// distribute cuts the rows down to the items that are still counted, and lists the holders of each candidate.
func (s *bicliqueSearch) distribute(l *bicliqueLevel, rows []bicliqueRow) {
	slices.Sort(l.candidates)
	size := 0
	for _, item := range l.met {
		size += int(s.counts[item])
	}
	l.rows, l.ends, l.items = l.rows[:0], l.ends[:0], alloc.Resized(l.items, size)[:0]
	end := uint32(0)
	for _, item := range l.candidates { // a candidate's count becomes one above its next place in holders
		end, s.counts[item] = end+s.counts[item], end+1
		l.ends = append(l.ends, end)
	}
	l.holders, l.branch = alloc.Resized(l.holders, int(end)), alloc.Resized(l.branch, len(rows))[:0]
	for place, row := range rows {
		from := len(l.items)
		for _, item := range row.items {
			if s.counts[item] == 0 {
				continue
			}
			l.items = append(l.items, item)
			if item >= l.candidates[0] {
				l.holders[s.counts[item]-1] = uint32(place)
				s.counts[item]++
			}
		}
		l.rows = append(l.rows, bicliqueRow{row.node, l.items[from:]})
	}
}

func (s *bicliqueSearch) emit(rows []bicliqueRow) error {
	s.left = s.left[:0]
	s.right = append(s.right[:0], s.chosen...)
	for _, row := range rows {
		s.left = append(s.left, row.node)
	}
	slices.Sort(s.right)
	return s.visit(s.left, s.right)
}
