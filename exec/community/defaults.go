package community

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// Some defaults depend on the graph. They are filled in once, when a user's call has loaded it, and a stored
// clustering keeps them: an update must not change what its labels mean.

// fillDefaults completes the run's options. The input's Stored must be set.
func (r *run) fillDefaults() (err error) {
	if r.algorithm.defaults != nil {
		r.input.Config, err = r.algorithm.defaults(r.input)
	}
	return err
}

// storeDefaults is fillDefaults for a clustering's first run.
func (r *run) storeDefaults(c *stored.Clustering) error {
	if err := r.fillDefaults(); err != nil {
		return err
	}
	definition := c.Definition
	definition.Config = r.input.without(writeOptions...).settings
	c.Define(definition)
	return nil
}

// with returns the settings with one option set.
func (c Config) with(name string, v value.Value) Config {
	fields := append(slices.Clone(c.without(Option{Name: name}).settings.Fields()), value.Field{Key: name, Value: v})
	return Config{value.Map(fields)}
}

func louvainDefaults(in *Input) (Config, error) {
	if in.Has(resolutionOption) {
		return in.Config, nil
	}
	resolution := algorithms.Objective(in.Text("objective")).DefaultResolution(in.Graph)
	if resolution == 0 && in.Stored {
		return in.Config, diag.New(diag.Argument, "", "the objective 'cpm' takes its resolution from the graph's density, but no two nodes are linked yet").
			WithHint("give the least weight per pair of nodes in a community, such as {objective: 'cpm', resolution: 0.05}")
	}
	return in.with(resolutionOption, value.Float(cmp.Or(resolution, 1))), nil
}

// consensusDefaults fills in those of the algorithm that it repeats, whose later rounds see lighter edges.
func consensusDefaults(in *Input) (Config, error) {
	a, config, err := repeatedAlgorithm(in.Config)
	if err != nil || a.defaults == nil {
		return in.Config, err
	}
	config, err = a.defaults(&Input{Config: config, Graph: in.Graph, Stored: in.Stored})
	return in.with(innerOptions.Name, config.without(sharedOptions...).settings), err
}
