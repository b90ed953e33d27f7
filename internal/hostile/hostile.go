// Package hostile picks the communities of a signed graph that have the most negative weight. A node with enemies may
// gain by joining one of them though it has no edge to it, so full runs and updates both try them.
package hostile

import "slices"

// tried is how many communities are worth trying. The gain falls with a community's negative weight.
const tried = 8

// Most returns, in the room of dst, the numbers below count that have the most weight, heaviest first. None weighs 0.
func Most(dst []uint32, count int, weight func(i int) float64) []uint32 {
	dst = dst[:0]
	bar := 0.0
	for i := range count {
		if w := weight(i); w > bar {
			place := len(dst)
			for place > 0 && weight(int(dst[place-1])) < w {
				place--
			}
			if dst = slices.Insert(dst, place, uint32(i)); len(dst) >= tried {
				dst, bar = dst[:tried], weight(int(dst[tried-1]))
			}
		}
	}
	return dst
}
