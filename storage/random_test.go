package storage_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// TestAgainstModel makes random writes, savepoints, rollbacks, vacuums and reopenings, on graphs that fit one chunk
// and on graphs that span many, with a roomy cache and with one that holds next to nothing. Half of the transactions
// stage what they change.
func TestAgainstModel(t *testing.T) {
	for seed, run := range []struct{ batch, commits, cache int }{{5, 60, 0}, {60, 12, 2000}, {100, 30, 1 << 20}, {400, 20, 0}, {5000, 8, 1 << 20}} {
		t.Run(strconv.Itoa(run.batch), func(t *testing.T) {
			t.Parallel()
			dir, options := t.TempDir(), storage.Options{CacheBytes: int64(run.cache)}
			store := open(t, dir, options)
			d := driver{t: t, Rand: rand.New(rand.NewPCG(uint64(seed), 1)), model: newModel(), batch: run.batch}
			update(t, store, func(tx *storage.Tx) {
				for i := range vocabulary {
					tx.MakeLabel(fmt.Sprint("L", i))
					tx.MakeType(fmt.Sprint("T", i))
				}
				for i := range keyCount {
					tx.MakeKey(fmt.Sprint("k", i))
				}
			})
			for range run.commits {
				reader, earlier := read(t, store), d.clone()
				d.transact(store)
				if d.IntN(6) == 0 {
					must(t, store.Vacuum(t.Context()))
				}
				earlier.compare(t, reader)
				reader.Rollback()
				if d.IntN(3) == 0 {
					must(t, store.Close())
					store = open(t, dir, options)
				}
				must(t, store.Check(t.Context()))
			}
			d.compare(t, read(t, store))
		})
	}
}

// driver makes each write to both the store and the model.
type driver struct {
	*rand.Rand
	*model
	t     *testing.T
	tx    *storage.Tx
	batch int
}

func (d *driver) transact(store *storage.Store) {
	var err error
	d.tx, err = store.Write(d.t.Context())
	must(d.t, err)
	if d.IntN(2) == 0 {
		d.tx.StagePast(d.Int64N(int64(d.batch) * 20))
	}
	start := d.clone()
	steps := []func() error{
		d.createNodes, d.createRels, d.createRels, d.fillProperty, d.setProperties, d.relabel,
		d.deleteRels, d.deleteRelsAtOnce, d.deleteNodes, d.toggleIndex, d.toggleIndex, d.setTogether, d.writePrivate,
		d.scatterKeys, d.scatterKeys,
	}
	for range 1 + d.IntN(8) {
		frozen, saved := d.tx.Freeze(), d.clone()
		err := steps[d.IntN(len(steps))]()
		if refused := errors.Is(err, diag.Unique); refused != d.breaksUniqueness() || err != nil && !refused {
			d.t.Fatalf("got error %v, while the model breaks uniqueness: %v", err, d.breaksUniqueness())
		}
		if err != nil || d.IntN(10) == 0 {
			d.tx.Restore(frozen)
			d.model = saved
		}
	}
	d.compare(d.t, d.tx)
	if d.IntN(8) == 0 {
		d.tx.Rollback()
		d.model = start
	} else {
		must(d.t, d.tx.Commit())
	}
}

// some is a count that is as often tiny as it is large.
func (d *driver) some() int { return 1 + d.IntN([]int{2, min(d.batch, 50), d.batch}[d.IntN(3)]) }

// pick draws nodes, with repeats, and favours a few so that hubs and parallel edges arise.
func (d *driver) pick(count int) (picked []storage.NodeID) {
	nodes := slices.Sorted(maps.Keys(d.labels))
	for i := 0; i < count && len(nodes) > 0; i++ {
		picked = append(picked, nodes[d.IntN([]int{min(len(nodes), 3), len(nodes), len(nodes)}[d.IntN(3)])])
	}
	return picked
}

// values returns a source of values, either of one kind or of all.
func (d *driver) values() func() value.Value {
	sources := []func() value.Value{
		func() value.Value { return value.Int(d.Int64N(20) - 3) },
		func() value.Value { return value.Int(int64(d.Uint64())) },
		func() value.Value { return value.String(strconv.Itoa(d.Int())[:d.IntN(12)]) },
		func() value.Value { return value.Float([]float64{1, -2.5, math.NaN(), d.Float64()}[d.IntN(4)]) },
		func() value.Value { return value.Bool(d.IntN(2) == 0) },
		func() value.Value { return value.Null },
		func() value.Value {
			return value.List([]value.Value{value.Int(d.Int64N(5)), value.Int(d.Int64N(5)), value.String("é")}[:d.IntN(4)])
		},
		d.perhapsLarge,
	}
	if kind := d.IntN(len(sources) + 3); kind < len(sources) {
		return sources[kind]
	}
	return func() value.Value { return sources[d.IntN(len(sources))]() }
}

// perhapsLarge is now and then a text or a list of about the size from which a value is kept apart.
func (d *driver) perhapsLarge() value.Value {
	switch d.IntN(4 + d.batch/20) {
	case 0:
		return value.String(strings.Repeat(strconv.Itoa(d.IntN(3)), []int{254, 510, 30_000}[d.IntN(3)]+d.IntN(4)))
	case 1:
		return value.List(slices.Repeat([]value.Value{value.Float(d.Float64())}, 25+d.IntN(100)))
	default:
		return value.Null
	}
}

