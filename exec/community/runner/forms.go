package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// Procedures returns the three forms of the algorithm: stream, stats and write.
func (a *Algorithm) Procedures() []*proc.Procedure {
	columns := []proc.Column{{Name: "node", Type: value.TypeNode}, {Name: "community", Type: value.TypeInt}}
	if a.Overlapping {
		columns[1] = proc.Column{Name: "communities", Type: value.TypeList}
	}
	if a.Graded {
		columns = append(columns, proc.Column{Name: "strengths", Type: value.TypeList})
	}
	if a.Score != "" {
		columns = append(columns, proc.Column{Name: a.Score, Type: value.TypeFloat})
	}
	return []*proc.Procedure{
		{
			Name: a.Name, Summary: a.Summary, Example: a.example(""),
			Params: []proc.Param{option.ConfigParam}, Options: option.Params(a.options()), Columns: columns, Run: a.stream,
		},
		{
			Name: a.Name + graphproc.StatsSuffix, Summary: "Runs " + a.Name + " and sums up what it found.", Example: a.example(graphproc.StatsSuffix),
			Params: []proc.Param{option.ConfigParam}, Options: option.Params(a.options()), Columns: summaryColumns, Run: a.stats,
		},
		{
			Name: a.Name + graphproc.WriteSuffix, Summary: "Runs " + a.Name + ", and stores the labels as a clustering.",
			Example: a.example(graphproc.WriteSuffix, value.String(columns[1].Name).String()), Writes: true,
			Params: []proc.Param{graphproc.PropertyParam, option.ConfigParam}, Options: option.Params(a.options(option.Write...)), Columns: summaryColumns, Run: a.write,
		},
	}
}

func (a *Algorithm) example(suffix string, args ...string) string {
	if config := option.Examples(a.Options); config != nil {
		args = append(args, value.Map(config).String())
	}
	return "CALL " + a.Name + suffix + "(" + strings.Join(args, ", ") + ")"
}

// configure checks the call's last argument, and the names in it.
func (a *Algorithm) configure(call *proc.Call, suffix string, more ...option.Option) (option.Config, error) {
	config, err := option.Parse(a.Name+suffix, a.options(more...), call.Args[len(call.Args)-1], value.Null)
	if err != nil {
		return option.Config{}, err
	}
	if err := graphproc.CheckSubgraph(call, config); err != nil {
		return option.Config{}, err
	}
	view := subgraph.Open(call.Tx, config.Selection())
	for _, name := range config.NodeProperties {
		if err := view.CheckNodeProperty(name); err != nil {
			return option.Config{}, err
		}
	}
	if !a.ignoresWeights(config) {
		graphproc.SuggestWeights(call, config, view)
	}
	return config, nil
}

func (a *Algorithm) stream(ctx context.Context, call *proc.Call) error {
	config, err := a.configure(call, "")
	if err != nil {
		return err
	}
	r, err := a.run(ctx, call, config)
	if err != nil {
		return err
	}
	label := stored.Labeller(r.found(), r.ids())
	row := make([]value.Value, 2, 3)
	var strengths [][]value.Value
	if a.Graded {
		strengths = r.strengthsByNode()
	}
	for v, node := range r.Nodes {
		if r.IsLinker(uint32(v)) {
			continue
		}
		row = append(row[:0], value.Node(node), label(v))
		if a.Graded {
			row = append(row, value.List(strengths[v]))
		}
		if a.Score != "" {
			row = append(row, column.Float(r.Scores[v]))
		}
		if err := call.Yield(row...); err != nil {
			return err
		}
	}
	return nil
}

// strengthsByNode lists each node's strengths in the order of its communities.
func (r *run) strengthsByNode() [][]value.Value {
	byNode := make([][]value.Value, len(r.Nodes))
	for community, strengths := range r.Strengths {
		for i, strength := range strengths {
			v := r.Cover[community][i]
			byNode[v] = append(byNode[v], value.Float(strength))
		}
	}
	return byNode
}

func (a *Algorithm) stats(ctx context.Context, call *proc.Call) error {
	config, err := a.configure(call, graphproc.StatsSuffix)
	if err != nil {
		return err
	}
	r, err := a.run(ctx, call, config)
	if err != nil {
		return err
	}
	return call.Yield(r.summary(r.scored())...)
}

var summaryColumns = []proc.Column{
	{Name: "communityCount", Type: value.TypeInt}, {Name: "modularity", Type: value.TypeFloat},
	{Name: "nodeCount", Type: value.TypeInt}, {Name: "relationshipCount", Type: value.TypeInt},
	{Name: "loadMillis", Type: value.TypeFloat}, {Name: "computeMillis", Type: value.TypeFloat},
	{Name: "writeMillis", Type: value.TypeFloat}, {Name: "details", Type: value.TypeMap},
}

func (r *run) summary(found incremental.Found) []value.Value {
	count := found.Count()
	if found.Linkers != nil {
		count = len(slices.DeleteFunc(found.MemberCounts(), func(members int) bool { return members == 0 }))
	}
	return []value.Value{
		column.Int(count), column.Float(found.Modularity), column.Int(len(r.Nodes)), column.Int(r.Relationships),
		column.Millis(r.load), column.Millis(r.compute), column.Millis(r.write), column.Any(r.Details),
	}
}
