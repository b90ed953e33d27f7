package packstream

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/govalue"
)

// Append adds a value to dst: any that a row may hold, or that may be a parameter. On an error it returns dst as it was.
func Append(dst []byte, v any) ([]byte, error) {
	e := encoder{out: dst}
	e.value(v)
	return e.result(dst)
}

// AppendMessage adds a structure with a tag and at most 15 fields.
func AppendMessage(dst []byte, tag byte, fields ...any) ([]byte, error) {
	e := encoder{out: dst}
	e.structure(tag, len(fields))
	for _, field := range fields {
		e.value(field)
	}
	return e.result(dst)
}

// encoder keeps its first error, and writes no further values after that.
type encoder struct {
	out   []byte
	depth int
	err   error
}

func (e *encoder) result(original []byte) ([]byte, error) {
	if e.err != nil {
		return original, e.err
	}
	return e.out, nil
}

func (e *encoder) value(v any) {
	if e.depth > maxDepth {
		e.err = tooDeep()
	}
	if e.err != nil {
		return
	}
	e.depth++
	switch v := v.(type) {
	case nil:
		e.out = append(e.out, markerNull)
	case bool:
		e.boolean(v)
	case int64:
		e.integer(v)
	case int:
		e.integer(int64(v))
	case float64:
		e.out = binary.BigEndian.AppendUint64(append(e.out, markerFloat), math.Float64bits(v))
	case string:
		e.text(v)
	case []any:
		e.header(tinyList, sizedList, len(v))
		for _, item := range v {
			e.value(item)
		}
	case []string:
		e.texts(v)
	case map[string]any:
		e.entries(v)
	case govalue.Node:
		e.node(v)
	case []govalue.Node:
		e.nodes(v)
	case govalue.Relationship:
		e.relationship(v)
	case []govalue.Relationship:
		e.relationships(v)
	case govalue.Path:
		e.path(v)
	default:
		e.converted(v)
	}
	e.depth--
}

// converted writes a time, or a value such as a struct that cgdb converts when it is a parameter.
func (e *encoder) converted(v any) {
	converted, err := govalue.In(nil, v)
	if err != nil {
		e.err = err
	} else if !e.temporal(converted) {
		e.value(govalue.Out(nil, converted))
	}
}

func (e *encoder) boolean(b bool) {
	if b {
		e.out = append(e.out, markerTrue)
	} else {
		e.out = append(e.out, markerFalse)
	}
}

func (e *encoder) integer(n int64) {
	switch {
	case minTinyInt <= n && n <= math.MaxInt8:
		e.out = append(e.out, byte(n))
	case n == int64(int8(n)):
		e.out = append(e.out, markerInt8, byte(n))
	case n == int64(int16(n)):
		e.out = binary.BigEndian.AppendUint16(append(e.out, markerInt16), uint16(n))
	case n == int64(int32(n)):
		e.out = binary.BigEndian.AppendUint32(append(e.out, markerInt32), uint32(n))
	default:
		e.out = binary.BigEndian.AppendUint64(append(e.out, markerInt64), uint64(n))
	}
}

func (e *encoder) header(tiny, sized byte, size int) {
	switch {
	case size < 16:
		e.out = append(e.out, tiny|byte(size))
	case size <= math.MaxUint8:
		e.out = append(e.out, sized, byte(size))
	case size <= math.MaxUint16:
		e.out = binary.BigEndian.AppendUint16(append(e.out, sized+1), uint16(size))
	case size <= math.MaxInt32:
		e.out = binary.BigEndian.AppendUint32(append(e.out, sized+2), uint32(size))
	default:
		e.err = diag.New(diag.Limit, "", "a value of %d bytes or items is too long to send", size)
	}
}

func (e *encoder) structure(tag byte, fields int) {
	e.out = append(e.out, tinyStruct|byte(fields), tag)
}

func (e *encoder) text(s string) {
	e.header(tinyString, sizedString, len(s))
	e.out = append(e.out, s...)
}

func (e *encoder) texts(list []string) {
	e.header(tinyList, sizedList, len(list))
	for _, s := range list {
		e.text(s)
	}
}

// entries writes a map in the order of its keys, since Python and JavaScript show the order in which they came.
func (e *encoder) entries(m map[string]any) {
	keys := make([]string, 0, 16) // on the stack
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	e.header(tinyMap, sizedMap, len(m))
	for _, key := range keys {
		e.text(key)
		e.value(m[key])
	}
}

func tooDeep() error { return diag.New(diag.Limit, "", "a value nests more than %d deep", maxDepth) }
