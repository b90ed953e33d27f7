package proctest

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/exec/community"
	"github.com/cgdb/cgdb/exec/community/column"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/memory"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// bridge is two triangles and the edge between them.
const (
	triangles = "0-1 1-2 0-2 3-4 4-5 3-5"
	bridge    = triangles + " 2-3"
)

// database calls procedures as the root package would, without the query language.
type database struct {
	t        testing.TB
	ctx      context.Context
	store    *storage.Store
	registry *proc.Registry
	manager  *community.Manager
	tx       *storage.Tx // the open transaction, if any
	progress func(stage string, done, total int64)
	memory   int64 // the budget of a graph

	wholeWeights bool // in shake's changes
}

type (
	config = map[string]any
	row    = map[string]value.Value
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openStore(t testing.TB, store *storage.Store) *database {
	t.Helper()
	db := &database{t: t, ctx: t.Context(), store: store, registry: &proc.Registry{}, progress: func(string, int64, int64) {}}
	db.manager = must(community.New(db.registry))
	t.Cleanup(func() { _ = store.Close() })
	return db
}

// open returns a database in memory that holds a graph, spelt as for [database.add].
func open(t testing.TB, graph string) *database {
	t.Helper()
	db := openStore(t, storage.OpenMemory())
	db.add(graph)
	return db
}

func (db *database) check(err error) {
	db.t.Helper()
	if err != nil {
		db.t.Fatal(err)
	}
}

// try runs work in the open transaction, or else in one of its own.
func (db *database) try(work func(tx *storage.Tx) error) error {
	if db.tx != nil {
		return work(db.tx)
	}
	db.tx = must(db.store.Write(db.t.Context()))
	defer func() {
		db.tx.Rollback()
		db.tx = nil
	}()
	db.manager.Begin(db.tx)
	if err := work(db.tx); err != nil {
		return err
	}
	job := memory.Default().Start(db.memory)
	defer job.End()
	if err := db.manager.BeforeCommit(memory.With(db.ctx, job), db.tx); err != nil {
		return err
	}
	return db.tx.Commit()
}

func (db *database) write(work func(tx *storage.Tx)) {
	db.t.Helper()
	db.check(db.try(func(tx *storage.Tx) error {
		work(tx)
		return nil
	}))
}

// add takes words such as "0-1" (a relationship from 0 to 1), "0-1:2.5" (with a weight) and "7" (a node).
// It makes every node up to the highest named, so a node's number is its name.
func (db *database) add(graph string) {
	db.t.Helper()
	db.check(db.tryAdd(graph))
}

func (db *database) tryAdd(graph string) error {
	return db.try(func(tx *storage.Tx) error {
		for _, word := range strings.Fields(graph) {
			ends, weight, weighted := strings.Cut(word, ":")
			source, target, isEdge := strings.Cut(ends, "-")
			u := makeNode(tx, source)
			if isEdge {
				r := must(tx.CreateRel(u, makeNode(tx, target), tx.MakeType("EDGE")))
				if w, err := strconv.ParseFloat(weight, 64); err == nil {
					must(tx.SetRelProperty(r, tx.MakeKey("weight"), value.Float(w)))
				} else if weighted {
					must(tx.SetRelProperty(r, tx.MakeKey("weight"), value.String(weight)))
				}
			}
		}
		return nil
	})
}

func makeNode(tx *storage.Tx, name string) storage.NodeID {
	node := storage.NodeID(must(strconv.Atoi(name)))
	for tx.NodeLimit() <= node {
		made := must(tx.CreateNode([]storage.LabelID{tx.MakeLabel("Node")}))
		must(tx.SetNodeProperty(made, tx.MakeKey("id"), value.Int(int64(made))))
	}
	return node
}

// remove takes the words of [database.add], and deletes one relationship or a node with all of its own.
func (db *database) remove(graph string) {
	db.t.Helper()
	db.write(func(tx *storage.Tx) {
		for _, word := range strings.Fields(graph) {
			source, target, isEdge := strings.Cut(word, "-")
			u := makeNode(tx, source)
			if isEdge {
				db.check(tx.DeleteRel(tx.AppendRelsBetween(nil, u, makeNode(tx, target), nil)[0]))
			} else {
				for _, r := range tx.AppendRels(tx.AppendRels(nil, u, storage.In, nil), u, storage.Out, nil) {
					db.check(tx.DeleteRel(r))
				}
				db.check(tx.DeleteNode(u))
			}
		}
	})
}

func (db *database) trySet(property string, label any, nodes ...storage.NodeID) error {
	return db.try(func(tx *storage.Tx) error {
		for _, node := range nodes {
			must(tx.SetNodeProperty(node, tx.MakeKey(property), valueOf(label)))
		}
		return nil
	})
}

func (db *database) set(property string, label any, nodes ...storage.NodeID) {
	db.t.Helper()
	db.check(db.trySet(property, label, nodes...))
}

func valueOf(v any) value.Value {
	switch v := v.(type) {
	case value.Value:
		return v
	case config:
		var fields []value.Field
		for key, item := range v {
			fields = append(fields, value.Field{Key: key, Value: valueOf(item)})
		}
		return value.Map(fields)
	}
	return column.Any(v)
}

func (db *database) tryCall(name string, args ...any) (rows []row, err error) {
	p, missing := db.registry.Find(name)
	if missing != nil {
		return nil, missing
	}
	call := &proc.Call{Progress: db.progress, Yield: func(values ...value.Value) error {
		if len(values) != len(p.Columns) {
			return fmt.Errorf("%s yields %d values for %d columns", name, len(values), len(p.Columns))
		}
		made := row{}
		for i, column := range p.Columns {
			made[column.Name] = values[i]
			if !column.Type.Accepts(values[i].Kind()) {
				return fmt.Errorf("%s yields %s as %s", name, values[i], column.Name)
			}
		}
		rows = append(rows, made)
		return nil
	}}
	for i, param := range p.Params {
		call.Args = append(call.Args, param.Default)
		if i < len(args) {
			call.Args[i] = valueOf(args[i])
		}
	}
	job := memory.Default().Start(db.memory)
	defer job.End()
	ctx := memory.With(db.ctx, job)
	if db.tx == nil && !p.Writes {
		call.Tx = must(db.store.Read())
		defer call.Tx.Rollback()
		err = p.Run(ctx, call)
		return rows, err
	}
	err = db.try(func(tx *storage.Tx) error {
		call.Tx = tx
		return p.Run(ctx, call)
	})
	return rows, err
}

func (db *database) call(name string, args ...any) []row {
	db.t.Helper()
	rows, err := db.tryCall(name, args...)
	db.check(err)
	return rows
}

// refuses checks that a call fails with a message that holds some text.
func (db *database) refuses(text, name string, args ...any) {
	db.t.Helper()
	_, err := db.tryCall(name, args...)
	db.failed(text, err)
}

func (db *database) failed(text string, err error) {
	db.t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		db.t.Fatalf("got the error %v, want one about %q", err, text)
	}
}

