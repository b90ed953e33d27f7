package machine

import (
	"github.com/cgdb/cgdb/exec/internal/charged"
	"github.com/cgdb/cgdb/internal/value"
)

// replay pushes each row on, until next wants no more.
func (m *machine) replay(held *charged.Rows, to cells, next sink) bool {
	for i := range held.Count {
		m.Poll()
		to.restore(held.At(i))
		if !next() {
			return false
		}
	}
	return true
}

func (m *machine) finishList(at place, b *charged.ListBuilder) value.Value {
	list, nested := b.Finish()
	if !nested {
		return list
	}
	return m.admit(at, list)
}

// admit throws if v is too large or nests too deeply.
func (m *machine) admit(at place, v value.Value) value.Value {
	_, err := m.env.Admit(v)
	m.mustAt(at, err)
	return v
}
