//go:build unix

package disk

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

// machine models a disk on which nothing is safe until this package has synced it, as on Windows. Before each sync it
// notes what a kill and a power cut might leave.
type machine struct {
	t      *testing.T
	root   string
	random *rand.Rand

	handles  map[uint64]*os.File // by inode, and kept open so that no inode is used twice
	contents map[uint64]contents
	listings map[uint64][]listed

	acknowledged int
	crashes      []crash
}

type listed struct {
	name  string
	inode uint64
	isDir bool
}

type crash struct {
	when         string
	files        image
	acknowledged int
	killed       bool
}

// watch runs work on the files of start, and then tries each crash that it noted.
func watch(t *testing.T, start image, acknowledged int, work func(m *machine)) {
	m := &machine{
		t: t, root: start.write(t), random: rand.New(rand.NewPCG(1, 2)), acknowledged: acknowledged,
		handles: map[uint64]*os.File{}, contents: map[uint64]contents{}, listings: map[uint64][]listed{},
	}
	m.syncAll(m.root)
	func() {
		defer m.replaceSyncs()()
		work(m)
		m.note("the end")
	}()
	for _, file := range m.handles {
		must(t, file.Close())
	}
	for i, c := range m.crashes {
		readOnly := i%4 < 2 && c.files[markerFile].size > 0
		if c.files.judge(t, c.when, readOnly, c.acknowledged, c.acknowledged+1) {
			t.Fatalf("%s looks like damage, with %v", c.when, c.files.names())
		}
		if c.killed && c.files[markerFile].size > 0 && c.files["data-1/SEAL"].size+c.files["data-2/SEAL"].size > 0 {
			how, damaged := m.damage(c.files)
			least := c.acknowledged
			if wasFormat1 := len(start) > 0 && start["data-1/SEAL"].size == 0; wasFormat1 {
				least-- // nothing says whether its last commit was acknowledged
			}
			damaged.judge(t, c.when+" and "+how, readOnly, least, c.acknowledged+1)
		}
	}
	t.Log(len(m.crashes), "crashes")
}

func (m *machine) damage(files image) (string, image) {
	names := slices.DeleteFunc(files.names(), func(name string) bool { return len(files[name].data) == 0 })
	name := names[m.random.IntN(len(names))]
	at := m.random.IntN(len(files[name].data))
	if m.random.IntN(2) == 0 {
		return fmt.Sprint("a cut in ", name, " at ", at), files.cut(name, at)
	}
	return fmt.Sprint("a bit in ", name, " at ", at), files.flipped(name, at, m.random.IntN(8))
}

func (m *machine) replaceSyncs() (restore func()) {
	realFile, realDir, realLog := syncFile, syncDir, syncLog
	syncFile = func(file *os.File) error { return m.beforeSync(file.Name()) }
	syncDir, syncLog = m.beforeSync, syncFile
	return func() { syncFile, syncDir, syncLog = realFile, realDir, realLog }
}

func (m *machine) beforeSync(path string) error {
	m.note("the sync of " + path)
	m.sync(path)
	return nil
}

func (m *machine) hold(path string) listed {
	info, err := os.Stat(path)
	must(m.t, err)
	inode := info.Sys().(*syscall.Stat_t).Ino
	if m.handles[inode] == nil {
		m.handles[inode], err = os.Open(path)
		must(m.t, err)
	}
	return listed{name: info.Name(), inode: inode, isDir: info.IsDir()}
}

func (m *machine) list(dir string) (entries []listed) {
	names, _ := fileNames(dir)
	for _, name := range names {
		entries = append(entries, m.hold(filepath.Join(dir, name)))
	}
	return entries
}

func (m *machine) sync(path string) {
	if entry := m.hold(path); entry.isDir {
		m.listings[entry.inode] = m.list(path)
	} else {
		m.contents[entry.inode] = readContents(m.t, m.handles[entry.inode])
	}
}

func (m *machine) syncAll(path string) {
	m.sync(path)
	for _, entry := range m.list(path) {
		m.syncAll(filepath.Join(path, entry.name))
	}
}

