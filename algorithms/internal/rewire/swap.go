package rewire

// proposal is two edges of one class, a-b and c-d, and which of their ends a and c are.
type proposal struct {
	ab, cd     uint32
	endA, endC uint8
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
		p := &proposals[i]
		class := s.all[classes[i]]
		coins := s.random.Uint32()
		p.cd = class.first + s.random.Uint32N(class.end-class.first)
		p.endA, p.endC = uint8(coins&1), uint8(coins>>1&1)
		if class.oriented {
			p.endC = p.endA
		}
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
func (s *Sampler) swap(w wiring, p proposal) outcome {
	a, b, c, d := p.nodes(w)
	if a == c || a == d || b == c || b == d || s.inChain(a, b) || s.inChain(c, d) || s.inChain(a, d) || s.inChain(c, b) {
		return unsuited
	}
	ad, hasAD := w.between(a, d)
	cb, hasCB := w.between(c, b)
	switch {
	case !hasAD && !hasCB:
		w.unlink(a, b)
		w.unlink(c, d)
	case hasAD && hasCB && s.alike(w, ad, a, cb, c):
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
func (s *Sampler) alike(w wiring, e, u, f, v uint32) bool {
	if s.classOf[e] != s.classOf[f] {
		return false
	}
	return !s.all[s.classOf[e]].oriented || (w.ends[e][0] == u) == (w.ends[f][0] == v)
}
