package codec

import (
	"encoding/binary"

	"github.com/cgdb/cgdb/internal/value"
)

// Scalars returns the kind of every item, if they are flat and of one kind, and otherwise null.
func (v *Vector) Scalars() value.Kind {
	if v.sparse || v.inData {
		return value.KindNull
	}
	return v.kind
}

// Bounds returns integers or moments between which the items at first to last lie, if the packing tells that.
func (v *Vector) Bounds(first, last uint32) (low, high value.Value, known bool) {
	p := &v.words
	least, most := int64(p.base+uint64(first)*p.step), int64(p.base+uint64(last)*p.step+p.mask)
	known = int(last) < v.count && p.width <= widestField && int64(p.base) <= least && least <= most
	if known && v.Scalars().IsMoment() {
		return v.scale.bounds(least, most)
	}
	return value.Int(least), value.Int(most), known && v.Scalars() == value.KindInt
}

// GatherWords fills dst from a row on with the items at places[i] - first, for as long as there is one, and returns how
// many it set. The column's kind must be [Vector.Scalars].
func (v *Vector) GatherWords(dst *value.Column, row int, places []uint32, first uint32) int {
	if v.scale == nil {
		return v.words.gather(dst.Words[row:], places, first, uint32(v.count), 1)
	}
	done := v.words.gather(dst.Words[row:], places, first, uint32(v.count), v.scale.unit)
	if len(dst.Shapes) > 0 {
		v.scale.gatherShapes(dst.Shapes[row:], places[:done], first)
	}
	return done
}

// gather sets dst[i] to unit times the item at places[i] - first, for as long as that is below count.
func (p *Ints) gather(dst []uint64, places []uint32, first, count uint32, unit uint64) int {
	dst = dst[:len(places)]
	fields, base, step, width, mask := p.fields, p.base, p.step, p.width, p.mask
	if width == 0 { // constant or consecutive, as ids often are
		for done, place := range places {
			if place-first >= count {
				return done
			}
			dst[done] = (base + uint64(place-first)*step) * unit
		}
		return len(places)
	}
	for done, place := range places {
		if place-first >= count {
			return done
		}
		i := uint64(place - first)
		bit := i * width
		dst[done] = (base + i*step + binary.LittleEndian.Uint64(fields[bit/8:bit/8+8])>>(bit%8)&mask) * unit
	}
	return len(places)
}

// Gather sets dst[i] to the item at places[i] - first, for as long as those are below span. It returns how many it set.
func (v *Vector) Gather(dst []value.Value, places []uint32, first, span uint32) int {
	dst = dst[:len(places)]
	allStrings := v.kind == value.KindString && !v.sparse
	next, end := -1, uint64(0) // in a scan, each string starts where the last one ended
	for done, place := range places {
		switch i := int(place - first); {
		case place-first >= span:
			return done
		case done > 0 && place == places[done-1]:
			dst[done] = dst[done-1]
		case allStrings && i < v.count:
			start := end
			if i != next {
				start = v.words.At(i)
			}
			next, end = i+1, v.words.At(i+1)
			dst[done] = inPlace(v.data[start:end])
		default:
			dst[done] = v.At(i)
		}
	}
	return len(places)
}
