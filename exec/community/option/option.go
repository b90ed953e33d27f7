// Package option declares the keys of a procedure's config map (option.go), checks a call's map against them
// (parse.go), and reads the result (config.go). shared.go has the options that many procedures take, among them all
// those that choose a subgraph.
//
// It is not stable API, and may change in any release.
package option

import (
	"fmt"
	"math"
	"slices"
	"strings"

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

	// Wants says in words what it takes, for an error. By default it is the type.
	Wants string
	// Allows, if set, narrows the type.
	Allows func(value.Value) bool
	// Reads, if set, means that the value names a node property, and says how that is read.
	Reads NodeData

	choices   []string // strings that it takes, in any letter case
	narrows   bool     // it is one of [View]
	signs     bool     // it is from [Signed]
	keepsNull bool     // null is a setting, not a way to ask for the default
	required  bool
	once      bool
	example   value.Value // for the examples, if it is required
}

// NodeData says how an algorithm reads the node property that an option names.
type NodeData uint8

// The ways to read a node property.
const (
	NodeLabels NodeData = iota + 1
	NodeWeights
)

// Flag declares a boolean.
func Flag(name string, byDefault bool, summary string) Option {
	return Option{Name: name, Summary: summary, Type: value.TypeBool, Default: value.Bool(byDefault), Wants: "true or false"}
}

// Count declares an integer from least up. With a default of 0 below least, it is absent unless given, and reads as 0.
func Count(name string, byDefault, least int, summary string) Option {
	o := Option{Name: name, Summary: summary, Type: value.TypeInt, Wants: fmt.Sprintf("an integer from %d to 2^31 - 1", least)}
	o.Allows = func(v value.Value) bool { return v.Int() >= int64(least) && v.Int() <= math.MaxInt32 }
	if byDefault >= least {
		o.Default = value.Int(int64(byDefault))
	}
	return o
}

// Number declares a number from least to most, which may be infinite. With a default of NaN it is absent unless given.
func Number(name string, byDefault, least, most float64, summary string) Option {
	o := Option{Name: name, Summary: summary, Type: value.TypeNumber, Wants: fmt.Sprintf("a number from %v to %v", least, most)}
	if math.IsInf(most, 1) {
		o.Wants = fmt.Sprintf("a finite number, at least %v", least)
	}
	o.Allows = func(v value.Value) bool { return v.Float() >= least && v.Float() <= min(most, math.MaxFloat64) }
	if !math.IsNaN(byDefault) {
		o.Default = value.Float(byDefault)
	}
	return o
}

// Positive declares a number above 0.
func Positive(name string, byDefault float64, summary string) Option {
	o := Number(name, byDefault, math.SmallestNonzeroFloat64, math.Inf(1), summary)
	o.Wants = "a finite number above 0"
	return o
}

// Choice declares one of some strings. The first is the default.
func Choice(name, summary string, choices ...string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString, Default: value.String(choices[0]),
		choices: choices, Wants: "'" + strings.Join(choices, "' or '") + "'",
	}
}

// Property declares the name of a node property that an algorithm reads.
func Property(name string, reads NodeData, summary string) Option {
	return Option{Name: name, Summary: summary, Type: value.TypeString, Wants: "a property name", Reads: reads}
}

// NonEmpty declares a name.
func NonEmpty(name, byDefault, summary string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString, Default: value.String(byDefault), Wants: "a name",
		Allows: func(v value.Value) bool { return v.Text() != "" },
	}
}

// Names declares a name or a list of them.
func Names(name, summary string) Option {
	return Option{
		Name: name, Summary: summary, Type: value.TypeString | value.TypeList, Wants: "a name or a list of one or more names",
		Allows: func(v value.Value) bool {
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

// Once returns o as an option that holds for its call alone. A clustering does not keep it.
func (o Option) Once() Option {
	o.once = true
	return o
}

// Examples returns a value for each option that must be given.
func Examples(options []Option) (fields []value.Field) {
	for _, o := range options {
		if o.required {
			fields = append(fields, value.Field{Key: o.Name, Value: o.example})
		}
	}
	return fields
}

// Params describes options for help.
func Params(options []Option) []proc.Param {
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

// ConfigParam is the last argument of a procedure that takes options.
var ConfigParam = proc.Param{Name: "config", Type: value.TypeMap, Optional: true, Default: value.Map(nil), Summary: "The options."}

// Level is the option that picks a level of a hierarchy.
func Level(summary string) Option {
	return Option{
		Name: "level", Type: value.TypeInt, Wants: "a level from 0 up", Allows: func(v value.Value) bool { return v.Int() >= 0 },
		Summary: summary,
	}
}

// CommunityLevel is taken by a procedure whose argument names one community.
var CommunityLevel = Level("The community's level, as community.hierarchy gives it. An id needs none.")
