package storage_test

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// model is the plainest possible database, against which the store is compared.
type model struct {
	labels    map[storage.NodeID][]storage.LabelID
	rels      map[storage.Rel]bool
	nodeProps map[property]value.Value
	relProps  map[property]value.Value
	indexes   map[string]storage.Index
	array     map[uint32]value.Value
}

type property struct {
	owner uint32
	key   storage.KeyID
}

const (
	vocabulary = 3  // the model uses this many each of labels, types and much-used keys
	keyCount   = 70 // enough for some to be rare, and for a second group
)

func newModel() *model {
	return &model{
		map[storage.NodeID][]storage.LabelID{}, map[storage.Rel]bool{}, map[property]value.Value{}, map[property]value.Value{},
		map[string]storage.Index{}, map[uint32]value.Value{},
	}
}

func (m *model) clone() *model {
	return &model{
		maps.Clone(m.labels), maps.Clone(m.rels), maps.Clone(m.nodeProps), maps.Clone(m.relProps),
		maps.Clone(m.indexes), maps.Clone(m.array),
	}
}

// posting holds a node as a relationship with nothing but its number.
type posting struct {
	key     value.Value
	element storage.Rel
}

func comparePostings(a, b posting) int {
	return cmp.Or(value.Order(a.key, b.key), cmp.Compare(a.element.ID, b.element.ID))
}

func samePosting(a, b posting) bool { return value.Equivalent(a.key, b.key) && a.element == b.element }

func (m *model) postings(ix storage.Index) (all []posting) {
	add := func(element storage.Rel, properties map[property]value.Value) {
		var keys []value.Value
		for _, key := range ix.Keys {
			keys = append(keys, properties[property{element.ID, key}])
		}
		if len(keys) > 1 && !slices.ContainsFunc(keys, value.Value.IsNull) {
			all = append(all, posting{value.List(keys), element})
		}
		if ix.Elements && keys[0].Kind() == value.KindList {
			keys = keys[0].List()
		}
		for _, key := range keys {
			if len(ix.Keys) == 1 && !key.IsNull() {
				all = append(all, posting{key, element})
			}
		}
	}
	for node, labels := range m.labels {
		if !ix.OfRels && (ix.Label == storage.AnyLabel || slices.Contains(labels, ix.Label)) {
			add(storage.Rel{ID: node}, m.nodeProps)
		}
	}
	for r := range m.rels {
		if ix.OfRels && r.Type == ix.Type {
			add(r, m.relProps)
		}
	}
	slices.SortFunc(all, comparePostings)
	return slices.CompactFunc(all, samePosting)
}

func (m *model) breaksUniqueness() bool {
	for _, ix := range m.indexes {
		if !ix.Unique {
			continue
		}
		all := m.postings(ix)
		for i := 1; i < len(all); i++ {
			if value.Equivalent(all[i-1].key, all[i].key) {
				return true
			}
		}
	}
	return false
}

// compare fails the test unless every way of reading tx agrees with the model.
func (m *model) compare(t *testing.T, tx *storage.Tx) {
	t.Helper()
	m.compareNodes(t, tx)
	m.compareRels(t, tx)
	m.compareIndexes(t, tx)
	m.comparePrivate(t, tx)
	must(t, tx.Err())
}

func (m *model) compareNodes(t *testing.T, tx *storage.Tx) {
	t.Helper()
	nodes := slices.Sorted(maps.Keys(m.labels))
	sameSlice(t, "nodes", tx.AppendNodes(nil, 0, tx.NodeLimit(), nil), nodes)
	same(t, "node count", tx.NodeCount(), len(nodes))
	for label := range storage.LabelID(vocabulary) {
		with := slices.DeleteFunc(slices.Clone(nodes), func(n storage.NodeID) bool { return !slices.Contains(m.labels[n], label) })
		middle, labels := tx.NodeLimit()/3, []storage.LabelID{label}
		sameSlice(t, "labelled nodes", tx.AppendNodes(tx.AppendNodes(nil, 0, middle, labels), middle, tx.NodeLimit(), labels), with)
		same(t, "label count", tx.LabelCount(label), len(with))
	}
	for node := range tx.NodeLimit() {
		sameSlice(t, "labels", tx.Labels(node), m.labels[node])
	}
	compareProperties(t, tx.NodeLimit(), m.nodeProps, tx.NodeProperty, tx.NodeProperties, tx.NodeKeyCount)
}

func compareProperties(t *testing.T, limit uint32, want map[property]value.Value,
	get func(uint32, storage.KeyID) value.Value, all func(uint32) value.Value, count func(storage.KeyID) int,
) {
	t.Helper()
	var present [keyCount]int
	held := make([]int, limit)
	for p, v := range want {
		if got := get(p.owner, p.key); !value.Identical(got, v) {
			t.Fatalf("property %d of %d is %v, want %v", p.key, p.owner, got, v)
		}
		if !v.IsNull() {
			present[p.key]++
			held[p.owner]++
		}
	}
	for owner := range limit {
		fields := all(owner).Fields()
		same(t, "number of properties", len(fields), held[owner])
		for _, field := range fields {
			key, _ := strconv.Atoi(field.Key[1:])
			same(t, "property among all", value.Identical(field.Value, want[property{owner, storage.KeyID(key)}]), true)
		}
	}
	for key := range storage.KeyID(keyCount) {
		same(t, "key count", count(key), present[key])
	}
}

