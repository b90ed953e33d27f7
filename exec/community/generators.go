package community

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/cgdb/cgdb/algorithms/generate"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/exec/transfer"
	"github.com/cgdb/cgdb/internal/value"
)

// generator declares a procedure that adds a graph with planted communities.
type generator struct {
	name, summary, example string
	options                []Option
	// draw also says whether communities may overlap, in which case every node gets a list.
	draw func(context.Context, Config, generate.Common) (p *generate.Planted, overlapping bool, err error)
}

var (
	nodeCount   = count("nodes", 1000, 1, "How many nodes to make.")
	sizeOptions = []Option{
		count("minCommunity", 20, 1, "The fewest nodes in a community."),
		count("maxCommunity", 100, 1, "The most nodes in a community."),
		number("communityExponent", 1, 0, 10, "The exponent of the power law of community sizes."),
	}
	plantingOptions = []Option{
		nonEmpty("label", transfer.DefaultLabel, "The new nodes' label, which no node may have yet."),
		nonEmpty("type", transfer.DefaultType, "The new relationships' type."),
		{Name: "randomSeed", Type: value.TypeInt, Default: value.Int(0), wants: "an integer", Summary: "The same options and seed give the same graph."},
	}
)

func nonEmpty(name, byDefault, summary string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString, Default: value.String(byDefault), wants: "a name",
		allows: func(v value.Value) bool { return v.Text() != "" },
	}
}

func mixing(byDefault float64) Option {
	return number("mixing", byDefault, 0, 1, "The share of a node's edges that leave its community.")
}

func generatorProcedures() []*proc.Procedure {
	return []*proc.Procedure{
		generator{
			name: "generate.lfr", summary: "Adds an LFR graph, whose degrees and community sizes follow power laws, with the planted labels in `truth`.",
			example: "{nodes: 500, mixing: 0.4, label: 'Lfr'}", draw: drawLFR,
			options: slices.Concat([]Option{
				nodeCount, mixing(0.3), positive("averageDegree", 20, "The mean degree."), count("maxDegree", 50, 1, "The highest degree."),
				number("degreeExponent", 2, 0, 10, "The exponent of the power law of degrees."),
			}, sizeOptions, []Option{
				count("overlappingNodes", 0, 0, "How many nodes are in several communities. Above 0, `truth` holds lists."),
				count("memberships", 2, 2, "How many communities each of those nodes is in, up to 1000."),
			}),
		}.procedure(),
		generator{
			name: "generate.girvanNewman", summary: "Adds a random graph of equal communities, with the planted labels in `truth`.",
			example: "{mixing: 0.4, label: 'Groups'}", draw: drawGirvanNewman,
			options: []Option{
				count("communities", 4, 1, "How many communities to plant."), count("size", 32, 1, "The nodes in each."),
				mixing(0.25), positive("averageDegree", 16, "The expected degree."),
			},
		}.procedure(),
		generator{
			name: "generate.affiliation", summary: "Adds a graph whose overlapping communities each link their members at random, with the planted lists in `truth`.",
			example: "{nodes: 500, communities: 15, label: 'Member'}", draw: drawAffiliation,
			options: slices.Concat([]Option{nodeCount, count("communities", 30, 1, "How many communities to plant.")}, sizeOptions, []Option{
				number("probability", 0.3, 0, 1, "The chance that a community links two of its members."),
				number("backgroundDegree", 1, 0, math.Inf(1), "The edges that a node expects from chance alone."),
			}),
		}.procedure(),
	}
}

func (c Config) communitySizes() generate.Sizes {
	return generate.Sizes{MinCommunity: c.Int("minCommunity"), MaxCommunity: c.Int("maxCommunity"), CommunityExponent: c.Float("communityExponent")}
}

func drawLFR(ctx context.Context, c Config, common generate.Common) (*generate.Planted, bool, error) {
	p, err := generate.LFR(ctx, generate.LFROptions{
		Common: common, Nodes: c.Int("nodes"), Mixing: c.Float("mixing"), Sizes: c.communitySizes(),
		AverageDegree: c.Float("averageDegree"), MaxDegree: c.Int("maxDegree"), DegreeExponent: c.Float("degreeExponent"),
		OverlappingNodes: c.Int("overlappingNodes"), Memberships: c.Int("memberships"),
	})
	return p, c.Int("overlappingNodes") > 0, err
}

func drawGirvanNewman(ctx context.Context, c Config, common generate.Common) (*generate.Planted, bool, error) {
	p, err := generate.GirvanNewman(ctx, generate.GirvanNewmanOptions{
		Common: common, Communities: c.Int("communities"), Size: c.Int("size"), AverageDegree: c.Float("averageDegree"), Mixing: c.Float("mixing"),
	})
	return p, false, err
}

func drawAffiliation(ctx context.Context, c Config, common generate.Common) (*generate.Planted, bool, error) {
	p, err := generate.Affiliation(ctx, generate.AffiliationOptions{
		Common: common, Nodes: c.Int("nodes"), Communities: c.Int("communities"), Sizes: c.communitySizes(),
		Probability: c.Float("probability"), BackgroundDegree: c.Float("backgroundDegree"),
	})
	return p, true, err
}

func (g generator) procedure() *proc.Procedure {
	g.options = slices.Concat(g.options, plantingOptions)
	return &proc.Procedure{
		Name: g.name, Summary: g.summary, Example: "CALL " + g.name + "(" + g.example + ")",
		Params: []proc.Param{configParam}, Options: params(g.options), Writes: true, Run: g.run,
		Columns: []proc.Column{
			{Name: "nodeCount", Type: value.TypeInt}, {Name: "relationshipCount", Type: value.TypeInt},
			{Name: "communityCount", Type: value.TypeInt}, {Name: "mixing", Type: value.TypeFloat},
			{Name: "computeMillis", Type: value.TypeFloat}, {Name: "writeMillis", Type: value.TypeFloat},
		},
	}
}

func (g generator) run(ctx context.Context, call *proc.Call) error {
	config, err := parseConfig(g.name, g.options, call.Args[0], value.Null)
	if err != nil {
		return err
	}
	call.Progress("generating", 0, 0)
	start := time.Now()
	p, overlapping, err := g.draw(ctx, config, generate.Common{Seed: config.Value("randomSeed").Bits(), Memory: call.Memory})
	if err != nil {
		return err
	}
	compute, homes := time.Since(start), p.Truth.Memberships(p.Nodes)
	truth := func(v int) value.Value {
		if !overlapping {
			return integer(int(homes[v][0]))
		}
		labels := make([]value.Value, len(homes[v]))
		for i, community := range homes[v] {
			labels[i] = integer(int(community))
		}
		return value.List(labels)
	}
	if err := transfer.LoadNumbered(ctx, call.Tx, transfer.Numbered{
		Label: config.Text("label"), Type: config.Text("type"), Nodes: p.Nodes, Sources: p.Sources, Targets: p.Targets, Property: "truth", At: truth,
	}); err != nil {
		return err
	}
	return call.Yield(integer(p.Nodes), integer(len(p.Sources)), integer(len(p.Truth)), measure(p.Mixing), millis(compute), millis(time.Since(start)-compute))
}
