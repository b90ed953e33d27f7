package graphio

import (
	"bytes"
	"encoding/xml"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/value"
)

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
	if v.Kind().IsUnquoted() {
		return literal.AppendJSON(b, v)
	}
	return appendXML(b, literal.PlainText(v))
}

// xmlTimesMark is the XML attribute that tells our own import of a field's times. Other programs read them as strings.
func xmlTimesMark(f field) string {
	if f.marksTimes() {
		return " " + timesMark + `="true"`
	}
	return ""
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
