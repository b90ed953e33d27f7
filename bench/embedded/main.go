// Command embedded runs a statement as a program that embeds cgdb would, for the benchmark of the memory budget.
//
//	embedded DB BYTES PARAMS STATEMENT
//
// PARAMS is a JSON object. Each row is read and dropped, so the program's memory is cgdb's.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/cgdb/cgdb"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) < 4 {
		return errors.New("usage: embedded DB BYTES PARAMS STATEMENT")
	}
	budget, err := strconv.ParseInt(args[1], 10, 64)
	if err != nil {
		return err
	}
	var params cgdb.Params
	decoder := json.NewDecoder(strings.NewReader(args[2]))
	decoder.UseNumber()
	if err := decoder.Decode(&params); err != nil {
		return err
	}
	db, err := cgdb.Open(args[0], cgdb.WithMemory(budget))
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.Query(context.Background(), args[3], params)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		_, err = rows.Values()
	}
	return errors.Join(err, rows.Close())
}
