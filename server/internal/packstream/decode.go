package packstream

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
)

// ErrMalformed marks bytes that are not PackStream. Any other error is about a value that cgdb cannot take.
var ErrMalformed = errors.New("malformed PackStream")

// Decode reads the one value that data holds. The value shares nothing with data, and its memory is taken from
// job, which may be nil.
func Decode(data []byte, job *memory.Job) (any, error) {
	d := newDecoder(data, job)
	v := d.value()
	if err := d.finish(); err != nil {
		return nil, err
	}
	return v, nil
}

// DecodeMessage is [Decode] for what [AppendMessage] wrote.
func DecodeMessage(data []byte, job *memory.Job) (tag byte, fields []any, err error) {
	d := newDecoder(data, job)
	tag, size := d.structureHeader()
	fields = d.items(size)
	if err := d.finish(); err != nil {
		return tag, nil, err
	}
	return tag, fields, nil
}

// What decoded values take in memory, roughly.
const (
	itemBytes  = 32  // an interface and what it points to
	mapBytes   = 256 // even a map of one entry has room for eight
	entryBytes = 64
)

// decoder keeps its first error, and reads only zeros after that.
type decoder struct {
	rest []byte
	// promised counts the values that open lists and maps have yet to start. Each needs a byte of rest, so lists
	// inside lists cannot all claim the same bytes.
	promised  int
	job       *memory.Job
	untaken   int64 // bytes that have been counted, but not yet taken from job
	depth     int
	err       error
	failedKey string // of the outermost map around the error
}

func newDecoder(data []byte, job *memory.Job) decoder { return decoder{rest: data, job: job} }

func (d *decoder) finish() error {
	if len(d.rest) > 0 {
		d.malformed("more bytes follow the value")
	}
	if d.err != nil && d.failedKey != "" {
		return fmt.Errorf("in %.60q: %w", d.failedKey, d.err)
	}
	return d.err
}

func (d *decoder) fail(err error) {
	if d.err == nil && err != nil {
		d.err, d.rest = err, nil
	}
}

func (d *decoder) malformed(reason string) {
	if d.err == nil {
		d.fail(fmt.Errorf("%w: %s", ErrMalformed, reason))
	}
}

func (d *decoder) unsupported(what, instead string) {
	d.fail(diag.New(diag.Type, "", "cgdb has no type for %s", what).WithHint("send %s", instead))
}

// allow counts memory before it is allocated, and reports whether decoding may go on.
func (d *decoder) allow(bytes int64) bool {
	const step = 4 << 10
	const copies = 2 // a statement converts its parameters
	d.untaken += copies * bytes
	if d.untaken >= step && d.err == nil {
		if d.job.Take(d.untaken, "the message") != nil {
			d.fail(d.job.Refuse(d.untaken, "the message").WithHint("send the values in smaller batches"))
		}
		d.untaken = 0
	}
	return d.err == nil
}

var zeros [8]byte

