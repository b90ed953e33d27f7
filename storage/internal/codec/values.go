package codec

import (
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/scratch"
)

// MaxNesting is how deeply stored lists may nest.
const MaxNesting = 16

// taggedKinds gives the kind that each stored tag stands for. The tags are part of the format: add, and never renumber.
var taggedKinds = [...]value.Kind{
	0:  value.KindNull,
	1:  value.KindBool,
	2:  value.KindInt,
	3:  value.KindFloat,
	4:  value.KindString,
	5:  value.KindList,
	6:  value.KindDate,
	7:  value.KindLocalTime,
	8:  value.KindTime,
	9:  value.KindLocalDateTime,
	10: value.KindDateTime,
	11: value.KindDuration,
}

func appendTag(dst []byte, kind value.Kind) []byte {
	tag := slices.Index(taggedKinds[:], kind)
	if tag < 0 {
		panic("codec: no stored tag for a " + kind.String())
	}
	return varint.AppendUint(dst, tag)
}

func readTag(r *varint.Reader) value.Kind { return taggedKinds[r.Below(uint64(len(taggedKinds)))] }

// AppendValue writes the tag and the contents of a storable value.
func AppendValue(dst []byte, v value.Value) []byte {
	dst = appendTag(dst, v.Kind())
	switch v.Kind() {
	case value.KindBool:
		return varint.AppendBool(dst, v.Bool())
	case value.KindInt:
		return appendSigned(dst, v.Int())
	case value.KindFloat:
		return varint.AppendFloats(dst, v.Float())
	case value.KindString:
		return varint.AppendText(dst, v.Text())
	case value.KindList:
		return varint.AppendList(dst, v.List(), AppendValue)
	case value.KindDate, value.KindLocalTime, value.KindTime, value.KindLocalDateTime, value.KindDateTime:
		return appendMoment(dst, v.Moment())
	case value.KindDuration:
		return appendDuration(dst, v.Duration())
	default:
		return dst
	}
}

// ReadValue reads what [AppendValue] wrote.
func ReadValue(r *varint.Reader) value.Value { return readNested(r, 0) }

func readNested(r *varint.Reader, depth int) value.Value {
	switch kind := readTag(r); kind {
	case value.KindBool:
		return value.Bool(r.Bool())
	case value.KindInt:
		return value.Int(readSigned(r))
	case value.KindFloat:
		return value.Float(r.Float())
	case value.KindString:
		return value.String(r.Text())
	case value.KindList:
		r.Require(depth <= MaxNesting) // an index on several properties puts them in one more list
		return value.List(varint.ReadList(r, func() value.Value { return readNested(r, depth+1) }))
	case value.KindDate, value.KindLocalTime, value.KindTime, value.KindLocalDateTime, value.KindDateTime:
		return readMoment(r, kind.Moment())
	case value.KindDuration:
		return readDuration(r)
	default:
		return value.Null
	}
}

// Vector is an array of values. Flat ones of one kind are bit-packed, and strings lie end to end.
// The zero Vector is empty.
type Vector struct {
	count  int
	kind   value.Kind // of every item that is not null, or mixed
	sparse bool
	inData bool   // the items are in data, not in words
	nulls  Ints   // if sparse, 1 for each null
	words  Ints   // the packed items, or offsets into data
	scale  *scale // if the words stand for moments or durations
	data   []byte // the strings, or each item as AppendValue writes it
}

// mixed marks a vector that holds lists, immense durations or several kinds.
const mixed = value.KindList

// inWords reports whether a vector of the kind has a word for each item, and no data.
func inWords(kind value.Kind) bool {
	return kind.Packs() || kind.IsTemporal() || kind == value.KindNull
}

var (
	spareWords scratch.Pool[uint64]
	spareBytes scratch.Pool[byte]
)

// AppendVector writes items.
func AppendVector(dst []byte, items []value.Value) []byte {
	wordsLoan := spareWords.Borrow(len(items) + 1) // the last is for the end of the data
	defer wordsLoan.Return()
	words := wordsLoan.Items[:len(items)]
	kind, sparse := value.KindNull, false
	var filler uint64 // stands in for a null without widening the fields
	for i, item := range items {
		switch {
		case item.IsNull():
			words[i], sparse = 1, true
		case item.Kind() == value.KindDuration && !item.IsFlat():
			kind = mixed
		case kind == value.KindNull:
			kind, filler = item.Kind(), item.Bits()
		case kind != item.Kind():
			kind = mixed
		}
	}
	dst = varint.AppendUint(dst, len(items))
	dst = appendTag(dst, kind)
	dst = varint.AppendBool(dst, sparse)
	if sparse {
		dst = AppendInts(dst, words)
	}
	if inWords(kind) {
		for i, item := range items {
			words[i] = item.Bits()
			if item.IsNull() {
				words[i] = filler
			}
		}
		if kind.IsTemporal() {
			dst = appendScale(dst, items, words)
		}
		return AppendInts(dst, words)
	}
	dataLoan := spareBytes.Borrow(0)
	defer dataLoan.Return()
	data := dataLoan.Items
	for i, item := range items {
		words[i] = uint64(len(data))
		if kind == value.KindString {
			data = append(data, item.Text()...)
		} else if !item.IsNull() {
			data = AppendValue(data, item)
		}
	}
	dataLoan.Items = data
	return append(AppendInts(dst, append(words, uint64(len(data)))), data...)
}

// ReadVector reads what [AppendVector] wrote, which must be no more than most items.
func ReadVector(r *varint.Reader, most int) Vector {
	v := Vector{count: int(r.Below(uint64(most) + 1)), kind: readTag(r), sparse: r.Bool()}
	v.inData = !inWords(v.kind)
	if v.sparse {
		v.nulls = ReadInts(r, v.count)
	}
	if v.kind.IsTemporal() {
		v.scale = readScale(r, v.kind, v.count)
	}
	if !v.inData {
		v.words = ReadInts(r, v.count)
	} else {
		var end uint64
		v.words, end = ReadOffsets(r, v.count)
		v.data = r.Bytes(end)
	}
	if r.Failed() {
		return Vector{}
	}
	return v
}

// Len returns the number of items.
func (v *Vector) Len() int { return v.count }

// Has reports whether there is an item i that is not null.
func (v *Vector) Has(i int) bool { return i < v.count && (!v.sparse || v.nulls.At(i) == 0) }

// At returns item i, or null past the end.
func (v *Vector) At(i int) value.Value {
	if i >= v.count || v.sparse && v.nulls.At(i) != 0 {
		return value.Null
	}
	if v.scale != nil {
		return v.scale.at(i, v.words.At(i))
	}
	if !v.inData {
		return value.FromBits(v.kind, v.words.At(i))
	}
	data := v.data[v.words.At(i):v.words.At(i+1)]
	if v.kind == value.KindString {
		return inPlace(data)
	}
	return ReadValue(varint.NewReader(data))
}

func inPlace(text []byte) value.Value {
	return value.String(unsafe.String(unsafe.SliceData(text), len(text)))
}

// Constant returns the value of every item, if they are all the same scalar.
func (v *Vector) Constant() (value.Value, bool) {
	word, constant := v.words.Constant()
	if !constant || v.sparse || v.inData || v.scale != nil {
		return value.Null, false
	}
	return value.FromBits(v.kind, word), true
}
