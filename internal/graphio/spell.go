package graphio

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/value"
)

// appendJSON spells a value so that it reads back with its kind. NaN and Infinity are as Python writes them.
func appendJSON(b []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.KindInt:
		return strconv.AppendInt(b, v.Int(), 10)
	case value.KindFloat:
		if f := v.Float(); f != math.Trunc(f) && math.Abs(f) >= 1e-6 { // the usual case, without a string between
			return strconv.AppendFloat(b, f, 'f', -1, 64)
		}
	case value.KindString:
		return appendJSONText(b, v.Text())
	case value.KindList:
		b = append(b, '[')
		for i, item := range v.List() {
			if i > 0 {
				b = append(b, ", "...)
			}
			b = appendJSON(b, item)
		}
		return append(b, ']')
	default:
	}
	return append(b, v.String()...)
}

func appendJSONText(b []byte, text string) []byte {
	const hex = "0123456789abcdef"
	b = append(b, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r == '\n':
			b = append(b, `\n`...)
		case r < ' ':
			b = append(b, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}

// plainText spells a value for a format that has only text: a string as itself, and anything else as JSON.
func plainText(v value.Value) string {
	if v.Kind() == value.KindString {
		return v.Text()
	}
	return asString(appendJSON(nil, v))
}

const xmlDeclaration = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

func isXMLCharacter(r rune) bool {
	return r >= ' ' && r != 0xFFFE && r != 0xFFFF || r == '\t' || r == '\n' || r == '\r'
}

func holdsInXML(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isXMLCharacter(r) })
}

// appendXML escapes text for an element or an attribute. A character that XML forbids becomes U+FFFD.
func appendXML(b []byte, text string) []byte {
	for _, r := range text {
		switch {
		case !isXMLCharacter(r):
			b = utf8.AppendRune(b, utf8.RuneError)
		case r == '&':
			b = append(b, "&amp;"...)
		case r == '<':
			b = append(b, "&lt;"...)
		case r == '>':
			b = append(b, "&gt;"...)
		case r == '"':
			b = append(b, "&quot;"...)
		case r < ' ':
			b = append(strconv.AppendInt(append(b, "&#"...), int64(r), 10), ';')
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return b
}

func appendXMLValue(b []byte, v value.Value) []byte {
	if v.Kind() < value.KindString {
		return appendJSON(b, v)
	}
	return appendXML(b, plainText(v))
}

// xmlType names a kind as GraphML and GEXF do.
func xmlType(kind value.Kind) string {
	switch kind {
	case value.KindBool:
		return "boolean"
	case value.KindInt:
		return "long"
	case value.KindFloat:
		return "double"
	default:
		return "string"
	}
}