// expect compares some columns of rows with their spelling: values apart by spaces, and rows by semicolons.
func (db *database) expect(rows []row, columns, want string) {
	db.t.Helper()
	if got := spell(rows, columns); got != want {
		db.t.Fatalf("%s:\ngot  %s\nwant %s", columns, got, want)
	}
}

func spell(rows []row, columns string) string {
	lines := make([]string, len(rows))
	for i, r := range rows {
		for _, column := range strings.Fields(columns) {
			lines[i] += " " + strings.Trim(r[column].String(), "'")
		}
	}
	return strings.TrimSpace(strings.Join(lines, ";"))
}

// labelling is a label for each node that has one.
type labelling map[storage.NodeID]value.Value

func (db *database) labels(property string) labelling {
	labels := labelling{}
	db.write(func(tx *storage.Tx) {
		key, known := tx.Key(property)
		for node := storage.NodeID(0); known && node < tx.NodeLimit(); node++ {
			if label := tx.NodeProperty(node, key); !label.IsNull() {
				labels[node] = label
			}
		}
	})
	return labels
}

func streamed(rows []row) labelling {
	labels := labelling{}
	for _, r := range rows {
		labels[r["node"].Node()] = r["community"]
		if r["community"].IsNull() {
			labels[r["node"].Node()] = r["communities"]
		}
	}
	return labels
}

