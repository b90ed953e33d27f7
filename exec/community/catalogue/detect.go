package catalogue

import (
	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/runner"
)

// detectAlgorithms are the methods that choose for themselves.
func detectAlgorithms() []runner.Algorithm {
	return []runner.Algorithm{{
		Name: "detect", Summary: "Finds the communities that the graph has evidence for, at any scale, or says that there are none. Start here.",
		Run: runs(algorithms.Detect, commonSettings), Updater: updates(update.Detect, commonSettings),
	}}
}
