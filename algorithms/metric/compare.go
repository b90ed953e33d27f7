package metric

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// Comparison says how alike two clusterings are. All but VI are 1 for equal ones, and all are NaN without nodes.
type Comparison struct {
	// These are NaN if any node is in two communities; a node in none counts as alone. NMI and AMI are the mutual
	// information over the mean of the entropies, plain and adjusted for chance. ARI is the adjusted Rand index,
	// and VI the variation of information in nats.
	NMI, AMI, ARI, VI float64
	// ONMI is the overlapping NMI of McDaid, Greene and Hurley (2011). As in NetworKit, it matches a community only
	// with those that it meets.
	ONMI float64
	// Omega is the form of ARI for covers (Collins and Dent, 1988).
	Omega float64
	// F1 is the mean, over both clusterings, of the mean of each community's best F1 score against the other's.
	F1 float64
}

// Compare compares two covers or partitions of n nodes on up to concurrency threads; 0 means all cores.
// No community may be empty.
func Compare(ctx context.Context, a, b cluster.Cover, n, concurrency int) (c Comparison, err error) {
	nan := math.NaN()
	if n == 0 {
		return Comparison{nan, nan, nan, nan, nan, nan, nan}, nil
	}
	wholeA, partitionA := complete(a, n)
	wholeB, partitionB := complete(b, n)
	var t table
	if partitionA != nil && partitionB != nil {
		t = tabulate(wholeA, wholeB, n, func(v uint32) []uint32 { return partitionB[v : v+1] })
		c, err = t.comparePartitions(ctx, concurrency)
	} else {
		homes := b.Memberships(n)
		t = tabulate(a, b, n, func(v uint32) []uint32 { return homes[v] })
		c.NMI, c.AMI, c.ARI, c.VI = math.NaN(), math.NaN(), math.NaN(), math.NaN()
		c.Omega, err = t.omega(ctx, concurrency)
	}
	t.covers = [2]cluster.Cover{a, b}
	c.ONMI, c.F1 = t.bestMatches()
	return c, err
}

// table counts the nodes that each two communities, one from each of two covers, share.
type table struct {
	covers [2]cluster.Cover
	n      int
	cells  []cell // only those above 0
}

type cell struct {
	of     [2]uint32
	shared uint32
}

func tabulate(a, b cluster.Cover, n int, homesInB func(v uint32) []uint32) table {
	t := table{covers: [2]cluster.Cover{a, b}, n: n}
	shared := alloc.Make[uint32](len(b))
	for i, members := range a {
		first := len(t.cells)
		for _, v := range members {
			for _, j := range homesInB(v) {
				shared[j]++
				if shared[j] == 1 {
					t.cells = append(t.cells, cell{of: [2]uint32{uint32(i), j}})
				}
			}
		}
		for k := first; k < len(t.cells); k++ {
			j := t.cells[k].of[1]
			t.cells[k].shared, shared[j] = shared[j], 0
		}
	}
	return t
}

// entropy is the term −p·ln p of a count's share of the nodes.
func (t table) entropy(count int) float64 {
	if count == 0 {
		return 0
	}
	share := float64(count) / float64(t.n)
	return -share * math.Log(share)
}

// bestMatches returns the two measures that match each community with its best in the other cover.
// It passes over cells that lie beyond the covers.
func (t table) bestMatches() (onmi, f1 float64) {
	a, b := t.covers[0], t.covers[1]
	if len(a) == 0 && len(b) == 0 {
		return 1, 1
	}
	if len(a) == 0 || len(b) == 0 {
		return 0, 0
	}
	type match struct{ entropy, information, f1 float64 }
	var matches [2][]match
	for side, cover := range t.covers {
		matches[side] = alloc.Make[match](len(cover))
		for i, members := range cover {
			matches[side][i].entropy = t.entropy(len(members)) + t.entropy(t.n-len(members))
		}
	}
	for _, c := range t.cells {
		if int(c.of[0]) >= len(a) || int(c.of[1]) >= len(b) {
			continue
		}
		x := len(a[c.of[0]])
		y := len(b[c.of[1]])
		both := int(c.shared)
		pair := [2]*match{&matches[0][c.of[0]], &matches[1][c.of[1]]}
		information := 0.0
		// A set tells as much about its complement as about itself, which must not count as a match.
		if agree, differ := t.entropy(both)+t.entropy(t.n-x-y+both), t.entropy(x-both)+t.entropy(y-both); agree >= differ {
			information = pair[0].entropy + pair[1].entropy - agree - differ
		}
		for _, m := range pair {
			m.information, m.f1 = max(m.information, information), max(m.f1, 2*float64(both)/float64(x+y))
		}
	}
	var sums [2]match
	for side := range sums {
		for _, m := range matches[side] {
			sums[side] = match{sums[side].entropy + m.entropy, sums[side].information + m.information, sums[side].f1 + m.f1}
		}
		f1 += sums[side].f1 / float64(2*len(matches[side]))
	}
	if larger := max(sums[0].entropy, sums[1].entropy); larger > 0 {
		return min((sums[0].information+sums[1].information)/2/larger, 1), f1
	}
	return 1, f1
}
