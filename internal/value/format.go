package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

var quoteEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// String spells v as the query language would make it. Nodes and relationships show only their numbers.
func (v Value) String() string {
	switch v.Kind() {
	case KindBool:
		return strconv.FormatBool(v.Bool())
	case KindInt:
		return strconv.FormatInt(v.Int(), 10)
	case KindFloat:
		return FormatFloat(v.Float())
	case KindString:
		return "'" + quoteEscapes.Replace(v.Text()) + "'"
	case KindList:
		return "[" + join(v.List(), ", ", Value.String) + "]"
	case KindMap:
		return "{" + join(v.Fields(), ", ", func(f Field) string { return f.Key + ": " + f.Value.String() }) + "}"
	case KindNode:
		return fmt.Sprintf("(#%d)", v.Node())
	case KindRel:
		return fmt.Sprintf("[#%d]", v.Rel().ID)
	case KindPath:
		return join(v.List(), "-", Value.String)
	case KindDate, KindLocalTime, KindTime, KindLocalDateTime, KindDateTime, KindDuration:
		return v.Kind().String() + "('" + v.Plain() + "')"
	default:
		return "null"
	}
}

// Plain is [Value.String], except that a string is given as it is, without quotes, and a moment or a duration
// as bare ISO 8601.
func (v Value) Plain() string {
	if v.Kind() == KindString {
		return v.Text()
	}
	if v.Kind().IsTemporal() {
		return string(v.AppendTemporal(make([]byte, 0, 72)))
	}
	return v.String()
}

func join[T any](items []T, separator string, spell func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = spell(item)
	}
	return strings.Join(parts, separator)
}

// FormatFloat gives the shortest text that reads back as f, and as a float rather than an integer.
func FormatFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
