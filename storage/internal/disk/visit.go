package disk

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A visitor is a reader that has the database open for only a moment. It holds a second lock for that time, by which
// a writer that finds the database in use can tell that it is worth waiting.

func visitLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, visitLockFile), flock.SetPermissions(0o600))
}

// Visit runs read, which opens the database read-only and closes it again, as a visitor.
func Visit(name string, read func() error) error {
	dir, err := Locate(name)
	if err != nil {
		return err
	}
	if !exists(dir, markerFile) {
		return read() // which tells what is there instead
	}
	lock, err := enter(dir, name)
	if err != nil {
		return err
	}
	defer lock.Close()
	return read()
}

func enter(dir, name string) (*flock.Flock, error) {
	lock := visitLock(dir)
	if locked, err := lock.TryRLock(); !locked {
		return nil, cmp.Or(err, inUse(name))
	}
	return lock, nil
}

// OpenAsStandIn opens a database for writing, as a visitor that stays until it is closed. Once another writer waits for
// it, giveWay is called.
func OpenAsStandIn(name string, giveWay func()) (*Disk, error) {
	dir, err := Locate(name)
	switch {
	case err != nil:
		return nil, err
	case !exists(dir, markerFile):
		return Open(name, false) // no other holder has had it
	case isAwaited(dir):
		return nil, inUse(name)
	}
	lock, err := enter(dir, name)
	if err != nil {
		return nil, err
	}
	d, err := openDirectory(name, false, false)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	go func() {
		const interval = 50 * time.Millisecond
		for ; lock.RLocked(); time.Sleep(interval) {
			if isAwaited(dir) {
				giveWay()
				return
			}
		}
	}()
	d.leave = func() { _ = lock.Close() }
	return d, nil
}

// A writer shows that it is waiting by keeping the time of the visitors' lock file this far ahead of the clock.
const waitingLead = time.Second

func isAwaited(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, visitLockFile))
	if err != nil {
		return false
	}
	lead := time.Until(info.ModTime())
	return 0 < lead && lead <= waitingLead
}

// afterVisitors waits until no visitor has the database, and keeps new ones out while it tries the database's lock.
func afterVisitors(dir string, try func() (bool, error)) (locked bool, err error) {
	const retry, patience = 2 * time.Millisecond, time.Minute // a visitor may have a crash to recover from
	lock := visitLock(dir)
	defer lock.Close()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(retry) {
		alone, err := lock.TryLock()
		if err != nil {
			return false, err
		}
		if alone {
			break
		}
		_ = os.Chtimes(lock.Path(), time.Time{}, time.Now().Add(waitingLead)) // other visitors leave without it
	}
	return try()
}

// Stamp returns the name and the seal of the newest generation, without a lock. It is empty if they cannot be read.
func Stamp(dir string) string {
	number, err := newestGeneration(dir)
	if err != nil {
		return ""
	}
	path := filepath.Join(newGeneration(dir, number).dir, sealFile)
	seal, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return path + "\n" + string(seal)
}
