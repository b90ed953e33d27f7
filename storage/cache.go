package storage

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
)

// cache bounds the bytes of loaded chunks. The chunks themselves hang in the tables, so a hit costs no bookkeeping.
type cache struct {
	budget   int64
	resident atomic.Int64 // counted at the last sweep, plus all that has been loaded or committed since
	sweeping sync.Mutex
}

// admit counts bytes that tx has added, and makes room if they pass the budget.
func (c *cache) admit(tx *Tx, bytes int64) {
	if c.resident.Add(bytes) <= c.budget || !c.sweeping.TryLock() {
		return
	}
	defer c.sweeping.Unlock()
	latest := tx.store.latest.Load()
	sweep := func(keep func() bool) (resident int64) {
		// An old snapshot or a writer holds mostly the same chunks as the latest one, but not only those.
		for _, s := range []*state{latest, tx.state} {
			var held int64
			for _, t := range s.tables() {
				held += t.evict(latest.epoch, keep)
			}
			resident = max(resident, held)
		}
		return resident
	}
	resident := sweep(func() bool { return true })
	for resident > c.budget/8*7 {
		// Random eviction keeps a useful share under scans larger than the budget, where least-recently-used keeps nothing.
		resident = sweep(func() bool { return rand.IntN(8) > 0 })
	}
	c.resident.Store(resident)
}
