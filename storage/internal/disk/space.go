package disk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/cgdb/cgdb/internal/diag"
)

// Badger writes through mappings of sparse files, so a full disk kills the process with a bus error.
// Every write therefore checks for room first, and a reserve file holds the room that closing will need.
const (
	spareBytes  = 512 << 10
	reserveFile = "RESERVE"
)

// headroom is the room that Badger may need to flush and compact its tree.
func (g *generation) headroom() int64 { return spareBytes + 2*g.treeBytes }

// makeRoom makes sure that a commit can be written, and that the generation can still be closed afterwards.
func (g *generation) makeRoom(w weight) error {
	bytes, closing := w.bytes+2*w.treeBytes, g.headroom()+2*w.treeBytes
	if closing <= g.reserved {
		return requireSpace(g.dir, bytes+g.headroom())
	}
	closing += spareBytes // so that the reserve seldom grows
	if err := requireSpace(g.dir, bytes+g.headroom()+closing-g.reserved); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(g.dir, reserveFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(allocate(file, closing), file.Close()); err != nil {
		return err
	}
	g.reserved = closing
	return nil
}

// useReserve frees the reserve for closing or recovery.
func (g *generation) useReserve() error {
	if err := os.RemoveAll(filepath.Join(g.dir, reserveFile)); err != nil {
		return err
	}
	g.reserved = 0
	return requireSpace(g.dir, g.headroom()/2)
}

// requireFileSize makes sure that dir can take a file of this size, which a limit on the process or the file system may
// forbid. Badger would find out halfway through opening.
func requireFileSize(dir string, bytes int64) error {
	path := filepath.Join(dir, reserveFile)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(file.Truncate(bytes), file.Close(), os.Remove(path))
	if errors.Is(err, syscall.EFBIG) {
		return diag.New(diag.Limit, "", "writing to %s needs a sparse file of %d MiB, which is over the limit on the size of files", dir, bytes>>20).
			WithHint("raise the limit, as with ulimit -f unlimited")
	}
	return err
}

func requireSpace(dir string, bytes int64) error {
	free, err := freeBytes(dir)
	if err != nil {
		return fmt.Errorf("cannot find the free space at %s: %w", dir, err)
	}
	if free < uint64(bytes) {
		return diag.New(diag.DiskFull, "", "the disk is full: writing to %s needs %d KiB, and %d KiB are free", dir, bytes>>10, free>>10).
			WithHint("free some space and try again")
	}
	return nil
}
