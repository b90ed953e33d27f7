package option

import (
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/value"
)

// DefaultWeight is the property that weighs a relationship, unless a call names another.
const DefaultWeight = "weight"

// Shared holds the options taken by every procedure that reads a subgraph.
var Shared = []Option{
	Names("nodeLabels", "Keep the nodes that have any of these labels. By default, all."),
	Names("relationshipTypes", "Keep the relationships of these types. By default, all."),
	{
		Name: "weight", Type: value.TypeString, Default: value.String(DefaultWeight), Wants: "a property name or null", keepsNull: true,
		Summary: "The weight property. A relationship without it weighs 1; null ignores weights.",
	},
	Flag("directed", false, "Use directions, where the algorithm has a directed form. Otherwise opposite edges add up."),
	{
		Name: "randomSeed", Type: value.TypeInt, Default: value.Int(0), Wants: "an integer",
		Summary: "The same graph and seed give the same answer, on any number of threads.",
	},
	Count("concurrency", 0, 1, "The most threads to use. By default, one a core."),
}

// Write holds the options taken by the write form alone.
var Write = []Option{
	{
		Name: "live", Type: value.TypeBool, Wants: "true or false",
		Summary: "Update the labels in every later commit. By default, only if the clustering is live already.",
	},
	Flag("overwrite", false, "Replace other data that the subgraph's nodes hold in the property, or a clustering of another subgraph."),
	History,
}

// Force is taken by each procedure that may refuse a graph as too large.
var Force = Flag("force", false, "Run even on a graph for which the method would refuse as too slow.")

// SeedProperty is taken by each algorithm that can start from given communities.
var SeedProperty = Property("seedProperty", NodeLabels,
	"A node property that holds the communities to start from. If they are integers, the result keeps them as ids.")

// Selection returns the subgraph that the shared options choose.
func (c Config) Selection() subgraph.Selection {
	return subgraph.Selection{
		Labels: c.Texts("nodeLabels"), Types: c.Texts("relationshipTypes"), Weight: c.Text("weight"), Directed: c.Bool("directed"),
	}
}