func (m *model) compareRels(t *testing.T, tx *storage.Tx) {
	t.Helper()
	same(t, "relationship count", tx.RelCount(), len(m.rels))
	for _, types := range [][]storage.TypeID{nil, {0}, {1, 2}} {
		lists := [2]map[storage.NodeID][]storage.Rel{{}, {}}
		for r := range m.rels {
			if types == nil || slices.Contains(types, r.Type) {
				lists[storage.Out][r.Source] = append(lists[storage.Out][r.Source], r)
				lists[storage.In][r.Target] = append(lists[storage.In][r.Target], r)
			}
		}
		for node := range tx.NodeLimit() {
			compareAdjacency(t, tx, node, storage.Out, types, lists[storage.Out][node])
			compareAdjacency(t, tx, node, storage.In, types, lists[storage.In][node])
		}
	}
	compareProperties(t, tx.RelLimit(), m.relProps, tx.RelProperty, tx.RelProperties, tx.RelKeyCount)
}

func compareAdjacency(t *testing.T, tx *storage.Tx, node storage.NodeID, d storage.Direction, types []storage.TypeID, want []storage.Rel) {
	slices.SortFunc(want, func(a, b storage.Rel) int {
		return cmp.Or(cmp.Compare(a.Other(node), b.Other(node)), cmp.Compare(a.ID, b.ID))
	})
	var neighbors []storage.NodeID
	var between []storage.Rel
	for i, r := range want {
		neighbors = append(neighbors, r.Other(node))
		if i == 0 || r.Other(node) != want[i-1].Other(node) {
			between = tx.AppendRelsBetween(between, r.Source, r.Target, types)
		}
	}
	sameSlice(t, "relationships", tx.AppendRels(nil, node, d, types), want)
	sameSlice(t, "relationships by their ends", between, want)
	sameSlice(t, "neighbours", tx.AppendNeighbors(nil, node, d, types), neighbors)
	same(t, "degree", tx.Degree(node, d, types), len(want))
}

func (m *model) compareIndexes(t *testing.T, tx *storage.Tx) {
	t.Helper()
	same(t, "index count", len(tx.Indexes()), len(m.indexes))
	for _, ix := range tx.Indexes() {
		same(t, "index is as described", reflect.DeepEqual(ix, m.indexes[ix.Name]), true)
		want := m.postings(ix)
		same(t, "index size", tx.IndexSize(ix.Name), len(want))
		compareRanges(t, want, len(ix.Keys), func(r storage.Range) (found []posting) {
			if ix.OfRels {
				for v, rel := range tx.SeekRels(ix.Name, r) {
					found = append(found, posting{v, rel})
				}
				return found
			}
			for v, node := range tx.SeekNodes(ix.Name, r) {
				found = append(found, posting{v, storage.Rel{ID: node}})
			}
			return found
		})
		if ix.OfRels {
			continue
		}
		var scanned, sought []posting
		for key, node := range tx.SeekFrom(ix.Name, value.Map(nil)) {
			if len(scanned) == 0 || !value.Equivalent(scanned[len(scanned)-1].key, key) {
				for _, found := range tx.Seek(nil, ix.Name, key) {
					sought = append(sought, posting{key, storage.Rel{ID: found}})
				}
			}
			scanned = append(scanned, posting{key, storage.Rel{ID: node}})
		}
		if !slices.EqualFunc(scanned, want, samePosting) || !slices.EqualFunc(sought, want, samePosting) {
			t.Fatalf("index %+v: scanned %d and sought %d entries, which differ from the %d wanted", ix, len(scanned), len(sought), len(want))
		}
	}
	timed := m.postings(storage.Index{OfRels: true, Keys: []storage.KeyID{0}}) // whether or not there is such an index
	compareRanges(t, timed, 1, func(r storage.Range) (found []posting) {
		for v, rel := range tx.RelsInRange(0, 0, r) {
			found = append(found, posting{v, rel})
		}
		slices.SortFunc(found, comparePostings)
		return found
	})
}

// compareRanges checks what seek finds between some of the keys in all against the < operator.
func compareRanges(t *testing.T, all []posting, keys int, seek func(storage.Range) []posting) {
	t.Helper()
	split := func(p posting) (leading []value.Value, last value.Value) {
		if keys == 1 {
			return nil, p.key
		}
		return p.key.List()[:keys-1], p.key.List()[keys-1]
	}
	for i := 0; i < 8 && len(all) > 0; i++ {
		r := storage.Range{Closed: i >= 4}
		leading, from := split(all[len(all)*i/8])
		_, to := split(all[len(all)*(i+2)/10])
		r.Leading = leading
		r.From, r.To = []value.Value{from, value.Null}[i%2], []value.Value{to, value.Null}[i/2%2]
		if r.From.Kind() == value.KindList || r.To.Kind() == value.KindList { // < leaves some pairs of lists unordered
			continue
		}
		var want []posting
		for _, p := range all {
			leading, v := split(p)
			if slices.EqualFunc(leading, r.Leading, value.Equivalent) &&
				(r.From.IsNull() || value.Less(r.From, v, true).Bool()) && (r.To.IsNull() || value.Less(v, r.To, r.Closed).Bool()) {
				want = append(want, posting{v, p.element})
			}
		}
		if got := seek(r); !slices.EqualFunc(got, want, samePosting) {
			t.Fatalf("range %+v: found %d entries, which differ from the %d wanted", r, len(got), len(want))
		}
	}
}

func (m *model) comparePrivate(t *testing.T, tx *storage.Tx) {
	t.Helper()
	array := tx.Array("private.array")
	present := 0
	for i, want := range m.array {
		same(t, "array entry", array.Get(i).String(), want.String())
		if !want.IsNull() {
			present++
		}
	}
	same(t, "array length", array.Len(), present)
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	if got != want {
		t.Helper()
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func sameSlice[T comparable](t *testing.T, what string, got, want []T) {
	if !slices.Equal(got, want) {
		t.Helper()
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
