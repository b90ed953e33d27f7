package storage

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

// A relationship has a number and a serial. The number is its place in the tables, and goes to another once it is
// deleted, so the tables stay as small as the graph. The serial is what users see: it counts all that were ever created.

const (
	// mostNumbers keeps the end of a chunk's range from wrapping round.
	mostNumbers = math.MaxUint32 - columnSlots
	// Up to one number in vacantShare, or fewVacancies, is left vacant. The next vacant one is then seldom far away, and
	// a batch of new relationships touches few chunks.
	vacantShare  = 8
	fewVacancies = 256
	wordBits     = 64
)

// relNumbers keeps track of the numbers below the limit.
type relNumbers struct {
	created   int64  // the next serial
	leads     column // for each number, by how much its serial is greater, if it is
	vacancies column // words with a bit for each number that may be reused
	vacant    int    // those bits; format 1 kept none for what it deleted
	nextWord  uint32 // where the search for one goes on

	// vacated becomes vacant only with the commit, since a statement may still hold what it has deleted. It is not stored.
	vacated []value.RelID
}

// RelSerial returns what users know a relationship by. Serials rise in order of creation, and are never reused.
func (tx *Tx) RelSerial(rel value.RelID) int64 {
	return int64(rel) + int64(tx.numbers.leads.get(tx, rel).Bits())
}

// NumbersToSerials replaces each of some relationships' numbers by [Tx.RelSerial].
func (tx *Tx) NumbersToSerials(rels []uint64) {
	for i := 0; i < len(rels) && tx.numbers.leads.count > 0; i++ {
		rels[i] = uint64(tx.RelSerial(value.RelID(rels[i])))
	}
}

// FindRel returns the relationship with a serial, given its ends and type.
func (tx *Tx) FindRel(serial int64, source, target NodeID, t TypeID) (Rel, bool) {
	if r := (Rel{ID: value.RelID(serial), Source: source, Target: target, Type: t}); tx.RelSerial(r.ID) == serial && tx.RelExists(r) {
		return r, true
	}
	for _, r := range tx.AppendRelsBetween(nil, source, target, []TypeID{t}) {
		if tx.RelSerial(r.ID) == serial {
			return r, true
		}
	}
	return Rel{}, false
}

// RelsCreated returns how many relationships have ever been created, which is the next serial.
func (tx *Tx) RelsCreated() int64 { return tx.numbers.created }

// newNumbers is the numbers of some new relationships: first the reused ones, then those from the former limit on.
type newNumbers struct {
	reused []value.RelID
	fresh  value.RelID
}

// at returns the i-th number. They rise strictly.
func (n *newNumbers) at(i int) value.RelID {
	if i < len(n.reused) {
		return n.reused[i]
	}
	return n.fresh + uint32(i-len(n.reused))
}

// numberRels gives count new relationships their numbers and serials.
func (tx *Tx) numberRels(ctx context.Context, count int) (*newNumbers, error) {
	n := &tx.numbers
	available, needed := n.vacant, count-int(mostNumbers-tx.relLimit)
	if tx.holdsVacant {
		available = 0
	}
	if needed > available {
		return nil, diag.New(diag.Limit, "", "a database can hold at most %d relationships at once", uint32(mostNumbers))
	}
	spare := max(fewVacancies, (tx.RelCount()+n.vacant)/vacantShare)
	taken := newNumbers{reused: n.takeVacant(tx, max(min(count, available-spare), needed, 0)), fresh: tx.relLimit}
	if err := tx.Err(); err != nil {
		return nil, err
	}
	first := n.created
	n.created += int64(count)
	tx.relLimit += uint32(count - len(taken.reused))
	switch {
	case n.created == int64(tx.relLimit): // no number has ever been reused
	case count == 1:
		n.leads.set(tx, taken.at(0), value.Int(first-int64(taken.at(0))))
	default:
		lead := func(i int) value.Value { return value.Int(first + int64(i) - int64(taken.at(i))) }
		if _, err := n.leads.setEach(ctx, tx, count, taken.at, lead); err != nil {
			return nil, err
		}
	}
	return &taken, nil
}

// takeVacant returns count vacant numbers in order. It goes round and round, so that relationships which expire in the
// order of their creation leave long runs for the next.
func (n *relNumbers) takeVacant(tx *Tx, count int) []value.RelID {
	taken, words := make([]value.RelID, 0, count), tx.relLimit/wordBits+1
	for tried := uint32(0); len(taken) < count; tried++ {
		if tried > words {
			tx.fail(cmp.Or(tx.Err(), disk.Damaged("the count of vacant relationship numbers is wrong")))
			break
		}
		word := n.vacancies.get(tx, n.nextWord).Bits()
		if word != 0 {
			for ; word != 0 && len(taken) < count; word &= word - 1 {
				taken = append(taken, n.nextWord*wordBits+uint32(bits.TrailingZeros64(word)))
			}
			n.setWord(tx, n.nextWord, word)
		}
		if word == 0 {
			n.nextWord = (n.nextWord + 1) % words
		}
	}
	n.vacant -= len(taken)
	slices.Sort(taken)
	return taken
}

func (n *relNumbers) setWord(tx *Tx, place uint32, word uint64) {
	entry := value.Null
	if word != 0 {
		entry = value.Int(int64(word))
	}
	n.vacancies.set(tx, place, entry)
}

// release makes vacant the numbers of the relationships that tx has deleted.
func (n *relNumbers) release(tx *Tx) {
	if len(n.vacated) == 0 || tx.Err() != nil {
		return
	}
	slices.Sort(n.vacated)
	for rest := n.vacated; len(rest) > 0; {
		place := rest[0] / wordBits
		word := n.vacancies.get(tx, place).Bits()
		for ; len(rest) > 0 && rest[0]/wordBits == place; rest = rest[1:] {
			word |= 1 << (rest[0] % wordBits)
		}
		n.setWord(tx, place, word)
	}
	n.vacant += len(n.vacated)
	n.vacated, tx.holdsVacant = nil, true
}
