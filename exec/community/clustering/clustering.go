// Package clustering has the procedures on stored clusterings. They list them, make them live, move their windows and
// drop them (manage.go), update them (recluster.go), read their levels (hierarchy.go), store names on communities
// (set.go), and read their past (history.go). Package stored keeps the data.
//
// It is not stable API, and may change in any release.
package clustering

import (
	"slices"

	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/proc"
)

// Procedures returns the procedures on stored clusterings.
func Procedures(find runner.Finder) []*proc.Procedure {
	return slices.Concat(maintainer{find}.managingProcedures(), historyProcedures(), hierarchyProcedures(), annotatingProcedures())
}
