package passes

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/parallel"
)

// arcBytes is the size of an arc between groups.
const arcBytes = 12

// contraction is the graph between groups of the source's nodes. It is never stored: a slice of its rows is gathered in
// a pass over the nodes of just those groups.
type contraction struct {
	*reader
	group cluster.Partition
	// These hold, for each group, the most arcs of the source that may leave it, and the most groups that they may reach.
	leaving, degree []uint32
	room            graph.Graph // for a slice
}

// contract counts the arcs that leave each group.
func (r *reader) contract(group cluster.Partition) (*contraction, error) {
	c := &contraction{reader: r, group: group, leaving: make([]uint32, group.Count())}
	var counts []uint32
	err := r.pass("counting", Request{}, func(b Block) error {
		counts = alloc.Resized(counts, len(b.Nodes))
		err := r.eachRow(b, func(row, v uint32) {
			own, count := group[v], 0
			for _, u := range b.Rows.Neighbors(row) {
				count += bit.Of(group[u] != own)
			}
			counts[row] = uint32(count)
		})
		for row, v := range b.Nodes {
			c.leaving[group[v]] = cappedSum(c.leaving[group[v]], counts[row])
		}
		return err
	})
	c.degree = slices.Clone(c.leaving)
	return c, err
}

func cappedSum(a, b uint32) uint32 { return uint32(min(uint64(a)+uint64(b), math.MaxUint32)) }

// merge makes the communities of the groups the new groups.
func (c *contraction) merge(p cluster.Partition) {
	leaving, degree := make([]uint32, p.Count()), make([]uint32, p.Count())
	for g, community := range p {
		leaving[community] = cappedSum(leaving[community], c.leaving[g])
		degree[community] = cappedSum(degree[community], c.degree[g])
	}
	c.leaving, c.degree = leaving, degree
	c.regroup(p)
}

func (c *contraction) regroup(p cluster.Partition) {
	for v, g := range c.group {
		c.group[v] = p[g]
	}
}

func (c *contraction) count() int { return len(c.leaving) }

// rowRoom is the room in which a group's row is gathered. A row that fills is added up, which then frees a third or more.
func (c *contraction) rowRoom(g int) int {
	most := min(int(c.degree[g]), c.count())
	return min(int(c.leaving[g]), most+most/2+1)
}

// sliceEnd returns the end of the longest slice from a group on that has room in so many arcs, which holds at least that
// group, and the room that it takes.
func (c *contraction) sliceEnd(first, mostArcs int) (end, arcs int) {
	for end = first; end < c.count() && (end == first || arcs+c.rowRoom(end) <= mostArcs); end++ {
		arcs += c.rowRoom(end)
	}
	return end, arcs
}

// slice returns the rows of the groups from first on that fit in so many arcs. They are valid until the next call, and
// are not sorted.
func (c *contraction) slice(first, mostArcs int) (Block, error) {
	end, arcs := c.sliceEnd(first, mostArcs)
	if cap(c.room.Targets) < arcs {
		if end < c.count() {
			arcs = max(arcs, mostArcs) // which serves the later slices too
		}
		c.room = graph.Graph{Targets: hugepage.Make[uint32](arcs), Weights: hugepage.Make[float64](arcs)}
	}
	s := slice{Graph: c.room, first: uint32(first), ends: make([]uint32, end-first)}
	s.Offsets = make([]uint32, end-first+1)
	for row := range s.ends {
		s.ends[row], s.Offsets[row+1] = s.Offsets[row], s.Offsets[row]+uint32(c.rowRoom(first+row))
	}
	// Each thread has its own run of groups, so a row's sums are taken in the order of the source's nodes.
	threads := make([]gatherer, c.workers)
	wanted := func(v uint32) bool { return int(c.group[v]-s.first) < len(s.ends) && c.leaving[c.group[v]] > 0 }
	err := c.pass("contracting", Request{Wanted: wanted}, func(b Block) error {
		return parallel.For(c.ctx, c.workers, c.workers, func(_, part int) error {
			t, arcs := &threads[part], 0
			for row, v := range b.Nodes {
				if int(c.group[v]/runGroups)%c.workers == part {
					t.members = append(t.members, member{row: uint32(row), group: c.group[v]})
					arcs += b.Rows.Degree(uint32(row))
				}
				if arcs >= arcsPerTask || row == len(b.Nodes)-1 {
					s.add(t, b, c.group)
					t.members, arcs = t.members[:0], 0
				}
			}
			return nil
		})
	})
	if err != nil {
		return Block{}, err
	}
	err = parallel.Ranges(c.ctx, c.workers, len(s.ends), runGroups, func(worker, from, to int) error {
		for row := from; row < to; row++ {
			s.addUp(&threads[worker].ties, uint32(row))
			c.degree[first+row] = s.ends[row] - s.Offsets[row]
		}
		return nil
	})
	return s.block(), err
}

