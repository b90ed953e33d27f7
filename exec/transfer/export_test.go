package transfer

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/internal/value/valuetest"
	"github.com/cgdb/cgdb/storage"
)

func exportTo(t *testing.T, tx *storage.Tx, s Selection, path string) {
	t.Helper()
	must(must(graphio.NewDestination(path, graphio.WriteOptions{})).Write(t.Context(), must(Extract(t.Context(), tx, s))))
}

var awkward = []string{
	"2024-03-31", "03/04/2024", "P1D", "12:30", "7", "007", "-5", "1.5", "1,234", "true", "NA", "null", "NaN", "[1]", "{}", "=1+1", "'=A1", "@ann", "@SUM(A1)", "#tag", "# a", "% b", "a,b", "a;b",
	"a\tb", "a\nb", "a\r\nb", " a ", `"`, `a"b`, `\`, "<&>", "]]>", "é", "e\u0301", "名", "😀", "\u00a0", "\uFEFFa", "cgdb:0", "```",
	"id", "Id", "source", "target", "from", "to", "src", "key", "label", "type", "Type", "Name", "Weight", "_labels", "_type", ":LABEL", "a:int", "property:x", "a:string", "a:date[]", "a:",
}

// palette is what the graphs for one format are drawn from.
type palette struct {
	text   *rapid.Generator[string]
	values func(t *rapid.T, name string) *rapid.Generator[value.Value]
}

var (
	integers = rapid.Map(rapid.Int64(), value.Int)
	floats   = rapid.Map(rapid.Float64(), value.Float)
	booleans = rapid.Map(rapid.Bool(), value.Bool)
)

func lists(items *rapid.Generator[value.Value]) *rapid.Generator[value.Value] {
	return rapid.Map(rapid.SliceOfN(items, 0, 3), value.List)
}

// timesOfEachKind draws from the samples of each kind of time. Parquet holds only one zone in a column.
func timesOfEachKind(oneZone bool) (generators []*rapid.Generator[value.Value]) {
	for kind := range value.Kinds() {
		if !kind.IsTemporal() {
			continue
		}
		samples := valuetest.All(func(k value.Kind) bool { return k == kind })
		if oneZone && kind == value.KindDateTime {
			samples = []value.Value{
				must(value.ParseTemporal(kind, "2024-10-27T02:30+01:00[Europe/Paris]")),
				must(value.ParseTemporal(kind, "2024-10-27T02:30:00.5+02:00[Europe/Paris]")),
			}
		}
		generators = append(generators, rapid.SampledFrom(samples))
	}
	days := []value.Value{must(value.ParseTemporal(value.KindDuration, "P3DT4H")), must(value.ParseTemporal(value.KindDuration, "P-1DT-0.5S"))}
	return append(generators, rapid.SampledFrom(days), rapid.Just(must(value.ParseTemporal(value.KindDateTime, "2024-03-31T10:00+05:30"))))
}

// anything is every graph that can be stored, unless a property has both times and text.
func anything() palette {
	text := rapid.OneOf(rapid.SampledFrom(awkward), rapid.String())
	odd := rapid.Map(rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 1, 1e20, 1e21}), value.Float)
	scalars := rapid.OneOf(integers, floats, odd, booleans, rapid.Map(text, value.String), rapid.Just(value.Null))
	all := rapid.OneOf(scalars, lists(rapid.OneOf(scalars, lists(scalars))))
	times := rapid.OneOf(append(timesOfEachKind(false), integers)...)
	return palette{text, func(t *rapid.T, name string) *rapid.Generator[value.Value] {
		if name != "id" && rapid.IntRange(0, 3).Draw(t, "timed") == 0 {
			return rapid.OneOf(times, lists(rapid.OneOf(times, lists(times))))
		}
		return all
	}}
}

// typedColumns is what all the other formats hold: one type a property, and text without control characters.
func typedColumns(oneZone bool) palette {
	text := rapid.SampledFrom(awkward)
	strings := rapid.Map(text, value.String)
	types := []*rapid.Generator[value.Value]{integers, floats, booleans, strings, lists(integers), lists(strings)}
	for _, times := range timesOfEachKind(oneZone) {
		types = append(types, times, lists(times))
	}
	return palette{text, func(t *rapid.T, name string) *rapid.Generator[value.Value] {
		if name == "id" {
			return strings
		}
		return rapid.SampledFrom(types).Draw(t, "type")
	}}
}

func drawGraph(t *rapid.T, tx *storage.Tx, p palette) {
	names := rapid.OneOf(p.text.Filter(func(s string) bool { return s != "" }), rapid.SampledFrom([]string{"Node", "EDGE"}))
	nodes := rapid.IntRange(0, 5).Draw(t, "nodes")
	for range nodes {
		var labels []storage.LabelID
		for _, name := range rapid.SliceOfN(names, 0, 2).Draw(t, "labels") {
			labels = append(labels, tx.MakeLabel(name))
		}
		must(tx.CreateNode(labels))
	}
	var rels []storage.Rel
	for range rapid.IntRange(0, 2*nodes).Draw(t, "relationships") {
		end := rapid.Uint32Range(0, uint32(nodes-1))
		rels = append(rels, must(tx.CreateRel(end.Draw(t, "source"), end.Draw(t, "target"), tx.MakeType(names.Draw(t, "type")))))
	}
	keys := rapid.SliceOfNDistinct(rapid.OneOf(p.text, rapid.Just("id")), 0, 4, rapid.ID).Draw(t, "keys")
	for _, name := range keys {
		values := rapid.OneOf(p.values(t, name), rapid.Just(value.Null))
		for node := range storage.NodeID(nodes) {
			must(tx.SetNodeProperty(node, tx.MakeKey(name), values.Draw(t, "value")))
		}
		for _, rel := range rels {
			must(tx.SetRelProperty(rel, tx.MakeKey(name), values.Draw(t, "value")))
		}
	}
}

