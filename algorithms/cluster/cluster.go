// Package cluster holds the shapes that communities take: partitions, covers (cluster.go) and dendrograms
// (dendrogram*.go). It also compares two versions of a clustering: match.go finds which communities are the old ones,
// and events.go what happened to each. unionfind.go builds a partition from pairs.
package cluster

import (
	"slices"

	"github.com/cgdb/cgdb/internal/alloc"
)

// Partition gives each node's community. Communities are numbered from 0 with no gaps.
type Partition []uint32

// Identity returns the numbers 0 to n-1. As a partition, it has every node alone.
func Identity(n int) []uint32 {
	numbers := alloc.Make[uint32](n)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return numbers
}

// Renumber rewrites labels in place as a partition, numbering communities in order of their first node.
// Every label must be below len(labels).
func Renumber(labels []uint32) Partition {
	numbers := alloc.Make[uint32](len(labels)) // one above the new number; 0 until the label is met
	var count uint32
	for v, label := range labels {
		if numbers[label] == 0 {
			count++
			numbers[label] = count
		}
		labels[v] = numbers[label] - 1
	}
	return labels
}

// Count returns the number of communities.
func (p Partition) Count() int {
	if len(p) == 0 {
		return 0
	}
	return int(slices.Max(p)) + 1
}

// FirstNodes returns the first node of each community.
func (p Partition) FirstNodes() []uint32 {
	first := alloc.Make[uint32](p.Count())
	for v, community := range slices.Backward(p) {
		first[community] = uint32(v)
	}
	return first
}

// Of returns the community of each of some nodes. Given each node's group, it turns a partition of the groups into one
// of the nodes.
func (p Partition) Of(nodes []uint32) Partition {
	communities := Partition(alloc.Make[uint32](len(nodes)))
	for i, v := range nodes {
		communities[i] = p[v]
	}
	return communities
}

// Among returns the partition of just some nodes, numbered by their places in the list.
func (p Partition) Among(nodes []uint32) Partition {
	labels := p.Of(nodes)
	first := labels.FirstNodes()
	for i, community := range labels {
		labels[i] = first[community]
	}
	return Renumber(labels)
}

// Sums adds up a figure of each node by community. It returns nil if figures is nil.
func (p Partition) Sums(figures []float64) []float64 {
	if figures == nil {
		return nil
	}
	sums := alloc.Make[float64](p.Count())
	for v, community := range p {
		sums[community] += figures[v]
	}
	return sums
}

// Cover returns the members of each community.
func (p Partition) Cover() Cover {
	sizes := alloc.Make[int](p.Count())
	for _, community := range p {
		sizes[community]++
	}
	cover := carve(sizes)
	for v, community := range p {
		cover[community] = append(cover[community], uint32(v))
	}
	return cover
}

// Cover lists the members of each community in increasing order. A node may be in any number of them.
type Cover [][]uint32

// Memberships returns, for each of n nodes, its communities in increasing order.
func (c Cover) Memberships(n int) [][]uint32 {
	sizes := alloc.Make[int](n)
	for _, members := range c {
		for _, v := range members {
			sizes[v]++
		}
	}
	memberships := carve(sizes)
	for community, members := range c {
		for _, v := range members {
			memberships[v] = append(memberships[v], uint32(community))
		}
	}
	return memberships
}

// carve cuts one allocation into empty lists of the given capacities.
func carve(sizes []int) [][]uint32 {
	total := 0
	for _, size := range sizes {
		total += size
	}
	room, lists := alloc.Make[uint32](total), alloc.Make[[]uint32](len(sizes))
	for i, size := range sizes {
		lists[i], room = room[:0:size], room[size:]
	}
	return lists
}