func (m *machine) note(when string) {
	m.crashes = append(m.crashes, crash{"a kill before " + when, imageOf(m.t, m.root), m.acknowledged, true})
	mixes := 1
	if rounds, err := strconv.Atoi(os.Getenv("CGDB_ROUNDS")); err == nil {
		mixes = max(rounds/100, 1)
	}
	for range mixes {
		// The chance that what was not synced has reached the disk anyway.
		luck := []float64{0, 0.5}[m.random.IntN(2)]
		files := image{}
		m.survive(files, ".", m.hold(m.root), luck)
		m.crashes = append(m.crashes, crash{"a power cut before " + when, files, m.acknowledged, false})
	}
}

// survive adds to files what is left of an entry after a power cut.
func (m *machine) survive(files image, name string, entry listed, luck float64) {
	lucky := m.random.Float64() < luck
	if !entry.isDir {
		files[name] = m.contents[entry.inode]
		if lucky {
			files[name] = readContents(m.t, m.handles[entry.inode])
		}
		return
	}
	children := m.listings[entry.inode]
	if here := filepath.Join(m.root, name); lucky && exists(here, "") && m.hold(here).inode == entry.inode {
		children = m.list(here)
	}
	for _, child := range children {
		m.survive(files, path.Join(name, child.name), child, luck)
	}
}

func (m *machine) commit(d *Disk, more ...Record) {
	commitNumber(m.t, d, m.acknowledged+1, more...)
	m.acknowledged++
}

// afterSessions returns a closed database with one table for each of its commits.
func afterSessions(t *testing.T, count int) image {
	dir := t.TempDir()
	for n := 1; n <= count; n++ {
		d := mustOpen(t, dir)
		commitNumber(t, d, n)
		must(t, d.Close())
	}
	return imageOf(t, dir)
}

func TestCrashWhileCreatingCommittingAndRewriting(t *testing.T) {
	watch(t, image{}, 0, func(m *machine) {
		d := mustOpen(t, m.root)
		for range 4 {
			m.commit(d)
		}
		must(t, d.Rewrite(firstCommits(m.acknowledged+1)))
		m.acknowledged++
		m.commit(d)
		must(t, d.Close())
	})
}

func TestCrashWhileCompacting(t *testing.T) {
	watch(t, afterSessions(t, tablesBeforeCompaction), tablesBeforeCompaction, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		must(t, d.Close())
		tables, _, err := readManifest(filepath.Join(m.root, "data-1"))
		if len(tables) != 2 {
			t.Errorf("the tables are %v (error: %v), want the merged one and a new one", tables, err)
		}
	})
}

func TestCrashWhileTheManifestIsShortened(t *testing.T) {
	defer func(usual int64) { manifestBytesPerFile = usual }(manifestBytesPerFile)
	manifestBytesPerFile = 0
	const sessions = tablesBeforeCompaction
	files := afterSessions(t, sessions)
	watch(t, files, sessions, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		must(t, d.Close())
		if before, after := files["data-1/MANIFEST"].size, imageOf(t, m.root)["data-1/MANIFEST"].size; after >= before {
			t.Errorf("the manifest had %d bytes, and has %d", before, after)
		}
	})
}

// A merge drops such a commit without trace, so the tables no longer tell where the log takes over.
func TestCrashAfterMergingACommitThatOnlyDeletes(t *testing.T) {
	const sessions = tablesBeforeCompaction - 1
	dir := afterSessions(t, sessions).write(t)
	d := mustOpen(t, dir)
	must(t, d.Commit([]Record{{Key: []byte("gone")}}))
	must(t, d.Close())
	watch(t, imageOf(t, dir), sessions, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		m.commit(d)
		must(t, d.Close())
	})
}

func TestALargeTreeIsNotMergedWholeForSmallCommits(t *testing.T) {
	dir := t.TempDir()
	d := mustOpen(t, dir)
	for part := range byte(3) {
		records := ballast()
		for i := range records {
			records[i].Key = append(records[i].Key, part)
		}
		commitNumber(t, d, int(part)+1, records...)
	}
	must(t, d.Close())
	bottom, _, err := readManifest(filepath.Join(dir, "data-1"))
	must(t, err)
	const commits = 3 + 2*tablesBeforeCompaction - 1
	for n := 4; n <= commits; n++ {
		d := mustOpen(t, dir)
		commitNumber(t, d, n)
		must(t, d.Close())
	}
	watch(t, imageOf(t, dir), commits, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		must(t, d.Close())
		tables, _, err := readManifest(filepath.Join(m.root, "data-1"))
		if len(tables) != len(bottom)+1 || !slices.Equal(tables[:len(bottom)], bottom) {
			t.Errorf("the tables are %v (error: %v), want %v and one more", tables, err, bottom)
		}
	})
}

