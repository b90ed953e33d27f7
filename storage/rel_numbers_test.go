package storage

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// service adds relationships and expires them. Each has its expected serial as an indexed property.
type service struct {
	*timedGraph
	random *rand.Rand
}

const serviceNodes = 500

func newService(t *testing.T, created int64) (service, *Tx) {
	s := service{&timedGraph{T: t, dir: t.TempDir()}, rand.New(rand.NewPCG(3, 4))}
	tx := s.reopen()
	t.Cleanup(func() { s.check(s.store.Close()) })
	_, err := tx.CreateNodes(t.Context(), serviceNodes, nil)
	s.check(err)
	s.check(tx.CreateIndex(t.Context(), Index{Name: "serials", OfRels: true, Type: tx.MakeType("T"), Keys: []KeyID{tx.MakeKey("serial")}}))
	tx.numbers.created = created
	return s, tx
}

func (s service) addOne(tx *Tx) Rel {
	serial := value.Int(tx.RelsCreated())
	r, err := tx.CreateRel(s.random.Uint32N(serviceNodes), 0, 0)
	s.check(err)
	_, err = tx.SetRelProperty(r, 0, serial)
	s.check(err)
	return r
}

func (s service) addMany(tx *Tx, count int) {
	first := tx.RelsCreated()
	batch := RelBatch{Properties: []RelColumn{{0, func(row int) value.Value { return value.Int(first + int64(row)) }}}}
	for row := range count { // in the order in which they are numbered
		batch.Sources, batch.Targets = append(batch.Sources, NodeID(row*serviceNodes/count)), append(batch.Targets, 1)
	}
	s.check(tx.CreateRels(s.Context(), batch))
}

func TestExpiringRelationshipsUseUpNothing(t *testing.T) {
	t.Parallel()
	const window, daily = 6000, 3000
	for _, created := range []int64{0, 1<<32 - 2*window, 10_000 * 86_400 * 36_525} {
		s, tx := newService(t, created)
		var early Stats
		for day := range 24 {
			var expired []Rel
			for serial, r := range tx.SeekRels("serials", Range{}) {
				if got := tx.RelSerial(r.ID); got != serial.Int() {
					t.Fatalf("relationship %v has the serial %d", serial, got)
				}
				if stays := serial.Int() < created+window && serial.Int()%100 == 0; !stays && serial.Int() < tx.RelsCreated()-window {
					expired = append(expired, r)
				}
			}
			for _, r := range expired[:min(10, len(expired))] {
				s.check(tx.DeleteRel(r))
			}
			_, err := tx.DeleteRels(t.Context(), expired)
			s.check(err)
			s.addMany(tx, daily-10)
			for range 10 {
				if r := s.addOne(tx); slices.ContainsFunc(expired, func(e Rel) bool { return e.ID == r.ID }) {
					t.Fatalf("%v has a number that its own transaction freed", r)
				}
			}
			s.check(tx.Commit())
			if day == 8 {
				early = s.store.Stats()
			}
			if day%8 == 7 {
				s.check(s.store.Check(t.Context()))
				tx = s.reopen()
			} else {
				tx, err = s.store.Write(t.Context())
				s.check(err)
			}
		}
		if leaves := tx.indexes[0].extent; tx.RelsCreated() != created+24*daily || tx.RelLimit() > 3*window || leaves > 12 {
			t.Errorf("%d were created, with %d numbers and %d leaves", tx.RelsCreated()-created, tx.RelLimit(), leaves)
		}
		if now := s.store.Stats(); now.DataBytes > early.DataBytes*3/2 {
			t.Errorf("the data grew from %d bytes to %d", early.DataBytes, now.DataBytes)
		}
		tx.Rollback()
	}
}

func TestTheLastNumbersAreReused(t *testing.T) {
	t.Parallel()
	s, tx := newService(t, mostNumbers-2)
	tx.relLimit = mostNumbers - 2 // as format 1 could leave it
	first, _ := s.addOne(tx), s.addOne(tx)
	full := func() {
		t.Helper()
		if _, err := tx.CreateRel(0, 0, 0); !errors.Is(err, diag.Limit) {
			t.Fatalf("with no number left, got %v", err)
		}
	}
	s.check(tx.DeleteRel(first))
	full()
	s.check(tx.CommitSoFar())
	full() // it may still hold the one that it deleted
	s.check(tx.Commit())

	tx = s.reopen()
	defer tx.Rollback()
	tx.numbers.nextWord = first.ID / wordBits // saves the search
	next, err := tx.CreateRel(first.Source, first.Target, first.Type)
	s.check(err)
	if _, found := tx.FindRel(mostNumbers-2, first.Source, first.Target, first.Type); found || next != first {
		t.Errorf("%v follows %v, whose serial is still found: %t", next, first, found)
	}
	if r, found := tx.FindRel(mostNumbers, first.Source, first.Target, first.Type); !found || r != next {
		t.Errorf("the new serial gives %v", r)
	}
}
