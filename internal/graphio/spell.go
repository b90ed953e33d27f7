package graphio

import (
	"bytes"
	"encoding/xml"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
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
		b, _ = jsontext.AppendQuote(b, v.Text()) // invalid bytes become U+FFFD, of which an export warns
		return b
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

// plainText spells a value for a format that has only text: a string as itself, and anything else as JSON.
func plainText(v value.Value) string {
	if v.Kind() == value.KindString {
		return v.Text()
	}
	return asString(appendJSON(nil, v))
}

func holdsInXML(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
	})
}

// appendXML escapes text for an element or an attribute. A character that XML forbids becomes U+FFFD.
func appendXML(b []byte, text string) []byte {
	out := bytes.NewBuffer(b)
	_ = xml.EscapeText(out, []byte(text)) // a buffer cannot fail
	return out.Bytes()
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
