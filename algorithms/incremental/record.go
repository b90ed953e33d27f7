package incremental

import (
	"encoding/binary"
	"math"
)

// Community is what is known of a community without reading its members. A cover knows only the size.
type Community struct {
	Size int
	// Out and In are the weights that leave and reach its members; they add up to its strength.
	Out, In float64
	// Inner is the weight of the edges between its members, loops included, each counted once.
	Inner float64
	// Wear is the weight that has changed at its members since it was last clustered as a whole.
	Wear float64
}

// noID is the id of a community that no version has had yet.
const noID = -1

// record is a community during an update.
type record struct {
	Community
	id      int64
	oldSize int
	joined  []uint32 // members that the label index may not list; it may hold repeats, and nodes that left again
	dirty   bool     // it must be saved
	shifted bool     // its members changed
}

const (
	shortRecord = 12
	longRecord  = shortRecord + 4*8
)

func encodeRecord(id int64, c Community) string {
	if c.Size == 0 {
		return ""
	}
	b := binary.LittleEndian.AppendUint64(make([]byte, 0, longRecord), uint64(id))
	b = binary.LittleEndian.AppendUint32(b, uint32(c.Size))
	if c != (Community{Size: c.Size}) {
		for _, weight := range [...]float64{c.Out, c.In, c.Inner, c.Wear} {
			b = binary.LittleEndian.AppendUint64(b, math.Float64bits(weight))
		}
	}
	return string(b)
}

func decodeRecord(text string) *record {
	if len(text) < shortRecord {
		return &record{id: noID}
	}
	var b [longRecord]byte
	copy(b[:], text)
	weight := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b[shortRecord+8*i:])) }
	size := int(binary.LittleEndian.Uint32(b[8:]))
	return &record{
		Community: Community{Size: size, Out: weight(0), In: weight(1), Inner: weight(2), Wear: weight(3)},
		id:        int64(binary.LittleEndian.Uint64(b[:])),
		oldSize:   size,
	}
}

// encodeList spells a tag and some numbers. The tag keeps an empty list apart from no list.
func encodeList(tag byte, numbers []uint32) string {
	b := append(make([]byte, 0, 32), tag)
	for _, number := range numbers {
		b = binary.AppendUvarint(b, uint64(number))
	}
	return string(b)
}

func decodeList(dst []uint32, text string) (tag byte, numbers []uint32) {
	if text == "" {
		return 0, dst
	}
	for b := []byte(text[1:]); len(b) > 0; {
		number, size := binary.Uvarint(b)
		dst, b = append(dst, uint32(number)), b[max(size, 1):]
	}
	return text[0], dst
}
