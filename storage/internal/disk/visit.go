package disk

import (
	"context"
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
	lock := visitLock(dir)
	defer lock.Close()
	locked, err := lock.TryRLock()
	if err != nil {
		return err
	}
	if !locked {
		return inUse(name)
	}
	return read()
}

// afterVisitors waits until no visitor has the database, and keeps new ones out while it tries the database's lock.
func afterVisitors(dir string, try func() (bool, error)) (locked bool, err error) {
	const retry, patience = 2 * time.Millisecond, time.Minute // a visitor may have a crash to recover from
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := visitLock(dir)
	defer lock.Close()
	_, err = lock.TryLockContext(ctx, retry)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return false, err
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