func (l labelling) equal(other labelling) bool { return maps.EqualFunc(l, other, value.Identical) }

// members lists each community's nodes, by id.
func (l labelling) members() map[int64][]uint32 {
	members := map[int64][]uint32{}
	for _, node := range slices.Sorted(maps.Keys(l)) {
		ids := []value.Value{l[node]}
		if l[node].Kind() == value.KindList {
			ids = l[node].List()
		}
		for _, id := range ids {
			members[id.Int()] = append(members[id.Int()], node)
		}
	}
	return members
}

func (l labelling) cover() cluster.Cover {
	return slices.SortedFunc(maps.Values(l.members()), slices.Compare)
}

// String spells the communities as "0 1 2|3 4 5".
func (l labelling) String() string {
	return strings.NewReplacer("] [", "|", "[", "", "]", "").Replace(fmt.Sprint(l.cover()))
}

// score works out, straight from the stored relationships among the labelled nodes, a partition's modularity and
// how many of its communities are disconnected.
func (db *database) score(labels labelling, directed bool) (modularity float64, disconnected int) {
	var total, inner float64
	out, in := map[int64]float64{}, map[int64]float64{}
	pieces := map[uint32]bool{}
	db.write(func(tx *storage.Tx) {
		sets := cluster.NewUnionFind(int(tx.NodeLimit()))
		for node, from := range labels {
			for _, r := range tx.AppendRels(nil, node, storage.Out, nil) {
				to, inside := labels[r.Target]
				if !inside {
					continue
				}
				weight := 1.0
				if key, known := tx.Key("weight"); known && !tx.RelProperty(r.ID, key).IsNull() {
					weight = tx.RelProperty(r.ID, key).Float()
				}
				total += weight
				out[from.Int()] += weight
				in[to.Int()] += weight
				if from.Int() == to.Int() {
					inner += weight
					sets.Union(node, r.Target)
				}
			}
		}
		for node := range labels {
			pieces[sets.Find(node)] = true
		}
	})
	modularity = inner / total
	communities := labels.members()
	for id := range communities {
		if directed {
			modularity -= out[id] / total * (in[id] / total)
		} else {
			modularity -= math.Pow((out[id]+in[id])/2/total, 2)
		}
	}
	return modularity, len(pieces) - len(communities)
}

// near compares a figure, in which null stands for NaN.
func (db *database) near(got value.Value, want float64) {
	db.t.Helper()
	if got.IsNull() != math.IsNaN(want) || math.Abs(got.Float()-want) > 1e-9 {
		db.t.Fatalf("got %s, want %v", got, want)
	}
}

// clique spells the complete graph on the nodes from first up to end.
func clique(first, end int) string {
	var text strings.Builder
	for u := first; u < end; u++ {
		for v := u + 1; v < end; v++ {
			fmt.Fprintf(&text, " %d-%d", u, v)
		}
	}
	return text.String()
}

// planted spells a graph of groups of consecutive nodes, with each node drawing partners inside and outside its own.
func planted(seed uint64, groups, size, inside, outside int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for v := range groups * size {
		for range inside {
			fmt.Fprintf(&text, " %d-%d", v, v/size*size+random.IntN(size))
		}
		for range outside {
			fmt.Fprintf(&text, " %d-%d", v, random.IntN(groups*size))
		}
	}
	return text.String()
}

func weighted(graph, weight string) string {
	return strings.Join(strings.Fields(graph), ":"+weight+" ") + ":" + weight
}
