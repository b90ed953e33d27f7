package catalogue

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// consensusAlgorithms are the methods that combine the runs of another.
func consensusAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{{
		Name: "consensus", Summary: "Finds the partition that the runs of a randomised algorithm agree on.",
		Directed: true, Score: "stability", Run: runConsensus, Defaults: consensusDefaults,
		Options: []option.Option{
			{Name: "algorithm", Type: value.TypeString, Default: value.String(Default), Wants: "a name", Summary: "A built-in algorithm that gives a partition."},
			runner.NestedOptions,
			option.Count("runs", algorithms.DefaultRuns, 1, "How many seeds to run in each round."),
		},
	}}
}

// repeatedAlgorithm returns what a consensus runs, and with which options.
func repeatedAlgorithm(consensus option.Config) (*runner.Algorithm, option.Config, error) {
	partitioning := slices.DeleteFunc(All(), func(a runner.Algorithm) bool { return a.Overlapping || a.Name == "consensus" })
	a, err := Find(consensus.Text("algorithm"), partitioning)
	if err != nil {
		return nil, option.Config{}, err
	}
	if a.Name == "blockmodel" {
		return nil, option.Config{}, diag.New(diag.Argument, "", "consensus weakens the edges between groups, which blockmodel needs in order to find them").
			WithHint("take the best of several searches with blockmodel({trials: 10})")
	}
	config, err := a.NestedConfig(consensus, value.Null)
	return a, config, err
}

func runConsensus(ctx context.Context, in *runner.Input) (algorithms.Result, error) {
	a, config, err := repeatedAlgorithm(in.Config)
	if err != nil {
		return algorithms.Result{}, err
	}
	for _, o := range a.Options {
		if o.Reads != 0 && config.Has(o.Name) {
			return algorithms.Result{}, diag.New(diag.Argument, "", "consensus cannot pass on the option %s, which reads a node property", o.Name)
		}
	}
	return algorithms.Consensus(ctx, in.Graph, algorithms.ConsensusOptions{Common: in.Common, Runs: in.Int("runs"), Search: a.Search(runner.Input{Config: config})})
}

// consensusDefaults fills in those of the algorithm that it repeats, whose later rounds see lighter edges.
func consensusDefaults(in *runner.Input) (option.Config, error) {
	a, config, err := repeatedAlgorithm(in.Config)
	if err != nil || a.Defaults == nil {
		return in.Config, err
	}
	config, err = a.Defaults(&runner.Input{Config: config, Graph: in.Graph, Stored: in.Stored})
	return in.With(runner.NestedOptions.Name, config.Without(option.Shared...).Settings()), err
}
