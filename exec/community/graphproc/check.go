package graphproc

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

// CheckSubgraph refuses a wrong filter or window, and a label, type or property that a call names and the graph lacks.
// The default weight may be absent, and so may a property that the call inherits from a clustering: all that had it may
// be gone.
func CheckSubgraph(call *proc.Call, config option.Config) error {
	selection := config.Selection()
	if err := cmp.Or(selection.Check(), selection.CheckNames(call.Tx)); err != nil {
		return err
	}
	isGiven := func(name string) bool {
		_, given := Given(call, name)
		return given
	}
	if err := selection.CheckProperties(call.Tx, isGiven); err != nil {
		return err
	}
	selection.NoteComparisons(call.Tx, call.Notices)
	if selection.Weight == option.DefaultWeight || !isGiven("weight") {
		return nil
	}
	return subgraph.Open(call.Tx, selection.ByName()).CheckWeight()
}

// SuggestWeights tells of the properties that could serve, where a run that counts weights is about to find none.
func SuggestWeights(call *proc.Call, config option.Config, view *subgraph.View) {
	if config.Text("weight") != option.DefaultWeight {
		return
	}
	if candidates := view.NumericProperties(); len(candidates) > 0 && view.LacksWeights() {
		call.Notices.Add(fmt.Sprintf("no relationship has a weight, so each counts as 1; they have numbers in %s: pass {weight: %s} to use one, or {weight: null} for none",
			strings.Join(candidates, ", "), value.String(candidates[0])))
	}
}

// SuggestWeights gives the same notice, except to a measure of a clustering, whose write gave it already.
func (c *Call) SuggestWeights(view *subgraph.View) {
	if c.Clustering.Algorithm == "" {
		SuggestWeights(c.Call, c.Config, view)
	}
}
