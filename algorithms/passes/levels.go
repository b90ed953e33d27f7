package passes

import "github.com/cgdb/cgdb/algorithms/cluster"

// groups records how a round's groups merged. It is empty if no levels are wanted.
type groups struct {
	// finest holds the first groups of the nodes. Each of merges is a partition of the groups before it into the next.
	finest cluster.Partition
	merges []cluster.Partition
}

func (g *groups) add(merged cluster.Partition) {
	if g.finest != nil {
		g.merges = append(g.merges, merged)
	}
}

func (g *groups) bytes() int64 {
	labels := len(g.finest)
	for _, p := range g.merges {
		labels += len(p)
	}
	return labelBytes * int64(labels)
}

// levels returns nested partitions that end with the communities. Each costs a word a node, so there are few, and each has
// several times the groups of the next.
func (g *groups) levels(communities cluster.Partition) []cluster.Partition {
	const mostFiner, shrinkage = 2, 4
	levels := []cluster.Partition{communities}
	if g.finest == nil {
		return levels
	}
	candidates := []cluster.Partition{cluster.Identity(g.finest.Count())} // each of the finest groups
	for i, p := range g.merges {
		candidates = append(candidates, p.Of(candidates[i]))
	}
	least := 2 * communities.Count()
	for i := len(candidates) - 1; i >= 0 && len(levels) <= mostFiner; i-- {
		if count := candidates[i].Count(); count >= least {
			levels = append([]cluster.Partition{within(candidates[i].Of(g.finest), count, levels[0])}, levels...)
			least = shrinkage * count
		}
	}
	return levels
}

// within splits some groups, in place, where their nodes are in several of the outer ones.
func within(groups cluster.Partition, count int, outer cluster.Partition) cluster.Partition {
	type part struct{ group, outer uint32 }
	home := make([]uint32, count) // one above the outer group of the first node
	others := map[part]uint32{}
	for v, group := range groups {
		if home[group] == 0 {
			home[group] = outer[v] + 1
		}
		if home[group] == outer[v]+1 {
			continue
		}
		number, met := others[part{group, outer[v]}]
		if !met {
			number = uint32(count + len(others))
			others[part{group, outer[v]}] = number
		}
		groups[v] = number
	}
	return cluster.Renumber(groups)
}
