// Command timequery times statements through the Go API, for the benchmark.
//
//	timequery DB JOBS [CPU-PROFILE]
//
// JOBS is a JSON list of {name, statement, params, warm}. A statement is run once for each object in params, after an
// untimed pass if warm is set. Each job prints one line of JSON: the seconds a run, and the rows of every run.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"runtime/pprof"
	"time"

	"github.com/cgdb/cgdb"
)

type job struct {
	Name, Statement string
	Params          []cgdb.Params
	Warm            bool
}

type outcome struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	Rows    [][]any `json:"rows"`
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: timequery DB JOBS [CPU-PROFILE]")
	}
	jobs, err := readJobs(args[1])
	if err != nil {
		return err
	}
	db, err := cgdb.Open(args[0])
	if err != nil {
		return err
	}
	defer db.Close()
	if len(args) > 2 {
		profile, err := os.Create(args[2])
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	for _, j := range jobs {
		timed, err := j.time(db)
		if err == nil && j.Warm {
			timed, err = j.time(db)
		}
		if err := errors.Join(err, json.NewEncoder(os.Stdout).Encode(timed)); err != nil {
			return err
		}
	}
	return nil
}

func readJobs(path string) (jobs []job, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	decoder.UseNumber()
	err = decoder.Decode(&jobs)
	return jobs, err
}

func (j job) time(db *cgdb.DB) (outcome, error) {
	result, began := outcome{Name: j.Name, Rows: [][]any{}}, time.Now()
	for _, params := range j.Params {
		rows, err := db.Query(context.Background(), j.Statement, params)
		if err != nil {
			return result, err
		}
		for rows.Next() {
			values, err := rows.Values()
			if err != nil {
				return result, err
			}
			result.Rows = append(result.Rows, values)
		}
		if err := rows.Err(); err != nil {
			return result, err
		}
	}
	result.Seconds = time.Since(began).Seconds() / float64(len(j.Params))
	return result, nil
}
