package govalue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cgdb/cgdb/internal/value"
)

// Tagged JSON spells any value exactly, for another process. It is JSON in which a float always has a point or an
// exponent, and an object whose only key starts with $ stands for what JSON lacks:
//
//	{"$float": "NaN"}, "Infinity" or "-Infinity"
//	{"$date": "2024-01-31"}, and likewise $localtime, $time, $localdatetime and $datetime, in ISO 8601
//	{"$duration": [months, days, seconds, nanoseconds]}
//	{"$node": [id, labels, properties]}
//	{"$relationship": [id, source, target, type, properties]}
//	{"$path": [nodes, relationships]}
//	{"$map": [key, value]}, for a map whose only key starts with $

// AppendTagged spells a value that [Out] gave.
func AppendTagged(dst []byte, v any) []byte {
	switch v := v.(type) {
	case bool:
		return strconv.AppendBool(dst, v)
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return appendTag(dst, "float", value.Float(v).String())
		}
		return append(dst, value.Float(v).String()...)
	case string:
		dst, _ = jsontext.AppendQuote(dst, v) // invalid bytes become U+FFFD
		return dst
	case []any:
		return appendItems(dst, v)
	case []string:
		return appendItems(dst, v)
	case []Node:
		return appendItems(dst, v)
	case []Relationship:
		return appendItems(dst, v)
	case map[string]any:
		return appendEntries(dst, v)
	case Node:
		return appendTag(dst, "node", []any{v.ID, v.Labels, v.Properties})
	case Relationship:
		return appendTag(dst, "relationship", []any{v.ID, v.Source, v.Target, v.Type, v.Properties})
	case Path:
		return appendTag(dst, "path", []any{v.Nodes, v.Relationships})
	case Duration:
		return appendTag(dst, "duration", []any{v.Months, v.Days, v.Seconds, v.Nanoseconds})
	}
	if moment, isTemporal, err := inTemporal(v); isTemporal && err == nil {
		return appendTag(dst, moment.Kind().String(), moment.Plain())
	}
	return append(dst, "null"...)
}

func appendTag(dst []byte, tag string, content any) []byte {
	dst = append(append(append(dst, `{"$`...), tag...), `":`...)
	return append(AppendTagged(dst, content), '}')
}

func appendItems[T any](dst []byte, items []T) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = AppendTagged(dst, item)
	}
	return append(dst, ']')
}

func appendEntries(dst []byte, entries map[string]any) []byte {
	keys := slices.Sorted(maps.Keys(entries))
	if len(keys) == 1 && strings.HasPrefix(keys[0], "$") {
		return appendTag(dst, "map", []any{keys[0], entries[keys[0]]})
	}
	dst = append(dst, '{')
	for i, key := range keys {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = AppendTagged(append(AppendTagged(dst, key), ':'), entries[key])
	}
	return append(dst, '}')
}

// ParseTagged is the inverse of [AppendTagged].
func ParseTagged(text []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		return nil, err
	}
	return untag(v)
}

// untag changes what package json gave, in place where it can.
func untag(v any) (_ any, err error) {
	switch v := v.(type) {
	case json.Number:
		n, err := number(v)
		if err != nil {
			return nil, fmt.Errorf("%.40s does not fit in 64 bits", v)
		}
		return Out(nil, n), nil
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = untag(v[i])
		}
	case map[string]any:
		for key, item := range v {
			if v[key], err = untag(item); err != nil {
				return nil, err
			}
			if tag, isTag := strings.CutPrefix(key, "$"); isTag && len(v) == 1 {
				return fromTag(tag, v[key])
			}
		}
	}
	return v, err
}

func fromTag(tag string, content any) (any, error) {
	switch tag {
	case "duration":
		var d Duration
		err := scanItems(tag, content, &d.Months, &d.Days, &d.Seconds, &d.Nanoseconds)
		return d, err
	case "node":
		var n Node
		err := scanItems(tag, content, &n.ID, &n.Labels, &n.Properties)
		return n, err
	case "relationship":
		var r Relationship
		err := scanItems(tag, content, &r.ID, &r.Source, &r.Target, &r.Type, &r.Properties)
		return r, err
	case "path":
		var p Path
		err := scanItems(tag, content, &p.Nodes, &p.Relationships)
		return p, err
	case "map":
		var key string
		var item any
		err := scanItems(tag, content, &key, &item)
		return map[string]any{key: item}, err
	}
	text, _ := content.(string)
	if tag == "float" {
		return strconv.ParseFloat(text, 64)
	}
	for kind := range value.Kinds() {
		if kind.IsTemporal() && kind.String() == tag {
			moment, err := value.ParseTemporal(kind, text)
			return Out(nil, moment), err
		}
	}
	return nil, fmt.Errorf("no type is tagged $%.40s", tag)
}

func scanItems(tag string, content any, dest ...any) error {
	items, _ := content.([]any)
	if len(items) != len(dest) {
		return fmt.Errorf("$%s takes a list of %d items", tag, len(dest))
	}
	for i, item := range items {
		if err := Scan(dest[i], item); err != nil {
			return fmt.Errorf("$%s: %w", tag, err)
		}
	}
	return nil
}
