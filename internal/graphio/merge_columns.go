package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
)

// findMergeColumns finds the properties that --merge-on names. Every file of edges needs them all, since in one that
// lacked a column, rows that it was meant to keep apart would overwrite each other.
func findMergeColumns(in *input.File, edges *records.Edges) error {
	if len(in.MergeOn) == 0 || len(edges.Sources) == 0 {
		return nil
	}
	var names []string
	for _, column := range edges.Columns {
		names = append(names, strings.TrimPrefix(column.Name, records.PropertyPrefix))
	}
	for _, wanted := range in.MergeOn {
		name, found := findMergeColumn(in, edges, names, strings.TrimSpace(wanted))
		if !found {
			err := in.Errorf(0, "--merge-on names the column %q, but there is none", wanted).
				WithHint("the relationships have no properties here, so use --merge")
			if len(names) > 0 {
				err = err.WithHint("the columns are %.300s", strings.Join(names, ", "))
			}
			return err.Suggest(wanted, names)
		}
		if name != "" {
			edges.MergeOn = append(edges.MergeOn, name)
		}
	}
	return nil
}

// findMergeColumn returns the property that a flag names. An end or the type has none, and must match anyway.
func findMergeColumn(in *input.File, edges *records.Edges, names []string, wanted string) (name string, found bool) {
	if slices.Contains(names, wanted) {
		return wanted, true
	}
	lower := strings.ToLower(wanted)
	if name, found := edges.Aliases[lower]; found {
		return strings.TrimPrefix(name, records.PropertyPrefix), true
	}
	if wanted == in.Weight {
		lower = records.WeightProperty
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, lower) }); i >= 0 {
		return names[i], true
	}
	return "", slices.Contains([]string{"source", "target", records.TypeAttribute}, lower)
}
