package codec

import (
	"encoding/binary"

	"github.com/cgdb/cgdb/internal/value"
)

// Gather sets dst[i] to the item at places[i] - first, for as long as those are below span. It returns how many it set.
func (v *Vector) Gather(dst []value.Value, places []uint32, first, span uint32) int {
	dst = dst[:len(places)]
	done := 0
	if !v.sparse && v.kind < value.KindString {
		p, kind, count := v.words, v.kind, uint32(v.count)
		for ; done < len(places) && places[done]-first < count; done++ {
			i := uint64(places[done] - first)
			bit := i * p.width
			dst[done] = value.FromBits(kind, p.base+i*p.step+binary.LittleEndian.Uint64(p.fields[bit/8:bit/8+8])>>(bit%8)&p.mask)
		}
	}
	for ; done < len(places) && places[done]-first < span; done++ {
		if done > 0 && places[done] == places[done-1] {
			dst[done] = dst[done-1]
		} else {
			dst[done] = v.At(int(places[done] - first))
		}
	}
	return done
}
