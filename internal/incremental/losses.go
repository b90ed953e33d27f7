package incremental

import "math/rand/v2"

// losses marks where communities may have come apart. A loss is a set of nodes that an edge or a member used to join,
// and they get random tags that add up to zero. So the tags in a part of a community add up to zero if no loss leads out
// of the part and, but for a chance of 2⁻⁶⁴, only then. A piece that has broken off is therefore never balanced.
type losses struct {
	tags   map[uint32]uint64 // by node
	random *rand.PCG
}

func newLosses() losses { return losses{map[uint32]uint64{}, rand.NewPCG(0, 0)} }

// note records that some nodes may have lost touch with each other.
func (l losses) note(ends ...uint32) {
	for i := 1; i < len(ends); i++ {
		tag := l.random.Uint64()
		l.tags[ends[i]] += tag
		l.tags[ends[0]] -= tag
	}
}

// noteDeparture records that v has left some neighbours behind. One of them takes its place in its earlier losses.
func (l losses) noteDeparture(v uint32, left []uint32) {
	l.note(left...)
	if tag := l.tags[v]; tag != 0 && len(left) > 0 {
		l.tags[left[0]] += tag
	}
	delete(l.tags, v)
}