// key is mostly one that indexes use.
func (d *driver) key() storage.KeyID {
	return storage.KeyID(d.IntN([]int{vocabulary, vocabulary, keyCount}[d.IntN(3)]))
}

// scatterKeys sets many keys on a few nodes and relationships, so that some keys are rare, and some go out of use.
func (d *driver) scatterKeys() error {
	next, nodes, rels := d.values(), d.pick(3), d.pickRels()
	for key := range storage.KeyID(keyCount) {
		if len(nodes) > 0 {
			node := nodes[d.IntN(len(nodes))]
			d.nodeProps[property{node, key}] = next()
			if _, err := d.tx.SetNodeProperty(node, key, d.nodeProps[property{node, key}]); err != nil {
				return err
			}
		}
		if len(rels) > 0 {
			r := rels[d.IntN(min(3, len(rels)))]
			d.relProps[property{r.ID, key}] = next()
			if _, err := d.tx.SetRelProperty(r, key, d.relProps[property{r.ID, key}]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *driver) createNodes() error {
	labels := []storage.LabelID{0, 1, 2}[d.IntN(2) : 1+d.IntN(3)]
	count := d.some() + d.batch/2
	first, err := d.tx.CreateNodes(d.t.Context(), count, labels)
	_, singleErr := d.tx.CreateNode(labels)
	for i := range uint32(count + 1) {
		d.labels[first+i] = labels
	}
	return cmp.Or(err, singleErr)
}

func (d *driver) createRels() error {
	count := d.some()
	batch := storage.RelBatch{Sources: d.pick(count), Targets: d.pick(count), Type: storage.TypeID(d.IntN(vocabulary))}
	if d.IntN(2) == 0 {
		for i, source := range batch.Sources {
			r, err := d.tx.CreateRel(source, batch.Targets[i], batch.Type)
			must(d.t, err)
			d.rels[r] = true
		}
		return nil
	}
	key, next, first := d.key(), d.values(), d.tx.RelsCreated()
	other := (key + 1) % vocabulary
	var rows []int
	var values []value.Value
	for row := range batch.Sources {
		rows, values = append(rows, row), append(values, next())
		batch.Types = append(batch.Types, storage.TypeID(d.IntN(int(batch.Type)+1)))
	}
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(batch.Sources[a], batch.Sources[b]), cmp.Compare(batch.Targets[a], batch.Targets[b]))
	})
	at := func(row int) value.Value { return values[row] }
	batch.Properties = []storage.RelColumn{{Key: key, At: at}, {Key: other, At: at}}
	err := d.tx.CreateRels(d.t.Context(), batch)
	for i, row := range rows {
		r, found := d.tx.FindRel(first+int64(i), batch.Sources[row], batch.Targets[row], batch.Types[row])
		if !found && err == nil || d.rels[r] {
			d.t.Fatalf("row %d of a batch became %v", row, r)
		}
		d.rels[r] = true
		d.relProps[property{r.ID, key}], d.relProps[property{r.ID, other}] = values[row], values[row]
	}
	return err
}

func (d *driver) fillProperty() error {
	nodes, key, next := slices.Compact(slices.Sorted(slices.Values(d.pick(4*d.some())))), d.key(), d.values()
	if d.IntN(2) == 0 {
		nodes = slices.Sorted(maps.Keys(d.labels))
	}
	differing := 0
	for _, node := range nodes {
		v := next()
		if !value.Identical(v, d.nodeProps[property{node, key}]) {
			differing++
		}
		d.nodeProps[property{node, key}] = v
	}
	changed, err := d.tx.SetNodeProperties(d.t.Context(), key, nodes, func(i int) value.Value { return d.nodeProps[property{nodes[i], key}] })
	if err == nil {
		same(d.t, "values changed", changed, differing)
	}
	return err
}

func (d *driver) pickRels() []storage.Rel {
	rels := slices.SortedFunc(maps.Keys(d.rels), func(a, b storage.Rel) int { return cmp.Compare(a.ID, b.ID) })
	d.Shuffle(len(rels), func(i, j int) { rels[i], rels[j] = rels[j], rels[i] })
	return rels[:min(d.some(), len(rels)/2)]
}

