package incremental

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
)

// A parent is a group above the labels. It has a number, an id and a record as a community does, and the paths of its
// nodes list that number. Its record's sums are those that it was made with.

// Top returns the number of a node's coarsest parent, or of its community if that has none.
func (p *Partition) Top(v uint32) uint32 {
	if parents := p.Path(v).Coarser; len(parents) > 0 {
		return parents[len(parents)-1]
	}
	return p.Of(v)
}

// NewParent returns the number of a parent that has the sums of some communities.
func (p *Partition) NewParent(children ...uint32) uint32 {
	var sums Community
	for _, child := range children {
		sums.addChild(p.Community(child))
	}
	number := p.New()
	p.d.communities.Set(number, encodeRecord(p.d.NextID, sums))
	p.d.NextID++
	return number
}

func (c *Community) addChild(child Community) {
	c.Size += child.Size
	c.Out += child.Out
	c.In += child.In
}

// parentLevels returns the levels above the partition, finest first, as partitions of its communities.
func (f Found) parentLevels() (levels []cluster.Partition) {
	if f.Overlapping || len(f.Levels) == 0 {
		return nil
	}
	count := f.Count()
	for _, level := range f.Levels {
		if level.Count() < count {
			levels = append(levels, level.Of(f.Partition.FirstNodes()))
		}
	}
	return levels
}

// formerParents returns the ids of the parents that the first node of each community found has in the latest version.
func (c *Clustering) formerParents(f Found) [][]int64 {
	if c.isFormat1() {
		return nil
	}
	d, paths := newDraft(c), c.Store.Texts(PathTable)
	ids := alloc.Make[[]int64](f.Count())
	for community, v := range f.Partition.FirstNodes() {
		ids[community] = slices.Compact(d.ids(decodePath(nil, paths.Get(f.Nodes[v])).Coarser))
	}
	return ids
}

// addParents appends the sums of the parents to those of the communities, and returns each community's parents.
func addParents(levels []cluster.Partition, communities []Community) (all []Community, paths [][]uint32) {
	count := uint32(len(communities))
	all, paths = communities, alloc.Make[[]uint32](count)
	below := cluster.Identity(int(count))
	for _, level := range levels {
		for _, members := range level.Cover() {
			number := below[members[0]]
			if slices.ContainsFunc(members, func(community uint32) bool { return below[community] != number }) {
				var sums Community
				for _, community := range members {
					sums.addChild(all[community])
				}
				number, all = uint32(len(all)), append(all, sums)
			}
			for _, community := range members {
				below[community] = number
				if number >= count {
					paths[community] = append(paths[community], number)
				}
			}
		}
	}
	return all, paths
}

// parentIDs gives each parent the id of the former one that it is most like, or else a new one.
func (c *Clustering) parentIDs(all []Community, paths [][]uint32, former [][]int64) (ids []int64) {
	shared, formerSizes := map[cluster.Pair]int{}, map[int64]int{}
	for community, formerIDs := range former {
		parents := slices.Compact(slices.Clone(paths[community]))
		for _, id := range formerIDs {
			formerSizes[id] += all[community].Size
			for _, number := range parents {
				shared[cluster.Pair{Old: id, New: number}] += all[community].Size
			}
		}
	}
	// A parent shares as many nodes with each of its ancestors as with itself, so pairs go by their share of the union.
	const whole, leastShare = 1 << 20, 1.0 / 3
	var overlaps []cluster.Overlap
	for pair, count := range shared {
		if share := float64(count) / float64(formerSizes[pair.Old]+all[pair.New].Size-count); share > leastShare {
			overlaps = append(overlaps, cluster.Overlap{Pair: pair, Shared: int(share * whole)})
		}
	}
	inherited := cluster.Match(overlaps)
	for number := len(paths); number < len(all); number++ {
		id, found := inherited[uint32(number)]
		if !found {
			id = c.NextID
			c.NextID++
		}
		ids = append(ids, id)
	}
	return ids
}
