// Command traffic runs statements again and again, and tells what each round read, wrote and took, for the benchmark.
//
//	traffic DB ROUNDS STATEMENT...
//
// The statements get $round, which counts from 0, and $draw, a random fraction that is new in each round.
// The output is a line of JSON for each round.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/cgdb/cgdb"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) (err error) {
	if len(args) < 3 {
		return errors.New("usage: traffic DB ROUNDS STATEMENT [STATEMENT]")
	}
	rounds, err := strconv.Atoi(args[1])
	if err != nil {
		return err
	}
	db, err := cgdb.Open(args[0])
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	for round := range rounds {
		params := cgdb.Params{"round": round, "draw": rand.Float64()}
		before, allocatedBefore, began := db.Stats(), allocated(), time.Now()
		for _, statement := range args[2:] {
			if _, err := db.Exec(context.Background(), statement, params); err != nil {
				return err
			}
		}
		took, after := time.Since(began), db.Stats()
		err := json.NewEncoder(os.Stdout).Encode(map[string]any{
			"seconds": took.Seconds(), "allocated": allocated() - allocatedBefore,
			"read": after.BytesRead - before.BytesRead, "written": after.BytesWritten - before.BytesWritten,
			"vacuums": after.Vacuums - before.Vacuums, "data": after.DataBytes, "disk": after.DiskBytes,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}
