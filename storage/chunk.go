package storage

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/scratch"
)

// edit puts an entry into a chunk or, if gone, takes out one that is there.
type edit[E any] struct {
	entry E
	gone  bool
}

// growth returns how many more entries edits put in than they take out.
func growth[E any](edits []edit[E]) int {
	net := len(edits)
	for i := range edits {
		if edits[i].gone {
			net -= 2
		}
	}
	return net
}

// layout says how one kind of table orders and encodes its entries E, and reads them in place as a base B.
type layout[E, B any] struct {
	compare func(a, b E) int
	// slot is a small number by which readers ask whether the patch may concern them.
	slot        func(E) uint32
	appendBase  func(dst []byte, entries []edit[E]) []byte
	readBase    func(*varint.Reader) (base B, size int)
	unpack      func(dst []edit[E], base *B) []edit[E]
	appendEntry func(dst []byte, entry E) []byte
	readEntry   func(*varint.Reader) E

	spareEntries scratch.Pool[edit[E]]
}

// chunk is a sorted run of entries: a packed base, and a short patch of the edits made since it was packed.
// Only the epoch that made a chunk may change it.
type chunk[E, B any] struct {
	contents[E, B]
	epoch                   epoch
	repacked                bool // base differs from the stored one
	baseless                bool // base is the stored one, but has not been loaded
	storedBase, storedPatch int  // bytes on disk

	staged  *stagedChunk[E, B] // set in a stub, and in the unchanged chunk that is loaded from it
	counted int64              // bytes that count towards [Tx.StagePast]
}

type contents[E, B any] struct {
	base    B
	patch   []edit[E]  // sorted
	touched [16]uint64 // a bit for each slot in the patch, modulo 1024
	size    int        // entries in base
	grown   int        // the growth of patch
	packed  []byte     // the bytes that base points into
}

func (c *chunk[E, B]) touches(slot uint32) bool { return c.touched[slot/64%16]&(1<<(slot%64)) != 0 }

func (c *chunk[E, B]) touch(slot uint32) { c.touched[slot/64%16] |= 1 << (slot % 64) }

func (c *chunk[E, B]) footprint() int64 {
	return int64(unsafe.Sizeof(*c)) + int64(cap(c.packed)+c.storedPatch) + int64(cap(c.patch))*int64(unsafe.Sizeof(edit[E]{}))
}

// search returns the position of the first edit that is not before entry, and whether it is of that entry.
func (l *layout[E, B]) search(edits []edit[E], entry E) (int, bool) {
	return slices.BinarySearchFunc(edits, entry, func(e edit[E], entry E) int { return l.compare(e.entry, entry) })
}

// merge lays newer edits over older ones. Opposite edits of one entry cancel; otherwise the newer wins.
// The result may be either argument.
func (l *layout[E, B]) merge(older, newer []edit[E]) []edit[E] {
	if len(older) == 0 {
		return newer
	}
	if len(newer) == 0 {
		return older
	}
	return l.appendMerged(nil, older, newer)
}

func (l *layout[E, B]) appendMerged(merged, older, newer []edit[E]) []edit[E] {
	merged = slices.Grow(merged, len(older)+len(newer))
	for _, e := range newer {
		// Galloping suits both a few edits over a large base and two runs of one size.
		reach := 1
		for reach < len(older) && l.compare(older[reach-1].entry, e.entry) < 0 {
			reach *= 2
		}
		at, found := l.search(older[reach/2:min(reach, len(older))], e.entry)
		at += reach / 2
		merged, older = append(merged, older[:at]...), older[at:]
		if !found || older[0].gone == e.gone {
			merged = append(merged, e)
		}
		if found {
			older = older[1:]
		}
	}
	return append(merged, older...)
}

// entries returns all that c holds, in order. The caller must not change them.
func (l *layout[E, B]) entries(c *chunk[E, B]) []edit[E] {
	return l.merge(l.unpack(make([]edit[E], 0, c.size), &c.base), c.patch)
}

// fold packs c's base anew, with patch in place of the one that it has.
func (l *layout[E, B]) fold(c *chunk[E, B], patch []edit[E]) {
	if c.size == 0 {
		l.pack(c, patch)
		return
	}
	base, merged := l.spareEntries.Borrow(0), l.spareEntries.Borrow(0)
	defer base.Return()
	defer merged.Return()
	base.Items = l.unpack(slices.Grow(base.Items, c.size), &c.base)
	merged.Items = l.appendMerged(merged.Items, base.Items, patch)
	l.pack(c, merged.Items)
}

