package community

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// inquiry declares a procedure that takes a config with the shared options after its params.
// If its first argument names a stored clustering, the shared options default to that clustering's.
type inquiry struct {
	name, summary, example string
	params                 []proc.Param
	options                []Option
	columns                []proc.Column
	run                    func(context.Context, *inquiryCall) error
	writes                 bool // its first argument then names what it writes, and no clustering
}

type inquiryCall struct {
	*proc.Call
	*Input
	clustering stored.Definition // empty for a plain property
}

func (q inquiry) procedure() *proc.Procedure {
	options := slices.Concat(q.options, sharedOptions)
	return &proc.Procedure{
		Name: q.name, Summary: q.summary, Example: q.example, Columns: q.columns, Writes: q.writes,
		Params: append(slices.Clip(q.params), configParam), Options: params(options),
		Run: func(ctx context.Context, call *proc.Call) error {
			var clustering stored.Definition
			if len(q.params) > 0 && !q.writes && slices.Contains(stored.Properties(call.Tx), call.Args[0].Text()) {
				c, err := readClustering(ctx, call)
				if err != nil {
					return err
				}
				clustering = c.Definition
			}
			config, err := parseConfig(q.name, options, call.Args[len(q.params)], Config{clustering.Config}.without(q.options...).settings)
			if err != nil {
				return err
			}
			if err := checkSubgraph(call, config); err != nil {
				return err
			}
			return q.run(ctx, &inquiryCall{call, newInput(call, config), clustering})
		},
	}
}

func columnsOf(kinds value.Type, names ...string) []proc.Column {
	columns := make([]proc.Column, len(names))
	for i, name := range names {
		columns[i] = proc.Column{Name: name, Type: kinds}
	}
	return columns
}

// load reads the subgraph with its weights.
func (c *inquiryCall) load(ctx context.Context) (*subgraph.Loaded, error) {
	c.suggestWeights(subgraph.Open(c.Tx, c.selection()))
	return subgraph.Load(ctx, c.Tx, c.selection(), c.Common.Concurrency, c.GraphMemory)
}

// labels reads the property that an argument names.
func (c *inquiryCall) labels(argument int, nodes []storage.NodeID) (*subgraph.Labels, error) {
	property, err := propertyArgument(c.Args[argument:])
	if err != nil {
		return nil, err
	}
	c.Notices.ReadProperty(property)
	return stored.ReadLabels(c.Tx, property, nodes)
}

// loadLabelled reads the subgraph, and the property that the first argument names.
func (c *inquiryCall) loadLabelled(ctx context.Context) (*subgraph.Loaded, *subgraph.Labels, error) {
	loaded, err := c.load(ctx)
	if err != nil {
		return nil, nil, err
	}
	labels, err := c.labels(0, loaded.Nodes)
	return loaded, labels, err
}
