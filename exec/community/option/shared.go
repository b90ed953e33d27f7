package option

import (
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/value"
)

// DefaultWeight is the property that weighs a relationship, unless a call names another.
const DefaultWeight = "weight"

// Shared holds the options taken by every procedure that reads a subgraph.
var Shared = slices.Concat(basic, View)

var basic = []Option{
	Names("nodeLabels", "Keep the nodes that have any of these labels. By default, all."),
	Names("relationshipTypes", "Keep the relationships of these types. By default, all."),
	{
		Name: "weight", Type: value.TypeString, Default: value.String(DefaultWeight), Wants: "a property name or null", keepsNull: true,
		Summary: "The weight property. A relationship without it weighs 1; null ignores weights.",
	},
	Flag("directed", false, "Use directions, where the algorithm has a directed form. Otherwise opposite edges add up."),
	RandomSeed,
	Count("concurrency", 0, 1, "The most threads to use. By default, one a core."),
}

// RandomSeed is among the shared options.
var RandomSeed = Option{
	Name: "randomSeed", Type: value.TypeInt, Default: value.Int(0), Wants: "an integer",
	Summary: "The same graph and seed give the same answer, on any number of threads.",
}

// View holds the shared options that narrow a subgraph further, in the order in which they apply.
var View = narrowing(
	Option{
		Name: "window", Type: value.TypeMap, Wants: "a map such as {property: 'at', from: 1, to: 5}", Allows: isWindow,
		Summary: "Keep the relationships with `from <= r[property] < to`, given as `{property, from, to}`. Either bound may be absent.",
	},
	condition("nodeFilter", "Keep the nodes that meet a condition on the properties of `n`, such as `'n.age >= 18'`."),
	condition("relationshipFilter", "Keep the relationships that meet a condition on the properties of `r`, such as `'r.amount > 100'`."),
	Choice("aggregation", "What parallel relationships weigh together: `'sum'`, which is the default, `'max'`, `'min'`, or `'single'` for 1.",
		subgraph.Sum, subgraph.Max, subgraph.Min, subgraph.Single),
	MinWeight,
	Count("maxDegree", 0, 1, "A node with more neighbours than this, after the options above, links nothing."),
	Names("memberLabels", "Give a community only to the nodes with any of these labels. The others only link them."),
)

// MinWeight is shared, and is among kclique's own options too, so that it can stand in that algorithm's nested options.
var MinWeight = narrowing(Number("minWeight", 0, 0, math.Inf(1), "Leave out the pairs of nodes whose relationships weigh less in all."))[0]

// narrowing marks the options of a view. They have no defaults, so a clustering's config shows just those that are set.
func narrowing(options ...Option) []Option {
	for i := range options {
		options[i].narrows = true
		options[i].Default = value.Null
	}
	return options
}

func condition(name, summary string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString, Wants: "a condition, as text",
		Allows: func(v value.Value) bool { return v.Text() != "" },
	}
}

func isWindow(v value.Value) bool {
	isUnknown := func(f value.Field) bool { return f.Key != "property" && f.Key != "from" && f.Key != "to" }
	return subgraph.WindowOf(v).Property != "" && !slices.ContainsFunc(v.Fields(), isUnknown)
}

// WithShared returns a procedure's own options and then the shared ones. An own option hides one of [View] that has
// its name.
func WithShared(own []Option) []Option {
	isHidden := func(shared Option) bool {
		return shared.narrows && slices.ContainsFunc(own, func(o Option) bool { return strings.EqualFold(o.Name, shared.Name) })
	}
	return slices.Concat(own, slices.DeleteFunc(slices.Clone(Shared), isHidden))
}

// IsShared reports whether o is one of [Shared], rather than a procedure's own of any name.
func (o Option) IsShared() bool { return o.narrows || indexOf(basic, o.Name) >= 0 }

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

// Signed declares the option by which a procedure takes negative weights.
func Signed(summary string) Option {
	o := Flag("signed", false, summary)
	o.Default, o.signs = value.Null, true
	return o
}

// SeedProperty is taken by each algorithm that can start from given communities.
var SeedProperty = Property("seedProperty", NodeLabels,
	"A node property that holds the communities to start from. If they are integers, the result keeps them as ids.")

// Selection returns the subgraph that the shared options choose.
func (c Config) Selection() subgraph.Selection {
	view := Restore(View, c.Without(slices.DeleteFunc(slices.Clone(c.declared), Option.IsShared)...).settings)
	return subgraph.Selection{
		Labels: c.Texts("nodeLabels"), Types: c.Texts("relationshipTypes"), Weight: c.Text("weight"), Directed: c.Bool("directed"),
		Signed: slices.ContainsFunc(c.declared, func(o Option) bool { return o.signs }) && c.Bool("signed"),
		Window: subgraph.WindowOf(view.Value("window")), NodeFilter: view.Text("nodeFilter"), RelationshipFilter: view.Text("relationshipFilter"),
		Aggregation: view.Text("aggregation"), MinWeight: view.Float("minWeight"), MaxDegree: view.Int("maxDegree"), MemberLabels: view.Texts("memberLabels"),
	}
}
