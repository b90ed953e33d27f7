package walktrap

import (
	"context"
	"iter"
	"math"

	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/alloc"
)

// A space holds the vectors of communities, each of which goes by the number of one of its members.
type space interface {
	// distance returns ‖x_a − x_b‖². upcoming yields communities that are likely to be asked about soon.
	distance(ctx context.Context, a, b uint32, upcoming iter.Seq[uint32]) (float64, error)
	// merge joins two communities that are the given squared distance apart.
	merge(into, from uint32, distance float64)
}

// A pair is two adjacent communities. It belongs to the younger one, whose making last changed its cost.
type pair struct {
	cost  float64 // Δσ, or an estimate of it
	ends  uint32  // the two communities, xored: either gives the other. It is 0 once the pair is gone.
	exact bool
}

// A community is split in two, so that what a merge reads of each neighbour is packed tight.
type community struct {
	pairs []uint32 // its own and those of younger neighbours; some may be gone
	owned heap.Min // its own, by cost; some may since have passed to younger neighbours
}

type summary struct {
	size    float64
	cluster uint32 // its number in the dendrogram, which grows with youth
	shared  uint32 // during a merge, one more than its pair with the community that ends; otherwise 0
}

type agglomeration struct {
	space       space
	pairs       []pair
	communities []community
	summaries   []summary
	holders     []uint32 // for each cluster of the dendrogram, the community that it was or is
	queue       heap.Min // for each cluster that may have pairs, a cost that none of them is below
}

// agglomerate merges communities until no two are adjacent, given the squared distance along each edge.
func (c *chain) agglomerate(ctx context.Context, s space, distances []float64, o Options) ([]join, error) {
	a := newAgglomeration(c, s, distances)
	upcoming := a.upcoming
	joins := alloc.Make[join](c.N())[:0]
	level := 0.0
	for len(a.queue) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		top := a.queue[0]
		owner := a.holders[top.ID]
		if a.summaries[owner].cluster != top.ID {
			a.queue.Pop()
			continue
		}
		best, found := a.cheapest(owner)
		switch {
		case !found:
			a.queue.Pop()
		case best.Key > top.Key:
			a.queue.Replace(heap.Item{Key: best.Key, ID: top.ID})
		case a.pairs[best.ID].exact:
			level = max(level, best.Key)
			joins = append(joins, join{c.original[owner], c.original[a.pairs[best.ID].ends^owner], level})
			a.merge(owner, best.ID)
			if len(joins)%256 == 0 {
				o.Report("merging", len(joins), c.N()-1)
			}
		default:
			level = max(level, best.Key)
			p := &a.pairs[best.ID]
			distance, err := s.distance(ctx, owner, p.ends^owner, upcoming)
			if err != nil {
				return nil, err
			}
			p.cost = distance * a.reducedSize(owner, p.ends^owner)
			p.exact = true
			a.communities[owner].owned.Replace(heap.Item{Key: p.cost, ID: best.ID})
			a.queue[0].Key = min(top.Key, p.cost)
		}
	}
	return joins, nil
}

func newAgglomeration(c *chain, s space, distances []float64) *agglomeration {
	n := c.N()
	a := &agglomeration{
		space: s, pairs: alloc.Make[pair](c.edges()), communities: alloc.Make[community](n), summaries: alloc.Make[summary](n),
		holders: alloc.Make[uint32](2 * n)[:n], queue: make(heap.Min, 0, n),
	}
	lists, heaps := alloc.Make[uint32](len(c.Targets)), make(heap.Min, c.edges())
	for v := range uint32(n) {
		a.summaries[v] = summary{size: 1, cluster: v}
		a.holders[v] = v
		first, last := c.firstEdge[v], c.firstEdge[v+1]
		own := &a.communities[v]
		*own = community{pairs: lists[c.Offsets[v]:c.Offsets[v]:c.Offsets[v+1]], owned: heaps[first:last:last]}
		for i, u := range c.lower(v) {
			edge := first + uint32(i)
			a.pairs[edge] = pair{cost: distances[edge] / 2, ends: u ^ v, exact: true}
			a.communities[u].pairs, own.pairs = append(a.communities[u].pairs, edge), append(own.pairs, edge)
			own.owned[i] = heap.Item{Key: a.pairs[edge].cost, ID: edge}
		}
		own.owned.Init()
		if last > first {
			a.queue = append(a.queue, heap.Item{Key: own.owned[0].Key, ID: v})
		}
	}
	a.queue.Init()
	return a
}

