package community

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// Config is a call's checked options, with the defaults filled in. An absent option reads as null or zero.
type Config struct{ settings value.Value }

// Value returns an option by its declared name.
func (c Config) Value(name string) value.Value {
	v, _ := c.settings.Get(name)
	return v
}

// Has reports whether an option has a value.
func (c Config) Has(name string) bool { return !c.Value(name).IsNull() }

// Bool returns a boolean option.
func (c Config) Bool(name string) bool { return c.Value(name).Bool() }

// Int returns an integer option.
func (c Config) Int(name string) int { return int(c.Value(name).Int()) }

// Float returns a numeric option.
func (c Config) Float(name string) float64 { return c.Value(name).Float() }

// Text returns a string option.
func (c Config) Text(name string) string { return c.Value(name).Text() }

// Texts returns an option that is a string or a list of them.
func (c Config) Texts(name string) (texts []string) {
	v := c.Value(name)
	if v.Kind() == value.KindString {
		return []string{v.Text()}
	}
	for _, item := range v.List() {
		texts = append(texts, item.Text())
	}
	return texts
}

// parseConfig checks a procedure's config map against its options. An option that is not given takes its value from
// inherited, a map such as a stored clustering's config, or else its default.
func parseConfig(procedure string, options []Option, given, inherited value.Value) (Config, error) {
	fields, set := make([]value.Field, len(options)), make([]bool, len(options))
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
				options[i].Name, procedure, cmp.Or(options[i].wants, "of type "+options[i].Type.String()), v).Suggest(v.Text(), options[i].choices)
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
	return Config{value.Map(settings)}, nil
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
	return v, o.choices == nil && (o.allows == nil || o.allows(v))
}

func unknownOption(procedure, name string, options []Option) error {
	known := make([]string, len(options))
	for i, o := range options {
		known[i] = o.Name
	}
	err := diag.New(diag.Argument, "", "%s has no option %s", procedure, name)
	if slices.ContainsFunc(writeOptions, func(o Option) bool { return strings.EqualFold(o.Name, name) }) {
		return err.WithHint("it is an option of an algorithm's write form")
	}
	return err.WithHint("its options are %s", strings.Join(known, ", ")).Suggest(name, known)
}

// without returns the settings but for some options.
func (c Config) without(options ...Option) Config {
	return Config{value.Map(slices.DeleteFunc(slices.Clone(c.settings.Fields()), func(f value.Field) bool {
		return slices.ContainsFunc(options, func(o Option) bool { return o.Name == f.Key })
	}))}
}

// propertyArgument returns a procedure's first argument, which names a property.
func propertyArgument(args []value.Value) (string, error) {
	if args[0].Text() == "" {
		return "", diag.New(diag.Argument, "", "the property must be a name, not %s", args[0])
	}
	return args[0].Text(), nil
}
