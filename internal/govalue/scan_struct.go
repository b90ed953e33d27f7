package govalue

import (
	"database/sql"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// assignStruct gives each field its entry. A field that has none becomes zero. With spelt, the
// entries are a map that the statement made, so one that is left over while a field goes without is a mistake.
func assignStruct(dest reflect.Value, entries map[string]any, spelt bool) error {
	fields, err := fieldsOf(dest.Type())
	if err != nil {
		return err
	}
	if len(fields) == 0 {
		return fmt.Errorf("%s has no exported fields to fill", dest.Type())
	}
	takers := make(map[string]string, len(fields)) // from a key to the name of its field
	unfilled := ""
	for _, f := range fields {
		key, found, err := findKey(entries, f)
		switch {
		case err != nil:
			return err
		case found && takers[key] != "":
			return fmt.Errorf("the fields %s and %s both match the key %s; give one another tag", takers[key], f.name, key)
		case found:
			takers[key] = f.name
		case !f.optional():
			unfilled = f.name
		}
		if err := assignField(dest, f, entries[key]); err != nil {
			return fmt.Errorf("field %s: %w", f.name, err)
		}
	}
	if spelt && unfilled != "" && len(takers) < len(entries) {
		spare := slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(key string) bool { return takers[key] != "" })
		return fmt.Errorf("the field %s matches no key, and the key %s matches no field; tag the field with its key, or with omitempty", unfilled, spare[0])
	}
	return nil
}

// findKey returns the field's own key or, if that is absent, the one that is like it.
func findKey(entries map[string]any, f field) (key string, found bool, err error) {
	if _, exact := entries[f.key]; exact {
		return f.key, true, nil
	}
	key = f.key
	for other := range entries {
		if loose(other) != f.looseKey {
			continue
		}
		if found {
			return "", false, fmt.Errorf("the keys %s and %s both match the field %s; tag it with one", min(key, other), max(key, other), f.name)
		}
		key, found = other, true
	}
	if _, named := entries[f.jsonKey]; named && !found && f.jsonKey != "" {
		return f.jsonKey, true, nil
	}
	return key, found, nil
}

func assignField(dest reflect.Value, f field, entry any) error {
	for _, i := range f.index {
		if dest.Kind() == reflect.Pointer && dest.IsNil() {
			if !dest.CanSet() {
				return fmt.Errorf("it is inside a nil %s, which is not exported", dest.Type())
			}
			dest.Set(reflect.New(dest.Type().Elem()))
		}
		dest = reflect.Indirect(dest).Field(i)
	}
	dest.SetZero()
	if entry == nil { // nodes often lack some properties
		return nil
	}
	return assign(dest, entry)
}

func holdsNull(t reflect.Type) bool {
	kind := t.Kind()
	return kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map ||
		reflect.PointerTo(t).Implements(reflect.TypeFor[sql.Scanner]())
}
