package community

import (
	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// Input is what an algorithm is given.
type Input struct {
	Config
	Graph  *graph.Graph
	Common algorithms.Common
	// Stored means that the result will be kept. If not, it needs no levels.
	Stored bool
	// These hold the node properties that options name, by option.
	labels  map[string]*subgraph.Labels
	weights map[string][]float64
}

func newInput(call *proc.Call, config Config) *Input {
	return &Input{Config: config, Common: algorithms.Common{
		Seed: config.Value("randomSeed").Bits(), Concurrency: config.Int("concurrency"), Memory: call.Memory, Progress: call.Progress,
	}}
}

// Labels returns the communities in the property that an option names, or nil. A node without it is alone.
func (in *Input) Labels(option string) cluster.Partition {
	if in.labels[option] == nil {
		return nil
	}
	return in.labels[option].Partition()
}

// Weights returns each node's weight in the property that an option names, or nil. A node without it weighs 1.
func (in *Input) Weights(option string) []float64 { return in.weights[option] }

// readProperties reads the node properties that the options name.
func (in *Input) readProperties(call *proc.Call, options []Option, nodes []storage.NodeID) (err error) {
	tx := call.Tx
	in.labels, in.weights = map[string]*subgraph.Labels{}, map[string][]float64{}
	for _, o := range options {
		name := in.Text(o.Name)
		if o.reads == 0 || name == "" {
			continue
		}
		call.Notices.ReadProperty(name)
		switch o.reads {
		case nodeWeights:
			in.weights[o.Name], err = subgraph.ReadWeights(tx, name, nodes)
		case nodeLabels:
			if in.labels[o.Name], err = stored.ReadLabels(tx, name, nodes); err == nil && in.labels[o.Name].Overlapping {
				err = diag.New(diag.Argument, "", "the option %s needs one label a node, but %s holds lists", o.Name, name)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
