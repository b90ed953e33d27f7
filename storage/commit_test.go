package storage

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage/internal/disk"
)

var errRefused = errors.New("refused by the test")

// faultyDisk asks before each commit, which lets a test delay or refuse it.
type faultyDisk struct {
	device
	before func([]disk.Record) error
}

func (d faultyDisk) Commit(records []disk.Record) error {
	if err := d.before(records); err != nil {
		return err
	}
	return d.device.Commit(records)
}

// stepped is a store whose every write to disk waits for the test's verdict. Its data is one array.
type stepped struct {
	*testing.T
	*Store
	dir      string
	writes   chan []disk.Record
	verdicts chan error
}

func newStepped(t *testing.T) *stepped {
	s := &stepped{T: t, dir: t.TempDir(), writes: make(chan []disk.Record), verdicts: make(chan error)}
	s.open()
	s.disk = faultyDisk{s.disk, func(records []disk.Record) error {
		s.writes <- records
		return <-s.verdicts
	}}
	return s
}

func (s *stepped) open() {
	var err error
	s.Store, err = Open(s.dir, Options{})
	s.is(err, nil)
}

func (s *stepped) is(got, want error) {
	s.Helper()
	if !errors.Is(got, want) {
		s.Fatalf("got %v, want %v", got, want)
	}
}

// set begins a transaction, and sets some entries in it.
func (s *stepped) set(places ...uint32) *Tx {
	tx, err := s.Write(s.Context())
	s.is(err, nil)
	for _, place := range places {
		tx.Array("a").Set(place, value.Int(1))
	}
	return tx
}

func start(do func() error) <-chan error {
	outcome := make(chan error, 1)
	go func() { outcome <- do() }()
	return outcome
}

// commit starts to commit, and returns once the commit is in the queue.
func (s *stepped) commit(tx *Tx) <-chan error {
	state, outcome := tx.state, start(tx.Commit)
	for queued := false; !queued; time.Sleep(100 * time.Microsecond) {
		s.mu.Lock()
		queued = slices.ContainsFunc(s.queue, func(c *commit) bool { return c.state == state })
		s.mu.Unlock()
	}
	return outcome
}

// answer gives a verdict on the next write, and returns its records.
func (s *stepped) answer(verdict error) []disk.Record {
	records := <-s.writes
	s.verdicts <- verdict
	return records
}

// hold starts a commit of entry 0, and returns once the disk is writing that alone.
func (s *stepped) hold() <-chan error {
	outcome := s.commit(s.set(0))
	<-s.writes
	return outcome
}

func (s *stepped) stillWaits(outcomes ...<-chan error) {
	s.Helper()
	time.Sleep(10 * time.Millisecond)
	for _, outcome := range outcomes {
		if len(outcome) > 0 {
			s.Fatalf("it returned %v before the disk had answered", <-outcome)
		}
	}
}

func placesIn(store *Store) (places []uint32, err error) {
	tx, err := store.Read()
	if err != nil {
		return nil, err
	}
	defer tx.Rollback()
	for place := range tx.Array("a").column().all(tx) {
		places = append(places, place)
	}
	return places, tx.Err()
}

func (s *stepped) readersSee(want ...uint32) {
	s.Helper()
	if got, err := placesIn(s.Store); err != nil || !slices.Equal(got, want) {
		s.Fatalf("a reader sees %v (error: %v), want %v", got, err, want)
	}
}

// endsWith checks the store now, and again after it has been reopened.
func (s *stepped) endsWith(want ...uint32) {
	s.Helper()
	for range 2 {
		s.readersSee(want...)
		s.is(errors.Join(s.Check(s.Context()), s.Close()), nil)
		s.open()
	}
	s.is(s.Close(), nil)
}

func TestCommitsShareAWriteAndAreHiddenUntilThen(t *testing.T) {
	s := newStepped(t)
	published, first := s.NextCommit(), s.hold()
	var later []<-chan error
	for place := range uint32(3) {
		tx := s.set(place + 1)
		if tx.Array("a").Len() != int(place)+2 {
			t.Fatal("a writer does not see the commits before it")
		}
		later = append(later, s.commit(tx))
	}
	s.stillWaits(append(later, first)...)
	s.readersSee()
	select {
	case <-published:
		t.Fatal("a watcher was woken")
	default:
	}
	var backup bytes.Buffer
	restored := &stepped{T: t, dir: filepath.Join(t.TempDir(), "restored")}
	s.is(errors.Join(s.Backup(t.Context(), &backup), Restore(t.Context(), &backup, restored.dir)), nil)
	restored.open()
	restored.endsWith()

	s.verdicts <- nil
	s.is(<-first, nil)
	<-published
	s.stillWaits(later...)
	s.readersSee(0)
	if records := s.answer(nil); len(records) != 2 {
		t.Errorf("three commits to one chunk wrote %d records, want its base and the head", len(records))
	}
	for _, outcome := range later {
		s.is(<-outcome, nil)
	}
	if stats := s.Stats(); stats.Commits != 4 || stats.Syncs != 2 {
		t.Errorf("the counters are %+v", stats)
	}
	s.endsWith(0, 1, 2, 3)
}

