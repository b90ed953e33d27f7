package cgdb_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
)

var ctx = context.Background()

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// friends returns a database of two triangles joined by one edge.
func friends() *cgdb.DB {
	db := must(cgdb.OpenTemporary()) // cgdb.Open("friends.db") keeps it on disk
	must(db.Exec(ctx, `
		UNWIND $pairs AS pair
		MERGE (a:Node {id: pair[0]}) MERGE (b:Node {id: pair[1]}) CREATE (a)-[:EDGE]->(b)`,
		cgdb.Params{"pairs": [][]string{
			{"ann", "bo"}, {"bo", "cy"}, {"cy", "ann"}, {"cy", "di"}, {"di", "ed"}, {"ed", "flo"}, {"flo", "di"},
		}}))
	return db
}

func Example() {
	db := friends()
	defer db.Close()

	must(db.Exec(ctx, "CALL louvain.write('community', {live: true})", nil))
	must(db.Exec(ctx, "MATCH (n:Node {id: $id}) CREATE (n)-[:EDGE]->(:Node {id: 'gus'})", cgdb.Params{"id": "flo"}))

	rows := must(db.Query(ctx, "MATCH (n) WITH n.community AS c, collect(n.id) AS members RETURN members ORDER BY members", nil))
	defer rows.Close()
	for rows.Next() {
		var members []string
		check(rows.Scan(&members))
		fmt.Println(members)
	}
	check(rows.Err())
	// Output:
	// [ann bo cy]
	// [di ed flo gus]
}

func ExampleDB_Update() {
	db := friends()
	defer db.Close()

	check(db.Update(ctx, func(tx *cgdb.Tx) error {
		var path cgdb.Path
		if err := tx.QueryRow(ctx, "MATCH p = shortestPath(({id: 'bo'})-[*]-({id: 'di'})) RETURN p", nil).Scan(&path); err != nil {
			return err
		}
		result, err := tx.Exec(ctx, "MATCH (n) WHERE n = $middle DETACH DELETE n", cgdb.Params{"middle": path.Nodes[1]})
		fmt.Println(path.Nodes[1], result)
		return err
	}))
	// Output: (:Node {id: 'cy'}) deleted 1 node, deleted 3 relationships
}

func ExampleError() {
	db := friends()
	defer db.Close()

	_, err := db.Exec(ctx, "MATCH (n) RETRUN n", nil)
	if failure, ok := errors.AsType[*cgdb.Error](err); ok {
		fmt.Println(errors.Is(err, cgdb.ErrSyntax), failure.Position.Column, failure.Hint)
	}
	// Output: true 11 did you mean RETURN?
}

func ExampleDB_RegisterProcedure() {
	db := friends()
	defer db.Close()

	check(db.RegisterProcedure(cgdb.Procedure{
		Name:    "greet",
		Params:  []cgdb.Param{{Name: "person", Type: cgdb.TypeNode}},
		Columns: []cgdb.Column{{Name: "greeting", Type: cgdb.TypeString}},
		Run: func(_ context.Context, call *cgdb.Call) error {
			person, _ := call.Args[0].(cgdb.Node)
			return call.Yield(fmt.Sprint("hello, ", person.Properties["id"]))
		},
	}))
	var greeting string
	check(db.QueryRow(ctx, "MATCH (n {id: 'ann'}) CALL greet(n) YIELD greeting RETURN greeting", nil).Scan(&greeting))
	fmt.Println(greeting)
	// Output: hello, ann
}

func ExampleDB_RegisterAlgorithm() {
	db := friends()
	defer db.Close()

	check(db.RegisterAlgorithm(cgdb.Algorithm{
		Name:    "dealt",
		Summary: "Deals the nodes into groups in turn, as a baseline.",
		Options: []cgdb.Param{{Name: "groups", Type: cgdb.TypeInt, Default: 2}},
		Run: func(_ context.Context, g *graph.Graph, _ algorithms.Common, options map[string]any) (algorithms.Result, error) {
			groups, _ := options["groups"].(int64)
			labels := make([]uint32, g.N())
			for node := range labels {
				labels[node] = uint32(int64(node) % max(groups, 1))
			}
			return algorithms.Result{Partition: cluster.Partition(labels)}, nil
		},
	}))
	var count int
	check(db.QueryRow(ctx, "CALL dealt.write('group', {groups: 3}) YIELD communityCount RETURN communityCount", nil).Scan(&count))
	fmt.Println(count)
	// Output: 3
}

func ExampleDB_Watch() {
	db := friends()
	defer db.Close()
	must(db.Exec(ctx, "CALL components.write('ring', {live: true})", nil))

	events := must(db.Watch(ctx, "ring", cgdb.WatchOptions{}))
	must(db.Exec(ctx, "MATCH (n:Node {id: 'flo'}) CREATE (n)-[:EDGE]->(:Node {id: 'gus'})", nil))

	for event, err := range events {
		check(err)
		for _, member := range event.Joined {
			fmt.Println(event.Version, event.Kind, event.Community, member.ID)
		}
		if event.Last {
			break // a service would save event.Version, and go on
		}
	}
	// Output: 2 grow 0 gus
}