func TestExportThenImportGivesTheSameGraph(t *testing.T) {
	formats := map[string]palette{
		"json":    anything(),
		"graphml": typedColumns(false), "gexf": typedColumns(false), "csv": typedColumns(false), "parquet": typedColumns(true),
	}
	for extension, p := range formats {
		t.Run(extension, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "graph."+extension)
			rapid.Check(t, func(rt *rapid.T) {
				original, copied := emptyTx(t), emptyTx(t)
				drawGraph(rt, original, p)
				exportTo(t, original, Selection{}, path)
				must(tryLoad(t, copied, plain, path))
				wantNodes, wantRels := describe(original)
				nodes, rels := describe(copied)
				slices.Sort(wantNodes)
				slices.Sort(nodes)
				expectLines(rt, append(nodes, rels...), append(wantNodes, wantRels...)...)
			})
		})
	}
}

// twoGroups is two pairs joined by two relationships. Node 2 is in both clubs.
func twoGroups(t *testing.T) *storage.Tx {
	t.Helper()
	tx := emptyTx(t)
	loadText(t, tx, plain, "e.txt", "1 2 5\n3 4 1\n2 3 0.5\n4 1 2\n")
	loadText(t, tx, plain, "n.csv", "id,group,clubs\n1,a,[0]\n2,a,\"[0, 1]\"\n3,b,[1]\n4,b,[]\n")
	return tx
}

func TestExportedText(t *testing.T) {
	for _, c := range []struct {
		selection        Selection
		name, file, want string
	}{
		{Selection{By: "group", Community: "b"}, "g.csv", "g.edges.csv", "Source,Target,Type,Weight\n3,4,Directed,1.0\n"},
		{Selection{By: "clubs", Community: "1"}, "g.csv", "g.nodes.csv", "Id,clubs,group\n2,\"[0, 1]\",a\n3,[1],b\n"},
		{Selection{By: "group", Communities: true}, "g.csv", "g.edges.csv", "Source,Target,Type,Weight,edges\na,b,Undirected,2.5,2\n"},
		{Selection{By: "clubs", Communities: true}, "g.csv", "g.nodes.csv", "Id,size,internalEdges,internalWeight\n0,2,1,5.0\n1,2,1,0.5\n"},
		{Selection{By: "group", Community: "b"}, "g.dot", "g.dot",
			"digraph {\n  3 [\"clubs\"=\"[1]\", \"group\"=\"b\"];\n  4 [\"clubs\"=\"[]\", \"group\"=\"b\"];\n  3 -> 4 [\"weight\"=\"1.0\"];\n}\n"},
	} {
		dir := t.TempDir()
		exportTo(t, twoGroups(t), c.selection, filepath.Join(dir, c.name))
		if got := string(must(os.ReadFile(filepath.Join(dir, c.file)))); got != c.want {
			t.Errorf("%+v: %s is\n%s\nwant\n%s", c.selection, c.file, got, c.want)
		}
	}
}

func TestBadSelections(t *testing.T) {
	for _, s := range []Selection{{Community: "a"}, {By: "grop", Communities: true}, {By: "group", Community: "c"}, {By: "group", Community: "a", Communities: true}} {
		if _, err := Extract(t.Context(), twoGroups(t), s); !errors.Is(err, diag.Argument) {
			t.Errorf("%+v: got %v", s, err)
		}
	}
}

func TestFormulasAreGuardedUnlessRaw(t *testing.T) {
	tx := emptyTx(t)
	loadText(t, tx, plain, "e.csv", "source,target,=note\n@ann,-5,=1+1\n")
	for raw, want := range map[bool]string{false: "Type,'=note\n@ann,-5,Directed,'=1+1\n", true: "Type,=note\n@ann,-5,Directed,=1+1\n"} {
		var out strings.Builder
		to := must(graphio.NewDestination("-", graphio.WriteOptions{Format: "csv", Raw: raw, Stdout: &out}))
		must(to.Write(t.Context(), must(Extract(t.Context(), tx, Selection{}))))
		if out.String() != "Source,Target,"+want {
			t.Errorf("raw %t: got %q", raw, out.String())
		}
	}
}

func TestCompressedExportsReadBack(t *testing.T) {
	for _, name := range []string{"g.json.gz", "g.csv.zst", "g.parquet.gz"} {
		path, original, copied := filepath.Join(t.TempDir(), name), twoGroups(t), emptyTx(t)
		exportTo(t, original, Selection{}, path)
		must(tryLoad(t, copied, plain, path))
		_, want := describe(original)
		_, got := describe(copied)
		expectLines(t, got, want...)
	}
}

func TestFailedExportLeavesTheOldFile(t *testing.T) {
	path, failure := writeFile(t, "g.json", "old"), errors.New("damaged")
	to := must(graphio.NewDestination(path, graphio.WriteOptions{Verify: func() error { return failure }}))
	_, err := to.Write(t.Context(), must(Extract(t.Context(), twoGroups(t), Selection{})))
	if !errors.Is(err, failure) || string(must(os.ReadFile(path))) != "old" || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Errorf("got %v, and files %v", err, must(os.ReadDir(filepath.Dir(path))))
	}
}