// apply makes sorted edits to c, and keeps no reference to the slice.
func (l *layout[E, B]) apply(c *chunk[E, B], edits []edit[E]) {
	// Inserting into the patch costs its length and folding costs the base's, which balance near the square root.
	// Adding to its end costs nothing, so writes that come in order, as from a scan, fold a column's chunk just once.
	longest := 256 + int(8*math.Sqrt(float64(c.size)))
	if n := len(c.patch); n > 0 && len(edits) == 1 && l.compare(c.patch[n-1].entry, edits[0].entry) < 0 {
		longest = max(longest, columnSlots-1)
	}
	const mostInserted = 16
	if len(edits) > mostInserted && len(c.patch)+len(edits) <= max(longest, c.size/basePerPatch) {
		l.extend(c, edits)
		return
	}
	if len(c.patch)+len(edits) > longest {
		l.fold(c, l.merge(c.patch, edits))
		return
	}
	c.grown += growth(edits)
	for _, e := range edits {
		c.touch(l.slot(e.entry))
		if len(c.patch) == 0 || l.compare(c.patch[len(c.patch)-1].entry, e.entry) < 0 {
			c.patch = append(c.patch, e)
		} else if at, found := l.search(c.patch, e.entry); !found {
			c.patch = slices.Insert(c.patch, at, e)
		} else if c.patch[at].gone == e.gone {
			c.grown -= growth(c.patch[at : at+1])
			c.patch[at] = e
		} else {
			c.patch = slices.Delete(c.patch, at, at+1)
		}
	}
}

// extend gives c a new patch, which has the sorted edits too.
func (l *layout[E, B]) extend(c *chunk[E, B], edits []edit[E]) {
	if len(c.patch) == 0 {
		c.patch = slices.Clone(edits)
	} else {
		c.patch = l.merge(c.patch, edits)
	}
	c.grown = growth(c.patch)
	for _, e := range edits {
		c.touch(l.slot(e.entry))
	}
}

// Room in which to pack chunks.
var (
	spareBytes  scratch.Pool[byte]
	spareWords  scratch.Pool[uint64]
	spareValues scratch.Pool[value.Value]
)

// pack makes entries the whole of c.
func (l *layout[E, B]) pack(c *chunk[E, B], entries []edit[E]) {
	c.contents, c.repacked = contents[E, B]{}, true
	if len(entries) > 0 {
		loan := spareBytes.Borrow(0)
		defer loan.Return()
		loan.Items = l.appendBase(loan.Items, entries)
		c.packed = append([]byte(nil), loan.Items...) // the copy has no spare capacity to sit in the cache
	}
	if len(c.packed) > 0 {
		c.base, c.size = l.readBase(varint.NewReader(c.packed))
	}
}

func (l *layout[E, B]) encodePatch(c *chunk[E, B]) []byte {
	loan := spareBytes.Borrow(0)
	defer loan.Return()
	for _, e := range c.patch {
		loan.Items = l.appendEntry(varint.AppendBool(loan.Items, e.gone), e.entry)
	}
	return append([]byte(nil), loan.Items...)
}

func (l *layout[E, B]) decode(packed, patch []byte) (*chunk[E, B], error) {
	c := &chunk[E, B]{contents: contents[E, B]{packed: packed}, storedBase: len(packed), storedPatch: len(patch)}
	if len(packed) > 0 {
		r := varint.NewReader(packed)
		c.base, c.size = l.readBase(r)
		if r.Err() != nil {
			return nil, r.Err()
		}
	}
	const usualEditBytes = 8
	c.patch = make([]edit[E], 0, min(len(patch)/usualEditBytes, columnSlots))
	r := varint.NewReader(patch)
	for r.More() {
		e := edit[E]{gone: r.Bool(), entry: l.readEntry(r)}
		r.Require(len(c.patch) == 0 || l.compare(c.patch[len(c.patch)-1].entry, e.entry) < 0)
		c.patch = append(c.patch, e)
		c.touch(l.slot(e.entry))
	}
	c.grown = growth(c.patch)
	return c, r.Err()
}
