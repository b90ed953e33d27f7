// Command updates measures stored clusterings inside one process, through the public API, for bench/suites/updates.py.
// It prints its figures as JSON.
//
//	updates cost DB            times updates on a database whose nodes have the ids 0 to n-1, and changes it
//	updates cover DB WRITE     the same for the overlapping clustering that a statement writes
//	updates window DB ALGORITHM  times the moves of a window, and inserts through filters
//	updates churn DB           counts the labels that 100 random edges move
//	updates capped STREAM CAP BATCH
//	updates drift STREAM ALGORITHM BATCHES WINDOW
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"strconv"

	"github.com/cgdb/cgdb"
)

type figures = map[string]any

func main() {
	var result figures
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "cost":
		result = within(must(cgdb.Open(args[1])), cost)
	case len(args) == 3 && args[0] == "cover":
		result = within(must(cgdb.Open(args[1])), func(db database) figures { return coverCost(db, args[2]) })
	case len(args) == 3 && args[0] == "window":
		result = within(must(cgdb.Open(args[1])), func(db database) figures { return windowCost(db, args[2]) })
	case len(args) == 2 && args[0] == "churn":
		result = within(must(cgdb.Open(args[1])), churn)
	case len(args) == 4 && args[0] == "capped":
		r := cappedReplay{edges: readStream(args[1]), limit: must(strconv.Atoi(args[2])), batch: must(strconv.Atoi(args[3]))}
		result = within(must(cgdb.OpenTemporary()), r.measure)
	case len(args) == 5 && args[0] == "drift":
		r := replay{edges: readStream(args[1]), algorithm: args[2], batches: must(strconv.Atoi(args[3])), window: must(strconv.Atoi(args[4]))}
		result = within(must(cgdb.OpenTemporary()), r.drift)
	default:
		log.Fatal("usage: updates cost DB | cover DB WRITE | window DB ALGORITHM | churn DB | capped STREAM CAP BATCH | drift STREAM ALGORITHM BATCHES WINDOW")
	}
	check(json.NewEncoder(os.Stdout).Encode(result))
}

func within(db *cgdb.DB, measure func(database) figures) figures {
	result := measure(database{db})
	check(db.Close())
	return result
}

// database ends the program at any error.
type database struct{ *cgdb.DB }

func (db database) exec(statement string, params cgdb.Params) {
	must(db.Exec(context.Background(), statement, params))
}

func (db database) scan(statement string, params cgdb.Params, dest ...any) {
	check(db.QueryRow(context.Background(), statement, params).Scan(dest...))
}

// update is what recluster reports.
type update struct {
	mode  string
	moved int
}

func (db database) recluster() (u update) {
	db.scan("CALL recluster('community') YIELD mode, moved RETURN mode, moved", nil, &u.mode, &u.moved)
	return u
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
