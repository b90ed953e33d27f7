package records

import (
	"encoding/binary"
	"hash/maphash"
	"runtime"
	"strconv"
	"sync"

	"github.com/cgdb/cgdb/internal/hugepage"
	"github.com/cgdb/cgdb/internal/value"
)

// Ref stands for an id within its space until the nodes are numbered. A small whole number is its own ref,
// so the commonest files need no hash table; any other id gets the next ref from directRefs up.
type Ref = uint32

const DirectRefs = 1 << 27

// ParseID reads a node id: an integer if it is spelt as a canonical int64, and otherwise the text.
func ParseID(text string) value.Value {
	if len(text) > 0 && len(text) <= len("-9223372036854775808") && (IsDigit(text[0]) || text[0] == '-') {
		var spelt [20]byte
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && string(strconv.AppendInt(spelt[:0], n, 10)) == text {
			return value.Int(n)
		}
	}
	return value.String(text)
}

func IsDigit(c byte) bool { return c-'0' <= 9 }

// DirectRef reads an id that is its own ref.
func DirectRef(text string) (Ref, bool) {
	id, end, ok := LeadingRef(text, 0)
	return id, ok && end == len(text)
}

// LeadingRef reads the digits at text[at:], and reports whether they are an id that is its own ref.
func LeadingRef(text string, at int) (id Ref, end int, ok bool) {
	for end = at; end < len(text) && IsDigit(text[end]); end++ {
		id = id*10 + Ref(text[end]-'0')
	}
	digits := end - at
	return id, end, digits == 1 || digits > 1 && digits <= 9 && text[at] != '0' && id < DirectRefs
}

// Space is the ids of one label. Its hash table is written out, rather than a map, so that a batch of
// look-ups can overlap their cache misses.
type Space struct {
	Label    string
	AllText  bool // the user or a file calls these ids text, so "7" is not the integer 7
	Numbered int  // the ids from 1 to this exist, whether or not a row names them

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

func NewSpace(label string) *Space {
	return &Space{Label: label, seed: maphash.MakeSeed(), slots: make([]uint64, 16)}
}

// id types an id by its spelling, unless all are text.
func (s *Space) id(text string) value.Value {
	if s.AllText {
		return value.String(text)
	}
	return ParseID(text)
}

// spellOut gives hashed refs to the ids that were their own refs, so that they sort with the other texts.
func (s *Space) spellOut(uses [][]Ref) {
	for _, refs := range uses {
		for i, r := range refs {
			if r < DirectRefs {
				text := strconv.Itoa(int(r))
				refs[i] = s.find(text, maphash.String(s.seed, text))
			}
		}
	}
	for id := 1; id <= s.Numbered; id++ {
		text := strconv.Itoa(id)
		s.find(text, maphash.String(s.seed, text))
	}
	s.Numbered = 0
}

// Ref returns an id's ref, adding the id if it is new.
func (s *Space) Ref(id string) Ref {
	if direct, ok := DirectRef(id); ok {
		return direct
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(id, maphash.String(s.seed, id))
}

// Lookup returns the ref that an integer has as an id. It reports false for one that needs a hashed ref and has none.
func (s *Space) Lookup(id int64) (Ref, bool) {
	if id >= 0 && id < DirectRefs {
		return Ref(id), true
	}
	text := strconv.FormatInt(id, 10)
	return s.search(text, maphash.String(s.seed, text))
}

// Queue holds the ids that need the hash table, until they are looked up together.
type Queue struct {
	IDs    []string
	rows   []uint32
	hashes []uint64
}

// QueuedIDs is how many ids a reader gathers before it looks them up.
const QueuedIDs = 8192

// Add returns the ref of a direct id. It queues any other, and what it returns then stands only until [idSpace.resolve].
func (q *Queue) Add(id string, row int) Ref {
	direct, ok := DirectRef(id)
	if !ok {
		q.IDs, q.rows = append(q.IDs, id), append(q.rows, uint32(row))
	}
	return direct
}

// Resolve empties a queue, setting the ref of each of its rows. It may be called from several goroutines.
func (s *Space) Resolve(q *Queue, into []Ref) {
	ids, rows, hashes := q.IDs, q.rows, q.hashes[:0]
	for _, id := range ids {
		hashes = append(hashes, maphash.String(s.seed, id))
	}
	*q = Queue{ids[:0], rows[:0], hashes}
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

func (s *Space) search(id string, hash uint64) (Ref, bool) {
	mask := uint64(len(s.slots) - 1)
	for i := hash & mask; s.slots[i] != 0; i = (i + 1) & mask {
		if slot := s.slots[i]; slot>>offsetBits == hash>>offsetBits {
			if found, text := s.entry(int(slot&offsetMask - 1)); text == id {
				return found, true
			}
		}
	}
	return 0, false
}

// find is search that adds an id which is not there.
func (s *Space) find(id string, hash uint64) Ref {
	if found, ok := s.search(id, hash); ok {
		return found
	}
	added := Ref(DirectRefs + s.count)
	s.place(hash, len(s.entries))
	if size := len(s.entries) + entryHeader + len(id); size > cap(s.entries) {
		s.entries = append(hugepage.Reserve[byte](2 * size)[:0], s.entries...)
	}
	s.entries = binary.LittleEndian.AppendUint32(s.entries, added)
	s.entries = binary.LittleEndian.AppendUint32(s.entries, uint32(len(id)))
	s.entries = append(s.entries, id...)
	s.count++
	if s.count*2 > len(s.slots) {
		s.slots = hugepage.Make[uint64](len(s.slots) * 4)
		s.Each(func(offset int, _ Ref, id string) { s.place(maphash.String(s.seed, id), offset) })
	}
	return added
}

func (s *Space) place(hash uint64, offset int) {
	mask := uint64(len(s.slots) - 1)
	i := hash & mask
	for s.slots[i] != 0 {
		i = (i + 1) & mask
	}
	s.slots[i] = hash&^offsetMask | uint64(offset+1)
}

func (s *Space) entry(offset int) (Ref, string) {
	header := binary.LittleEndian.Uint64(s.entries[offset:])
	return Ref(header), AsString(s.entries[offset+entryHeader:][:header>>32])
}

// Each visits the ids that are not direct, in the order of their refs.
func (s *Space) Each(visit func(offset int, r Ref, id string)) {
	for offset := 0; offset < len(s.entries); {
		r, id := s.entry(offset)
		visit(offset, r, id)
		offset += entryHeader + len(id)
	}
}
