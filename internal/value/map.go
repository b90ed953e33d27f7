package value

import (
	"slices"
	"strings"
	"unsafe"
)

// Field is one entry of a map.
type Field struct {
	Key   string
	Value Value
}

// Map makes a map, taking over fields. Of two fields with one key, the later wins.
func Map(fields []Field) Value {
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Key, b.Key) })
	kept := fields[:0]
	for i, field := range fields {
		if i+1 == len(fields) || fields[i+1].Key != field.Key {
			kept = append(kept, field)
		}
	}
	return fromSlice(KindMap, kept)
}

// Fields returns a map's entries in key order, and nil for any other kind. The caller must not change them.
func (v Value) Fields() []Field {
	if v.Kind() != KindMap {
		return nil
	}
	return unsafe.Slice((*Field)(v.ptr), v.bits)
}

// Get returns a map's value for key, or null and false.
func (v Value) Get(key string) (Value, bool) {
	fields := v.Fields()
	i, found := slices.BinarySearchFunc(fields, key, func(f Field, key string) int { return strings.Compare(f.Key, key) })
	if !found {
		return Null, false
	}
	return fields[i].Value, true
}
