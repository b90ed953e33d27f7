package disk

import (
	"encoding/binary"
	"errors"
	"io"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
)

// View reads the records as one commit left them. It is safe for concurrent use.
// The nil View belongs to a store with no disk, and holds no records.
type View struct {
	generation *generation
	txn        *badger.Txn
	version    uint64
	users      atomic.Int64
}

func (g *generation) newView() *View {
	txn := g.db.NewTransaction(false)
	g.countView(txn.ReadTs(), 1)
	return (&View{generation: g, txn: txn, version: txn.ReadTs()}).Retain()
}

// countView adds views of a version or takes them away, and reports whether the generation has any left.
func (g *generation) countView(version uint64, change int) (viewed bool) {
	g.versionsMu.Lock()
	defer g.versionsMu.Unlock()
	g.versions[version] += change
	if g.versions[version] == 0 {
		delete(g.versions, version)
	}
	return len(g.versions) > 0
}

// Retain adds a user to a view that has one, and returns the view.
func (v *View) Retain() *View {
	if v != nil {
		v.users.Add(1)
	}
	return v
}

// Release removes a user.
func (v *View) Release() {
	if v == nil || v.users.Add(-1) > 0 {
		return
	}
	g := v.generation
	g.mu.RLock()
	if g.db != nil {
		v.txn.Discard()
	}
	g.mu.RUnlock()
	if !g.countView(v.version, -1) && g.retired.Load() {
		_ = g.close() // the next open removes whatever is left
	}
}

// Get returns a checked copy of key's value, or nil if there is none.
func (v *View) Get(key []byte) ([]byte, error) { return v.GetInto(nil, key) }

// GetInto is Get with the copy made in buffer, if it fits.
func (v *View) GetInto(buffer, key []byte) (value []byte, err error) {
	if v == nil {
		return nil, nil
	}
	v.generation.mu.RLock()
	defer v.generation.mu.RUnlock()
	if v.generation.db == nil {
		return nil, Closed()
	}
	defer func() {
		if recover() != nil { // Badger trusts the lengths that it finds in a table
			v.generation.stuck.Store(true)
			value, err = nil, Damaged("record %x cannot be read", key)
		}
	}()
	v.generation.noteRead()
	frame, err := v.appendPart(buffer[:0], key, 0)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	}
	if err != nil || len(frame) < frameHeader {
		return nil, Damaged("record %x cannot be read", key)
	}
	end := frameHeader + int(binary.LittleEndian.Uint32(frame[4:]))
	for part := 1; err == nil && len(frame) == part*partBytes && len(frame) < end; part++ {
		frame, err = v.appendPart(frame, key, part)
	}
	if end > len(frame) || checksum(key, frame[frameHeader:end]) != binary.LittleEndian.Uint32(frame) {
		return nil, Damaged("record %x fails its checksum", key)
	}
	return frame[frameHeader:end], nil
}

func (v *View) appendPart(frame, key []byte, part int) ([]byte, error) {
	item, err := v.txn.Get(partKey(key, part))
	if err != nil {
		return frame, err
	}
	pointer, isLogged := pointerOf(item)
	if !isLogged {
		err = item.Value(func(stored []byte) error {
			frame = append(frame, stored...)
			return nil
		})
		return frame, err
	}
	if part == 0 {
		return v.generation.readLogged(frame, pointer, splitLogEntry)
	}
	stored, err := v.generation.readLogged(nil, pointer, splitLogEntry)
	return append(frame, stored...), err
}

// readLogged reads a value from its log's file, into buffer if it fits. Badger would read it through a mapping, whose
// pages then stay in the process's memory beside our copy.
func (g *generation) readLogged(buffer []byte, p valuePointer, parse func([]byte) (logEntry, bool)) ([]byte, error) {
	if int64(cap(buffer)) < p.size {
		buffer = make([]byte, p.size)
	}
	data := buffer[:p.size]
	log := (*g.valueLogs.Load())[p.file]
	if _, err := log.ReadAt(data, p.offset); err != nil { // a missing log is nil, which is an error too
		return nil, err
	}
	entry, ok := parse(data)
	if !ok {
		return nil, io.ErrUnexpectedEOF
	}
	return entry.value, nil
}
