package govalue

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// maxDepth also stops a value that contains itself.
const maxDepth = 500

// In converts a Go value for use in a statement. A Node or Relationship must exist in tx, which may otherwise be nil.
func In(tx *storage.Tx, v any) (value.Value, error) { return reader{tx: tx}.read(v) }

// Parameter is [In] for a statement that reads the given keys from maps.
func Parameter(tx *storage.Tx, v any, keys []string) (value.Value, error) {
	if len(keys) == 0 {
		return In(tx, v)
	}
	return reader{tx: tx, keys: &statementKeys{read: keys}}.read(v)
}

type statementKeys struct {
	read    []string
	checked []reflect.Type // the structs that are known to suit them
}

type reader struct {
	tx    *storage.Tx
	keys  *statementKeys // may be nil
	depth int
}

func (r reader) read(v any) (value.Value, error) {
	r.depth++
	if r.depth > maxDepth {
		return value.Null, fmt.Errorf("it nests more than %d deep", maxDepth)
	}
	switch v := v.(type) {
	case nil:
		return value.Null, nil
	case value.Value: // a frame from a client, which no program outside this module can make
		return v, nil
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
	case driver.Valuer:
		return r.valuer(v)
	}
	if converted, isTemporal, err := inTemporal(v); isTemporal {
		return converted, err
	}
	return r.reflected(reflect.ValueOf(v))
}

func (r reader) valuer(v driver.Valuer) (value.Value, error) {
	if pointer := reflect.ValueOf(v); pointer.Kind() == reflect.Pointer && pointer.IsNil() {
		return value.Null, nil
	}
	plain, err := v.Value()
	if err != nil {
		return value.Null, err
	}
	return r.read(plain)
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
	case kind == reflect.Struct:
		return r.structure(v)
	}
	return value.Null, fmt.Errorf("the language has no type for %s", v.Type())
}

func (r reader) structure(v reflect.Value) (value.Value, error) {
	fields, err := fieldsOf(v.Type())
	if err != nil {
		return value.Null, err
	}
	if len(fields) == 0 {
		return value.Null, fmt.Errorf("the language has no type for %s", v.Type())
	}
	if err := r.checkSpelling(v.Type(), fields); err != nil {
		return value.Null, err
	}
	return r.fields(len(fields), func(yield func(string, any) bool) {
		for _, f := range fields {
			item, err := v.FieldByIndexErr(f.index)
			if err != nil || f.omits(item) { // the error is an embedded nil pointer
				continue
			}
			if !yield(f.key, item.Interface()) {
				return
			}
		}
	})
}

// checkSpelling refuses a struct if the statement reads one of its fields only by another spelling, and would get null.
func (r reader) checkSpelling(t reflect.Type, fields []field) error {
	if r.keys == nil || slices.Contains(r.keys.checked, t) {
		return nil
	}
	for _, key := range r.keys.read {
		if slices.ContainsFunc(fields, func(f field) bool { return f.key == key }) {
			continue
		}
		looseKey := loose(key)
		for _, f := range fields {
			if f.looseKey == looseKey && !slices.Contains(r.keys.read, f.key) {
				return fmt.Errorf(`the statement reads the key %s, but the field %s has the key %s; tag it cgdb:"%[1]s"`, key, f.name, f.key)
			}
		}
	}
	r.keys.checked = append(r.keys.checked, t)
	return nil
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
		if !utf8.ValidString(key) {
			return value.Null, fmt.Errorf("the key %.40q is not valid UTF-8", key)
		}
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
	if r.tx != nil && (given.Source|given.Target)>>32 == 0 {
		typeID, known := r.tx.Type(given.Type)
		rel, found := r.tx.FindRel(given.ID, value.NodeID(given.Source), value.NodeID(given.Target), typeID)
		if known && found {
			return value.Relationship(rel), nil
		}
	}
	return value.Null, fmt.Errorf("there is no relationship %d", given.ID)
}
