// Package generator has the procedures that add a graph with planted communities. models.go declares each model, and
// generator.go makes it a procedure that stores what it draws.
//
// It is not stable API, and may change in any release.
package generator

import (
	"context"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/generate"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/exec/transfer"
	"github.com/cgdb/cgdb/internal/value"
)

// model declares a procedure that adds a graph with planted communities.
type model struct {
	name, summary, example string
	options                []option.Option
	// draw also says whether communities may overlap, in which case every node gets a list.
	draw func(context.Context, option.Config, generate.Common) (p *generate.Planted, overlapping bool, err error)
}

func (g model) procedure() *proc.Procedure {
	return option.Procedure(proc.Procedure{
		Name: g.name, Summary: g.summary, Example: "CALL " + g.name + "(" + g.example + ")", Writes: true,
		Columns: slices.Concat(column.Of(value.TypeInt, "nodeCount", "relationshipCount", "communityCount"),
			column.Of(value.TypeFloat, "mixing", "computeMillis", "writeMillis")),
	}, slices.Concat(g.options, plantingOptions), g.run)
}

func (g model) run(ctx context.Context, call *proc.Call, config option.Config) error {
	call.Progress("generating", 0, 0)
	start := time.Now()
	p, overlapping, err := g.draw(ctx, config, generate.Common{Seed: config.Value("randomSeed").Bits(), Memory: call.Memory})
	if err != nil {
		return err
	}
	compute := time.Since(start)
	homes := p.Truth.Memberships(p.Nodes)
	truth := func(v int) value.Value {
		if !overlapping {
			return column.Int(int(homes[v][0]))
		}
		labels := make([]value.Value, len(homes[v]))
		for i, community := range homes[v] {
			labels[i] = column.Int(int(community))
		}
		return value.List(labels)
	}
	if err := transfer.LoadNumbered(ctx, call.Tx, transfer.Numbered{
		Label: config.Text("label"), Type: config.Text("type"), Nodes: p.Nodes, Sources: p.Sources, Targets: p.Targets, Property: "truth", At: truth,
	}); err != nil {
		return err
	}
	return call.Yield(column.Int(p.Nodes), column.Int(len(p.Sources)), column.Int(len(p.Truth)), column.Float(p.Mixing), column.Millis(compute), column.Millis(time.Since(start)-compute))
}