// take returns the next n bytes, at most 8.
func (d *decoder) take(n int) []byte {
	if n > len(d.rest) {
		d.malformed("it ends too soon")
		return zeros[:n]
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}

func (d *decoder) marker() byte { return d.take(1)[0] }

// size reads the length of a string, list or map, which is no more than the bytes that are left for it.
func (d *decoder) size(tiny, sized byte) int {
	var size int64
	switch marker := d.marker(); {
	case marker&0xF0 == tiny:
		size = int64(marker & 0x0F)
	case marker == sized:
		size = int64(d.take(1)[0])
	case marker == sized+1:
		size = int64(binary.BigEndian.Uint16(d.take(2)))
	case marker == sized+2:
		size = int64(binary.BigEndian.Uint32(d.take(4)))
	default:
		d.malformed("a value has the wrong type")
	}
	if size > int64(len(d.rest)-d.promised) {
		d.malformed("a length is more than the bytes that follow")
		return 0
	}
	return int(size)
}

func (d *decoder) value() any {
	if len(d.rest) == 0 {
		d.malformed("it ends too soon")
		return nil
	}
	marker := d.rest[0]
	is := func(tiny, sized byte) bool { return marker&0xF0 == tiny || sized <= marker && marker <= sized+2 }
	switch {
	case int8(marker) >= minTinyInt || markerInt8 <= marker && marker <= markerInt64:
		return d.integer()
	case is(tinyString, sizedString):
		return d.text()
	case is(tinyList, sizedList):
		return d.items(d.size(tinyList, sizedList))
	case is(tinyMap, sizedMap):
		return d.entries()
	case marker&0xF0 == tinyStruct:
		return d.structure()
	}
	switch d.marker() {
	case markerNull:
	case markerFalse:
		return false
	case markerTrue:
		return true
	case markerFloat:
		return math.Float64frombits(binary.BigEndian.Uint64(d.take(8)))
	case sizedBytes, sizedBytes + 1, sizedBytes + 2:
		d.unsupported("bytes", "text, or a list of integers")
	default:
		d.malformed("a marker is unknown")
	}
	return nil
}

func (d *decoder) integer() int64 {
	switch marker := d.marker(); {
	case int8(marker) >= minTinyInt:
		return int64(int8(marker))
	case marker == markerInt8:
		return int64(int8(d.take(1)[0]))
	case marker == markerInt16:
		return int64(int16(binary.BigEndian.Uint16(d.take(2))))
	case marker == markerInt32:
		return int64(int32(binary.BigEndian.Uint32(d.take(4))))
	case marker == markerInt64:
		return int64(binary.BigEndian.Uint64(d.take(8)))
	}
	d.malformed("a value is not an integer")
	return 0
}

func (d *decoder) text() string {
	size := d.size(tinyString, sizedString)
	if !d.allow(int64(size)) {
		return ""
	}
	text := d.rest[:size]
	d.rest = d.rest[size:]
	if !utf8.Valid(text) {
		d.fail(diag.New(diag.Argument, "", "some text is not valid UTF-8"))
		return ""
	}
	return string(text)
}

// each calls read for each of the values in a list or map, until there is an error.
func (d *decoder) each(size int, read func(i int)) {
	if d.depth > maxDepth {
		d.fail(tooDeep())
	}
	d.depth++
	d.promised += size
	for i := 0; i < size && d.err == nil; i++ {
		d.promised--
		read(i)
	}
	d.depth--
}

func (d *decoder) items(size int) []any {
	if !d.allow(int64(size) * itemBytes) {
		return nil
	}
	items := make([]any, size)
	d.each(size, func(i int) { items[i] = d.value() })
	return items
}

// listOf reads a list whose items are all of one type.
func listOf[T any](d *decoder, read func() T) []T {
	size := d.size(tinyList, sizedList)
	if !d.allow(int64(size) * entryBytes) {
		return nil
	}
	items := make([]T, size)
	d.each(size, func(i int) { items[i] = read() })
	return items
}

func (d *decoder) entries() map[string]any {
	size := d.size(tinyMap, sizedMap)
	if !d.allow(mapBytes + int64(size)*entryBytes) {
		return nil
	}
	entries := make(map[string]any, size)
	d.each(size, func(int) {
		key := d.text()
		entries[key] = d.value()
		if d.err != nil {
			d.failedKey = key
		}
	})
	return entries
}

func (d *decoder) structureHeader() (tag byte, fields int) {
	header := d.take(2)
	if header[0]&0xF0 != tinyStruct {
		d.malformed("a value is not a structure")
	}
	return header[1], int(header[0] & 0x0F)
}

// open reads the header of a structure, which must have this tag and so many fields.
func (d *decoder) open(tag byte, fields int) {
	if foundTag, foundFields := d.structureHeader(); foundTag != tag || foundFields != fields {
		d.malformed("a structure has the wrong tag or number of fields")
	}
	d.allow(entryBytes)
}

func (d *decoder) structure() any {
	if len(d.rest) < 2 {
		d.malformed("it ends too soon")
		return nil
	}
	switch tag := d.rest[1]; tag {
	case tagNode:
		return d.node()
	case tagRelationship:
		return d.relationship()
	case tagPath:
		return d.path()
	case tagDate, tagLocalTime, tagTime, tagLocalDateTime, tagDateTime, tagNamedDateTime:
		return d.moment(tag)
	case tagDuration:
		return d.duration()
	case tagPoint2D, tagPoint3D:
		d.unsupported("points", "a list of the coordinates")
	default:
		d.malformed("a structure has an unknown tag")
	}
	return nil
}
