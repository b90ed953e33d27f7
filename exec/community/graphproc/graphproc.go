// Package graphproc has what the procedures that read a subgraph have in common.
//
// A [Spec] declares one, and its [Call] loads the subgraph and the labels (graphproc.go). The other files serve the
// algorithms' own forms too: they read the usual arguments (arguments.go), check a call's names against the graph
// (check.go), and give an algorithm's errors a class (errors.go).
//
// It is not stable API, and may change in any release.
package graphproc

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// The suffixes of the forms that do not stream, for a procedure that has three.
const (
	StatsSuffix = ".stats"
	WriteSuffix = ".write"
)

// Spec declares a procedure that reads a subgraph. After its params it takes a config, with the shared options.
// If its first argument names a stored clustering, the shared options default to that clustering's.
type Spec struct {
	Name, Summary, Example string
	Params                 []proc.Param
	Options                []option.Option
	Columns                []proc.Column
	Run                    func(context.Context, *Call) error
	Writes                 bool // its first argument then names what it writes, and no clustering
	// ClusteringOption, if set, is the option that may name the clustering, in place of the first argument.
	ClusteringOption string
	// Signed, if set, gives it the option signed, and says what negative weights then do.
	Signed string
}

// Call is one call of such a procedure, with its options checked.
type Call struct {
	*proc.Call
	option.Config
	Common     algorithms.Common
	Clustering stored.Definition // empty for a plain property
}

// Procedure returns the procedure to register.
func (s Spec) Procedure() *proc.Procedure {
	options := option.WithShared(s.Options)
	if s.Signed != "" {
		options = append(options, option.Signed(s.Signed))
	}
	return &proc.Procedure{
		Name: s.Name, Summary: s.Summary, Example: s.Example, Columns: s.Columns, Writes: s.Writes,
		Params: append(slices.Clip(s.Params), option.ConfigParam), Options: option.Params(options),
		Run: func(ctx context.Context, call *proc.Call) error {
			clustering, err := s.clustering(ctx, call)
			if err != nil {
				return err
			}
			inherited := option.Restore(options, sharedSettings(clustering)).Without(s.Options...)
			config, err := option.Parse(s.Name, options, call.Args[len(s.Params)], inherited.Settings())
			if err != nil {
				return err
			}
			if err := CheckSubgraph(call, config); err != nil {
				return err
			}
			if config.Has("memberLabels") && s.ClusteringOption == "" && (len(s.Params) == 0 || s.Writes) {
				return diag.New(diag.Argument, "", "%s gives no node a community, so memberLabels does not apply to it", s.Name)
			}
			return s.Run(ctx, &Call{Call: call, Config: config, Common: Common(call, config), Clustering: clustering})
		},
	}
}

// clustering returns the definition of the stored clustering that a call names, if it names one.
func (s Spec) clustering(ctx context.Context, call *proc.Call) (stored.Definition, error) {
	name := value.Null
	if s.ClusteringOption != "" {
		name, _ = Given(call, s.ClusteringOption)
	} else if len(s.Params) > 0 && !s.Writes {
		name = call.Args[0]
	}
	if !slices.Contains(stored.Properties(call.Tx), name.Text()) {
		return stored.Definition{}, nil
	}
	c, err := readClustering(ctx, call, name.Text())
	if err != nil {
		return stored.Definition{}, err
	}
	return c.Definition, nil
}

// sharedSettings returns the options that a measure takes from a clustering, or null for a plain property. They come
// from its selection, since its algorithm may have an option of its own with the name of one.
func sharedSettings(clustering stored.Definition) value.Value {
	if clustering.Algorithm == "" {
		return value.Null
	}
	signed := []value.Field{{Key: "signed", Value: value.Bool(clustering.Selection.Signed)}}
	return value.Map(slices.Concat(clustering.Config.Fields(), clustering.Selection.Settings(), signed))
}

// Load reads the subgraph with its weights.
func (c *Call) Load(ctx context.Context) (*subgraph.Loaded, error) {
	c.SuggestWeights(subgraph.Open(c.Tx, c.Selection()))
	return subgraph.Load(ctx, c.Tx, c.Selection(), c.Common.Concurrency)
}

// Labels reads the property that an argument names.
func (c *Call) Labels(argument int, nodes []storage.NodeID) (*subgraph.Labels, error) {
	property, err := PropertyArgument(c.Args[argument:])
	if err != nil {
		return nil, err
	}
	c.Notices.ReadProperty(property)
	return stored.ReadLabels(c.Tx, property, nodes)
}

// LoadLabelled reads the subgraph, and the property that the first argument names.
func (c *Call) LoadLabelled(ctx context.Context) (*subgraph.Loaded, *subgraph.Labels, error) {
	loaded, err := c.Load(ctx)
	if err != nil {
		return nil, nil, err
	}
	labels, err := c.Labels(0, loaded.Nodes)
	return loaded, labels, err
}
