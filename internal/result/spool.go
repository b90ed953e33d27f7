package result

import (
	"fmt"
	"os"
	"slices"

	"github.com/cgdb/cgdb/internal/memory"
)

// heldBytes is how much of a spool stays in memory. Tests lower it.
var heldBytes = 32 << 20

// spool keeps batches in order: the first in memory, and the rest in a temporary file.
type spool struct {
	held  [][]byte
	bytes int

	file  *os.File
	sizes []int // of the batches in it
}

func (s *spool) add(batch []byte) (err error) {
	s.bytes += len(batch)
	if s.file == nil && int64(s.bytes) <= min(int64(heldBytes), memory.Spare()) {
		s.held = append(s.held, slices.Clone(batch))
		return nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "cgdb-rows-")
		if err != nil {
			return fmt.Errorf("so many rows need a temporary file: %w", err)
		}
		_ = os.Remove(s.file.Name()) // so that even a kill leaves nothing; on Windows, close does it
	}
	s.sizes = append(s.sizes, len(batch))
	_, err = s.file.Write(batch)
	return err
}

func (s *spool) each(visit func(batch []byte) error) error {
	for _, batch := range s.held {
		if err := visit(batch); err != nil {
			return err
		}
	}
	var offset int64
	for _, size := range s.sizes {
		batch := make([]byte, size) // not reused, since a writer may keep some of its text
		if _, err := s.file.ReadAt(batch, offset); err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
		offset += int64(size)
	}
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
