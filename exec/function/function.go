// Package function gives the operators, scalar functions and aggregates of the language their types and meaning.
// Errors are *diag.Error without a position, which only the caller knows.
//
// Functions are declared by subject, in math.go, strings.go, list.go, convert.go, temporal*.go, graph.go, vector.go and aggregate.go.
// operator.go lists the operators, and kernels.go applies them to whole columns. env.go bounds the size of one value.
//
// This package is not a stable API: it may change in any release. Programs should use package cgdb.
package function

import (
	"slices"
	"strings"
	"sync"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// Function declares a scalar function or an aggregate.
type Function struct {
	Name string
	// Params holds the type of each argument. An argument that cannot have its type is a compile-time error.
	Params   []value.Type
	Optional int  // how many of the last Params may be left out
	Variadic bool // the last of Params may repeat
	Result   value.Type

	Volatile     bool // two calls with the same arguments may differ, as with rand()
	ReadsElement bool // reads the labels or properties of its first argument, which a write may change

	// Aggregate is set for an aggregate only. It makes the state for any number of groups.
	Aggregate func() Aggregator
	// Retains is true of an aggregate that keeps every value given to it, which the caller should charge for.
	Retains bool

	seesNull bool // otherwise a null argument makes the result null
	body     body
	kernel   func() CallKernel // may be nil
}

type body = func(env *Env, args []value.Value) (value.Value, error)

// Param returns the type of the argument at index i.
func (f *Function) Param(i int) value.Type { return f.Params[min(i, len(f.Params)-1)] }

// Call checks the kinds of a scalar function's arguments and applies it. It does not keep args.
func (f *Function) Call(env *Env, args []value.Value) (value.Value, error) {
	hasNull := false
	for i, arg := range args {
		if !f.Param(i).Accepts(arg.Kind()) {
			return value.Null, badArgument(f.Name, f.Param(i), arg)
		}
		hasNull = hasNull || arg.IsNull()
	}
	if hasNull && !f.seesNull {
		return value.Null, nil
	}
	return f.body(env, args)
}

func badArgument(name string, want value.Type, got value.Value) error {
	return diag.New(diag.Type, "InvalidArgumentValue", "%s() expects %s, but got %s", name, want, got.Kind())
}

func outOfRange(format string, args ...any) error {
	return diag.New(diag.Argument, "NumberOutOfRange", format, args...)
}

// scalar declares a function that gives null for any null argument.
func scalar(name string, result value.Type, apply body, params ...value.Type) *Function {
	return &Function{Name: name, Params: params, Result: result, body: apply}
}

// simple declares a function of one argument that cannot fail.
func simple(name string, result value.Type, apply func(value.Value) value.Value, param value.Type) *Function {
	return scalar(name, result, func(_ *Env, args []value.Value) (value.Value, error) { return apply(args[0]), nil }, param)
}

func (f *Function) withOptional(count int) *Function {
	f.Optional = count
	return f
}

func (f *Function) withKernel(kernel func() CallKernel) *Function {
	f.kernel = kernel
	return f
}

func (f *Function) readingElement() *Function {
	f.ReadsElement = true
	return f
}

var catalogue = sync.OnceValue(func() map[string]*Function {
	byName := map[string]*Function{}
	for _, f := range slices.Concat(mathFunctions(), stringFunctions(), listFunctions(), conversions(), temporalFunctions(), graphFunctions(), vectorFunctions(), aggregates()) {
		byName[strings.ToLower(f.Name)] = f
	}
	return byName
})

// Lookup finds a function by its name in any letter case. The error suggests the nearest name.
func Lookup(name string) (*Function, *diag.Error) {
	if f := catalogue()[strings.ToLower(name)]; f != nil {
		return f, nil
	}
	return nil, diag.New(diag.Syntax, "UnknownFunction", "there is no function named %s", name).Suggest(name, Names())
}

// Names returns the name of every function, in order.
func Names() []string {
	var names []string
	for _, f := range catalogue() {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return names
}
