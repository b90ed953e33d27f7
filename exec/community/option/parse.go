package option

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/neo4j"
	"github.com/cgdb/cgdb/internal/value"
)

// Parse checks a procedure's config map against its options. An option that is not given takes its value from
// inherited, a map such as a stored clustering's config, or else its default.
func Parse(procedure string, options []Option, given, inherited value.Value) (Config, error) {
	fields := make([]value.Field, len(options))
	set := make([]bool, len(options))
	for i, o := range options {
		fields[i] = value.Field{Key: o.Name, Value: o.Default}
		if v, found := inherited.Get(o.Name); found {
			fields[i].Value = v
		}
	}
	for _, field := range given.Fields() {
		i := slices.IndexFunc(options, func(o Option) bool { return strings.EqualFold(o.Name, field.Key) })
		switch {
		case i < 0:
			return Config{}, unknownOption(procedure, field.Key, options)
		case set[i]:
			return Config{}, diag.New(diag.Argument, "", "the option %s of %s is given twice", options[i].Name, procedure)
		case field.Value.IsNull() && !options[i].keepsNull:
			continue
		}
		v, allowed := options[i].admit(field.Value)
		if !allowed {
			return Config{}, diag.New(diag.Argument, "", "the option %s of %s must be %s, not %.80s",
				options[i].Name, procedure, cmp.Or(options[i].Wants, "of type "+options[i].Type.String()), v).Suggest(v.Text(), options[i].choices)
		}
		fields[i].Value, set[i] = v, true
	}
	var settings []value.Field
	for i, o := range options {
		if !fields[i].Value.IsNull() || o.keepsNull {
			settings = append(settings, fields[i])
		} else if o.required {
			return Config{}, diag.New(diag.Argument, "", "%s needs the option %s", procedure, o.Name).
				WithHint("for example, {%s: %s}", o.Name, o.example)
		}
	}
	return Config{options, value.Map(settings)}, nil
}

// Procedure completes the declaration of one that takes a config after its params, and inherits no options.
func Procedure(p proc.Procedure, options []Option, run func(context.Context, *proc.Call, Config) error) *proc.Procedure {
	place := len(p.Params)
	p.Params, p.Options = append(slices.Clip(p.Params), ConfigParam), Params(options)
	p.Run = func(ctx context.Context, call *proc.Call) error {
		config, err := Parse(p.Name, options, call.Args[place], value.Null)
		if err != nil {
			return err
		}
		return run(ctx, call, config)
	}
	return &p
}

// admit reports whether the option takes a value, and returns it as the option spells it.
func (o Option) admit(v value.Value) (value.Value, bool) {
	if v.IsNull() || !o.kinds().Accepts(v.Kind()) {
		return v, v.IsNull()
	}
	for _, choice := range o.choices {
		if strings.EqualFold(choice, v.Text()) {
			return value.String(choice), true
		}
	}
	return v, o.choices == nil && (o.Allows == nil || o.Allows(v))
}

func unknownOption(procedure, name string, options []Option) error {
	known := make([]string, len(options))
	for i, o := range options {
		known[i] = o.Name
	}
	err := diag.New(diag.Argument, "", "%s has no option %s", procedure, name)
	if advice := neo4j.ForField(neo4j.Options, name, known); advice != "" {
		return err.WithHint("%s", advice)
	}
	if slices.ContainsFunc(Write, func(o Option) bool { return strings.EqualFold(o.Name, name) }) {
		return err.WithHint("it is an option of an algorithm's write form")
	}
	return err.WithHint("its options are %s", strings.Join(known, ", ")).Suggest(name, known)
}
