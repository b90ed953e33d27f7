package main

import (
	"slices"

	"github.com/cgdb/cgdb"
)

// coverCost gives seconds, commits included, for a clustering that write stores as 'community'. A random edge is
// rarely in any clique, so it also times edges that close triangles, anywhere and in the largest community.
func coverCost(db database, write string) figures {
	const (
		changes = 101
		twoAway = `MATCH (a:Node {id: $a})--(m)--(b) WHERE b <> a AND NOT (a)--(b)
			WITH b, count(*) AS shared ORDER BY shared DESC, b.id LIMIT 1 RETURN collect(b.id)`
		adjacent  = "MATCH (:Node {id: $a})--(b) WITH b LIMIT 1 RETURN collect(b.id)"
		deleteOne = "MATCH (:Node {id: $a})-[r]-(:Node {id: $b}) DELETE r"
	)
	in := newInserter(db)
	result := figures{"write": median(3, func() float64 { return seconds(func() { db.exec(write, nil) }) })}
	var largest []int
	db.scan("MATCH (n) UNWIND n.community AS c WITH c, collect(n.id) AS ids RETURN ids ORDER BY size(ids) DESC LIMIT 1", nil, &largest)
	inLargest := func() int { return largest[in.random.IntN(len(largest))] }
	measure := func(source func() int, partner, change string) figures {
		var times []float64
		var total float64
		full := 0
		for tries := 0; len(times) < changes && tries < 100*changes; tries++ {
			a, partners := source(), []int{in.node()}
			if partner != "" {
				db.scan(partner, cgdb.Params{"a": a}, &partners)
			}
			for _, b := range partners {
				db.exec(change, cgdb.Params{"a": a, "b": b})
				t := seconds(func() {
					if db.recluster().mode == "full" {
						full++
					}
				})
				times, total = append(times, t), total+t
			}
		}
		slices.Sort(times)
		return figures{"median": times[len(times)/2], "mean": total / float64(len(times)), "full": full}
	}
	result["changes"] = figures{
		"insert at random":                measure(in.node, "", insertOne),
		"insert closing triangles":        measure(in.node, twoAway, insertOne),
		"insert in the largest community": measure(inLargest, twoAway, insertOne),
		"delete at random":                measure(in.node, adjacent, deleteOne),
		"delete in the largest community": measure(inLargest, adjacent, deleteOne),
	}
	return result
}
