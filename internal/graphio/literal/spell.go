package literal

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// AppendJSON spells a value so that it reads back with its kind. NaN and Infinity are as Python writes them.
func AppendJSON(b []byte, v value.Value) []byte {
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
			b = AppendJSON(b, item)
		}
		return append(b, ']')
	case value.KindMap:
		b = append(b, '{')
		for i, f := range v.Fields() {
			if i > 0 {
				b = append(b, ", "...)
			}
			b = append(AppendJSON(b, value.String(f.Key)), ": "...)
			b = AppendJSON(b, f.Value)
		}
		return append(b, '}')
	default:
		if v.Kind().IsTemporal() {
			return append(v.AppendTemporal(append(b, '"')), '"')
		}
	}
	return append(b, v.String()...)
}

// AppendMoment spells a date or a time with its seconds and at least some decimals, since pandas expects the cells of
// a column to be spelt alike.
func AppendMoment(b []byte, v value.Value, decimals int) []byte {
	start := len(b)
	b = v.AppendTemporal(b)
	colon := bytes.IndexByte(b[start:], ':')
	if colon < 0 {
		return b
	}
	seconds := start + colon + len(":00")
	end := seconds
	for end < len(b) && (records.IsDigit(b[end]) || b[end] == ':' || b[end] == '.') {
		end++
	}
	wanted := bytes.TrimSuffix([]byte(":00.000000000")[:len(":00.")+decimals], []byte("."))
	return slices.Insert(b, end, wanted[min(end-seconds, len(wanted)):]...)
}

// PlainText spells a value for a format that has only text: a string as itself, a time in ISO 8601, and anything else as JSON.
func PlainText(v value.Value) string {
	if v.Kind() == value.KindString || v.Kind().IsTemporal() {
		return v.Plain()
	}
	return records.AsString(AppendJSON(nil, v))
}