func TestAWriterThatChangesNothingSharesTheFateOfWhatItRead(t *testing.T) {
	errFound := errors.New("the entry exists")
	for _, verdict := range []error{nil, errRefused} {
		s := newStepped(t)
		first := s.hold()
		unchanged := start(s.set(0).Commit)
		failing := s.set()
		abandoned := start(func() error { return failing.Abandon(errFound) })
		batch := s.set(0)
		soFar := start(batch.CommitSoFar)
		s.stillWaits(unchanged, abandoned, soFar)
		s.verdicts <- verdict
		for _, outcome := range []<-chan error{first, unchanged, soFar} {
			s.is(<-outcome, verdict)
		}
		if err := <-abandoned; !errors.Is(err, verdict) && (verdict != nil || !errors.Is(err, errFound)) {
			t.Errorf("with the verdict %v, a failed writer got %v", verdict, err)
		}
		batch.Rollback()
		s.is(s.Close(), nil)
	}
}

func TestAFailedWriteFailsAllThatWasBuiltOnIt(t *testing.T) {
	s := newStepped(t)
	first := s.hold()
	named := s.set(1)
	named.MakeLabel("Lost")
	second, open := s.commit(named), s.set(2)
	s.verdicts <- errRefused
	s.is(<-first, errRefused)
	s.is(<-second, errRefused)
	s.is(open.Err(), errRefused)
	s.is(open.Commit(), errRefused)
	s.readersSee()

	tx := s.set(3)
	if _, found := tx.Label("Lost"); found || tx.Array("a").Len() != 1 {
		t.Error("the next writer builds on what failed")
	}
	next := s.commit(tx)
	s.answer(nil)
	s.is(<-next, nil)
	s.endsWith(3)
}

func TestARefusedCommitSparesThoseBeforeIt(t *testing.T) {
	s := newStepped(t)
	first := s.hold()
	spared, refused, builtOnIt := s.commit(s.set(1)), s.commit(s.set(2)), s.commit(s.set(3))
	s.verdicts <- nil
	s.answer(errRefused) // the three together
	s.answer(nil)
	s.is(errors.Join(<-first, <-spared), nil)
	go func() {
		for range s.writes { // another committer may try what is left as a group again
			s.verdicts <- errRefused
		}
	}()
	s.is(<-refused, errRefused)
	s.is(<-builtOnIt, errRefused)
	close(s.writes)
	s.endsWith(0, 1)
}

func TestALargeCommitFailsAlone(t *testing.T) {
	s := newStepped(t)
	first, before := s.hold(), s.commit(s.set(1))
	tx := s.set()
	tx.Array("a").Set(ArrayChunk, value.String(strings.Repeat("x", groupBytes)))
	large := s.commit(tx)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err := s.Write(ctx)
	s.is(err, context.DeadlineExceeded)

	s.verdicts <- nil
	s.answer(nil)
	s.answer(errRefused)
	after := s.commit(s.set(2))
	s.answer(nil)
	s.is(errors.Join(<-first, <-before, <-after), nil)
	s.is(<-large, errRefused)
	s.endsWith(0, 1, 2)
}

func TestAQueueTooLongForOneWriteIsCut(t *testing.T) {
	const commits, chunksEach = 8, 4000 // Badger takes fewer records than they have together
	s := newStepped(t)
	outcomes, want := []<-chan error{s.hold()}, []uint32{0}
	for range commits {
		from := len(want)
		for range chunksEach {
			want = append(want, uint32(len(want))*ArrayChunk)
		}
		outcomes = append(outcomes, s.commit(s.set(want[from:]...)))
	}
	s.verdicts <- nil
	for stored := 0; stored < commits*chunksEach; {
		stored += len(s.answer(nil)) - 1
	}
	for _, outcome := range outcomes {
		s.is(<-outcome, nil)
	}
	s.endsWith(want...)
}

