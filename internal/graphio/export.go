package graphio

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/value"
)

// The two classes of rows.
const (
	nodeClass = iota
	edgeClass
)

// field is a property under the name that it has in the file, and what its values are.
type field struct {
	Property
	kinds, items value.Type // of the values, and of the items of those that are lists; nulls in a list count
	unheld       bool       // some text has characters that the format cannot hold
	scalars      value.Type // of the values and items, at any depth, that are not lists
	decimals     int        // enough for the seconds of every moment
}

// marksTimes reports whether the field has times, and no text from which they could not be told once they are text too.
func (f field) marksTimes() bool {
	return f.scalars&value.TypeTemporal != 0 && f.scalars&value.TypeString == 0
}

func (f *field) addScalars(v value.Value) {
	if v.Kind() != value.KindList {
		f.scalars |= v.Kind().Type()
	}
	for _, item := range v.List() {
		f.addScalars(item)
	}
	if !v.Kind().IsMoment() {
		return
	}
	for clock := v.Moment().Clock; clock%int64(math.Pow10(9-f.decimals)) != 0; {
		f.decimals += 3
	}
}

// kind is the type of the field's column in a typed format. A mixture is written as text.
func (f field) kind() value.Kind { return records.SoleKind(f.kinds) }

// export is an output made ready for one format.
type export struct {
	*Output
	WriteOptions
	ctx    context.Context
	writer *writer
	keys   []value.Value // the id that each node has in the file
	fields [2][]field
	notes  []string
}

func (x *export) prepare() error {
	properties := [2][]Property{slices.Clone(x.NodeProperties), slices.Clone(x.EdgeProperties)}
	if locals, example := x.chooseKeys(); locals > 0 {
		if !slices.ContainsFunc(x.NodeProperties, func(p Property) bool { return p.Name == x.IDProperty }) {
			properties[nodeClass] = append(properties[nodeClass], Property{x.IDProperty, x.displacedID})
		}
		x.notes = append(x.notes, fmt.Sprintf("%s with no id that is unique and fits the format%s, so ids that start with %s stand in",
			diag.Count(locals, "node"), example, records.LocalIDPrefix))
	}
	for class, builtIn := range []Property{{records.LabelsAttribute, x.Labels}, {records.TypeAttribute, x.Types}} {
		for i, p := range properties[class] {
			properties[class][i].Name = x.escape(class, p.Name)
		}
		if builtIn.At != nil {
			properties[class] = slices.Insert(properties[class], 0, builtIn)
		}
		for _, p := range properties[class] {
			if err := x.addField(class, p); err != nil {
				return err
			}
		}
	}
	return nil
}

// displacedID returns the id of a node that has a local one in its place, or null.
func (x *export) displacedID(row int) value.Value {
	if !strings.HasPrefix(x.keys[row].Text(), records.LocalIDPrefix) {
		return value.Null
	}
	return x.IDs[row]
}

// escape gives a property the name under which it will read back.
func (x *export) escape(class int, name string) string {
	_, suffixKind := table.CutExportedType(name)
	switch {
	case !x.isReserved(class, name):
		return name
	case x.writer.parts != nil && (strings.HasSuffix(name, ":") || suffixKind != value.KindNull):
		return records.PropertyPrefix + name + ":"
	}
	return records.PropertyPrefix + name
}

func (x *export) isReserved(class int, name string) bool {
	return name == "" || name == records.LabelsAttribute || name == records.TypeAttribute || name == records.ExtraLabelsAttribute ||
		strings.HasPrefix(name, records.PropertyPrefix) || slices.Contains(x.writer.reserved[class], name) ||
		class == edgeClass && isWeightInCapitals(name) || x.writer.parts != nil && table.IsReserved(name, class == nodeClass)
}

func (x *export) holds(text string) bool {
	return utf8.ValidString(text) && (x.writer.holdsText == nil || x.writer.holdsText(text))
}

