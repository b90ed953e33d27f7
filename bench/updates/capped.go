package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// cappedReplay clusters the first quarter of a stream under a limit on sizes, and adds the rest in batches.
type cappedReplay struct {
	edges        [][]int
	limit, batch int
}

// tree is a hierarchy: the members of each community by its fingerprint, and the number of its top level.
type tree struct {
	members map[string][]int
	top     int
}

// measure compares the updated hierarchy with reruns at evenly spaced checkpoints. With batches of more than one edge it
// also looks at each community that an update makes new.
func (r cappedReplay) measure(db database) figures {
	const checkpoints, mostEdges = 20, 12_000 // each batch reads the whole hierarchy
	r.edges = r.edges[:min(len(r.edges), mostEdges)]
	var (
		mostMoved, depthGap, made, near, remade, reruns int
		shortfall                                       float64
		neighbors                                       = map[int][]int{}
	)
	add := func(pairs [][]int) {
		db.exec("UNWIND $pairs AS p MERGE (a:Node {id: p[0]}) MERGE (b:Node {id: p[1]}) CREATE (a)-[:EDGE]->(b)", cgdb.Params{"pairs": pairs})
		for _, pair := range pairs {
			neighbors[pair[0]] = append(neighbors[pair[0]], pair[1])
			neighbors[pair[1]] = append(neighbors[pair[1]], pair[0])
		}
	}
	write := func(property string) tree {
		db.exec("CALL leiden.write($property, {maxCommunitySize: $limit})", cgdb.Params{"property": property, "limit": r.limit})
		return readTree(db, property)
	}
	added := len(r.edges) / 4
	db.exec("CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE", nil)
	add(r.edges[:added])
	kept := write("community")
	batches := slices.Collect(slices.Chunk(r.edges[added:], r.batch))
	for i, pairs := range batches {
		isCheckpoint := (i+1)%max(len(batches)/checkpoints, 1) == 0
		var rerun tree
		if isCheckpoint {
			rerun = write("rerun")
		}
		add(pairs)
		added += len(pairs)
		mostMoved = max(mostMoved, db.recluster().moved)
		if r.batch > 1 {
			before, disturbed := kept, disturbedNodes(db, pairs, neighbors)
			kept = readTree(db, "community")
			for _, members := range kept.newSince(before) {
				made++
				if slices.ContainsFunc(members, func(v int) bool { return disturbed[v] }) {
					near++
				}
			}
		}
		if isCheckpoint {
			fresh := write("rerun")
			kept = readTree(db, "community")
			remade += len(fresh.newSince(rerun))
			reruns++
			depthGap = max(depthGap, fresh.top-kept.top, kept.top-fresh.top)
			shortfall = max(shortfall, topModularity(db, r.edges[:added], "rerun", fresh)-topModularity(db, r.edges[:added], "community", kept))
			db.exec("CALL clustering.drop('rerun')", nil)
		}
	}
	return figures{
		"mostMoved": mostMoved, "depthGap": depthGap, "shortfall": shortfall, "near": float64(near) / float64(max(made, 1)),
		"ofRerun": float64(made) / float64(len(batches)) / (float64(max(remade, 1)) / float64(reruns)),
	}
}

func readTree(db database, property string) tree {
	t := tree{members: map[string][]int{}}
	rows := must(db.Query(context.Background(), `CALL community.hierarchy($property, {members: true}) YIELD level, fingerprint, members
		RETURN level, fingerprint, [n IN members | n.id]`, cgdb.Params{"property": property}))
	for rows.Next() {
		var (
			fingerprint string
			members     []int
		)
		check(rows.Scan(&t.top, &fingerprint, &members))
		t.members[fingerprint] = members
	}
	check(rows.Err())
	return t
}

func (t tree) newSince(before tree) (communities [][]int) {
	for fingerprint, members := range t.members {
		if before.members[fingerprint] == nil {
			communities = append(communities, members)
		}
	}
	return communities
}

// disturbedNodes returns the ends of the new edges, and the neighbours of the nodes that the latest update moved.
func disturbedNodes(db database, pairs [][]int, neighbors map[int][]int) map[int]bool {
	var moved []int
	db.scan("CALL community.changes('community') YIELD node RETURN collect(node.id)", nil, &moved)
	nodes := slices.Concat(pairs...)
	for _, v := range moved {
		nodes = append(nodes, neighbors[v]...)
	}
	disturbed := map[int]bool{}
	for _, v := range nodes {
		disturbed[v] = true
	}
	return disturbed
}

func topModularity(db database, pairs [][]int, property string, t tree) float64 {
	g, top := snapshot(db, pairs, fmt.Sprintf("CALL community.cut('%s', {level: %d}) YIELD node, community RETURN node.id, community", property, t.top))
	return metric.Modularity(g, top, 1, 0)
}