func (a *agglomeration) reducedSize(x, y uint32) float64 {
	return 1 / (1/a.summaries[x].size + 1/a.summaries[y].size)
}

func (a *agglomeration) owns(owner, id uint32) bool {
	return a.summaries[a.pairs[id].ends^owner].cluster < a.summaries[owner].cluster
}

// cheapest returns the cheapest pair that a community owns, and leaves it first in its heap.
func (a *agglomeration) cheapest(owner uint32) (best heap.Item, found bool) {
	owned := &a.communities[owner].owned
	for len(*owned) > 0 {
		if a.owns(owner, (*owned)[0].ID) {
			return (*owned)[0], true
		}
		owned.Pop()
	}
	return heap.Item{}, false
}

// merge joins the ends of a pair, and gives each neighbour C of the new community the cost
// ((|A|+|C|)Δσ_AC + (|B|+|C|)Δσ_BC − |C|Δσ_AB) / (|A|+|B|+|C|). Where C touches only one of A and B, Δσ_AB stands in
// for the missing term, and the result is an estimate.
func (a *agglomeration) merge(owner, id uint32) {
	into := owner
	from := a.pairs[id].ends ^ owner
	cost := a.pairs[id].cost
	if len(a.communities[into].pairs) < len(a.communities[from].pairs) {
		into, from = from, into
	}
	a.pairs[id].ends = 0
	a.space.merge(into, from, cost/a.reducedSize(into, from))
	pairs, summaries := a.pairs, a.summaries
	x, y := summaries[into], summaries[from]
	size := x.size + y.size
	moving := a.communities[from].pairs
	for _, id := range moving {
		if ends := pairs[id].ends; ends != 0 {
			summaries[ends^from].shared = id + 1
		}
	}
	kept, owned := a.communities[into].pairs[:0], a.communities[into].owned[:0]
	for _, id := range a.communities[into].pairs {
		p := &pairs[id]
		if p.ends == 0 {
			continue
		}
		neighbor := &summaries[p.ends^into]
		sum := (x.size + neighbor.size) * p.cost
		if neighbor.shared == 0 {
			sum += y.size * cost
			p.exact = false
		} else {
			twin := &pairs[neighbor.shared-1]
			sum, p.exact = sum+(y.size+neighbor.size)*twin.cost-neighbor.size*cost, p.exact && twin.exact
			twin.ends, neighbor.shared = 0, 0
		}
		p.cost = sum / (size + neighbor.size)
		kept, owned = append(kept, id), append(owned, heap.Item{Key: p.cost, ID: id})
	}
	for _, id := range moving {
		if p := &pairs[id]; p.ends != 0 {
			neighbor := &summaries[p.ends^from]
			p.cost = ((y.size+neighbor.size)*p.cost + x.size*cost) / (size + neighbor.size)
			p.ends = p.ends ^ from ^ into
			p.exact = false
			neighbor.shared = 0
			kept, owned = append(kept, id), append(owned, heap.Item{Key: p.cost, ID: id})
		}
	}
	owned.Init()
	a.communities[into], a.communities[from] = community{pairs: kept, owned: owned}, community{}

	made := uint32(len(a.holders))
	a.holders = append(a.holders, into)
	summaries[into], summaries[from] = summary{size: size, cluster: made}, summary{cluster: math.MaxUint32}
	a.queue[0] = heap.Item{Key: math.Inf(-1), ID: made} // in the owner's place; its true cost follows at once
}

// upcoming yields the ends of the estimated pairs near the front of the queue.
func (a *agglomeration) upcoming(yield func(uint32) bool) {
	const clusters, pairsEach = 64, 32
	for _, queued := range a.queue[:min(clusters, len(a.queue))] {
		owner := a.holders[queued.ID]
		if a.summaries[owner].cluster != queued.ID {
			continue
		}
		owned := a.communities[owner].owned
		for _, listed := range owned[:min(pairsEach, len(owned))] {
			if p := a.pairs[listed.ID]; !p.exact && a.owns(owner, listed.ID) && (!yield(owner) || !yield(p.ends^owner)) {
				return
			}
		}
	}
}
