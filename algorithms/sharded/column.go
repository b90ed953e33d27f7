package sharded

import (
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack"

	"github.com/cgdb/cgdb/internal/bit"
	"github.com/cgdb/cgdb/internal/varint"
)

type unsigned interface{ uint32 | uint64 }

// runLength is how many values of a column share a width.
const runLength = 128

// appendColumn packs each run of values as the least of them and their distances from it.
func appendColumn[T unsigned](dst []byte, values []T) []byte {
	dst = varint.AppendUint(dst, len(values))
	var distances [runLength]uint64
	var packed [8*runLength + bitpack.PaddingInt64]byte
	for run := range slices.Chunk(values, runLength) {
		least, all := slices.Min(run), uint64(0)
		for i, value := range run {
			distances[i] = uint64(value - least)
			all |= distances[i]
		}
		width := uint(bits.Len64(all))
		dst = varint.Append(dst, uint64(least), uint64(width))
		if width > 0 {
			bitpack.Pack(packed[:], distances[:len(run)], width)
			dst = append(dst, packed[:bitpack.ByteCount(width*uint(len(run)))]...)
		}
	}
	return dst
}

func readColumn[T unsigned](r *varint.Reader) []T { return extend[T](nil, r) }

// extend reads a column onto the end of some values.
func extend[T unsigned](values []T, r *varint.Reader) []T {
	first, count := len(values), int(r.Uint32())
	values = slices.Grow(values, count)[:first+count]
	var distances [runLength]uint64
	var packed [8*runLength + bitpack.PaddingInt64]byte
	for run := range slices.Chunk(values[first:], runLength) {
		least, width := T(r.Uint()), uint(r.Below(65))
		if width == 0 {
			clear(distances[:])
		} else {
			copy(packed[:], r.Bytes(uint64(bitpack.ByteCount(width*uint(len(run))))))
			bitpack.Unpack(distances[:len(run)], packed[:], width)
		}
		for i := range run {
			run[i] = least + T(distances[i])
		}
	}
	return values
}

func appendTexts(dst []byte, texts []string) []byte {
	return varint.AppendList(dst, texts, varint.AppendText)
}

func readTexts(r *varint.Reader) []string { return varint.ReadList(r, r.Text) }

// pick returns the values at some places.
func pick[T any](values []T, places []uint32) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}

func floats(values []uint64) []float64 {
	converted := make([]float64, len(values))
	for i, value := range values {
		converted[i] = float64(value)
	}
	return converted
}

func bitOf(b bool) uint64 { return uint64(bit.Of(b)) }
