package community

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
)

// Option declares one key of a procedure's config map.
type Option struct {
	Name string
	// Summary is a short sentence for help.
	Summary string
	// Type is the kinds of value that it takes; 0 takes any.
	Type    value.Type
	Default value.Value

	wants     string                 // what it takes, in words; by default, its type
	allows    func(value.Value) bool // narrows the type
	choices   []string               // strings that it takes, in any letter case
	keepsNull bool                   // null is a setting, not a way to ask for the default
	required  bool
	example   value.Value // for the examples, if it is required
	reads     nodeInput
}

// nodeInput says how an option's value names a node property that the algorithm reads.
type nodeInput uint8

const (
	nodeLabels nodeInput = iota + 1
	nodeWeights
)

// flag declares a boolean.
func flag(name string, byDefault bool, summary string) Option {
	return Option{Name: name, Summary: summary, Type: value.TypeBool, Default: value.Bool(byDefault), wants: "true or false"}
}

// count declares an integer from least up. With a default of 0 below least, it is absent unless given, and reads as 0.
func count(name string, byDefault, least int, summary string) Option {
	o := Option{Name: name, Summary: summary, Type: value.TypeInt, wants: fmt.Sprintf("an integer from %d to 2^31 - 1", least)}
	o.allows = func(v value.Value) bool { return v.Int() >= int64(least) && v.Int() <= math.MaxInt32 }
	if byDefault >= least {
		o.Default = value.Int(int64(byDefault))
	}
	return o
}

// number declares a number from least to most, which may be infinite. With a default of NaN it is absent unless given.
func number(name string, byDefault, least, most float64, summary string) Option {
	o := Option{Name: name, Summary: summary, Type: value.TypeNumber, wants: fmt.Sprintf("a number from %v to %v", least, most)}
	if math.IsInf(most, 1) {
		o.wants = fmt.Sprintf("a finite number, at least %v", least)
	}
	o.allows = func(v value.Value) bool { return v.Float() >= least && v.Float() <= min(most, math.MaxFloat64) }
	if !math.IsNaN(byDefault) {
		o.Default = value.Float(byDefault)
	}
	return o
}

// positive declares a number above 0.
func positive(name string, byDefault float64, summary string) Option {
	o := number(name, byDefault, math.SmallestNonzeroFloat64, math.Inf(1), summary)
	o.wants = "a finite number above 0"
	return o
}

// choice declares one of some strings. The first is the default.
func choice(name, summary string, choices ...string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString, Default: value.String(choices[0]),
		choices: choices, wants: "'" + strings.Join(choices, "' or '") + "'",
	}
}

// property declares the name of a node property, for [Input.Labels] or [Input.Weights].
func property(name string, reads nodeInput, summary string) Option {
	return Option{Name: name, Summary: summary, Type: value.TypeString, wants: "a property name", reads: reads}
}

// names declares a name or a list of them.
func names(name, summary string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString | value.TypeList, wants: "a name or a list of one or more names",
		allows: func(v value.Value) bool {
			return v.Kind() == value.KindString ||
				len(v.List()) > 0 && !slices.ContainsFunc(v.List(), func(item value.Value) bool { return item.Kind() != value.KindString })
		},
	}
}

// Require returns o as an option that must be given. The examples give it the value shown.
func (o Option) Require(example value.Value) Option {
	o.required, o.example = true, example
	return o
}

const defaultWeight = "weight"

// sharedOptions are taken by every procedure that reads a subgraph.
var sharedOptions = []Option{
	names("nodeLabels", "Keep the nodes that have any of these labels. By default, all."),
	names("relationshipTypes", "Keep the relationships of these types. By default, all."),
	{
		Name: "weight", Type: value.TypeString, Default: value.String(defaultWeight), wants: "a property name or null", keepsNull: true,
		Summary: "The weight property. A relationship without it weighs 1; null ignores weights.",
	},
	flag("directed", false, "Use directions, where the algorithm has a directed form. Otherwise opposite edges add up."),
	{
		Name: "randomSeed", Type: value.TypeInt, Default: value.Int(0), wants: "an integer",
		Summary: "The same graph and seed give the same answer, on any number of threads.",
	},
	count("concurrency", 0, 1, "The most threads to use. By default, one a core."),
}

// writeOptions are taken by the write form alone.
var writeOptions = []Option{
	{
		Name: "live", Type: value.TypeBool, wants: "true or false",
		Summary: "Update the labels in every later commit. By default, only if the clustering is live already.",
	},
	flag("overwrite", false, "Replace other data that the subgraph's nodes hold in the property, or a clustering of another subgraph."),
}

// selection returns the subgraph that the shared options choose.
func (c Config) selection() subgraph.Selection {
	return subgraph.Selection{
		Labels: c.Texts("nodeLabels"), Types: c.Texts("relationshipTypes"), Weight: c.Text("weight"), Directed: c.Bool("directed"),
	}
}

// params describes options for help.
func params(options []Option) []proc.Param {
	described := make([]proc.Param, len(options))
	for i, o := range options {
		described[i] = proc.Param{Name: o.Name, Type: o.kinds(), Optional: !o.required, Default: o.Default, Summary: o.Summary}
	}
	return described
}

func (o Option) kinds() value.Type {
	if o.Type == 0 {
		return value.TypeAny
	}
	return o.Type
}

// The arguments that many procedures take.
var (
	propertyParam = proc.Param{Name: "property", Type: value.TypeString, Summary: "The node property that holds the labels."}
	configParam   = proc.Param{Name: "config", Type: value.TypeMap, Optional: true, Default: value.Map(nil), Summary: "The options."}
)
