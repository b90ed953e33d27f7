package main

import "github.com/cgdb/cgdb"

// windowCost gives seconds, commits included, on a database whose edges have the times 0 to m-1 in the property at.
// The window starts with 95% of them, and each move lets 0.1% in and as many out.
func windowCost(db database, algorithm string) figures {
	const moves, inserts = 20, 1000
	var edges int
	db.scan("MATCH ()-[r]->() RETURN count(*)", nil, &edges)
	from, to, step := 0, edges/100*95, edges/1000
	write := func(more figures) float64 {
		more["live"], more["window"] = true, figures{"property": "at", "from": from, "to": to}
		return seconds(func() { db.exec("CALL "+algorithm+".write('community', $options)", cgdb.Params{"options": more}) })
	}
	write(figures{}) // the first also indexes the times
	result := figures{"full": median(3, func() float64 { return write(figures{}) })}
	result["move"] = seconds(func() {
		for range moves {
			from, to = from+step, to+step
			db.exec("CALL clustering.window('community', $from, $to)", cgdb.Params{"from": from, "to": to})
		}
	}) / moves

	in := newInserter(db)
	insert := func() float64 {
		const statement = "MATCH (a:Node {id: $a}), (b:Node {id: $b}) CREATE (a)-[:EDGE {at: $at}]->(b)"
		return median(inserts, func() float64 {
			return seconds(func() { db.exec(statement, cgdb.Params{"a": in.node(), "b": in.node(), "at": from}) })
		})
	}
	write(figures{"overwrite": true, "maxDegree": 1000, "relationshipFilter": "r.at >= 0", "nodeFilter": "n.id >= 0"})
	result["filtered"] = insert()
	db.exec("CALL clustering.drop('community')", nil)
	db.exec("CALL "+algorithm+".write('community', {live: true})", nil)
	result["plain"] = insert()
	return result
}
