package community

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

// checkSubgraph refuses a label, type or weight that a call names and the graph lacks. The default weight may be
// absent, and so may one that the call inherits from a clustering, whose weighted relationships may all be gone.
func checkSubgraph(call *proc.Call, config Config) error {
	selection := config.selection()
	if err := selection.CheckNames(call.Tx); err != nil {
		return err
	}
	namesWeight := func(f value.Field) bool { return strings.EqualFold(f.Key, "weight") }
	if selection.Weight == defaultWeight || !slices.ContainsFunc(call.Args[len(call.Args)-1].Fields(), namesWeight) {
		return nil
	}
	return subgraph.Open(call.Tx, selection).CheckWeight()
}

// suggestWeights tells of the properties that could serve, where a run that counts weights is about to find none.
func suggestWeights(call *proc.Call, config Config, view *subgraph.View) {
	if config.Text("weight") != defaultWeight {
		return
	}
	if candidates := view.NumericProperties(); len(candidates) > 0 && view.LacksWeights() {
		call.Notices.Add(fmt.Sprintf("no relationship has a weight, so each counts as 1; they have numbers in %s: pass {weight: %s} to use one, or {weight: null} for none",
			strings.Join(candidates, ", "), value.String(candidates[0])))
	}
}

// suggestWeights spares a measure of a clustering, whose write has said the same.
func (c *inquiryCall) suggestWeights(view *subgraph.View) {
	if c.clustering.Algorithm == "" {
		suggestWeights(c.Call, c.Config, view)
	}
}

// ignoresWeights reports whether the algorithm's labels are the same under any weights.
func (a *Algorithm) ignoresWeights(config Config) bool {
	return a.Unweighted != nil && a.Unweighted(config)
}

// always is the Unweighted of an algorithm that never reads weights.
func always(Config) bool { return true }
