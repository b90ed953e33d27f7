// Package structure has the procedures that ask which nodes are joined, and not how strongly (load.go). Some list sets
// of nodes, such as cliques (sets.go). Others make new edges from the stored ones (edges.go), and have a form each to
// stream, count and write them (edge_forms.go).
//
// It is not stable API, and may change in any release.
package structure

import (
	"slices"

	"github.com/cgdb/cgdb/exec/proc"
)

// Procedures returns the procedures that list sets of nodes or make new edges.
func Procedures() []*proc.Procedure {
	return slices.Concat(setProcedures(), edgeProcedures())
}
