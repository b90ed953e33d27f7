package storage

import (
	"hash/maphash"
	"math"
)

// basePerPatch is how many times longer than its stored patch a base always is, so that reads stay quick.
const basePerPatch = 12

var foldSeed = maphash.MakeSeed()

// longestPatch returns how long a patch tx may store with a chunk whose base has some size. A longer one is folded.
//
// Each commit to a chunk rewrites its patch, and a fold rewrites its base. So a chunk that takes an edit at a time
// should fold at about the square root of its size, and one that takes many at a time should wait for more. A draw for
// each commit and chunk does both: its chance of a fold is the square of the patch's share of the longest there can be.
// It also keeps chunks that are edited alike from all folding in one commit, which would then cost the whole graph.
func (t *table[E, B]) longestPatch(tx *Tx, number uint32, size int) int {
	draw := maphash.Comparable(foldSeed, [...]uint64{uint64(tx.firstEpoch), t.id, uint64(number)})
	return int(float64(size) / basePerPatch * math.Sqrt(float64(draw)/math.MaxUint64))
}

// settle folds a written chunk's patch, unless that is worth storing.
func (t *table[E, B]) settle(tx *Tx, number uint32) {
	c := t.slot(number).Load()
	if len(c.patch) == 0 || c.baseless || c.staged != nil {
		return
	}
	if c.repacked || len(c.patch) > t.longestPatch(tx, number, c.size) {
		t.layout.fold(c, c.patch)
	}
}

// patchUnread makes sorted edits to a chunk whose slot is private, if it can do so without loading the base. That takes
// a patch that would be short enough for a chunk of average size. Edits that are spread over a large table then cost
// what they hold, and not what the table does.
func (t *table[E, B]) patchUnread(tx *Tx, number uint32, edits []edit[E]) (done bool) {
	c, longest := t.slot(number).Load(), t.longestPatch(tx, number, t.count/int(t.extent))
	if len(edits) > longest {
		return false
	}
	if c == nil {
		c = t.decode(tx, number, nil, tx.get(nil, t.key(number, patchRecord)))
	} else if !c.baseless || c.isStub() {
		return false
	}
	if len(c.patch)+len(edits) > longest {
		return false
	}
	own := *c
	own.epoch, own.baseless = tx.epoch, true
	t.layout.extend(&own, edits)
	t.slot(number).Store(&own)
	return true
}