func (d *driver) setProperties() error {
	key, next := d.key(), d.values()
	for _, r := range d.pickRels() {
		d.relProps[property{r.ID, key}] = next()
		if _, err := d.tx.SetRelProperty(r, key, d.relProps[property{r.ID, key}]); err != nil {
			return err
		}
	}
	for _, node := range d.pick(d.some()) {
		d.nodeProps[property{node, key}] = next()
		if _, err := d.tx.SetNodeProperty(node, key, d.nodeProps[property{node, key}]); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) setTogether() error {
	return d.tx.WriteTogether(func() error {
		if err := d.setProperties(); err != nil {
			return err
		}
		return d.fillProperty()
	})
}

func (d *driver) relabel() error {
	for _, node := range d.pick(d.some()) {
		label, change := storage.LabelID(d.IntN(vocabulary)), d.tx.RemoveLabel
		labels := slices.DeleteFunc(slices.Clone(d.labels[node]), func(l storage.LabelID) bool { return l == label })
		if len(labels) == len(d.labels[node]) {
			labels, change = append(labels, label), d.tx.AddLabel
			slices.Sort(labels)
		}
		d.labels[node] = labels
		if _, err := change(node, label); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) deleteRel(r storage.Rel) {
	must(d.t, d.tx.DeleteRel(r))
	d.forgetRel(r)
}

func (d *driver) forgetRel(r storage.Rel) {
	same(d.t, "deleted relationship exists", d.tx.RelExists(r), false)
	delete(d.rels, r)
	for key := range storage.KeyID(keyCount) {
		delete(d.relProps, property{r.ID, key})
	}
}

func (d *driver) deleteRelsAtOnce() error {
	rels, before := append(d.pickRels(), d.pickRels()...), len(d.rels)
	if d.IntN(2) == 0 {
		rels = d.inIndexOrder(rels)
	}
	for _, r := range rels[:len(rels)/8*d.IntN(2)] {
		d.deleteRel(r)
	}
	alreadyGone := before - len(d.rels)
	deleted, err := d.tx.DeleteRels(d.t.Context(), rels)
	must(d.t, err)
	for _, r := range rels {
		d.forgetRel(r)
	}
	same(d.t, "deleted relationships", deleted, before-alreadyGone-len(d.rels))
	return nil
}

// inIndexOrder returns those of rels that the first index of relationships holds, in its order.
func (d *driver) inIndexOrder(rels []storage.Rel) (held []storage.Rel) {
	copies := map[storage.Rel]int{}
	for _, r := range rels {
		copies[r]++
	}
	for _, ix := range d.tx.Indexes() {
		if ix.OfRels && held == nil {
			for _, p := range d.postings(ix) {
				held = append(held, slices.Repeat([]storage.Rel{p.element}, copies[p.element])...)
			}
		}
	}
	return held
}

func (d *driver) deleteRels() error {
	for _, r := range d.pickRels() {
		d.deleteRel(r)
	}
	return nil
}

func (d *driver) deleteNodes() error {
	for _, node := range d.pick(d.some() / 2) {
		rels := d.tx.AppendRels(d.tx.AppendRels(nil, node, storage.Out, nil), node, storage.In, nil)
		if len(rels) > 0 && !errors.Is(d.tx.DeleteNode(node), diag.Constraint) {
			d.t.Fatal("a node with relationships was deleted")
		}
		for _, r := range rels {
			d.deleteRel(r)
		}
		must(d.t, d.tx.DeleteNode(node))
		delete(d.labels, node)
		for key := range storage.KeyID(keyCount) {
			delete(d.nodeProps, property{node, key})
		}
	}
	return nil
}

func (d *driver) toggleIndex() error {
	name := strconv.Itoa(d.IntN(12))
	if _, there := d.indexes[name]; there {
		delete(d.indexes, name)
		return d.tx.DropIndex(name)
	}
	ix := storage.Index{Name: name, OfRels: d.IntN(2) == 0, Keys: []storage.KeyID{d.key()}, Unique: name < "2"}
	if ix.OfRels {
		ix.Type = storage.TypeID(d.IntN(2))
	} else {
		ix.Label = []storage.LabelID{0, 2, storage.AnyLabel}[d.IntN(3)]
	}
	for len(ix.Keys) < vocabulary && d.IntN(3) == 0 {
		ix.Keys = append(ix.Keys, (ix.Keys[len(ix.Keys)-1]+1)%vocabulary)
	}
	ix.Elements = !ix.Unique && !ix.OfRels && len(ix.Keys) == 1 && d.IntN(2) == 0
	d.indexes[name] = ix
	return d.tx.CreateIndex(d.t.Context(), ix)
}

func (d *driver) writePrivate() error {
	array, next := d.tx.Array("private.array"), d.values()
	if d.IntN(4) == 0 {
		d.tx.DropTables("private.")
		clear(d.array)
		count := d.some()
		for i := range uint32(count) {
			d.array[i+7] = next()
		}
		must(d.t, array.Fill(d.t.Context(), 7, count, func(i int) value.Value { return d.array[uint32(i)+7] }))
	}
	for range d.some() {
		i := d.Uint32N(uint32(4 * d.batch))
		d.array[i] = next()
		array.Set(i, d.array[i])
	}
	return nil
}

func open(t testing.TB, dir string, options storage.Options) *storage.Store {
	t.Helper()
	store, err := storage.Open(dir, options)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func read(t testing.TB, store *storage.Store) *storage.Tx {
	t.Helper()
	tx, err := store.Read()
	must(t, err)
	t.Cleanup(tx.Rollback)
	return tx
}

func update(t testing.TB, store *storage.Store, write func(*storage.Tx)) {
	t.Helper()
	tx, err := store.Write(t.Context())
	must(t, err)
	defer tx.Rollback()
	write(tx)
	must(t, tx.Commit())
}
