package machine

import (
	"math"
	"strings"

	"github.com/cgdb/cgdb/storage"
)

// names holds the numbers of the names that a machine reads. They are looked up for each run, and again whenever
// a statement makes a name.
type names struct {
	labels dictionary[storage.LabelID]
	types  dictionary[storage.TypeID]
	keys   dictionary[storage.KeyID]
}

// unknownName is the number of a name that the graph has never used. Nothing matches it.
const unknownName = math.MaxUint32 - 1

type dictionary[ID ~uint32] struct {
	lists  []nameList[ID]
	byText map[string][]ID
}

type nameList[ID ~uint32] struct {
	names []string
	ids   []ID
}

// of returns a slice that will hold the names' numbers while the machine runs; nil for no names.
func (d *dictionary[ID]) of(names ...string) []ID {
	if len(names) == 0 {
		return nil
	}
	text := strings.Join(names, "\xff") // no UTF-8 text has that byte
	if d.byText == nil {
		d.byText = map[string][]ID{}
	}
	if d.byText[text] == nil {
		d.byText[text] = make([]ID, len(names))
		d.lists = append(d.lists, nameList[ID]{names, d.byText[text]})
	}
	return d.byText[text]
}

func (d *dictionary[ID]) bind(find func(string) (ID, bool)) {
	for _, list := range d.lists {
		for i, name := range list.names {
			id, known := find(name)
			if !known {
				id = unknownName
			}
			list.ids[i] = id
		}
	}
}

func (n *names) bind(tx *storage.Tx) {
	n.labels.bind(tx.Label)
	n.types.bind(tx.Type)
	n.keys.bind(tx.Key)
}

// ensureName returns the number of a name, which it makes if need be.
func ensureName[ID any](m *machine, name string, find func(string) (ID, bool), create func(string) ID) ID {
	id, known := find(name)
	if !known {
		m.written.Charge(nameBytes + int64(len(name)))
		id = create(name)
		m.names.bind(m.tx)
	}
	return id
}

func (m *machine) makeLabel(name string) storage.LabelID {
	return ensureName(m, name, m.tx.Label, m.tx.MakeLabel)
}

func (m *machine) makeType(name string) storage.TypeID {
	return ensureName(m, name, m.tx.Type, m.tx.MakeType)
}

func (m *machine) makeKey(name string) storage.KeyID {
	return ensureName(m, name, m.tx.Key, m.tx.MakeKey)
}
