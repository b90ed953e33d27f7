package option

import (
	"fmt"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
)

// Config is a call's checked options, with the defaults filled in. An option that has no value reads as null or zero.
//
// Reading an option that the procedure did not declare, or reading it as another type, is a bug in the procedure.
// It panics whatever the call gave, so the first test that reaches the read fails.
type Config struct {
	declared []Option
	settings value.Value
}

// Restore returns the config of some settings that were checked earlier, such as a stored clustering's.
func Restore(declared []Option, settings value.Value) Config { return Config{declared, settings} }

// Settings returns the map of the options that have values.
func (c Config) Settings() value.Value { return c.settings }

// Declares reports whether an option may be read, for code that serves procedures with different options.
func (c Config) Declares(o Option) bool { return indexOf(c.declared, o.Name) >= 0 }

func indexOf(options []Option, name string) int {
	for i := range options {
		if options[i].Name == name {
			return i
		}
	}
	return -1
}

func (c Config) declaration(name string) *Option {
	i := indexOf(c.declared, name)
	if i < 0 {
		panic(fmt.Sprintf("the option %s is used but not declared", name))
	}
	return &c.declared[i]
}

// read returns an option, whose declared type must lie within the wanted one.
func (c Config) read(name string, wanted value.Type) value.Value {
	declared := c.declaration(name).kinds()
	if declared&^wanted != 0 {
		panic(fmt.Sprintf("the option %s is declared as %s but read as %s", name, declared, wanted))
	}
	v, _ := c.settings.Get(name)
	return v
}

// Value returns an option of any type.
func (c Config) Value(name string) value.Value { return c.read(name, c.declaration(name).kinds()) }

// Has reports whether an option has a value.
func (c Config) Has(name string) bool { return !c.Value(name).IsNull() }

// Bool returns a boolean option.
func (c Config) Bool(name string) bool { return c.read(name, value.TypeBool).Bool() }

// Int returns an integer option.
func (c Config) Int(name string) int { return int(c.read(name, value.TypeInt).Int()) }

// Float returns a numeric option.
func (c Config) Float(name string) float64 { return c.read(name, value.TypeNumber).Float() }

// Text returns a string option.
func (c Config) Text(name string) string { return c.read(name, value.TypeString).Text() }

// Texts returns an option that is a string or a list of them.
func (c Config) Texts(name string) (texts []string) {
	v := c.read(name, value.TypeString|value.TypeList)
	if v.Kind() == value.KindString {
		return []string{v.Text()}
	}
	for _, item := range v.List() {
		texts = append(texts, item.Text())
	}
	return texts
}

// NodeProperty returns the node property that an option names, or "". The option must be declared to read it that way.
func (c Config) NodeProperty(name string, reads NodeData) string {
	if c.declaration(name).Reads != reads {
		panic(fmt.Sprintf("the option %s is not declared to read a node property that way", name))
	}
	return c.Text(name)
}

// NodeProperties yields each option that names a node property, with that property.
func (c Config) NodeProperties(yield func(o Option, property string) bool) {
	for _, o := range c.declared {
		if o.Reads == 0 || c.Text(o.Name) == "" {
			continue
		}
		if !yield(o, c.Text(o.Name)) {
			return
		}
	}
}

// With returns the config with one option set.
func (c Config) With(name string, v value.Value) Config {
	others := c.Without(*c.declaration(name)).settings.Fields()
	c.settings = value.Map(append(slices.Clone(others), value.Field{Key: name, Value: v}))
	return c
}

// Without returns the config with no values for some options.
func (c Config) Without(options ...Option) Config {
	dropped := func(f value.Field) bool { return indexOf(options, f.Key) >= 0 }
	c.settings = value.Map(slices.DeleteFunc(slices.Clone(c.settings.Fields()), dropped))
	return c
}

// Kept returns the map of the options that a clustering keeps.
func (c Config) Kept() value.Value {
	once := slices.DeleteFunc(slices.Clone(c.declared), func(o Option) bool { return !o.once })
	return c.Without(slices.Concat(Write, once)...).Settings()
}
