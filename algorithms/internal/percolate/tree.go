package percolate

import "slices"

// A ref is a place in a decision tree: either a leaf, which names a class of faces, or the offset of a fork.
type ref = uint32

const leafFlag ref = 1 << 31

// tree holds forks one after another. A fork is a count, that many ranks, and the ref that each rank leads to.
type tree []uint32

// fork chooses among the subtrees of one step of the search. The first rank is the pivot; the others increase.
type fork struct {
	ranks []uint32
	refs  []ref
}

func (t tree) fork(at ref) fork {
	count := t[at]
	return fork{t[at+1 : at+1+count], t[at+1+count : at+1+2*count]}
}

// add stores a fork, unless all its ways lead to one place.
func (t *tree) add(f fork) ref {
	if first := f.refs[0]; !slices.ContainsFunc(f.refs, func(r ref) bool { return r != first }) {
		return first
	}
	at := ref(len(*t))
	*t = append(append(append(*t, uint32(len(f.ranks))), f.ranks...), f.refs...)
	return at
}

// choose takes the way of the highest of the given increasing ranks that has one, or else the pivot's.
func (f fork) choose(ranks []uint32) ref {
	way := len(f.ranks) - 1
	for i := len(ranks) - 1; i >= 0 && way > 0; {
		switch {
		case f.ranks[way] == ranks[i]:
			return f.refs[way]
		case f.ranks[way] < ranks[i]:
			i--
		case way > 8 && f.ranks[way-8] > ranks[i]:
			way -= 9
		default:
			way--
		}
	}
	return f.refs[0]
}

// class follows a face down from a place in the tree to its leaf.
func (t tree) class(at ref, face []uint32) uint32 {
	for at&leafFlag == 0 {
		at = t.fork(at).choose(face)
	}
	return at &^ leafFlag
}

// translate copies the subtree at a place into another tree, giving each leaf the class that classes lists for it.
// It overwrites the subtree.
func (t tree) translate(at ref, classes []uint32, into *tree) ref {
	if at&leafFlag != 0 {
		return classes[at&^leafFlag] | leafFlag
	}
	f := t.fork(at)
	for i, way := range f.refs {
		f.refs[i] = t.translate(way, classes, into)
	}
	return into.add(f)
}
