package literal

import (
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// DeclaredKind maps the type names of GraphML, GEXF and neo4j-admin to kinds. It returns null for an unknown name.
func DeclaredKind(name string) value.Kind {
	switch strings.ToLower(name) {
	case "int", "integer", "long", "short", "byte":
		return value.KindInt
	case "float", "double", "bigdecimal":
		return value.KindFloat
	case "boolean", "bool":
		return value.KindBool
	case "string", "char", "anyuri", "biginteger", "date", "time", "datetime", "localtime", "localdatetime", "duration", "point":
		return value.KindString
	}
	return value.KindNull
}

// ParseDeclared reads text whose kind the file declares. An empty number or boolean is null.
func ParseDeclared(text string, kind value.Kind) (v value.Value, ok bool) {
	if kind == value.KindString {
		return value.String(text), true
	}
	if text = strings.TrimSpace(text); text == "" {
		return value.Null, true
	}
	switch v = ParseNumber(text); {
	case kind == value.KindBool && (text == "0" || text == "1"):
		v = value.Bool(text == "1")
	case kind == value.KindBool:
		v = ParseBool(text)
	case kind == value.KindFloat && v.IsNumber():
		v = value.Float(v.Float())
	case kind == value.KindInt && v.Kind() == value.KindFloat:
		v = WholeNumber(v)
		return v, v.Kind() == value.KindInt
	}
	return v, !v.IsNull()
}

// ParseDeclaredList reads a JSON array, or else items of a kind between separators.
func ParseDeclaredList(text, separator string, kind value.Kind) (value.Value, bool) {
	if list := ParseList(text); !list.IsNull() {
		return list, true
	}
	if strings.TrimSpace(text) == "" {
		return value.Null, true
	}
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text, separator = text[1:len(text)-1], ","
	}
	var items []value.Value
	for part := range strings.SplitSeq(strings.Clone(text), separator) {
		item, ok := ParseDeclared(strings.TrimSpace(part), kind)
		if !ok || item.IsNull() {
			return value.Null, false
		}
		items = append(items, item)
	}
	return value.List(items), true
}
