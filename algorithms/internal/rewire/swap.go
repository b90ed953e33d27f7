package rewire

// proposal is two edges of one class, a-b and c-d, and which of their ends a and c are.
type proposal struct {
	ab, cd     uint32
	endA, endC uint8
}

// proposal returns a swap of two of the class's edges. Two random bits choose the ends.
func (c class) proposal(ab, cd, coins uint32) proposal {
	p := proposal{ab: ab, cd: cd, endA: uint8(coins & 1), endC: uint8(coins >> 1 & 1)}
	if c.oriented {
		p.endC = p.endA
	}
	return p
}

func (p proposal) nodes(w wiring) (a, b, c, d uint32) {
	return w.ends[p.ab][p.endA], w.ends[p.ab][1-p.endA], w.ends[p.cd][p.endC], w.ends[p.cd][1-p.endC]
}

// propose draws swaps, and brings what they will read into the cache. A swap in a large graph mostly waits for
// memory, and in these short loops the waits overlap.
func (s *Sampler) propose(w wiring) (proposals [batch]proposal) {
	var classes [batch]uint32
	for i := range proposals {
		proposals[i].ab = s.random.Uint32N(uint32(len(s.edges)))
	}
	for i := range proposals {
		classes[i] = s.classOf[proposals[i].ab]
	}
	for i := range proposals {
		class := s.all[classes[i]]
		coins := s.random.Uint32()
		proposals[i] = class.proposal(proposals[i].ab, class.first+s.random.Uint32N(class.end-class.first), coins)
	}
	var sum uint32
	for _, p := range proposals {
		sum += w.ends[p.ab][0] + w.ends[p.cd][0]
	}
	var homes [batch][4]int
	for i, p := range proposals {
		a, b, c, d := p.nodes(w)
		homes[i] = [4]int{w.home(a, b), w.home(c, d), w.home(a, d), w.home(c, b)}
	}
	for _, four := range homes {
		for _, home := range four {
			sum += w.slots[home].low + w.slots[w.after(home)].high
		}
	}
	s.fetched = sum
	return proposals
}

type outcome uint8

const (
	unsuited outcome = iota // the two edges could not swap in any graph
	blocked                 // other edges are in the way
	swapped
)

// swap tries to turn a-b and c-d into a-d and c-b. If those two exist already and are
// alike, they take the places of a-b and c-d. Without that, no weight in a complete graph could ever move.
func (k *classes) swap(w wiring, p proposal) outcome {
	a, b, c, d := p.nodes(w)
	if a == c || a == d || b == c || b == d || k.inChain(a, b) || k.inChain(c, d) || k.inChain(a, d) || k.inChain(c, b) {
		return unsuited
	}
	ad, hasAD := w.between(a, d)
	cb, hasCB := w.between(c, b)
	switch {
	case !hasAD && !hasCB:
		w.unlink(a, b)
		w.unlink(c, d)
	case hasAD && hasCB && k.alike(w, ad, a, cb, c):
		w.move(ad, a, b)
		w.move(cb, c, d)
	default:
		return blocked
	}
	w.move(p.ab, a, d)
	w.move(p.cd, c, b)
	return swapped
}

// alike reports whether edge e is to its end u what edge f is to its end v.
func (k *classes) alike(w wiring, e, u, f, v uint32) bool {
	if k.classOf[e] != k.classOf[f] {
		return false
	}
	return !k.all[k.classOf[e]].oriented || (w.ends[e][0] == u) == (w.ends[f][0] == v)
}
