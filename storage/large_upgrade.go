package storage

import (
	"cmp"
	"context"

	"github.com/cgdb/cgdb/internal/value"
)

// separateLargeValues moves to blocks the large values that format 1 left in their columns. No value changes, and it
// commits as it goes, so it holds little and may be cut off anywhere.
func (tx *Tx) separateLargeValues(ctx context.Context) error {
	const bytesPerCommit = 8 << 20
	moved := 0
	for whose := range tx.bothProperties() {
		for key := range KeyID(len(tx.names.keys.list)) {
			ps := tx.bothProperties()[whose]
			for number := range ps.of(key).small.extent {
				moved += ps.separate(tx, key, number)
				if err := cmp.Or(tx.Err(), ctx.Err()); err != nil {
					return err
				}
				if moved < bytesPerCommit {
					continue
				}
				if err := tx.CommitSoFar(); err != nil {
					return err
				}
				moved = 0
			}
		}
	}
	return tx.CommitSoFar()
}

// separate does that for one chunk of a key's column, and returns the bytes that it moved.
func (ps *properties) separate(tx *Tx, key KeyID, number uint32) (moved int) {
	small := &ps.of(key).small
	if small.bytes <= blockBytes {
		return 0
	}
	c := small.read(tx, number, nil)
	if len(c.packed)+c.storedPatch <= blockBytes || len(c.patch) == 0 && c.base.Scalars() != value.KindNull {
		return 0
	}
	var kept []edit[field]
	for slot := range uint32(columnSlots) {
		v := valueAt(c, slot)
		if size := sizeOf(v); size >= largeBytes {
			p := ps.writable(tx, key)
			p.ownLarge().set(tx, number*columnSlots+slot, v, size, value.Null)
			p.small.count--
			moved += size
		} else if !v.IsNull() {
			kept = append(kept, edit[field]{entry: field{slot, v}})
		}
	}
	if moved > 0 {
		columnLayout.pack(ps.writable(tx, key).small.own(tx, number), kept)
	}
	return moved
}
