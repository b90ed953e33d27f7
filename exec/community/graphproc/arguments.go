package graphproc

import (
	"cmp"
	"context"
	"strings"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// PropertyParam is the first argument of a procedure that reads or writes labels.
var PropertyParam = proc.Param{Name: "property", Type: value.TypeString, Summary: "The node property that holds the labels."}

// PropertyArgument returns a procedure's first argument, which names a property.
func PropertyArgument(args []value.Value) (string, error) {
	if args[0].Text() == "" {
		return "", diag.New(diag.Argument, "", "the property must be a name, not %s", args[0])
	}
	return args[0].Text(), nil
}

// ReadClustering returns the clustering that a call's first argument names, for a procedure that reports on its labels.
func ReadClustering(ctx context.Context, call *proc.Call) (*stored.Clustering, error) {
	name, err := PropertyArgument(call.Args)
	if err != nil {
		return nil, err
	}
	return readClustering(ctx, call, name)
}

func readClustering(ctx context.Context, call *proc.Call, name string) (*stored.Clustering, error) {
	set, err := stored.Read(ctx, call.Tx)
	if err != nil {
		return nil, err
	}
	call.Notices.ReadProperty(name)
	return set.Find(name)
}

// Directory returns the directory of the clustering that a call's first argument names. The calls that one statement
// makes of a procedure share it, so that they read a hierarchy at most once.
func Directory(call *proc.Call) (*stored.Directory, error) {
	name, err := PropertyArgument(call.Args)
	if err != nil {
		return nil, err
	}
	memo := cmp.Or(call.Memo, new(any))
	if *memo == nil {
		*memo = stored.Directories{}
	}
	call.Notices.ReadProperty(name)
	return (*memo).(stored.Directories).Open(call.Tx, name)
}

// Given returns an option as the call itself gives it, before any check or default.
func Given(call *proc.Call, name string) (v value.Value, given bool) {
	for _, f := range call.Args[len(call.Args)-1].Fields() {
		if strings.EqualFold(f.Key, name) {
			return f.Value, true
		}
	}
	return value.Null, false
}

// LevelOf returns the option level, or [stored.AnyLevel] if it is not given.
func LevelOf(config option.Config) int {
	if config.Has("level") {
		return config.Int("level")
	}
	return stored.AnyLevel
}

// Common returns what every algorithm takes from a call and its shared options.
func Common(call *proc.Call, config option.Config) algorithms.Common {
	return algorithms.Common{
		Seed: config.Value("randomSeed").Bits(), Concurrency: config.Int("concurrency"), Memory: call.Memory, Progress: call.Progress,
	}
}
