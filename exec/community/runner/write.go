package runner

import (
	"context"
	"time"

	"github.com/cgdb/cgdb/algorithms"
	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/update"
	"github.com/cgdb/cgdb/exec/community/graphproc"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/community/stored"
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
)

func (a *Algorithm) write(ctx context.Context, call *proc.Call) error {
	name, err := graphproc.PropertyArgument(call.Args)
	if err != nil {
		return err
	}
	config, err := a.configure(call, graphproc.WriteSuffix, option.Write...)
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
		if config.Has(option.History.Name) {
			c.Keep(config.Retention())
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

// define returns how a write call makes its clustering.
func (a *Algorithm) define(call *proc.Call, name string, config option.Config) (stored.Definition, error) {
	d := stored.Definition{Algorithm: a.Name, Config: config.Kept(), Selection: config.Selection(), Live: config.Bool("live")}
	staysLive := !config.Has("live") && stored.IsLive(call.Tx, name)
	d.Live = d.Live || staysLive
	for o, input := range config.NodeProperties {
		// Seeds are only where a run starts, so a later change to them leaves nothing out of date.
		if o.Name != option.SeedProperty.Name {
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
	_, whyNot := a.updater(newInput(call, option.Restore(a.options(), d.Config)))
	return whyNot
}

// CheckLive refuses a clustering that cannot be live.
func (a *Algorithm) CheckLive(call *proc.Call, d stored.Definition) error {
	if whyNot := a.whyNotLive(call, d); whyNot != "" {
		return cannotBeLive(whyNot)
	}
	return nil
}

func cannotBeLive(whyNot string) error {
	return diag.New(diag.Argument, "", "the clustering cannot be live: %s, so every commit would need a full run", whyNot).
		WithHint("call recluster when you want fresh labels, or choose an incremental algorithm such as leiden")
}

// replace runs the algorithm in full, and stores the result as the clustering's next version.
func (a *Algorithm) replace(
	ctx context.Context, call *proc.Call, c *stored.Clustering, config option.Config, fromLabels bool,
) (r *run, found incremental.Found, moved int, err error) {
	if r, err = a.runStored(ctx, call, config, c, fromLabels); err != nil {
		return nil, found, 0, err
	}
	start := time.Now()
	found = r.scored()
	if r.scan != nil {
		const stagedShare = 8 // of the room, for the changed chunks, and as much for sorting the index
		call.Tx.StagePast(max(memory.From(ctx).Room(), memory.Least) / stagedShare)
	}
	moved, err = c.Replace(ctx, found, r.ids(), r.Dendrogram, r.Hubs)
	r.write = time.Since(start)
	return r, found, moved, err
}

// runStored is run for a clustering's next version. An incremental algorithm stores what its updates need. With
// fromLabels, one that can do so starts from the labels as they are, hand edits included.
func (a *Algorithm) runStored(ctx context.Context, call *proc.Call, config option.Config, c *stored.Clustering, fromLabels bool) (*run, error) {
	return a.runWith(ctx, call, config, func(ctx context.Context, r *run) (algorithms.Result, error) {
		r.input.Stored = true
		if !fromLabels {
			if err := r.storeDefaults(c); err != nil {
				return algorithms.Result{}, err
			}
		}
		c.AlgorithmStore().Clear()
		updater, _ := a.updater(r.input)
		var previous cluster.Partition
		warm, canStartWarm := updater.(update.WarmStarter)
		if canStartWarm && fromLabels {
			if labels := subgraph.ReadLabels(r.Nodes, stored.LinkedLabelReader(call.Tx, c.Property)); len(labels.Names) > 0 {
				previous = labels.Partition()
			}
		}
		switch {
		case r.scan != nil:
			return r.inPasses(ctx, previous)
		case updater == nil:
			return a.Run(ctx, r.input)
		case previous != nil:
			parents := func() []cluster.Partition { return c.Parents(r.Nodes) }
			return warm.WarmStart(ctx, r.input.Graph, update.Previous{
				Labels: previous, Parents: parents, Changes: int(c.Pending), Nodes: r.Nodes, Store: c.AlgorithmStore(),
			})
		}
		return updater.FullRun(ctx, r.input.Graph, r.Nodes, c.AlgorithmStore())
	})
}

// storeDefaults fills in the defaults that depend on the graph, and makes them part of the clustering's definition.
func (r *run) storeDefaults(c *stored.Clustering) error {
	if err := r.algorithm.FillDefaults(r.input); err != nil {
		return err
	}
	definition := c.Definition
	definition.Config = r.input.Kept()
	c.Define(definition)
	return nil
}