func TestCrashWhileStartingAWriteAheadLog(t *testing.T) {
	watch(t, afterSessions(t, 1), 1, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		for first := d.latest.generation.logs.writeAhead.file; d.latest.generation.logs.writeAhead.file == first; {
			m.crashes = nil // only the last commit is of interest
			m.commit(d, ballast()...)
		}
		m.commit(d)
		must(t, d.Close())
	})
}

// commitInParts makes a commit whose counter is in its first part and whose value is in its last, so that half of it
// cannot pass for a whole one.
func commitInParts(d *Disk, n, megabytes int) error {
	return d.Commit(slices.Concat([]Record{counter(n)}, distinctBallast(megabytes), []Record{numbered(n)}))
}

func distinctBallast(megabytes int) (records []Record) {
	for i, record := range slices.Repeat(ballast(), megabytes) {
		records = append(records, Record{Key: fmt.Append(nil, i), Value: record.Value})
	}
	return records
}

func TestCrashWhileCommittingInParts(t *testing.T) {
	// The larger commit fills a write-ahead log.
	for _, megabytes := range []int{4, 20} {
		watch(t, afterSessions(t, 1), 1, func(m *machine) {
			d := mustOpen(t, m.root)
			m.commit(d)
			m.crashes = nil
			must(t, commitInParts(d, 3, megabytes))
			m.acknowledged++
			if d.latest.generation.whole < 5 {
				t.Errorf("the commit ended with version %d", d.latest.generation.whole)
			}
			m.commit(d)
			must(t, d.Close())
		})
	}
}

func TestALogThatEndsBetweenPartsIsDamage(t *testing.T) {
	dir := t.TempDir()
	d := mustOpen(t, dir)
	must(t, commitInParts(d, 1, 4))
	files := imageOf(t, dir)
	must(t, d.Close())
	delete(files, "data-1/"+lastCommitFile) // as after a power cut
	log := files.last(writeAheadSuffix)
	if !files.flipped(log, len(files[log].data)-100, 0).judge(t, "damage to the last part", false, 1, 1) {
		t.Error("the damage went unnoticed")
	}
}

func TestFailedSyncOfACommitInParts(t *testing.T) {
	for failing := 1; ; failing++ {
		dir := t.TempDir()
		d := mustOpen(t, dir)
		commitNumber(t, d, 1)
		var err error
		if synced := recordSyncs(failing, func() { err = commitInParts(d, 2, 2) }); len(synced) < failing {
			must(t, errors.Join(err, d.Close()))
			return
		}
		if value, _ := d.latest.Get(counterKey); !errors.Is(err, syscall.EIO) || string(value) != "1" {
			t.Fatalf("with sync %d failing, the commit gave %v, and a read %q", failing, err, value)
		}
		killed := imageOf(t, dir)
		_ = d.Close()
		if killed.judge(t, "a kill", false, 1, 1) || imageOf(t, dir).judge(t, "a close", false, 1, 1) {
			t.Fatal("the failure looks like damage")
		}
	}
}

func TestCrashWhileRecovering(t *testing.T) {
	files := crashed(t)
	for _, files := range []image{files, files.asFormat1()} {
		watch(t, files, crashedCommits, func(m *machine) { must(t, mustOpen(t, m.root).Close()) })
	}
}

func TestCrashWhileUpgrading(t *testing.T) {
	files := afterSessions(t, 3)
	// Format 1 ends its value logs with an empty one, which the seal lists.
	dir := files.with(markerFile, files.asFormat1()[markerFile]).write(t)
	data := filepath.Join(dir, "data-1")
	must(t, addEmptyValueLog(data))
	s, err := readSeal(data)
	must(t, err)
	name := path.Base(imageOf(t, dir).last(valueLogSuffix))
	empty, err := describe(filepath.Join(data, name), name, logHeaderBytes)
	must(t, err)
	must(t, seal{files: append(s.files, empty)}.write(data))

	watch(t, imageOf(t, dir), 3, func(m *machine) {
		d := mustOpen(t, m.root)
		m.commit(d)
		must(t, d.Close())
	})
	watch(t, imageOf(t, dir), 3, func(m *machine) {
		d := mustOpen(t, m.root)
		must(t, errors.Join(d.Rewrite(firstCommits(3)), d.Close()))
	})
}

