package main

import "github.com/cgdb/cgdb"

// churn gives the share of labels that 100 random edges move, for each of several fresh runs.
func churn(db database) figures {
	in := newInserter(db)
	var shares []float64
	for seed := range 10 {
		db.exec("CALL louvain.write('community', {randomSeed: $seed})", cgdb.Params{"seed": seed})
		in.add(100)
		shares = append(shares, float64(db.recluster().moved)/float64(in.nodes))
	}
	return figures{"shares": shares}
}

// cappedChurn closes random triangles in batches. For each rebuild of a hierarchy with a size cap it gives the share of
// labels moved, and by how much the modularity of the top level falls short of a fresh run's.
func cappedChurn(db database, limit int) figures {
	const rebuilds, batches = 4, 200 // a batch is that fraction of the edges
	var (
		in                 = newInserter(db)
		edges              int
		shares, shortfalls []float64
	)
	db.scan("MATCH ()-[r]->() RETURN count(r)", nil, &edges)
	db.exec("CALL leiden.write('community', {maxCommunitySize: $limit})", cgdb.Params{"limit": limit})
	for len(shares) < rebuilds {
		for range max(edges/batches, 1) {
			db.exec(`MATCH (a:Node {id: $a})--(b) WITH a, collect(b) AS near WITH a, near[$i % size(near)] AS b
				MATCH (b)--(c) WITH a, collect(c) AS far WITH a, far[$j % size(far)] AS c CREATE (a)-[:EDGE]->(c)`,
				cgdb.Params{"a": in.node(), "i": in.node(), "j": in.node()})
		}
		if u := db.recluster(); u.mode == "full" {
			var top, fresh float64
			db.exec(`CALL community.hierarchy('community') YIELD level WITH max(level) AS top
				CALL community.cut('community', {level: top}) YIELD node, community SET node.top = community`, nil)
			db.scan("CALL community.quality('top') YIELD modularity RETURN modularity", nil, &top)
			db.scan("CALL leiden.stats() YIELD modularity RETURN modularity", nil, &fresh)
			shares, shortfalls = append(shares, float64(u.moved)/float64(in.nodes)), append(shortfalls, fresh-top)
		}
	}
	var count, freshCount int
	db.scan("CALL clustering.list() YIELD communityCount RETURN communityCount", nil, &count)
	db.scan("CALL leiden.stats({maxCommunitySize: $limit}) YIELD communityCount RETURN communityCount", cgdb.Params{"limit": limit}, &freshCount)
	return figures{"shares": shares, "shortfalls": shortfalls, "communities": count, "freshCommunities": freshCount}
}
