package arrowstream

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/encoded"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/google/uuid"

	"github.com/cgdb/cgdb/internal/govalue"
	"github.com/cgdb/cgdb/internal/graphio/columnar"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/temporal"
	"github.com/cgdb/cgdb/internal/value"
)

// cells gives an array's value in a row. Text refers to the array's memory.
type cells = func(row int) value.Value

// converter reads the arrays of one column as the Parquet reader would, but gives maps for structs and maps.
type converter struct{ err error }

// column is cells for an array with a field of its own, which may say what its bytes stand for.
func (c *converter) column(f arrow.Field, a arrow.Array) cells {
	if ids, isBinary := a.(*array.FixedSizeBinary); isBinary && holdsUUIDs(f) {
		return withNulls(a, func(row int) value.Value { return value.String(uuid.UUID(ids.Value(row)).String()) })
	}
	if texts, isText := a.(*array.LargeString); isText && holdsTaggedJSON(f) {
		return func(row int) value.Value { return c.untag(texts.Value(row)) }
	}
	return c.cells(a)
}

func (c *converter) untag(text string) (v value.Value) {
	parsed, err := govalue.ParseTagged([]byte(text))
	if err == nil {
		v, err = govalue.In(nil, parsed)
	}
	c.err = cmp.Or(c.err, err)
	return v
}

// holdsTaggedJSON recognises the opaque type in which a client sends values that no type of Arrow holds.
func holdsTaggedJSON(f arrow.Field) bool {
	var opaque struct {
		Type   string `json:"type_name"`
		Vendor string `json:"vendor_name"`
	}
	described, _ := f.Metadata.GetValue(ipc.ExtensionMetadataKeyName)
	return json.Unmarshal([]byte(described), &opaque) == nil && opaque.Vendor == "cgdb" && opaque.Type == "tagged"
}

func holdsUUIDs(f arrow.Field) bool {
	extension, _ := f.Metadata.GetValue(ipc.ExtensionTypeKeyName)
	return extension == "arrow.uuid"
}

func (c *converter) cells(a arrow.Array) cells { return withNulls(a, c.present(a)) }

func withNulls(a arrow.Array, present cells) cells {
	if len(a.NullBitmapBytes()) == 0 {
		return present
	}
	return func(row int) value.Value {
		if a.IsNull(row) {
			return value.Null
		}
		return present(row)
	}
}

// present is cells for the rows that the array does not mark as null.
func (c *converter) present(a arrow.Array) cells {
	if read := numbers(a); read != nil {
		return read
	}
	if read := times(a); read != nil {
		return c.required(read, columnar.ErrNoSuchTime)
	}
	if read := c.nested(a); read != nil {
		return read
	}
	switch a := a.(type) {
	case *array.Null:
	case *array.Boolean:
		return func(row int) value.Value { return value.Bool(a.Value(row)) }
	case interface{ Value(int) string }:
		return c.required(func(row int) value.Value { return text(a.Value(row)) }, columnar.ErrNotUTF8)
	case interface{ Value(int) []byte }:
		return func(row int) value.Value { return value.String(hex.EncodeToString(a.Value(row))) }
	default:
		c.err = fmt.Errorf("there is no value for its type, %s", a.DataType())
	}
	return func(int) value.Value { return value.Null }
}

// required makes it an error that read gives null.
func (c *converter) required(read cells, err error) cells {
	return func(row int) value.Value {
		v := read(row)
		if v.IsNull() {
			c.err = err
		}
		return v
	}
}

func text(s string) value.Value {
	if !utf8.ValidString(s) {
		return value.Null
	}
	return value.String(s)
}

func integers[T int8 | int16 | int32 | int64 | uint8 | uint16 | uint32](values []T) cells {
	return func(row int) value.Value { return value.Int(int64(values[row])) }
}

