package govalue

import (
	"cmp"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// maxDepth also stops a value that contains itself.
const maxDepth = 500

// In converts a Go value for use in a statement. A Node or Relationship must exist in tx, which may otherwise be nil.
func In(tx *storage.Tx, v any) (value.Value, error) { return reader{tx: tx}.read(v) }

type reader struct {
	tx    *storage.Tx
	depth int
}

func (r reader) read(v any) (value.Value, error) {
	if r.depth++; r.depth > maxDepth {
		return value.Null, fmt.Errorf("it nests more than %d deep", maxDepth)
	}
	switch v := v.(type) {
	case nil:
		return value.Null, nil
	case map[string]any: // the usual shape of a row for UNWIND, so it is spared reflection
		return r.fields(len(v), func(yield func(string, any) bool) {
			for key, item := range v {
				if !yield(key, item) {
					return
				}
			}
		})
	case json.Number:
		return number(v)
	case Node:
		return r.node(v)
	case Relationship:
		return r.relationship(v)
	case Path:
		return value.Null, errors.New("a path cannot be passed in; pass its Nodes or Relationships")
	}
	return r.reflected(reflect.ValueOf(v))
}

func number(v json.Number) (value.Value, error) {
	if !strings.ContainsAny(string(v), ".eE") {
		whole, err := v.Int64()
		return value.Int(whole), err
	}
	f, err := v.Float64()
	return value.Float(f), err
}

func (r reader) reflected(v reflect.Value) (value.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return value.Bool(v.Bool()), nil
	case v.CanInt():
		return value.Int(v.Int()), nil
	case v.CanUint() && v.Uint() > math.MaxInt64:
		return value.Null, fmt.Errorf("%d does not fit in a 64-bit integer", v.Uint())
	case v.CanUint():
		return value.Int(int64(v.Uint())), nil
	case v.CanFloat():
		return value.Float(v.Float()), nil
	case kind == reflect.String && !utf8.ValidString(v.String()):
		return value.Null, fmt.Errorf("%.40q is not valid UTF-8", v.String())
	case kind == reflect.String:
		return value.String(v.String()), nil
	case kind == reflect.Pointer && v.IsNil():
		return value.Null, nil
	case kind == reflect.Pointer:
		return r.read(v.Elem().Interface())
	}
	return r.composite(v)
}

func (r reader) composite(v reflect.Value) (value.Value, error) {
	if valuer, ok := reflect.TypeAssert[driver.Valuer](v); ok {
		plain, err := valuer.Value()
		if err != nil {
			return value.Null, err
		}
		return r.read(plain)
	}
	switch kind := v.Kind(); {
	case (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() != reflect.Uint8:
		return r.list(v)
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		return r.fields(v.Len(), func(yield func(string, any) bool) {
			for key, item := range v.Seq2() {
				if !yield(key.String(), item.Interface()) {
					return
				}
			}
		})
	case kind == reflect.Struct && len(fieldsOf(v.Type())) > 0:
		return r.fields(v.NumField(), func(yield func(string, any) bool) {
			for _, field := range fieldsOf(v.Type()) {
				if item, err := v.FieldByIndexErr(field.Index); err == nil && !yield(field.Name, item.Interface()) {
					return
				}
			}
		})
	}
	return value.Null, fmt.Errorf("the language has no type for %s", v.Type())
}

func (r reader) list(v reflect.Value) (value.Value, error) {
	items := make([]value.Value, v.Len())
	for i := range items {
		var err error
		if items[i], err = r.read(v.Index(i).Interface()); err != nil {
			return value.Null, err
		}
	}
	return value.List(items), nil
}

func (r reader) fields(count int, entries iter.Seq2[string, any]) (value.Value, error) {
	fields := make([]value.Field, 0, count)
	for key, item := range entries {
		converted, err := r.read(item)
		if err != nil {
			return value.Null, err
		}
		fields = append(fields, value.Field{Key: key, Value: converted})
	}
	return value.Map(fields), nil
}

func (r reader) node(n Node) (value.Value, error) {
	if id := value.NodeID(n.ID); r.tx != nil && int64(id) == n.ID && r.tx.NodeExists(id) {
		return value.Node(id), nil
	}
	return value.Null, fmt.Errorf("there is no node %d", n.ID)
}

func (r reader) relationship(given Relationship) (value.Value, error) {
	if r.tx != nil && (given.ID|given.Source|given.Target)>>32 == 0 {
		typeID, known := r.tx.Type(given.Type)
		rel := value.Rel{ID: value.RelID(given.ID), Source: value.NodeID(given.Source), Target: value.NodeID(given.Target), Type: typeID}
		if known && r.tx.RelExists(rel) {
			return value.Relationship(rel), nil
		}
	}
	return value.Null, fmt.Errorf("there is no relationship %d", given.ID)
}

// structFields caches fieldsOf, which is asked once for each of many rows.
var structFields sync.Map

// fieldsOf returns the exported fields of a struct, each named by its cgdb tag if it has one.
func fieldsOf(t reflect.Type) []reflect.StructField {
	cached, _ := structFields.Load(t)
	fields, known := cached.([]reflect.StructField)
	if !known {
		for _, field := range reflect.VisibleFields(t) {
			if tag := field.Tag.Get("cgdb"); field.IsExported() && !field.Anonymous && tag != "-" {
				field.Name = cmp.Or(tag, field.Name)
				fields = append(fields, field)
			}
		}
		structFields.Store(t, fields)
	}
	return fields
}
