// Package clustering has the procedures on stored clusterings. They list them, make them live, move their windows and
// drop them (manage.go), update them (recluster.go), read their levels (hierarchy.go), store names on communities
// (set.go), and read their past (history.go). Package stored keeps the data.
//
// It is not stable API, and may change in any release.
package clustering

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/proc"
)

// Procedures returns the procedures on stored clusterings.
func Procedures(find runner.Finder) []*proc.Procedure {
	return slices.Concat(maintainer{find}.managingProcedures(), historyProcedures(), hierarchyProcedures(), []*proc.Procedure{setProcedure()})
}

// reader completes the declaration of a procedure that reads the clustering which its first argument names.
func reader(p proc.Procedure, run func(context.Context, *proc.Call, *stored.Clustering, option.Config) error, options ...option.Option) *proc.Procedure {
	p.Params = []proc.Param{graphproc.PropertyParam}
	return option.Procedure(p, options, func(ctx context.Context, call *proc.Call, config option.Config) error {
		c, err := graphproc.ReadClustering(ctx, call)
		if err != nil {
			return err
		}
		return run(ctx, call, c, config)
	})
}
