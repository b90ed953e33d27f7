package storage

import (
	"context"
	"slices"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/varint"
)

const (
	// fewKeys is how many keys are common however few places have them, so that most graphs have no rare ones.
	fewKeys = 32
	// rareInChunk is how many values a rare key may have for each chunk of places, on average.
	rareInChunk = columnSlots / 64
)

// properties holds those of the nodes, or of the relationships. A key that nothing has takes no room here.
//
// To find all that one place has, each common key is tried. A rare key is instead listed at the places that have it,
// so that it costs the others nothing. It becomes common once many have it.
type properties struct {
	owner     owner
	groups    []*keyGroup
	epoch     epoch   // of groups
	common    []KeyID // never changed in place
	rareCount int
	rareKeys  column // for each place, its rare keys as varints, and perhaps some that have gone or become common
}

func (ps *properties) get(tx *Tx, place uint32, key KeyID) value.Value {
	return ps.of(key).get(tx, place)
}

// add takes in a key that is not in use. It appends to common in place.
func (ps *properties) add(e epoch, p *property) {
	p.epoch = e
	ps.ownGroup(e, int(p.key/groupKeys)).properties[p.key%groupKeys] = p
	if p.rare {
		ps.rareCount++
	} else {
		ps.common = append(ps.common, p.key)
	}
}

// writable returns a key's property, which may be changed until the epoch ends.
func (ps *properties) writable(tx *Tx, key KeyID) *property {
	p := ps.of(key)
	switch {
	case p == &noProperty:
		p = &property{small: noColumn, key: key, rare: len(ps.common) >= fewKeys}
		ps.common = slices.Clip(ps.common)
		ps.add(tx.epoch, p)
	case p.epoch != tx.epoch:
		p = new(*p)
		p.epoch = tx.epoch
		if p.large != nil {
			p.large = new(*p.large)
		}
		ps.ownGroup(tx.epoch, int(key/groupKeys)).properties[key%groupKeys] = p
	}
	return p
}

// dropEmpty forgets the tables that tx has left without values. Their records go when space is next reclaimed.
func (ps *properties) dropEmpty(tx *Tx) {
	anyCommon := false
	for _, g := range ps.groupsSince(tx.firstEpoch) {
		for i, p := range &g.properties {
			if p == nil || p.epoch < tx.firstEpoch {
				continue
			}
			if p.large != nil && p.large.addresses.count == 0 {
				p.large = nil
			}
			if p.count() > 0 {
				continue
			}
			g.properties[i], anyCommon = nil, anyCommon || !p.rare
			if p.rare {
				ps.rareCount--
			}
		}
	}
	if anyCommon {
		ps.common = slices.DeleteFunc(slices.Clone(ps.common), func(key KeyID) bool { return ps.of(key) == &noProperty })
	}
	if ps.rareCount == 0 {
		ps.rareKeys = noColumn
	}
}

// set returns the value that was there.
func (ps *properties) set(tx *Tx, place uint32, key KeyID, v value.Value) value.Value {
	if v.IsNull() && ps.get(tx, place, key).IsNull() {
		return value.Null
	}
	p := ps.writable(tx, key)
	old := p.set(tx, place, v)
	if old.IsNull() != v.IsNull() && ps.staysRare(p) {
		ps.list(tx, place, key, !v.IsNull())
	}
	return old
}

// setEach is [property.setEach] for a key.
func (ps *properties) setEach(ctx context.Context, tx *Tx, key KeyID, count int, place func(i int) uint32, at func(i int) value.Value) (int, error) {
	p := ps.writable(tx, key)
	changed, err := p.setEach(ctx, tx, count, place, at)
	if changed > 0 && ps.staysRare(p) {
		for i := range count {
			if !p.small.get(tx, place(i)).IsNull() || p.large.has(tx, place(i)) {
				ps.list(tx, place(i), key, true)
			}
		}
	}
	return changed, err
}

// staysRare makes p common if many places have it, and reports whether it is still rare.
func (ps *properties) staysRare(p *property) bool {
	if p.rare && p.count() > int(p.extent())*rareInChunk {
		p.rare, ps.common = false, append(slices.Clip(ps.common), p.key)
		ps.rareCount--
	}
	return p.rare
}

// listed returns the keys that a place lists.
func (ps *properties) listed(tx *Tx, place uint32) (keys []KeyID) {
	text := ps.rareKeys.get(tx, place).Text()
	if text == "" {
		return nil
	}
	for r := varint.NewReader([]byte(text)); r.More(); {
		keys = append(keys, KeyID(r.Uint32()))
	}
	return keys
}

// list notes whether a place has a rare key.
func (ps *properties) list(tx *Tx, place uint32, key KeyID, held bool) {
	keys := ps.listed(tx, place)
	if slices.Contains(keys, key) == held {
		return
	}
	keys = slices.DeleteFunc(keys, func(other KeyID) bool { return other == key })
	if held {
		keys = append(keys, key)
	}
	entry := value.Null
	if len(keys) > 0 {
		entry = value.String(string(varint.Append(nil, keys...)))
	}
	ps.rareKeys.set(tx, place, entry)
}

// keysAt returns, once each, keys among which are all that a place has. The caller must not change them.
func (ps *properties) keysAt(tx *Tx, place uint32) []KeyID {
	rare := slices.DeleteFunc(ps.listed(tx, place), func(key KeyID) bool { return !ps.of(key).rare })
	if len(rare) == 0 {
		return ps.common
	}
	return append(rare, ps.common...)
}

// vacate is keysAt for a place that is being deleted. The caller must remove the values.
func (ps *properties) vacate(tx *Tx, place uint32) []KeyID {
	keys := ps.keysAt(tx, place)
	ps.rareKeys.set(tx, place, value.Null)
	return keys
}

// clear removes all the values at places, which rise strictly. allHeld tells which properties all of them have.
func (ps *properties) clear(ctx context.Context, tx *Tx, places []uint32, allHeld func(*property) bool) error {
	for _, key := range ps.common {
		p := ps.writable(tx, key)
		if err := p.clear(ctx, tx, places, allHeld(p)); err != nil {
			return err
		}
	}
	for i := 0; i < len(places) && ps.rareKeys.count > 0; i++ {
		for _, key := range ps.listed(tx, places[i]) {
			if ps.of(key).rare {
				ps.writable(tx, key).set(tx, places[i], value.Null)
			}
		}
	}
	return ps.rareKeys.clear(ctx, tx, places)
}

func (ps *properties) asMap(tx *Tx, place uint32) value.Value {
	var fields []value.Field
	for _, key := range ps.keysAt(tx, place) {
		if v := ps.get(tx, place, key); !v.IsNull() {
			fields = append(fields, value.Field{Key: tx.names.keys.list[key], Value: v})
		}
	}
	return value.Map(fields)
}