// numbers returns nil for an array of anything else, as times and nested do.
func numbers(a arrow.Array) cells {
	switch a := a.(type) {
	case *array.Int8:
		return integers(a.Values())
	case *array.Int16:
		return integers(a.Values())
	case *array.Int32:
		return integers(a.Values())
	case *array.Int64:
		return integers(a.Values())
	case *array.Uint8:
		return integers(a.Values())
	case *array.Uint16:
		return integers(a.Values())
	case *array.Uint32:
		return integers(a.Values())
	case *array.Uint64:
		return func(row int) value.Value { return columnar.Unsigned(a.Value(row)) }
	case *array.Float16:
		return func(row int) value.Value { return columnar.Float16(a.Value(row).Uint16()) }
	case *array.Float32:
		return func(row int) value.Value { return value.Float(float64(a.Value(row))) }
	case *array.Float64:
		return func(row int) value.Value { return value.Float(a.Value(row)) }
	case *array.Decimal32:
		return decimals(a, func(row int) any { return int32(a.Value(row)) })
	case *array.Decimal64:
		return decimals(a, func(row int) any { return int64(a.Value(row)) })
	case *array.Decimal128:
		return decimals(a, func(row int) any { return a.Value(row).BigInt() })
	case *array.Decimal256:
		return decimals(a, func(row int) any { return a.Value(row).BigInt() })
	}
	return nil
}

func decimals(a arrow.Array, unscaled func(row int) any) cells {
	scale := int(a.DataType().(arrow.DecimalType).GetScale())
	return func(row int) value.Value { return columnar.Decimal(fmt.Append(nil, unscaled(row)), scale) }
}

func times(a arrow.Array) cells {
	var perSecond int64
	if t, hasUnit := a.DataType().(arrow.TemporalWithUnit); hasUnit {
		perSecond = int64(time.Second / t.TimeUnit().Multiplier())
	}
	switch a := a.(type) {
	case *array.Date32:
		return func(row int) value.Value { return columnar.Date(int32(a.Value(row))) }
	case *array.Date64:
		return func(row int) value.Value { return columnar.Date(int32(a.Value(row) / (1000 * temporal.SecondsPerDay))) }
	case *array.Time32:
		return func(row int) value.Value { return columnar.TimeOfDay(int64(a.Value(row)), perSecond) }
	case *array.Time64:
		return func(row int) value.Value { return columnar.TimeOfDay(int64(a.Value(row)), perSecond) }
	case *array.Timestamp:
		zone := a.DataType().(*arrow.TimestampType).TimeZone
		timestamp := columnar.Timestamps(zone != "", zone)
		return func(row int) value.Value { return timestamp(columnar.SplitSeconds(int64(a.Value(row)), perSecond)) }
	case *array.Duration:
		return func(row int) value.Value {
			seconds, nanoseconds := columnar.SplitSeconds(int64(a.Value(row)), perSecond)
			return columnar.Duration(0, 0, seconds, nanoseconds)
		}
	case *array.MonthDayNanoInterval:
		return func(row int) value.Value {
			d := a.Value(row)
			return columnar.Duration(int64(d.Months), int64(d.Days), 0, d.Nanoseconds)
		}
	}
	return nil
}

func (c *converter) nested(a arrow.Array) cells {
	switch a := a.(type) {
	case *array.Dictionary:
		entries := c.cells(a.Dictionary())
		return func(row int) value.Value { return entries(a.GetValueIndex(row)) }
	case *array.RunEndEncoded:
		runs := c.cells(a.Values())
		return func(row int) value.Value { return runs(encoded.FindPhysicalIndex(a.Data(), a.Offset()+row)) }
	case *array.Struct:
		return c.structs(a)
	case *array.Map:
		keys, items := c.cells(a.Keys()), c.cells(a.Items())
		return func(row int) value.Value {
			return value.Map(gather(a, row, func(i int) value.Field {
				return value.Field{Key: strings.Clone(literal.PlainText(keys(i))), Value: columnar.Detached(items(i))}
			}))
		}
	case array.ListLike:
		items := c.cells(a.ListValues())
		return func(row int) value.Value {
			return value.List(gather(a, row, func(i int) value.Value { return columnar.Detached(items(i)) }))
		}
	}
	return nil
}

// gather reads the items of a row's list.
func gather[T any](a array.ListLike, row int, item func(i int) T) (items []T) {
	for i, end := a.ValueOffsets(row); i < end; i++ {
		items = append(items, item(int(i)))
	}
	return items
}

func (c *converter) structs(a *array.Struct) cells {
	names, members := a.DataType().(*arrow.StructType).Fields(), make([]cells, a.NumField())
	for i := range members {
		members[i] = c.column(names[i], a.Field(i))
	}
	return func(row int) value.Value {
		fields := make([]value.Field, len(members))
		for i, member := range members {
			fields[i] = value.Field{Key: names[i].Name, Value: columnar.Detached(member(row))}
		}
		return value.Map(fields)
	}
}
