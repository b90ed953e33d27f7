package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/cgdb/cgdb/internal/spark"
	"github.com/cgdb/cgdb/server/client"
)

// sparkDriverCommand plans a clustering on Spark, for the Python package.
type sparkDriverCommand struct{}

func (sparkDriverCommand) Run() error {
	err := spark.Drive(os.Stdin, os.Stdout)
	if err != nil {
		client.AnnounceFailure(os.Stdout, err)
	}
	return err
}

// sparkTaskCommand works one partition of it.
type sparkTaskCommand struct{}

func (sparkTaskCommand) Run() error {
	debug.SetGCPercent(25) // an executor has little room beside its own heap, and a task's large arrays are quick to collect
	return spark.RunTask(context.Background(), os.Stdin, os.Stdout)
}