// recordSyncs returns the extensions of the files that work syncs, in order, with "/" for a directory.
// The sync with the number failing, if any, fails.
func recordSyncs(failing int, work func()) (synced []string) {
	realFile, realDir, realLog := syncFile, syncDir, syncLog
	defer func() { syncFile, syncDir, syncLog = realFile, realDir, realLog }()
	record := func(what string) error {
		synced = append(synced, what)
		if len(synced) == failing {
			return syscall.EIO
		}
		return nil
	}
	syncFile = func(file *os.File) error { return record(filepath.Ext(file.Name())) }
	syncLog = syncFile
	syncDir = func(string) error { return record("/") }
	work()
	return synced
}

func TestSyncsOfACommit(t *testing.T) {
	d := mustOpen(t, t.TempDir())
	commitNumber(t, d, 1)
	expect := func(n int, want ...string) {
		t.Helper()
		if got := recordSyncs(0, func() { commitNumber(t, d, n) }); !slices.Equal(got, want) {
			t.Errorf("commit %d synced %v, want %v", n, got, want)
		}
	}
	expect(2, ".mem")
	expect(3, ".vlog", ".mem")

	var large []Record
	value := bytes.Repeat([]byte{1}, LogBytes/8)
	for i := range 8 {
		large = append(large, Record{Key: []byte{byte(i)}, Value: value})
	}
	synced := recordSyncs(0, func() { must(t, d.Commit(large)) })
	if !slices.Contains(synced, "/") {
		t.Errorf("a commit that started a value log synced %v", synced)
	}
	must(t, d.Close())
}

// Whichever step of the switch to writing fails, reads go on, a later write succeeds, and a crash loses nothing.
func TestFailedSwitchToWriting(t *testing.T) {
	files := afterSessions(t, 3)
	for failing := 1; ; failing++ {
		dir := files.write(t)
		d := mustOpen(t, dir)
		var err error
		synced := recordSyncs(failing, func() { err = d.Commit([]Record{counter(4), numbered(4)}) })
		if !errors.Is(err, syscall.EIO) {
			t.Fatalf("with sync %d failing, the commit gave %v", failing, err)
		}
		if d.latest.generation.mode == committing { // the sync was the commit's own
			if failing == 1 || synced[failing-1] != writeAheadSuffix {
				t.Errorf("the switch and the commit synced %v", synced)
			}
			_ = d.Close()
			return
		}
		if !isClosedCleanly(filepath.Join(dir, "data-1")) || imageOf(t, dir).judge(t, "a failed switch", true, 3, 3) {
			t.Fatalf("with sync %d failing, the database is not as it was", failing)
		}
		if value, err := d.latest.Get(counterKey); string(value) != "3" {
			t.Fatalf("a read gave %q and %v", value, err)
		}
		commitNumber(t, d, 4)
		must(t, d.Close())
		if count, err := countCommits(dir, true); count != 4 {
			t.Fatalf("%d commits, and error %v", count, err)
		}
	}
}

// After a failed sync the store takes no writes, and neither a close nor a crash brings the commit back.
func TestFailedSyncOfACommit(t *testing.T) {
	for failing := 1; failing <= 2; failing++ { // that of the value log, and then of the write-ahead log
		dir := t.TempDir()
		d := mustOpen(t, dir)
		commitNumber(t, d, 1)
		commitNumber(t, d, 2)
		third := []Record{counter(3), numbered(3)}
		var err error
		recordSyncs(failing, func() { err = d.Commit(third) })
		if !errors.Is(err, syscall.EIO) || !errors.Is(d.Commit(third), syscall.EIO) {
			t.Fatalf("with sync %d failing, the commit gave %v", failing, err)
		}
		if value, err := d.latest.Get(counterKey); string(value) != "2" {
			t.Fatalf("a read gave %q and %v", value, err)
		}
		killed := imageOf(t, dir)
		_ = d.Close()
		if killed.judge(t, "a kill", false, 2, 2) || imageOf(t, dir).judge(t, "a close", false, 2, 2) {
			t.Fatal("the failure looks like damage")
		}
	}
}
