package community

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
)

// The suffixes of the forms that do not stream.
const (
	statsSuffix = ".stats"
	writeSuffix = ".write"
)

// forms returns the algorithm's three procedures.
func (a *Algorithm) forms() []*proc.Procedure {
	columns := []proc.Column{{Name: "node", Type: value.TypeNode}, {Name: "community", Type: value.TypeInt}}
	target := value.String("community")
	if a.Overlapping {
		columns[1], target = proc.Column{Name: "communities", Type: value.TypeList}, value.String("communities")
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
			Params: []proc.Param{configParam}, Options: params(a.options()), Columns: columns, Run: a.stream,
		},
		{
			Name: a.Name + statsSuffix, Summary: "Runs " + a.Name + " and sums up what it found.", Example: a.example(statsSuffix),
			Params: []proc.Param{configParam}, Options: params(a.options()), Columns: summaryColumns, Run: a.stats,
		},
		{
			Name: a.Name + writeSuffix, Summary: "Runs " + a.Name + ", and stores the labels as a clustering.",
			Example: a.example(writeSuffix, target.String()), Writes: true,
			Params: []proc.Param{propertyParam, configParam}, Options: params(a.options(writeOptions...)), Columns: summaryColumns, Run: a.write,
		},
	}
}

func (a *Algorithm) options(more ...Option) []Option {
	return slices.Concat(a.Options, sharedOptions, more)
}

// exampleConfig returns the options that must be given.
func (a *Algorithm) exampleConfig() (fields []value.Field) {
	for _, o := range a.Options {
		if o.required {
			fields = append(fields, value.Field{Key: o.Name, Value: o.example})
		}
	}
	return fields
}

func (a *Algorithm) example(suffix string, args ...string) string {
	if config := a.exampleConfig(); config != nil {
		args = append(args, value.Map(config).String())
	}
	return "CALL " + a.Name + suffix + "(" + strings.Join(args, ", ") + ")"
}

// configure checks the call's last argument, and the names in it.
func (a *Algorithm) configure(call *proc.Call, suffix string, more ...Option) (Config, error) {
	config, err := parseConfig(a.Name+suffix, a.options(more...), call.Args[len(call.Args)-1], value.Null)
	if err != nil {
		return Config{}, err
	}
	if err := checkSubgraph(call, config); err != nil {
		return Config{}, err
	}
	view := subgraph.Open(call.Tx, config.selection())
	for _, o := range a.Options {
		if name := config.Text(o.Name); o.reads != 0 && name != "" {
			if err := view.CheckNodeProperty(name); err != nil {
				return Config{}, err
			}
		}
	}
	if !a.ignoresWeights(config) {
		suggestWeights(call, config, view)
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
	label, row := stored.Labeller(r.found(), r.ids()), make([]value.Value, 2, 3)
	var strengths [][]value.Value
	if a.Graded {
		strengths = r.strengthsByNode()
	}
	for v, node := range r.Nodes {
		row = append(row[:0], value.Node(node), label(v))
		if a.Graded {
			row = append(row, value.List(strengths[v]))
		}
		if a.Score != "" {
			row = append(row, measure(r.Scores[v]))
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
	config, err := a.configure(call, statsSuffix)
	if err != nil {
		return err
	}
	r, err := a.run(ctx, call, config)
	if err != nil {
		return err
	}
	return call.Yield(r.summary(r.scored())...)
}

func (a *Algorithm) write(ctx context.Context, call *proc.Call) error {
	name, err := propertyArgument(call.Args)
	if err != nil {
		return err
	}
	config, err := a.configure(call, writeSuffix, writeOptions...)
	if err != nil {
		return err
	}
	definition, err := a.define(call, name, config)
	if err != nil {
		return err
	}
	var summary []value.Value
	err = stored.Edit(ctx, call.Tx, func(set *stored.Set) error {
		c, err := set.Claim(name, definition, config.Bool("overwrite"))
		if err != nil {
			return err
		}
		r, found, _, err := a.replace(ctx, call, c, config, false)
		if err == nil {
			summary = r.summary(found)
		}
		return err
	})
	if err != nil {
		return err
	}
	return call.Yield(summary...)
}

func (a *Algorithm) define(call *proc.Call, name string, config Config) (stored.Definition, error) {
	d := stored.Definition{Algorithm: a.Name, Config: config.without(writeOptions...).settings, Selection: config.selection(), Live: config.Bool("live")}
	staysLive := !config.Has("live") && stored.IsLive(call.Tx, name)
	d.Live = d.Live || staysLive
	for _, o := range a.Options {
		// Seeds are only where a run starts, so a later change to them leaves nothing out of date.
		if input := config.Text(o.Name); o.reads != 0 && o.Name != seedOption && input != "" {
			if input == name {
				return d, diag.New(diag.Argument, "", "the labels cannot replace %s, which the option %s reads", name, o.Name)
			}
			d.Inputs = append(d.Inputs, input)
		}
	}
	whyNot := a.whyNotLive(call, d)
	switch {
	case !d.Live || whyNot == "":
		return d, nil
	case staysLive:
		return d, diag.New(diag.Argument, "", "the clustering %s is live, and cannot stay so: %s", name, whyNot).
			WithHint("pass live: false to have it updated only by recluster, or choose an incremental algorithm such as leiden")
	}
	return d, cannotBeLive(whyNot)
}

// whyNotLive says why a clustering allows only full runs. It is empty if the clustering can be live.
func (a *Algorithm) whyNotLive(call *proc.Call, d stored.Definition) string {
	_, whyNot := a.updater(newInput(call, Config{d.Config}))
	return whyNot
}

func cannotBeLive(whyNot string) error {
	return diag.New(diag.Argument, "", "the clustering cannot be live: %s, so every commit would rerun it in full", whyNot).
		WithHint("call recluster when you want fresh labels, or choose an incremental algorithm such as leiden")
}

// replace runs the algorithm in full, and stores the result as the clustering's next version.
func (a *Algorithm) replace(
	ctx context.Context, call *proc.Call, c *stored.Clustering, config Config, restart bool,
) (r *run, found incremental.Found, moved int, err error) {
	if r, err = a.runStored(ctx, call, config, c, restart); err != nil {
		return nil, found, 0, err
	}
	start := time.Now()
	found = r.scored()
	moved, err = c.Replace(ctx, found, r.ids(), r.Dendrogram)
	r.write = time.Since(start)
	return r, found, moved, err
}
