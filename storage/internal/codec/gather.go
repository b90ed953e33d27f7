package codec

import (
	"encoding/binary"

	"github.com/cgdb/cgdb/internal/value"
)

// Scalars returns the kind of every item, if that is one kind that packs, and otherwise null.
func (v *Vector) Scalars() value.Kind {
	if v.sparse || v.inData || v.scale != nil {
		return value.KindNull
	}
	return v.kind
}

// Bounds returns integers between which the items at first to last lie, if the packing tells that.
func (v *Vector) Bounds(first, last uint32) (low, high int64, known bool) {
	p := &v.words
	low, high = int64(p.base+uint64(first)*p.step), int64(p.base+uint64(last)*p.step+p.mask)
	return low, high, v.Scalars() == value.KindInt && int(last) < v.count && p.width <= widestField && int64(p.base) <= low && low <= high
}

// GatherWords sets dst[i] to the bits of the item at places[i] - first, for as long as there is one, and returns how
// many it set. The items must be [Vector.Scalars].
func (v *Vector) GatherWords(dst []uint64, places []uint32, first uint32) int {
	dst = dst[:len(places)]
	fields, base, step, width, mask, count := v.words.fields, v.words.base, v.words.step, v.words.width, v.words.mask, uint32(v.count)
	if width == 0 { // constant or consecutive, as ids often are
		for done, place := range places {
			if place-first >= count {
				return done
			}
			dst[done] = base + uint64(place-first)*step
		}
		return len(places)
	}
	for done, place := range places {
		if place-first >= count {
			return done
		}
		i := uint64(place - first)
		bit := i * width
		dst[done] = base + i*step + binary.LittleEndian.Uint64(fields[bit/8:bit/8+8])>>(bit%8)&mask
	}
	return len(places)
}

// Gather sets dst[i] to the item at places[i] - first, for as long as those are below span. It returns how many it set.
func (v *Vector) Gather(dst []value.Value, places []uint32, first, span uint32) int {
	dst = dst[:len(places)]
	allStrings := v.kind == value.KindString && !v.sparse
	for done, place := range places {
		switch i := int(place - first); {
		case place-first >= span:
			return done
		case done > 0 && place == places[done-1]:
			dst[done] = dst[done-1]
		case allStrings && i < v.count:
			dst[done] = inPlace(v.data[v.words.At(i):v.words.At(i+1)])
		default:
			dst[done] = v.At(i)
		}
	}
	return len(places)
}
