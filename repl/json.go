package repl

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cgdb/cgdb"
	"github.com/cgdb/cgdb/internal/diag"
)

var jsonOptions = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(marshalFloat), json.MarshalToFunc(marshalTime))))

func marshalFloat(to *jsontext.Encoder, f float64) error {
	return to.WriteValue(appendFloat(to.AvailableBuffer(), f))
}

// marshalTime keeps the zone's name, and years past 9999, which Go's own spelling does not.
func marshalTime(to *jsontext.Encoder, t time.Time) error {
	text, _ := cgdb.FormatTemporal(t)
	return to.WriteToken(jsontext.String(text))
}

// appendFloat keeps 2.0 apart from 2, and makes strings of NaN and the infinities, which JSON lacks.
func appendFloat(dst []byte, f float64) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return strconv.AppendQuote(dst, cgdb.Format(f))
	}
	return append(dst, cgdb.Format(f)...)
}

func appendJSON(dst []byte, v any) []byte {
	start := len(dst)
	switch v := v.(type) { // the commonest values need no encoder
	case int64:
		return strconv.AppendInt(dst, v, 10)
	case float64:
		return appendFloat(dst, v)
	case string:
		dst, _ = jsontext.AppendQuote(dst, v) // invalid bytes become U+FFFD
	default:
		text, _ := json.Marshal(v, jsonOptions) // with these options, no value of a row can fail
		dst = append(dst, text...)
	}
	if bytes.ContainsFunc(dst[start:], diag.Obeyed) {
		return appendInert(dst[:start], string(dst[start:]))
	}
	return dst
}

// appendInert escapes the characters that JSON allows but a terminal would obey.
func appendInert(dst []byte, text string) []byte {
	for _, r := range text {
		if diag.Obeyed(r) {
			dst = fmt.Appendf(dst, `\u%04x`, r)
		} else {
			dst = append(dst, string(r)...)
		}
	}
	return dst
}
