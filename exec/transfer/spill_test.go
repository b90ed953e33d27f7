package transfer

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/storage"
)

// TestEveryBudgetGivesTheSameDatabase makes a random series of imports into two databases: one on the heap, and one in so
// little room that ids, rows, chunks and indexes all go to the disk.
func TestEveryBudgetGivesTheSameDatabase(t *testing.T) {
	for seed := range 5 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			files := &largeFiles{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), t: t, idStyle: seed, nodes: 3000}
			roomy, tight := storage.OpenMemory(), must(storage.Open(t.TempDir(), storage.Options{CacheBytes: 100 << 10}))
			defer func() { _ = tight.Close() }()
			for step := range 5 {
				o, paths := files.next()
				indexed := step == 2 && seed%2 == 0
				want := importAndDump(t, roomy, 0, indexed, o, paths)
				got := importAndDump(t, tight, 20<<10+files.Int64N(200<<10), indexed, o, paths)
				for i := range max(len(got), len(want)) {
					if i >= len(got) || i >= len(want) || got[i] != want[i] {
						t.Fatalf("step %d with %+v: got\n%q\nwant\n%q", step, o, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
					}
				}
			}
			if err := tight.Check(t.Context()); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// importAndDump returns the outcome of an import, and then all that the store holds, with its numbers.
func importAndDump(t *testing.T, store *storage.Store, budget int64, indexFirst bool, o input.Options, paths []string) []string {
	t.Helper()
	tx := must(store.Write(t.Context()))
	if indexFirst {
		serial, edge := []storage.KeyID{tx.MakeKey("serial")}, tx.MakeType(DefaultType)
		_ = tx.CreateIndex(t.Context(), storage.Index{Name: "serials", OfRels: true, Type: edge, Keys: serial, Unique: true})
		_ = tx.CreateIndex(t.Context(), storage.Index{Name: "tags", Label: storage.AnyLabel, Keys: []storage.KeyID{tx.MakeKey("tags")}, Elements: true})
		must(0, tx.CommitSoFar())
	}
	var room *spill.Room
	if budget > 0 {
		room = spill.New(tx.Dir(), budget, nil)
	}
	loaded, err := loadIn(t, room, tx, o, paths...)
	if room != nil {
		if !room.Spilled() {
			t.Error("nothing was spilled")
		}
		room.Close()
	}
	if err == nil {
		must(0, tx.Commit())
	}
	tx.Rollback()
	tx = must(store.Read())
	defer tx.Rollback()
	lines := []string{fmt.Sprintf("%v %+v", err, loaded), fmt.Sprint(tx.LabelNames(), tx.TypeNames(), tx.KeyNames())}
	for _, ix := range tx.Indexes() {
		lines = append(lines, fmt.Sprint(ix, tx.IndexSize(ix.Name)))
	}
	for _, node := range tx.AppendNodes(nil, 0, tx.NodeLimit(), nil) {
		lines = append(lines, fmt.Sprint(node, describeNode(tx, node), tx.AppendRels(nil, node, storage.In, nil)))
		for _, rel := range tx.AppendRels(nil, node, storage.Out, nil) {
			lines = append(lines, fmt.Sprint(rel, tx.RelProperties(rel.ID)))
		}
	}
	return lines
}

type largeFiles struct {
	*rand.Rand
	t                       *testing.T
	idStyle, nodes, serials int
}

func (f *largeFiles) id(node int) string {
	style := f.idStyle
	if style == 4 {
		style = node % 4
	}
	return []string{strconv.Itoa(node), "user " + strconv.Itoa(node), strconv.Itoa(node<<40 + 1<<50), strconv.Itoa(-node - 2)}[style]
}

func (f *largeFiles) next() (o input.Options, paths []string) {
	f.nodes += f.IntN(1500)
	o = input.Options{Merge: f.IntN(2) == 0, SkipBadRows: f.IntN(8) > 0, Label: DefaultLabel}
	if f.IntN(2) == 0 {
		paths = append(paths, f.nodeTable())
	}
	columns := f.IntN(32)
	if o.Merge && columns&2 != 0 && f.IntN(2) == 0 {
		o.MergeOn = []string{"day"}
	}
	for range 1 + f.IntN(3) {
		if f.IntN(4) == 0 && o.MergeOn == nil {
			columns = f.IntN(32)
		}
		paths = append(paths, f.edgeTable(columns))
	}
	if f.IntN(4) == 0 && o.MergeOn == nil {
		paths = append(paths, writeFile(f.t, "more.json", fmt.Sprintf(`{"nodes": [], "links": [{"source": %q, "target": "new", "path": [[1], null]}]}`, f.id(1))))
	}
	if f.idStyle == 0 && f.IntN(4) == 0 {
		o.Text = []string{"source"}
	}
	return o, paths
}

// table writes some rows, of which a few are bad. cells gives those of one.
func (f *largeFiles) table(name, header string, rows int, cells func(row int) []string) string {
	lines := []string{header}
	for row := range rows {
		if f.IntN(2000) == 0 && row > 1000 {
			lines = append(lines, ",1")
		}
		lines = append(lines, strings.Join(cells(row), ","))
	}
	return writeFile(f.t, name, strings.Join(lines, "\n")+"\n")
}

func (f *largeFiles) sometimes(oneIn int, cell string) string {
	if f.IntN(oneIn) > 0 {
		return ""
	}
	return cell
}

func (f *largeFiles) nodeTable() string {
	order := f.Perm(f.nodes)
	return f.table("nodes.csv", "id,name,tags,essay,:LABEL", f.nodes-100, func(row int) []string {
		if f.IntN(500) == 0 {
			row = f.IntN(f.nodes)
		}
		return []string{
			f.id(order[row]), "n" + strconv.Itoa(f.IntN(9)), f.sometimes(2, fmt.Sprintf(`"[%d, ""t%d""]"`, f.IntN(9), f.IntN(9))),
			f.sometimes(100, strings.Repeat("long ", 400+f.IntN(20))+"end"), f.sometimes(3, "Extra"),
		}
	})
}

// edgeTable has a column for each of five bits.
func (f *largeFiles) edgeTable(columns int) string {
	chosen := func(all ...string) (cells []string) {
		for i, cell := range all {
			if i < 2 || columns>>(i-2)&1 != 0 {
				cells = append(cells, cell)
			}
		}
		return cells
	}
	header, repeats := chosen("source", "target", "weight", "day", "_type", "serial", "Type"), f.IntN(4) == 0
	return f.table("edges.csv", strings.Join(header, ","), 3000+f.IntN(3000), func(row int) []string {
		f.serials++
		serial := f.serials
		if repeats && row%1000 == 999 {
			serial -= f.IntN(900)
		}
		source := f.IntN(f.nodes)
		return chosen(f.id(source), f.id(source^f.IntN(3)), f.sometimes(1+row/2000, []string{"1", "2.5"}[f.IntN(2)]),
			"2024-03-0"+strconv.Itoa(1+f.IntN(3)), f.sometimes(2, "KNOWS"), strconv.Itoa(serial), "Undirected")
	})
}

func TestGroupedRowsKeepTheirProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	file := []byte("source,target,sum,odd,at\n")
	for range groupRows {
		source, target := random.IntN(5000), random.IntN(5000)
		file = fmt.Appendf(file, "%d,%d,%d,%s,2024-03-04T05:06+0%d:00\n", source, target, source+target, []string{"", "yes"}[source%2], target%9)
	}
	path, tx := filepath.Join(t.TempDir(), "edges.csv"), emptyTx(t)
	must(0, os.WriteFile(path, file, 0o600))
	must(tryLoad(t, tx, input.Options{}, path))
	sum, odd, at := tx.MakeKey("sum"), tx.MakeKey("odd"), tx.MakeKey("at")
	for source := range tx.NodeLimit() { // which is also its id
		wrong := func(r storage.Rel) bool {
			return tx.RelProperty(r.ID, sum).Int() != int64(source+r.Target) || tx.RelProperty(r.ID, odd).IsNull() != (source%2 == 0) ||
				int(tx.RelProperty(r.ID, at).Moment().Zone.Offset) != int(r.Target%9)*3600
		}
		if slices.ContainsFunc(tx.AppendRels(nil, source, storage.Out, nil), wrong) {
			t.Fatalf("a relationship of node %d has another's properties", source)
		}
	}
}
