package durability

import (
	"bytes"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/cgdb/cgdb"
)

// Whatever a reader or a backup sees beside the writer must be the graph and live labels of one commit.
func TestReadersSeeOneCommit(t *testing.T) {
	t.Parallel()
	const steps = 40
	shadow, db := temporary(t), open(t, t.TempDir(), cgdb.WithMemory(64<<20))
	commits := map[uint64]bool{mustDigest(t, shadow): true}
	for number := range steps {
		must(t, step(t.Context(), shadow, 3, number))
		commits[mustDigest(t, shadow)] = true
	}

	var readers sync.WaitGroup
	var finished atomic.Bool
	defer readers.Wait()
	defer finished.Store(true)
	for range 2 {
		readers.Go(func() {
			for !finished.Load() {
				var seen uint64
				err := db.View(t.Context(), func(tx *cgdb.Tx) (err error) {
					seen, err = digest(t.Context(), tx)
					return err
				})
				if err != nil || !commits[seen] {
					t.Errorf("a reader saw a state that was never committed (error: %v)", err)
					return
				}
			}
		})
	}
	var backup bytes.Buffer
	for number := range steps {
		if number == steps/2 {
			readers.Go(func() {
				if err := db.Backup(t.Context(), &backup); err != nil {
					t.Error(err)
				}
			})
		}
		must(t, step(t.Context(), db, 3, number))
	}
	finished.Store(true)
	readers.Wait()

	restored := filepath.Join(t.TempDir(), "restored")
	must(t, cgdb.Restore(t.Context(), &backup, restored))
	if !commits[mustDigest(t, open(t, restored))] {
		t.Error("the backup holds a state that was never committed")
	}
}
