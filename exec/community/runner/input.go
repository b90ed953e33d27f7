package runner

import (
	"context"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/storage"
)

// Input is what an algorithm is given.
type Input struct {
	option.Config
	Graph  *graph.Graph
	Common algorithms.Common
	// Stored means that the result will be kept. If not, it needs no levels.
	Stored bool
	// These hold the node properties that options name, by property.
	labels  map[string]*subgraph.Labels
	weights map[string][]float64
}

func newInput(call *proc.Call, config option.Config) *Input {
	return &Input{Config: config, Common: graphproc.Common(call, config)}
}

// Labels returns the communities in the property that an option names, or nil. A node without it is alone.
func (in *Input) Labels(name string) cluster.Partition {
	labels := in.labels[in.NodeProperty(name, option.NodeLabels)]
	if labels == nil {
		return nil
	}
	return labels.Partition()
}

// Weights returns each node's weight in the property that an option names, or nil. A node without it weighs 1.
func (in *Input) Weights(name string) []float64 {
	return in.weights[in.NodeProperty(name, option.NodeWeights)]
}

// HasNodeData reports whether any node property was read, which ties the input to the order of the nodes.
func (in *Input) HasNodeData() bool { return len(in.labels)+len(in.weights) > 0 }

// seeds returns the communities that the run starts from, or nil.
func (in *Input) seeds() *subgraph.Labels { return in.labels[seedPropertyOf(in.Config)] }

// seedPropertyOf returns the property that any algorithm's config says to start from, or "".
func seedPropertyOf(config option.Config) string {
	if !config.Declares(option.SeedProperty) {
		return ""
	}
	return config.Value(option.SeedProperty.Name).Text()
}

// Load reads the subgraph and the node properties that a config names, as the algorithm's input.
func (a *Algorithm) Load(ctx context.Context, call *proc.Call, config option.Config) (*subgraph.Loaded, *Input, error) {
	in := newInput(call, config)
	loaded, err := subgraph.Load(ctx, call.Tx, a.selection(config), in.Common.Concurrency)
	if err != nil {
		return nil, nil, err
	}
	in.Graph = a.graphFor(loaded.Graph)
	in.Common.Memory = min(in.Common.Memory, max(memory.From(ctx).Room(), 1)) // some methods fill all that they are given
	return loaded, in, in.readProperties(call, loaded.Nodes)
}

func (in *Input) readProperties(call *proc.Call, nodes []storage.NodeID) error {
	in.labels, in.weights = map[string]*subgraph.Labels{}, map[string][]float64{}
	for o, name := range in.NodeProperties {
		call.Notices.ReadProperty(name)
		switch o.Reads {
		case option.NodeWeights:
			weights, err := subgraph.ReadWeights(call.Tx, name, nodes)
			if err != nil {
				return err
			}
			in.weights[name] = weights
		case option.NodeLabels:
			labels, err := stored.ReadLabels(call.Tx, name, nodes)
			if err != nil {
				return err
			}
			if labels.Overlapping {
				return diag.New(diag.Argument, "", "the option %s needs one label a node, but %s holds lists", o.Name, name)
			}
			in.labels[name] = labels
		}
	}
	return nil
}
