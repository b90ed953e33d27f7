package machine

import (
	"maps"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/sema"
)

// read returns the place of a slot that the operator being compiled reads.
func (m *machine) read(slot sema.Slot) *value.Value {
	m.readWhole[slot] = true
	return m.readProperties(slot)
}

// readProperties is read for an operator that needs only properties that it names, not a whole map or a relationship's
// ends or type.
func (m *machine) readProperties(slot sema.Slot) *value.Value {
	m.live[slot] = true
	return &m.row[slot]
}

// write returns the place of a slot that the operator being compiled sets. Call it before compiling what it reads.
func (m *machine) write(slot sema.Slot) *value.Value {
	delete(m.live, slot)
	return &m.row[slot]
}

// cells is the places of some slots.
type cells []*value.Value

func (m *machine) readAll(slots []sema.Slot) cells { return mapEach(slots, m.read) }

// liveCells returns what an operator that holds rows back must keep of each.
func (m *machine) liveCells() cells { return m.readAll(slices.Sorted(maps.Keys(m.live))) }

func (c cells) save(dst []value.Value) []value.Value {
	for _, cell := range c {
		dst = append(dst, *cell)
	}
	return dst
}

func (c cells) restore(saved []value.Value) {
	for i, cell := range c {
		*cell = saved[i]
	}
}
