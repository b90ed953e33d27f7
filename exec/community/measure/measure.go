// Package measure has the procedures that give figures and store nothing. They score and compare the communities in
// any property (quality.go), list the members of one (members.go), run their algorithm again (rerun.go) on random graphs
// (significance.go) or slightly changed ones (robustness.go), try several resolutions (sweep.go), search
// for sets of low conductance (local.go), and count shortest paths (betweenness.go).
//
// It is not stable API, and may change in any release.
package measure

import (
	"slices"

	"github.com/cgdb/cgdb/exec/community/runner"
	"github.com/cgdb/cgdb/exec/proc"
)

// Procedures returns the procedures that measure communities and the graph.
func Procedures(find runner.Finder) []*proc.Procedure {
	return slices.Concat(
		qualityProcedures(),
		localProcedures(),
		betweennessProcedures(),
		[]*proc.Procedure{membersProcedure(), sweepProcedure(), significanceProcedure(find), robustnessProcedure(find)},
	)
}
