package storage

import "math/rand/v2"

// Loaded chunks hang in the tables, so a hit costs no bookkeeping. The memory budget counts them, and says when to evict.

// admit counts bytes that tx has added to the cache, and makes room if they pass its share of the budget.
func (s *Store) admit(tx *Tx, bytes int64) {
	if s.cache != nil {
		// An old snapshot or a writer holds mostly the same chunks as the latest state, but not only those.
		s.cache.Add(bytes, func(most int64) int64 { return s.trim(most, tx.state) })
	}
}

func (s *Store) trimLatest(most int64) int64 { return s.trim(most) }

// trim evicts from the latest state and the others until each holds at most so many bytes, and returns the most that
// any holds.
func (s *Store) trim(most int64, others ...*state) int64 {
	latest := s.latest.Load()
	sweep := func(keep func() bool) (resident int64) {
		for _, state := range append(others, latest) {
			var held int64
			for _, t := range state.tables() {
				held += t.evict(latest.epoch, keep)
			}
			resident = max(resident, held)
		}
		return resident
	}
	resident := sweep(func() bool { return true })
	for resident > most {
		// Random eviction keeps a useful share under scans larger than the budget, where least-recently-used keeps nothing.
		share := min(float64(most)/float64(resident), 15.0/16)
		resident = sweep(func() bool { return rand.Float64() < share })
	}
	return resident
}
