package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
)

// Custom returns a program's own algorithm with its results checked. It refuses one that is not fully declared.
func Custom(a Algorithm) (*Algorithm, error) {
	if a.Name == "" || a.Run == nil {
		return nil, diag.New(diag.Argument, "", "an algorithm needs a name and a Run function")
	}
	options := a.options(option.Write...)
	for i, o := range options {
		if slices.ContainsFunc(options[:i], func(other option.Option) bool { return strings.EqualFold(o.Name, other.Name) }) {
			return nil, diag.New(diag.Argument, "", "the algorithm %s would have two options named %s", a.Name, o.Name)
		}
	}
	a.Run = checked(a)
	return &a, nil
}

// checked guards against a program's own algorithm returning a result that does not fit the graph.
func checked(a Algorithm) func(context.Context, *Input) (algorithms.Result, error) {
	return func(ctx context.Context, in *Input) (algorithms.Result, error) {
		result, err := a.Run(ctx, in)
		if err != nil {
			return result, err
		}
		result.IDs = nil // the communities are about to be renumbered
		if a.Overlapping {
			err = tidyCover(&result, in.Graph.N())
		} else {
			err = tidyPartition(&result, in.Graph.N())
		}
		if err != nil {
			return result, diag.New(diag.Procedure, "", "the algorithm %s returned %w", a.Name, err)
		}
		return result, nil
	}
}

// tidyPartition lets communities have any numbers.
func tidyPartition(r *algorithms.Result, n int) error {
	all := append([]cluster.Partition{r.Partition}, r.Levels...)
	for i, labels := range all {
		if len(labels) != n {
			return errors.New("a partition that does not have one entry for each node")
		}
		numbers := map[uint32]uint32{}
		all[i] = cluster.Partition(alloc.Make[uint32](n))
		for v, label := range labels {
			if _, met := numbers[label]; !met {
				numbers[label] = uint32(len(numbers))
			}
			all[i][v] = numbers[label]
		}
	}
	r.Partition, r.Levels = all[0], all[1:]
	if !slices.IsSortedFunc(r.Levels, func(a, b cluster.Partition) int { return b.Count() - a.Count() }) {
		return errors.New("levels that are not finest first")
	}
	if r.Dendrogram != nil && !isForest(r.Dendrogram, n) {
		return errors.New("a dendrogram that does not fit the graph")
	}
	return nil
}

func isForest(d *cluster.Dendrogram, n int) bool {
	merged := alloc.Make[bool](n + len(d.Merges))
	for i, merge := range d.Merges {
		if int(max(merge.A, merge.B)) >= n+i || merge.A == merge.B || merged[merge.A] || merged[merge.B] {
			return false
		}
		merged[merge.A], merged[merge.B] = true, true
	}
	return d.N == n
}

// tidyCover lets members come in any order, unless strengths go with them.
func tidyCover(r *algorithms.Result, n int) error {
	sameLength := func(members []uint32, strengths []float64) bool { return len(members) == len(strengths) }
	if r.Strengths != nil && !slices.EqualFunc(r.Cover, r.Strengths, sameLength) {
		return errors.New("strengths that do not match its cover")
	}
	var tidy cluster.Cover
	for _, members := range r.Cover {
		sorted := slices.Compact(slices.Sorted(slices.Values(members)))
		switch {
		case len(sorted) > 0 && int(sorted[len(sorted)-1]) >= n:
			return errors.New("a member that is not a node")
		case r.Strengths != nil && (len(sorted) == 0 || !slices.Equal(sorted, members)):
			return errors.New("strengths for a community that is empty or not in increasing order")
		case len(sorted) > 0:
			tidy = append(tidy, sorted)
		}
	}
	r.Cover, r.Dendrogram = tidy, nil
	return nil
}
