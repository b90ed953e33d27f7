package records

import (
	"context"
	"hash/maphash"
	"slices"
	"strconv"
	"sync"

	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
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

// Space is the ids of one label. Those that are not direct lie in a table or, if they outgrow that, in volumes (volumes.go).
type Space struct {
	Label    string
	AllText  bool // the user or a file calls these ids text, so "7" is not the integer 7
	Numbered int  // the ids from 1 to this exist, whether or not a row names them

	mu      sync.Mutex
	table   idTable
	count   int  // of the ids in the table and the volumes
	closed  bool // the table takes no more ids, so those that it lacks must wait
	volumes []volume
	waiting []waitingIDs
}

// NewSpace makes one whose ids lie in a room.
func NewSpace(label string, room *spill.Room) *Space {
	return &Space{Label: label, table: newIDTable(room, maphash.MakeSeed())}
}

// id types an id by its spelling, unless all are text.
func (s *Space) id(text string) value.Value {
	if s.AllText {
		return value.String(text)
	}
	return ParseID(text)
}

// spellOut gives hashed refs to the ids that were their own refs, so that they sort with the other texts.
func (s *Space) spellOut(ctx context.Context, uses [][]Ref) error {
	numbered := spill.Make[Ref](s.table.room, s.Numbered)
	for i := range numbered {
		numbered[i] = Ref(i + 1)
	}
	s.Numbered = 0
	q := Queue{MayWait: true}
	for _, all := range append(slices.Clip(uses), numbered) {
		for refs := range slices.Chunk(all, QueuedIDs) {
			for row, r := range refs {
				if r < DirectRefs {
					q.push(strconv.Itoa(int(r)), row)
				}
			}
			s.Resolve(&q, refs)
		}
	}
	return s.Settle(ctx)
}

// Ref returns an id's ref, adding the id if it is new.
func (s *Space) Ref(id string) Ref {
	if direct, ok := DirectRef(id); ok {
		return direct
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.joinVolumes()
	r, _ := s.find(id, s.table.hash(id), false)
	return r
}

// Queue holds the ids that need the hash table, until they are looked up together.
type Queue struct {
	// MayWait lets an id that finds the table full have its ref only at [Space.Settle]. Otherwise all ids must fit in memory.
	MayWait bool
	IDs     []string
	rows    []uint32
	hashes  []uint64
	waiting []byte
}

// QueuedIDs is how many ids a reader gathers before it looks them up.
const QueuedIDs = 8192

// Add returns the ref of a direct id. It queues any other, and what it returns then stands only until [Space.Resolve].
func (q *Queue) Add(id string, row int) Ref {
	direct, ok := DirectRef(id)
	if !ok {
		q.push(id, row)
	}
	return direct
}

func (q *Queue) push(id string, row int) {
	q.IDs, q.rows = append(q.IDs, id), append(q.rows, uint32(row))
}

// Resolve empties a queue, setting the ref of each of its rows. It may be called from several goroutines.
func (s *Space) Resolve(q *Queue, into []Ref) {
	ids, rows, hashes := q.IDs, q.rows, q.hashes[:0]
	if len(ids) == 0 {
		return
	}
	for _, id := range ids {
		hashes = append(hashes, s.table.hash(id))
	}
	q.IDs, q.rows, q.hashes, q.waiting = ids[:0], rows[:0], hashes, q.waiting[:0]
	s.mu.Lock()
	defer s.mu.Unlock()
	if !q.MayWait {
		s.joinVolumes()
	}
	for from := 0; from < len(ids); from += fetchedTogether {
		to := min(from+fetchedTogether, len(ids))
		s.table.fetch(hashes[from:to], len(ids[from]))
		for i := from; i < to; i++ {
			if r, ok := s.find(ids[i], hashes[i], q.MayWait); ok {
				into[rows[i]] = r
			} else {
				q.waiting = varint.AppendText(varint.AppendUint(q.waiting, rows[i]-rows[0]), ids[i])
			}
		}
	}
	if len(q.waiting) > 0 {
		s.waiting = append(s.waiting, waitingIDs{spill.Clone(s.table.room, q.waiting), into[rows[0]:]})
	}
}

// find returns an id's ref, and adds the id if it is new. It reports false if the id must wait.
func (s *Space) find(id string, hash uint64, mayWait bool) (Ref, bool) {
	if found, ok := s.table.search(id, hash); ok {
		return found, true
	}
	if s.closed || !s.table.makeRoom(id, mayWait) {
		s.closed = true
		return 0, false
	}
	added := Ref(DirectRefs + s.count)
	s.table.add(id, hash, added)
	s.count++
	return added, true
}

// Each visits the ids that are not direct. An id's text lasts only as long as the visit.
func (s *Space) Each(visit func(r Ref, id string)) {
	for _, v := range append(slices.Clip(s.volumes), s.table.volume) {
		v.each(func(_ int, r Ref, id string) { visit(r, id) })
	}
}
