package generator

import (
	"context"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/generate"
	"github.com/cgdb/cgdb/exec/community/option"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/exec/transfer"
	"github.com/cgdb/cgdb/internal/value"
)

var (
	nodeCount   = option.Count("nodes", 1000, 1, "How many nodes to make.")
	sizeOptions = []option.Option{
		option.Count("minCommunity", 20, 1, "The fewest nodes in a community."),
		option.Count("maxCommunity", 100, 1, "The most nodes in a community."),
		option.Number("communityExponent", 1, 0, 10, "The exponent of the power law of community sizes."),
	}
	plantingOptions = []option.Option{
		option.NonEmpty("label", transfer.DefaultLabel, "The new nodes' label, which no node may have yet."),
		option.NonEmpty("type", transfer.DefaultType, "The new relationships' type."),
		{Name: "randomSeed", Type: value.TypeInt, Default: value.Int(0), Wants: "an integer", Summary: "The same options and seed give the same graph."},
	}
)

func mixing(byDefault float64) option.Option {
	return option.Number("mixing", byDefault, 0, 1, "The share of a node's edges that leave its community.")
}

// Procedures returns a procedure for each model.
func Procedures() []*proc.Procedure {
	return []*proc.Procedure{
		model{
			name: "generate.lfr", summary: "Adds an LFR graph, whose degrees and community sizes follow power laws, with the planted labels in `truth`.",
			example: "{nodes: 500, mixing: 0.4, label: 'Lfr'}", draw: drawLFR,
			options: slices.Concat([]option.Option{
				nodeCount, mixing(0.3), option.Positive("averageDegree", 20, "The mean degree."), option.Count("maxDegree", 50, 1, "The highest degree."),
				option.Number("degreeExponent", 2, 0, 10, "The exponent of the power law of degrees."),
			}, sizeOptions, []option.Option{
				option.Count("overlappingNodes", 0, 0, "How many nodes are in several communities. Above 0, `truth` holds lists."),
				option.Count("memberships", 2, 2, "How many communities each of those nodes is in, up to 1000."),
			}),
		}.procedure(),
		model{
			name: "generate.girvanNewman", summary: "Adds a random graph of equal communities, with the planted labels in `truth`.",
			example: "{mixing: 0.4, label: 'Groups'}", draw: drawGirvanNewman,
			options: []option.Option{
				option.Count("communities", 4, 1, "How many communities to plant."), option.Count("size", 32, 1, "The nodes in each."),
				mixing(0.25), option.Positive("averageDegree", 16, "The expected degree."),
			},
		}.procedure(),
		model{
			name: "generate.affiliation", summary: "Adds a graph whose overlapping communities each link their members at random, with the planted lists in `truth`.",
			example: "{nodes: 500, communities: 15, label: 'Member'}", draw: drawAffiliation,
			options: slices.Concat([]option.Option{nodeCount, option.Count("communities", 30, 1, "How many communities to plant.")}, sizeOptions, []option.Option{
				option.Number("probability", 0.3, 0, 1, "The chance that a community links two of its members."),
				option.Number("backgroundDegree", 1, 0, math.Inf(1), "The edges that a node expects from chance alone."),
			}),
		}.procedure(),
	}
}

func communitySizes(c option.Config) generate.Sizes {
	return generate.Sizes{MinCommunity: c.Int("minCommunity"), MaxCommunity: c.Int("maxCommunity"), CommunityExponent: c.Float("communityExponent")}
}

func drawLFR(ctx context.Context, c option.Config, common generate.Common) (*generate.Planted, bool, error) {
	p, err := generate.LFR(ctx, generate.LFROptions{
		Common: common, Nodes: c.Int("nodes"), Mixing: c.Float("mixing"), Sizes: communitySizes(c),
		AverageDegree: c.Float("averageDegree"), MaxDegree: c.Int("maxDegree"), DegreeExponent: c.Float("degreeExponent"),
		OverlappingNodes: c.Int("overlappingNodes"), Memberships: c.Int("memberships"),
	})
	return p, c.Int("overlappingNodes") > 0, err
}

func drawGirvanNewman(ctx context.Context, c option.Config, common generate.Common) (*generate.Planted, bool, error) {
	p, err := generate.GirvanNewman(ctx, generate.GirvanNewmanOptions{
		Common: common, Communities: c.Int("communities"), Size: c.Int("size"), AverageDegree: c.Float("averageDegree"), Mixing: c.Float("mixing"),
	})
	return p, false, err
}

func drawAffiliation(ctx context.Context, c option.Config, common generate.Common) (*generate.Planted, bool, error) {
	p, err := generate.Affiliation(ctx, generate.AffiliationOptions{
		Common: common, Nodes: c.Int("nodes"), Communities: c.Int("communities"), Sizes: communitySizes(c),
		Probability: c.Float("probability"), BackgroundDegree: c.Float("backgroundDegree"),
	})
	return p, true, err
}
