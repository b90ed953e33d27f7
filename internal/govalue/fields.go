package govalue

import (
	"cmp"
	"database/sql"
	"database/sql/driver"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// field is a field of a struct, or of a struct that it embeds, with the key that it goes by.
type field struct {
	name, key string
	looseKey  string
	jsonKey   string // what a json tag calls a field that has no cgdb tag; Scan tries it last
	index     []int
	// With either of these the key may be absent. They leave out an empty value and a zero one, as in encoding/json.
	omitEmpty, omitZero bool
}

func (f field) optional() bool { return f.omitEmpty || f.omitZero }

func (f field) omits(v reflect.Value) bool {
	isCollection := v.Kind() == reflect.Slice || v.Kind() == reflect.Map
	return f.optional() && v.IsZero() || f.omitEmpty && isCollection && v.Len() == 0
}

// loose is a name without its letter case and the marks between its words, so account_id and AccountID are alike.
func loose(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// structFields caches fieldsOf, which is asked once for each of many rows.
var structFields sync.Map

// fieldsOf returns the fields of a struct that have keys, or what is wrong with its tags.
func fieldsOf(t reflect.Type) ([]field, error) {
	if cached, known := structFields.Load(t); known {
		return cached.([]field), nil
	}
	declared, err := declaredFields([]reflect.Type{t}, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t, err)
	}
	slices.SortStableFunc(declared, func(a, b field) int { return len(a.index) - len(b.index) })
	var fields []field
	for _, f := range declared {
		hides := func(outer field) bool { return outer.name == f.name && len(outer.index) < len(f.index) }
		if slices.ContainsFunc(fields, func(outer field) bool { return hides(outer) && outer.looseKey == f.looseKey }) {
			continue
		}
		rival := slices.IndexFunc(fields, func(other field) bool { return other.key == f.key })
		if rival >= 0 {
			return nil, fmt.Errorf("%s: the fields %s and %s both have the key %s; give one another tag", t, fields[rival].name, f.name, f.key)
		}
		fields = append(fields, f)
	}
	structFields.Store(t, fields)
	return fields, nil
}

// declaredFields lists the fields of the last of some structs, each of which embeds the next. at is its index in the first.
func declaredFields(structs []reflect.Type, at []int) (fields []field, err error) {
	for declared := range structs[len(structs)-1].Fields() {
		tag, tagged := declared.Tag.Lookup("cgdb")
		if !tagged && strings.Contains(" "+string(declared.Tag), " cgdb:") {
			return nil, fmt.Errorf(`the tag of the field %s is malformed; write it as cgdb:"key"`, declared.Name)
		}
		index, inner := slices.Concat(at, declared.Index), embeddedStruct(declared)
		switch {
		case tag == "-":
		case inner != nil && tag == "":
			if slices.Contains(structs, inner) {
				continue
			}
			promoted, err := declaredFields(append(slices.Clip(structs), inner), index)
			if err != nil {
				return nil, err
			}
			fields = append(fields, promoted...)
		case declared.IsExported():
			f, err := parseTag(declared.Name, tag)
			if err != nil {
				return nil, err
			}
			f.index = index
			if !tagged {
				f.jsonKey, _, _ = strings.Cut(declared.Tag.Get("json"), ",")
			}
			fields = append(fields, f)
		case tagged:
			return nil, fmt.Errorf("the field %s has a tag, but is not exported", declared.Name)
		}
	}
	return fields, nil
}

// embeddedStruct returns the type of an embedded struct whose fields count as the outer one's, or nil.
// One that stands for a single value, such as a time or a sql.NullString, is a field like any other.
func embeddedStruct(declared reflect.StructField) reflect.Type {
	t := declared.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	single := []reflect.Type{reflect.TypeFor[driver.Valuer](), reflect.TypeFor[sql.Scanner](), reflect.TypeFor[encoding.TextMarshaler]()}
	if !declared.Anonymous || t.Kind() != reflect.Struct || isElement(t) || slices.ContainsFunc(single, reflect.PointerTo(t).Implements) {
		return nil
	}
	return t
}

func isElement(t reflect.Type) bool {
	return t == reflect.TypeFor[Node]() || t == reflect.TypeFor[Relationship]() || t == reflect.TypeFor[Path]()
}

func parseTag(name, tag string) (field, error) {
	parts := strings.Split(tag, ",")
	f := field{name: name, key: cmp.Or(strings.TrimSpace(parts[0]), name)}
	f.looseKey = loose(f.key)
	for _, option := range parts[1:] {
		switch strings.TrimSpace(option) {
		case "":
		case "omitempty":
			f.omitEmpty = true
		case "omitzero":
			f.omitZero = true
		default:
			return field{}, fmt.Errorf("the tag of the field %s has the unknown option %q; the options are omitempty and omitzero", name, option)
		}
	}
	return f, nil
}
