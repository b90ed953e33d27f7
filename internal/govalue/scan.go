package govalue

import (
	"database/sql"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/cgdb/cgdb/internal/value"
)

// Cell is a destination for any value, which spares a scalar the allocations of a copy.
type Cell struct {
	Scalar value.Value // its text may be part of a cached chunk, so it is not for keeping
	Copy   any         // what [Out] gave, if the value is not in Scalar
}

// ScanScalar stores v in dest if that is a pointer to v's own scalar type, which takes no allocation or reflection.
func ScanScalar(dest any, v value.Value) bool {
	switch dest := dest.(type) {
	case *Cell:
		const scalars = value.TypeBool | value.TypeNumber | value.TypeString | value.TypeTemporal
		return (v.IsNull() || scalars.Accepts(v.Kind())) && store(dest, Cell{Scalar: v})
	case *int64:
		return v.Kind() == value.KindInt && store(dest, v.Int())
	case *int:
		return v.Kind() == value.KindInt && int64(int(v.Int())) == v.Int() && store(dest, int(v.Int()))
	case *float64:
		return v.Kind() == value.KindFloat && store(dest, v.Float())
	case *string:
		return v.Kind() == value.KindString && store(dest, strings.Clone(v.Text()))
	case *time.Time:
		return v.Kind() == value.KindDateTime && store(dest, v.Moment().Go())
	}
	return false
}

func store[T any](dest *T, v T) bool {
	if dest != nil {
		*dest = v
	}
	return dest != nil
}

// Scan stores a value that [Out] gave in what dest points to. It refuses a conversion that would lose anything.
func Scan(dest, v any) error {
	if cell, isCell := dest.(*Cell); isCell {
		*cell = Cell{Copy: v}
		return nil
	}
	pointer := reflect.ValueOf(dest)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("the destination must be a pointer to a variable, not %T", dest)
	}
	return assign(pointer.Elem(), v)
}

func assign(dest reflect.Value, v any) error {
	if nullable, ok := reflect.TypeAssert[*sql.NullTime](dest.Addr()); ok && v != nil { // which knows no dates
		nullable.Valid = true
		return assign(reflect.ValueOf(&nullable.Time).Elem(), v)
	}
	if custom, ok := reflect.TypeAssert[sql.Scanner](dest.Addr()); ok {
		return scanCustom(custom, v)
	}
	switch kind := dest.Kind(); {
	case v == nil && holdsNull(dest.Type()):
		dest.SetZero()
		return nil
	case v == nil:
		return fmt.Errorf("cannot store null in %s; use a pointer, or coalesce() in the statement", dest.Type())
	case reflect.TypeOf(v).AssignableTo(dest.Type()):
		dest.Set(reflect.ValueOf(v))
		return nil
	case kind == reflect.Pointer:
		dest.Set(reflect.New(dest.Type().Elem()))
		return assign(dest.Elem(), v)
	case assignScalar(dest, v):
		return nil
	}
	return assignComposite(dest, v)
}

// scanCustom gives the nullable types of package sql, which know none of our times, their text.
func scanCustom(dest sql.Scanner, v any) error {
	if t, isTime := v.(temporalValue); isTime && reflect.Indirect(reflect.ValueOf(dest)).Type().PkgPath() == "database/sql" {
		if dest.Scan(v) == nil { // a sql.Null of the very type
			return nil
		}
		return dest.Scan(fmt.Sprint(t))
	}
	return dest.Scan(v)
}

func assignScalar(dest reflect.Value, v any) bool {
	switch v := v.(type) {
	case int64:
		return assignInteger(dest, v)
	case float64:
		if dest.CanFloat() && !dest.OverflowFloat(v) {
			dest.SetFloat(v)
			return true
		}
		return v == math.Trunc(v) && math.Abs(v) < 1<<63 && assignInteger(dest, int64(v))
	case Duration:
		length, fits := v.fixed()
		return fits && assignExactly(dest, length)
	case Date:
		return assignExactly(dest, v.In(time.UTC))
	case LocalDateTime:
		return assignExactly(dest, v.In(time.UTC))
	case bool, string:
		if source := reflect.ValueOf(v); source.Kind() == dest.Kind() {
			dest.Set(source.Convert(dest.Type()))
			return true
		}
	}
	return false
}

// assignExactly stores v if dest is of its very type.
func assignExactly[T any](dest reflect.Value, v T) bool {
	pointer, ok := reflect.TypeAssert[*T](dest.Addr())
	return ok && store(pointer, v)
}

func assignInteger(dest reflect.Value, v int64) bool {
	switch {
	case dest.CanInt() && !dest.OverflowInt(v):
		dest.SetInt(v)
	case dest.CanUint() && v >= 0 && !dest.OverflowUint(uint64(v)):
		dest.SetUint(uint64(v))
	case dest.CanFloat() && value.Equivalent(value.Int(v), value.Float(float64(v))):
		dest.SetFloat(float64(v))
	default:
		return false
	}
	return true
}

func assignComposite(dest reflect.Value, v any) error {
	items, isList := v.([]any)
	entries := entriesOf(v)
	switch kind := dest.Kind(); {
	case isList && kind == reflect.Slice:
		dest.Set(reflect.MakeSlice(dest.Type(), len(items), len(items)))
		for i, item := range items {
			if err := assign(dest.Index(i), item); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
		return nil
	case entries != nil && kind == reflect.Map && dest.Type().Key().Kind() == reflect.String:
		return assignMap(dest, entries)
	case entries != nil && kind == reflect.Struct && !isElement(dest.Type()):
		_, isMap := v.(map[string]any)
		return assignStruct(dest, entries, isMap)
	}
	return fmt.Errorf("cannot store %.60s in %s", Format(v), dest.Type())
}

func entriesOf(v any) map[string]any {
	switch v := v.(type) {
	case Node:
		return v.Properties
	case Relationship:
		return v.Properties
	}
	entries, _ := v.(map[string]any)
	return entries
}

func assignMap(dest reflect.Value, entries map[string]any) error {
	dest.Set(reflect.MakeMapWithSize(dest.Type(), len(entries)))
	for key, entry := range entries {
		item := reflect.New(dest.Type().Elem()).Elem()
		if err := assign(item, entry); err != nil {
			return fmt.Errorf("key %s: %w", key, err)
		}
		dest.SetMapIndex(reflect.ValueOf(key).Convert(dest.Type().Key()), item)
	}
	return nil
}