// The chunk is evicted after the writer began, so it must come from a later disk than the one at that time.
func TestAWriterReloadsWhatWasStoredWhileItRan(t *testing.T) {
	s := newStepped(t)
	first, tx := s.hold(), s.set()
	evictAll := func() { tx.Array("a").column().evict(s.latest.Load().epoch, func() bool { return false }) }
	evictAll()
	before := tx.Array("a").Get(0)
	s.verdicts <- nil
	s.is(<-first, nil)
	evictAll()
	if before.IsNull() || tx.Array("a").column().slot(0).Load() != nil || tx.Array("a").Get(0).IsNull() {
		t.Error("the writer lost an entry, or the chunk was not evicted")
	}
	tx.Rollback()
	s.endsWith(0)
}

func TestCloseStoresOrFailsEachCommit(t *testing.T) {
	s := newStepped(t)
	first, tx := s.hold(), s.set(1)
	closed := start(s.Close)
	s.stillWaits(closed)
	late := s.commit(tx)
	go func() {
		for range s.writes {
			s.verdicts <- nil
		}
	}()
	s.verdicts <- nil
	s.is(errors.Join(<-first, <-closed), nil)
	want := []uint32{0, 1}
	if err := <-late; err != nil {
		s.is(err, diag.Transaction)
		want = want[:1]
	}
	close(s.writes)
	s.open()
	s.endsWith(want...)
}

func TestAPanicAtTheDiskLeavesNoCommitBehind(t *testing.T) {
	s := &stepped{T: t, dir: t.TempDir()}
	s.open()
	sound := s.disk
	s.disk = faultyDisk{sound, func([]disk.Record) error { panic("broken") }}
	func() {
		defer func() { _ = recover() }()
		t.Errorf("the commit returned %v", s.set(0).Commit())
	}()
	s.disk = sound
	s.is(s.set(1).Commit(), nil)
	s.endsWith(1)
}

// Writers race through a tiny cache, vacuums and refused writes. Each adds an entry and counts it in another chunk.
func TestConcurrentCommitsUnderFaults(t *testing.T) {
	const writers, commitsEach, chunks = 12, 60, 8
	s := &stepped{T: t, dir: t.TempDir()}
	s.open()
	s.cache = memory.Default().NewCache(4<<10, s.trimLatest)
	defer s.cache.Close()
	random := rand.New(rand.NewPCG(1, 2))
	s.disk = faultyDisk{s.disk, func([]disk.Record) error {
		time.Sleep(time.Duration(random.IntN(300)) * time.Microsecond)
		if random.IntN(6) == 0 {
			return errRefused
		}
		return nil
	}}
	add := func(place uint32, soFar bool) error {
		tx, err := s.Write(t.Context())
		if err != nil {
			return err
		}
		defer tx.Rollback()
		tx.Array("a").Set(place, value.Int(1))
		tx.Array("count").Set(0, value.Int(tx.Array("count").Get(0).Int()+1))
		if soFar {
			return tx.CommitSoFar()
		}
		return tx.Commit()
	}

	var mu sync.Mutex
	acknowledged, seen := map[uint32]bool{}, map[uint32]bool{}
	var running sync.WaitGroup
	var next atomic.Uint32
	for writer := range writers {
		running.Go(func() {
			for i := range commitsEach {
				number := next.Add(1)
				place := number%chunks*ArrayChunk + number/chunks
				err := add(place, writer == 0)
				places, readErr := placesIn(s.Store)
				if readErr != nil || err != nil && !errors.Is(err, errRefused) || slices.Contains(places, place) != (err == nil) {
					t.Errorf("a commit gave %v, which a reader (error: %v) contradicts", err, readErr)
				}
				mu.Lock()
				if err == nil {
					acknowledged[place] = true
				}
				for _, place := range places {
					seen[place] = true
				}
				mu.Unlock()
				if writer == 1 && i%20 == 0 {
					if err := s.Vacuum(t.Context()); err != nil && !errors.Is(err, errRefused) {
						t.Error(err)
					}
				}
			}
		})
	}
	running.Wait()
	tx := s.set()
	counted := tx.Array("count").Get(0).Int()
	tx.Rollback()
	if stats := s.Stats(); !maps.Equal(seen, acknowledged) || int(counted) != len(acknowledged) || stats.FailedCommits == 0 {
		t.Errorf("%d were acknowledged, %d seen and %d counted; the counters are %+v", len(acknowledged), len(seen), counted, stats)
	}
	s.endsWith(slices.Sorted(maps.Keys(acknowledged))...)
}
