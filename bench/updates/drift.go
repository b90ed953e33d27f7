package main

import (
	"context"
	"os"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/metric"
)

// replay adds a stream of edges to an empty database in batches. With a window, it keeps only that many batches.
type replay struct {
	edges           [][]int
	algorithm       string
	batches, window int
}

// readStream reads the first two columns of a file.
func readStream(path string) (edges [][]int) {
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if words := strings.Fields(line); len(words) >= 2 {
			edges = append(edges, []int{must(strconv.Atoi(words[0])), must(strconv.Atoi(words[1]))})
		}
	}
	return edges
}

func (r replay) start(batch int) int { return max(batch, 0) * len(r.edges) / r.batches }

// drift compares the updated labels with the mean of fresh runs, at evenly spaced checkpoints.
func (r replay) drift(db database) figures {
	const checkpoints, seeds = 50, 3
	var (
		shortfalls         []float64
		full, disconnected int
	)
	db.exec("CREATE CONSTRAINT FOR (n:Node) REQUIRE n.id IS UNIQUE", nil)
	db.exec("CALL "+r.algorithm+".write('community')", nil)
	for batch := range r.batches {
		db.exec("UNWIND $pairs AS p MERGE (a:Node {id: p[0]}) MERGE (b:Node {id: p[1]}) CREATE (a)-[:EDGE {batch: $batch}]->(b)",
			cgdb.Params{"pairs": r.edges[r.start(batch):r.start(batch+1)], "batch": batch})
		first := 0
		if r.window > 0 {
			first = r.start(batch + 1 - r.window)
			db.exec("MATCH ()-[e]->() WHERE e.batch = $batch DELETE e", cgdb.Params{"batch": batch - r.window})
		}
		if db.recluster().mode == "full" {
			full++
		}
		if (batch+1)%max(r.batches/checkpoints, 1) != 0 {
			continue
		}
		g, labels := snapshot(db, r.edges[first:r.start(batch+1)], "MATCH (n) RETURN n.id, n.community")
		shortfall := -metric.Modularity(g, labels, 1, 0)
		for seed := range seeds {
			var fresh float64
			db.scan("CALL "+r.algorithm+".stats({randomSeed: $seed}) YIELD modularity RETURN modularity", cgdb.Params{"seed": seed + 1}, &fresh)
			shortfall += fresh / seeds
		}
		shortfalls, disconnected = append(shortfalls, shortfall), disconnected+metric.Disconnected(g, labels)
	}
	return figures{"shortfalls": shortfalls, "full": full, "disconnected": disconnected}
}

// snapshot builds the graph from the stream itself, and reads only each node's id and community from the database.
func snapshot(db database, pairs [][]int, statement string) (*graph.Graph, cluster.Partition) {
	var labels cluster.Partition
	places, numbers := map[int]uint32{}, map[int]uint32{}
	rows := must(db.Query(context.Background(), statement, nil))
	for rows.Next() {
		var id, community int
		check(rows.Scan(&id, &community))
		if _, met := numbers[community]; !met {
			numbers[community] = uint32(len(numbers))
		}
		places[id], labels = uint32(len(labels)), append(labels, numbers[community])
	}
	check(rows.Err())
	edges := make([]graph.Edge, len(pairs))
	for i, pair := range pairs {
		edges[i] = graph.Edge{Source: places[pair[0]], Target: places[pair[1]], Weight: 1}
	}
	return must(graph.New(len(labels), edges)), labels
}
