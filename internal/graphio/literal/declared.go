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
	case "string", "char", "anyuri", "biginteger", "point":
		return value.KindString
	}
	for kind := range value.Kinds() {
		if kind.IsTemporal() && strings.EqualFold(name, kind.String()) {
			return kind
		}
	}
	return value.KindNull
}

// ParseDeclared reads text whose kind the file declares. An empty number or boolean is null. Times are for package timetext.
func ParseDeclared(text string, kind value.Kind) (v value.Value, ok bool) {
	if kind == value.KindString {
		return value.String(text), true
	}
	text = strings.TrimSpace(text)
	if text == "" {
		return value.Null, true
	}
	v = ParseNumber(text)
	switch {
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
	return ParseItems(text, separator, kind)
}

// ParseItems reads items of a kind between separators, or else in brackets, between commas and perhaps quoted.
func ParseItems(text, separator string, kind value.Kind) (value.Value, bool) {
	text = strings.Clone(strings.TrimSpace(text)) // a column keeps a list without copying it
	if text == "" {
		return value.Null, true
	}
	bracketed := strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]")
	if bracketed {
		text, separator = strings.TrimSpace(text[1:len(text)-1]), ","
	}
	items := []value.Value{}
	for more := text != ""; more; {
		var part string
		part, text, more = cutItem(text, separator, bracketed)
		item, ok := ParseDeclared(part, kind)
		if !ok || item.IsNull() {
			return value.Null, false
		}
		items = append(items, item)
	}
	return value.List(items), true
}

// cutItem takes the first item off a list. Quotes count only if they enclose the whole item.
func cutItem(text, separator string, mayBeQuoted bool) (item, rest string, more bool) {
	text = strings.TrimSpace(text)
	if mayBeQuoted && text != "" && (text[0] == '"' || text[0] == '\'') {
		for end := 1; end < len(text); end++ {
			if text[end] == '\\' {
				end++
			} else if text[end] == text[0] {
				rest, more = strings.CutPrefix(strings.TrimSpace(text[end+1:]), separator)
				if more || rest == "" {
					return unquote(text[:end+1]), rest, more
				}
				break
			}
		}
	}
	item, rest, more = strings.Cut(text, separator)
	return strings.TrimSpace(item), rest, more
}

// unquote keeps the backslashes of text in which they are not escapes, such as a Windows path.
func unquote(quoted string) string {
	if text, err := scanCell(quoted).quoted(); err == nil {
		return text
	}
	return quoted[1 : len(quoted)-1]
}
