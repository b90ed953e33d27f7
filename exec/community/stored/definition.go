package stored

import (
	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/value"
)

// Definition is how a clustering is made.
type Definition struct {
	Algorithm string
	// Config is the map of its options, with the defaults filled in.
	Config    value.Value
	Selection subgraph.Selection
	// Inputs names the node properties that it depends on. A change to one calls for a full run.
	Inputs []string
	Live   bool
}

func (d Definition) encode() value.Value {
	s := d.Selection
	return value.List([]value.Value{
		value.String(d.Algorithm), pack(d.Config), encodeNames(s.Labels), encodeNames(s.Types),
		value.String(s.Weight), value.Bool(s.Directed), encodeNames(d.Inputs), value.Bool(d.Live),
		value.String(s.NodeFilter), value.String(s.RelationshipFilter),
		value.String(s.Window.Property), encodeBound(s.Window.From), encodeBound(s.Window.To),
		value.String(s.Aggregation), value.Float(s.MinWeight), value.Int(int64(s.MaxDegree)), encodeNames(s.MemberLabels), value.Bool(s.Signed),
	})
}

// definitionFields holds the items of an encoded definition. Format 1 has the first eight, and the rest read as null.
type definitionFields [18]value.Value

func decodeDefinition(v value.Value) Definition {
	var f definitionFields
	copy(f[:], v.List())
	d := Definition{Algorithm: f[0].Text(), Config: unpack(f[1]), Selection: decodeSelection(v), Inputs: decodeNames(f[6]), Live: f[7].Bool()}
	if f[8].IsNull() && d.Algorithm == "kclique" { // format 1 has its minWeight among the options alone
		minWeight, _ := d.Config.Get("minWeight")
		d.Selection.MinWeight = minWeight.Float()
	}
	return d
}

// decodeSelection returns just the selection of an encoded definition.
func decodeSelection(v value.Value) subgraph.Selection {
	var f definitionFields
	copy(f[:], v.List())
	s := subgraph.Selection{Labels: decodeNames(f[2]), Types: decodeNames(f[3]), Weight: f[4].Text(), Directed: f[5].Bool()}
	if f[8].IsNull() {
		return s
	}
	s.NodeFilter, s.RelationshipFilter = f[8].Text(), f[9].Text()
	s.Window = subgraph.Window{Property: f[10].Text(), From: decodeBound(f[11]), To: decodeBound(f[12])}
	s.Aggregation, s.MinWeight, s.MaxDegree = f[13].Text(), f[14].Float(), int(f[15].Int())
	s.MemberLabels, s.Signed = decodeNames(f[16]), f[17].Bool()
	return s
}

// encodeBound spells an absent bound as false.
func encodeBound(bound value.Value) value.Value {
	if bound.IsNull() {
		return value.Bool(false)
	}
	return bound
}

func decodeBound(v value.Value) value.Value {
	if v.Kind() == value.KindBool {
		return value.Null
	}
	return v
}

func encodeNames(names []string) value.Value {
	items := make([]value.Value, len(names))
	for i, name := range names {
		items[i] = value.String(name)
	}
	return value.List(items)
}

func decodeNames(v value.Value) (names []string) {
	for _, item := range v.List() {
		names = append(names, item.Text())
	}
	return names
}

// pack makes a value storable, by spelling each map and list as a list whose first item tells which it is.
func pack(v value.Value) value.Value {
	if v.Kind() != value.KindMap && v.Kind() != value.KindList {
		return v
	}
	items := []value.Value{value.Bool(v.Kind() == value.KindMap)}
	for _, field := range v.Fields() {
		items = append(items, value.String(field.Key), pack(field.Value))
	}
	for _, item := range v.List() {
		items = append(items, pack(item))
	}
	return value.List(items)
}

func unpack(v value.Value) value.Value {
	if len(v.List()) == 0 {
		return v
	}
	isMap, packed := v.List()[0].Bool(), v.List()[1:]
	if isMap {
		fields := make([]value.Field, len(packed)/2)
		for i := range fields {
			fields[i] = value.Field{Key: packed[2*i].Text(), Value: unpack(packed[2*i+1])}
		}
		return value.Map(fields)
	}
	items := make([]value.Value, len(packed))
	for i := range items {
		items[i] = unpack(packed[i])
	}
	return value.List(items)
}
