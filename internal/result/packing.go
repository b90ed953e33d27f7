package result

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

// fromGo converts a value of a row. Nodes, relationships and paths become the maps that they are in JSON.
func fromGo(v any) (value.Value, error) {
	switch v := v.(type) {
	case int64:
		return value.Int(v), nil
	case string:
		return value.String(v), nil
	case []any:
		return fromSlice(v)
	case []string:
		return fromSlice(v)
	case []govalue.Node:
		return fromSlice(v)
	case []govalue.Relationship:
		return fromSlice(v)
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		entries := make([]any, len(keys))
		for i, key := range keys {
			entries[i] = v[key]
		}
		return fromEntries(keys, entries...)
	case govalue.Node:
		return fromEntries([]string{"id", "labels", "properties"}, v.ID, v.Labels, v.Properties)
	case govalue.Relationship:
		return fromEntries([]string{"id", "properties", "source", "target", "type"}, v.ID, v.Properties, v.Source, v.Target, v.Type)
	case govalue.Path:
		return fromEntries([]string{"nodes", "relationships"}, v.Nodes, v.Relationships)
	}
	return govalue.In(nil, v)
}

func fromSlice[T any](items []T) (list value.Value, err error) {
	converted := make([]value.Value, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		converted[i], err = fromGo(items[i])
	}
	return value.List(converted), err
}

func fromEntries(keys []string, entries ...any) (converted value.Value, err error) {
	fields := make([]value.Field, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		fields[i].Key = keys[i]
		fields[i].Value, err = fromGo(entries[i])
	}
	return value.Map(fields), err
}

// pack appends a value that [fromGo] gave. The bytes last only as long as the table.
func pack(to []byte, v value.Value) []byte {
	to = varint.AppendUint(to, v.Kind())
	switch v.Kind() {
	case value.KindString:
		return varint.AppendText(to, v.Text())
	case value.KindList:
		return varint.AppendList(to, v.List(), pack)
	case value.KindMap:
		return varint.AppendList(to, v.Fields(), func(to []byte, f value.Field) []byte {
			return pack(varint.AppendText(to, f.Key), f.Value)
		})
	case value.KindDuration: // which may not be flat
		d := v.Duration()
		return varint.Append(to, d.Months, d.Days, d.Seconds, d.Nanos)
	default:
		return varint.Append(to, uint64(v.Shape()), v.Bits())
	}
}

func unpack(r *varint.Reader) value.Value {
	switch value.Kind(r.Uint()) {
	case value.KindString:
		return value.String(r.Text())
	case value.KindList:
		return value.List(varint.ReadList(r, func() value.Value { return unpack(r) }))
	case value.KindMap:
		return value.Map(varint.ReadList(r, func() value.Field { return value.Field{Key: r.Text(), Value: unpack(r)} }))
	case value.KindDuration:
		return value.Duration(temporal.Duration{Months: r.Int(), Days: r.Int(), Seconds: r.Int(), Nanos: r.Int()})
	default:
		return value.Shape(r.Uint()).With(r.Uint())
	}
}