// chooseKeys gives each node its own id if that is unique and will read back the same, and otherwise a local one.
// It returns how many got a local one.
func (x *export) chooseKeys() (locals int, example string) {
	usable := func(id value.Value) bool {
		text := id.Text()
		return id.Kind() == value.KindInt || text != "" && records.ParseID(text).Kind() == value.KindString &&
			!strings.HasPrefix(text, records.LocalIDPrefix) && x.holds(text) && (x.writer.holdsID == nil || x.writer.holdsID(text))
	}
	shared := map[string]int{}
	for i := 1; i < len(x.IDs); i++ {
		if value.Order(x.IDs[i-1], x.IDs[i]) >= 0 { // ids in increasing order, as imported, need no counting
			for _, id := range x.IDs {
				if usable(id) {
					shared[literal.PlainText(id)]++
				}
			}
			break
		}
	}
	x.keys = x.IDs
	digits := len(strconv.Itoa(len(x.IDs))) // padded, so that an import numbers the nodes in this order
	for row, id := range x.IDs {
		if usable(id) && (len(shared) == 0 || shared[literal.PlainText(id)] == 1) {
			continue
		}
		locals++
		if example == "" && !id.IsNull() {
			example = fmt.Sprintf(", such as %.60s", id)
		}
		if locals == 1 {
			x.keys = slices.Clone(x.IDs)
		}
		x.keys[row] = value.String(fmt.Sprintf("%s%0*d", records.LocalIDPrefix, digits, row))
	}
	return locals, example
}

func (x *export) rows(class int) int { return [...]int{len(x.IDs), len(x.Sources)}[class] }

// addField surveys a property's values, and leaves it out if it has none.
func (x *export) addField(class int, p Property) error {
	surveys := make([]field, parallel.Workers(0))
	err := parallel.Ranges(x.ctx, len(surveys), x.rows(class), 1<<14, func(worker, from, to int) error {
		f := surveys[worker]
		for row := from; row < to; row++ {
			v := p.At(row)
			f.kinds |= v.Kind().Type()
			f.addScalars(v)
			if v.Kind() == value.KindString {
				f.unheld = f.unheld || !x.holds(v.Text())
			}
			for _, item := range v.List() {
				f.items |= item.Kind().Type()
			}
		}
		surveys[worker] = f
		return nil
	})
	f := field{Property: p}
	for _, survey := range surveys {
		f.kinds, f.items, f.unheld = f.kinds|survey.kinds&value.TypeAny, f.items|survey.items, f.unheld || survey.unheld
		f.scalars, f.decimals = f.scalars|survey.scalars, max(f.decimals, survey.decimals)
	}
	if f.kinds == 0 {
		return err
	}
	if class == edgeClass && f.Name == records.WeightProperty && f.kinds&^value.TypeNumber != 0 {
		f.Name = records.PropertyPrefix + f.Name // an import takes a weight for a number
	}
	if f.unheld {
		x.notes = append(x.notes, fmt.Sprintf("%s has characters that the format cannot hold, written as U+FFFD", input.Excerpt(f.Name)))
	}
	if f.kind() == value.KindString && f.kinds != value.TypeString && !x.writer.exact {
		x.notes = append(x.notes, fmt.Sprintf("%s is %s, and is written as text", input.Excerpt(f.Name), f.kinds))
	} else if f.scalars&value.TypeTemporal != 0 && !f.marksTimes() {
		x.notes = append(x.notes, fmt.Sprintf("%s has both times and text, and its times will read back as text", input.Excerpt(f.Name)))
	}
	x.fields[class] = append(x.fields[class], f)
	return err
}

func (x *export) direction() string {
	if x.Undirected {
		return "undirected"
	}
	return "directed"
}

// hasParallelEdges tells a reader whether it needs a multigraph.
func (x *export) hasParallelEdges() bool {
	pairs := make([]uint64, len(x.Sources))
	for i, source := range x.Sources {
		target := x.Targets[i]
		if x.Undirected && source > target {
			source, target = target, source
		}
		pairs[i] = uint64(source)<<32 | uint64(target)
	}
	slices.Sort(pairs)
	return len(slices.Compact(pairs)) < len(x.Sources)
}