// runGroups is how many neighbouring groups go to one thread, so that it has whole cache lines to itself.
const runGroups = 16

// gatherer is one thread's room to work in.
type gatherer struct {
	ties         ties
	members      []member
	others, arcs []uint32
	_            [64]byte // keeps the threads off each other's cache lines
}

// member is a row of a block, and the group of its node.
type member struct {
	row, group uint32
	leaving    uint32 // how many of its arcs leave the group
	free       uint32 // in the group's room; it is read only to have that in the cache
}

// slice is some rows of a contraction while they are gathered.
type slice struct {
	graph.Graph          // its offsets are those of the rows' rooms
	first       uint32   // group
	ends        []uint32 // of the arcs in each room
}

// add appends to their groups' rows the arcs of t's members that leave them. What lies far apart is read in a loop of
// its own, so that the cache misses overlap.
func (s *slice) add(t *gatherer, b Block, group cluster.Partition) {
	t.others = t.others[:0]
	for _, m := range t.members {
		t.others = appendLabels(t.others, group, b.Rows.Neighbors(m.row))
	}
	t.arcs = alloc.Resized(t.arcs, len(t.others))
	others, arcs, read, count := t.others, t.arcs, 0, 0
	for i := range t.members {
		m, before := &t.members[i], count
		// Which arcs leave is as good as random, so this loop does not branch on it.
		for arc, own := b.Rows.Offsets[m.row], m.group; arc < b.Rows.Offsets[m.row+1]; arc, read = arc+1, read+1 {
			other := others[read]
			others[count], arcs[count] = other, arc
			count += bit.Of(other != own)
		}
		m.leaving = uint32(count - before)
	}
	for i := range t.members {
		row := t.members[i].group - s.first
		t.members[i].free = s.Offsets[row+1] - s.ends[row]
	}
	for _, m := range t.members {
		row := m.group - s.first
		for i, other := range others[:m.leaving] {
			if s.ends[row] == s.Offsets[row+1] {
				s.addUp(&t.ties, row)
			}
			s.Targets[s.ends[row]], s.Weights[s.ends[row]] = other, b.Rows.Weight(arcs[i])
			s.ends[row]++
		}
		others, arcs = others[m.leaving:], arcs[m.leaving:]
	}
}

// addUp leaves a row with one arc for each neighbour.
func (s *slice) addUp(t *ties, row uint32) {
	from, to := s.Offsets[row], s.ends[row]
	t.sum(s.Targets[from:to], s.Weights[from:to])
	copy(s.Weights[from:], t.weights)
	s.ends[row] = from + uint32(copy(s.Targets[from:], t.labels))
}

// block closes the gaps between the rows.
func (s *slice) block() Block {
	at := uint32(0)
	for row, end := range s.ends {
		from := s.Offsets[row]
		copy(s.Targets[at:], s.Targets[from:end])
		copy(s.Weights[at:], s.Weights[from:end])
		s.Offsets[row], s.ends[row] = at, s.first+uint32(row)
		at += end - from
	}
	s.Offsets[len(s.ends)] = at
	return Block{Nodes: s.ends, Rows: &graph.Graph{Offsets: s.Offsets, Targets: s.Targets[:at], Weights: s.Weights[:at]}}
}
