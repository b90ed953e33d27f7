package graphio

import (
	"encoding/binary"
	"hash/maphash"
	"runtime"
	"strconv"
	"sync"

	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/value"
)

// ref stands for an id within its space until the nodes are numbered. A small whole number is its own ref,
// so the commonest files need no hash table; any other id gets the next ref from directRefs up.
type ref = uint32

const directRefs = 1 << 27

// ParseID reads a node id: an integer if it is spelt as a canonical int64, and otherwise the text.
func ParseID(text string) value.Value {
	if len(text) > 0 && len(text) <= len("-9223372036854775808") && (isDigit(text[0]) || text[0] == '-') {
		var spelt [20]byte
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && string(strconv.AppendInt(spelt[:0], n, 10)) == text {
			return value.Int(n)
		}
	}
	return value.String(text)
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// directRef reads an id that is its own ref.
func directRef(text string) (ref, bool) {
	id, end, ok := leadingRef(text, 0)
	return id, ok && end == len(text)
}

// leadingRef reads the digits at text[at:], and reports whether they are an id that is its own ref.
func leadingRef(text string, at int) (id ref, end int, ok bool) {
	for end = at; end < len(text) && isDigit(text[end]); end++ {
		id = id*10 + ref(text[end]-'0')
	}
	digits := end - at
	return id, end, digits == 1 || digits > 1 && digits <= 9 && text[at] != '0' && id < directRefs
}

// idSpace is the ids of one label. Its hash table is written out, rather than a map, so that a batch of
// look-ups can overlap their cache misses.
type idSpace struct {
	label    string
	numbered int // the ids from 1 to this exist, whether or not a row names them

	mu      sync.Mutex
	seed    maphash.Seed
	slots   []uint64 // the top of the hash, then the entry's offset plus 1; 0 is empty
	entries []byte   // for each id its ref, its length and its text
	count   int
}

const (
	offsetBits  = 40
	offsetMask  = 1<<offsetBits - 1
	entryHeader = 8
)

func newIDSpace(label string) *idSpace {
	return &idSpace{label: label, seed: maphash.MakeSeed(), slots: make([]uint64, 16)}
}

// ref returns an id's ref, adding the id if it is new.
func (s *idSpace) ref(id string) ref {
	if direct, ok := directRef(id); ok {
		return direct
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(id, maphash.String(s.seed, id))
}

// idQueue holds the ids that need the hash table, until they are looked up together.
type idQueue struct {
	ids    []string
	rows   []uint32
	hashes []uint64
}

// queuedIDs is how many ids a reader gathers before it looks them up.
const queuedIDs = 8192

// add returns the ref of a direct id. It queues any other, and what it returns then stands only until [idSpace.resolve].
func (q *idQueue) add(id string, row int) ref {
	direct, ok := directRef(id)
	if !ok {
		q.ids, q.rows = append(q.ids, id), append(q.rows, uint32(row))
	}
	return direct
}

// resolve empties a queue, setting the ref of each of its rows. It may be called from several goroutines.
func (s *idSpace) resolve(q *idQueue, into []ref) {
	ids, rows, hashes := q.ids, q.rows, q.hashes[:0]
	for _, id := range ids {
		hashes = append(hashes, maphash.String(s.seed, id))
	}
	*q = idQueue{ids[:0], rows[:0], hashes}
	s.mu.Lock()
	defer s.mu.Unlock()
	const batch = 64
	for from := 0; from < len(ids); from += batch {
		to := min(from+batch, len(ids))
		// Loads that do not depend on each other fetch the slots, then the entries, all at once.
		var slots [batch]uint64
		var touched byte
		length := len(ids[from]) // a guess, to fetch the end of an entry too
		for i, hash := range hashes[from:to] {
			slots[i] = s.slots[hash&uint64(len(s.slots)-1)]
		}
		for _, slot := range slots {
			if slot != 0 {
				touched += s.entries[slot&offsetMask-1] + s.entries[min(int(slot&offsetMask)+entryHeader+length, len(s.entries))-1]
			}
		}
		runtime.KeepAlive(touched)
		for i := from; i < to; i++ {
			into[rows[i]] = s.find(ids[i], hashes[i])
		}
	}
}

func (s *idSpace) find(id string, hash uint64) ref {
	mask := uint64(len(s.slots) - 1)
	for i := hash & mask; s.slots[i] != 0; i = (i + 1) & mask {
		if slot := s.slots[i]; slot>>offsetBits == hash>>offsetBits {
			if found, text := s.entry(int(slot&offsetMask - 1)); text == id {
				return found
			}
		}
	}
	added := ref(directRefs + s.count)
	s.place(hash, len(s.entries))
	if size := len(s.entries) + entryHeader + len(id); size > cap(s.entries) {
		s.entries = append(hugepage.Make[byte](2 * size)[:0], s.entries...)
	}
	s.entries = binary.LittleEndian.AppendUint32(s.entries, added)
	s.entries = binary.LittleEndian.AppendUint32(s.entries, uint32(len(id)))
	s.entries = append(s.entries, id...)
	if s.count++; s.count*2 > len(s.slots) {
		s.slots = hugepage.Make[uint64](len(s.slots) * 4)
		s.each(func(offset int, _ ref, id string) { s.place(maphash.String(s.seed, id), offset) })
	}
	return added
}

func (s *idSpace) place(hash uint64, offset int) {
	mask := uint64(len(s.slots) - 1)
	i := hash & mask
	for s.slots[i] != 0 {
		i = (i + 1) & mask
	}
	s.slots[i] = hash&^offsetMask | uint64(offset+1)
}

func (s *idSpace) entry(offset int) (ref, string) {
	header := binary.LittleEndian.Uint64(s.entries[offset:])
	return ref(header), asString(s.entries[offset+entryHeader:][:header>>32])
}

// each visits the ids that are not direct, in the order of their refs.
func (s *idSpace) each(visit func(offset int, r ref, id string)) {
	for offset := 0; offset < len(s.entries); {
		r, id := s.entry(offset)
		visit(offset, r, id)
		offset += entryHeader + len(id)
	}
}
