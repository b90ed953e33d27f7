package main

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/cgdb/cgdb"
)

const (
	write      = "CALL louvain.write('community')"
	insertOne  = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) CREATE (a)-[:EDGE]->(b)"
	insertMany = "UNWIND $pairs AS p MATCH (a:Node {id: p[0]}), (b:Node {id: p[1]}) CREATE (a)-[:EDGE]->(b)"
)

// inserter adds edges between random nodes.
type inserter struct {
	database
	random *rand.Rand
	nodes  int
}

func newInserter(db database) inserter {
	in := inserter{database: db, random: rand.New(rand.NewPCG(1, 2))}
	db.scan("MATCH (n) RETURN count(*)", nil, &in.nodes)
	return in
}

func (in inserter) node() int { return in.random.IntN(in.nodes) }

func (in inserter) add(edges int) [][]int {
	pairs := make([][]int, edges)
	for i := range pairs {
		pairs[i] = []int{in.node(), in.node()}
	}
	in.exec(insertMany, cgdb.Params{"pairs": pairs})
	return pairs
}

func seconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func median(runs int, measure func() float64) float64 {
	times := make([]float64, runs)
	for i := range times {
		times[i] = measure()
	}
	slices.Sort(times)
	return times[runs/2]
}

// cost gives seconds, commits included.
func cost(db database) figures {
	in, result := newInserter(db), figures{}
	var hub int
	db.scan("MATCH (n)--() RETURN n.id, count(*) AS degree ORDER BY degree DESC LIMIT 1", nil, &hub, new(int))
	// The mean of many, because the cost of a review is meant to be spread over the inserts that led to it.
	insert := func(source func() int) float64 {
		const inserts = 300
		return seconds(func() {
			for range inserts {
				db.exec(insertOne, cgdb.Params{"a": source(), "b": in.node()})
			}
		}) / inserts
	}
	atHub := func() int { return hub }
	// A commit's time drifts with the disk, so the kinds of insert take turns.
	times := map[string][]float64{}
	const rounds = 3
	for range rounds {
		note := func(name string, t float64) { times[name] = append(times[name], t) }
		note("plain", insert(in.node))
		note("plainHub", insert(atHub))
		note("write", seconds(func() { db.exec(write, nil) }))
		note("rewrite", seconds(func() { db.exec(write, nil) }))
		note("logged", insert(in.node))
		db.exec("CALL clustering.live('community', true)", nil)
		note("live", insert(in.node))
		note("liveHub", insert(atHub))
		db.exec("CALL clustering.drop('community')", nil)
	}
	for name, each := range times {
		result[name] = slices.Sorted(slices.Values(each))[rounds/2]
	}
	db.exec(write, nil)
	for size := 1; size <= 100_000; size *= 10 {
		var last update
		t := median(min(max(1000/size, 1), 20)|1, func() float64 {
			in.add(size)
			return seconds(func() { last = db.recluster() })
		})
		result[strconv.Itoa(size)] = figures{"seconds": t, "mode": last.mode, "moved": last.moved}
	}
	return result
}
