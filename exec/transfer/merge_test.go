package transfer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/storage"
)

var merge = input.Options{Merge: true}

func mergeOn(columns ...string) input.Options { return input.Options{MergeOn: columns} }

func expectRelProperties(t *testing.T, tx *storage.Tx, want ...string) {
	t.Helper()
	var got []string
	for _, node := range tx.AppendNodes(nil, 0, tx.NodeLimit(), nil) {
		for _, rel := range tx.AppendRels(nil, node, storage.Out, nil) {
			got = append(got, tx.RelProperties(rel.ID).String())
		}
	}
	expectLines(t, got, want...)
}

func expectRefusal(t *testing.T, o input.Options, want string, paths ...string) {
	t.Helper()
	if _, err := tryLoad(t, emptyTx(t), o, paths...); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestMergeLeavesOlderParallelsAlone(t *testing.T) {
	const file = "source,target,n\na,b,1\na,b,2\n"
	tx := emptyTx(t)
	loadText(t, tx, plain, "a.csv", file)
	expectNoChange(t, tx, merge, writeFile(t, "a.csv", file))
	loaded := loadText(t, tx, merge, "a.csv", "source,target,n\na,b,3\n")
	expectLines(t, loaded.Notes,
		"1 row fits several stored relationships, and only the newest is updated; to keep them apart, name a column that differs in --merge-on")
	expectRelProperties(t, tx, "{n: 1}", "{n: 3}")
}

func TestMergeHeedsTheDirectionThatAFileStates(t *testing.T) {
	const graphML = `<graphml><graph edgedefault="%s"><edge source="2" target="1" %s/></graph></graphml>`
	const gexf = `<gexf><graph %s><edges><edge source="2" target="1" %s/></edges></graph></gexf>`
	for _, c := range []struct {
		name, text string
		created    int
	}{
		{"a.txt", "2 1\n", 1},
		{"a.graphml", fmt.Sprintf(graphML, "undirected", ""), 0},
		{"a.graphml", fmt.Sprintf(graphML, "undirected", `directed="true"`), 1},
		{"a.graphml", fmt.Sprintf(graphML, "directed", ""), 1},
		{"a.graphml", fmt.Sprintf(graphML, "directed", `directed="false"`), 0},
		{"a.gexf", fmt.Sprintf(gexf, "", ""), 0},
		{"a.gexf", fmt.Sprintf(gexf, "", `type="directed"`), 1},
		{"a.gexf", fmt.Sprintf(gexf, `defaultedgetype="directed"`, ""), 1},
		{"a.gml", "graph [ edge [ source 2 target 1 ] ]", 0},
		{"a.gml", "graph [ directed 0 edge [ source 2 target 1 ] ]", 0},
		{"a.gml", "graph [ directed 1 edge [ source 2 target 1 ] ]", 1},
		{"a.json", `{"edges": [{"source": 2, "target": 1}], "directed": false}`, 0},
		{"a.json", `{"edges": [{"source": 2, "target": 1}]}`, 1},
		{"a.net", "*Vertices 2\n*Arcs\n*Edges\n2 1\n", 0},
		{"a.net", "*Vertices 2\n*Arcs\n2 1\n*Edges\n", 1},
		{"a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n", 0},
		{"a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1\n", 1},
		{"a.graph", "4 1\n\n\n4\n3\n", 0},
		{"out.a", "% sym unweighted\n2 1\n", 0},
		{"out.a", "% asym unweighted\n2 1\n", 1},
		{"a.csv", ",y,x\ny,0,1\nx,1,0\n", 0},
		{"a.csv", "Source,Target,Type\n2,1,Undirected\n", 0},
		{"a.csv", "Source,Target,Type\n2,1,Directed\n", 1},
	} {
		tx, path := emptyTx(t), writeFile(t, c.name, c.text)
		loadText(t, tx, plain, "a.csv", "source,target\n1,2\n4,3\nx,y\n")
		before := tx.Freeze()
		if loaded := must(tryLoad(t, tx, plain, path)); loaded.StoredRepeats != 1-c.created {
			t.Errorf("a plain import of %q: %+v", c.text, loaded)
		}
		tx.Restore(before)
		if loaded := must(tryLoad(t, tx, merge, path)); loaded.Relationships != c.created || tx.RelProperties(0).String() != "{}" {
			t.Errorf("a merge of %q: %+v", c.text, loaded)
		}
	}
}

func TestOneDirectedRowMakesAFileDirected(t *testing.T) {
	file := "Source,Target,Type\n" + strings.Repeat("a,b,Undirected\n", 5000) + "b,a,Directed\n"
	if loaded := loadText(t, emptyTx(t), merge, "a.csv", file); loaded.Relationships != 2 {
		t.Errorf("%+v", loaded)
	}
}

// A large file is parsed in pieces and regrouped, and neither may change which row is the later.
func TestTheLastRowOfALargeFileWins(t *testing.T) {
	for _, direction := range []string{"Directed", "Undirected"} {
		var file strings.Builder
		file.WriteString("source,target,type,n\n")
		for row := range groupRows {
			fmt.Fprintf(&file, "%d,%d,%s,%d\n", 1-row%2, row%2, direction, row)
		}
		tx := emptyTx(t)
		loadText(t, tx, merge, "a.csv", file.String())
		want := []string{fmt.Sprintf("{n: %d}", groupRows-1), fmt.Sprintf("{n: %d}", groupRows-2)}
		if direction == "Undirected" {
			want = want[:1]
		}
		expectRelProperties(t, tx, want...)
	}
}

func TestMergeOnNamesAColumnAsOtherFlagsDo(t *testing.T) {
	const table = "From,To,Seq No,Amount\na,b,1,5\na,b,2,6\n"
	const gml = "graph [ edge [ source 1 target 2 value 1 ] edge [ source 1 target 2 value 2 ] ]"
	for _, c := range []struct {
		name, text string
		options    input.Options
		created    int
	}{
		{"a.csv", table, mergeOn("Seq No"), 2},
		{"a.csv", table, mergeOn("3"), 2},
		{"a.csv", table, mergeOn("From", "To", " amount"), 2},
		{"a.csv", table, mergeOn("source", "2"), 1},
		{"a.csv", table, input.Options{MergeOn: []string{"Amount"}, Weight: "4"}, 2},
		{"a.csv", "source,target,at,n\na,b,,1\na,b,,2\n", mergeOn("at"), 1},
		{"a.csv", "source,target,at\n", mergeOn("at"), 0},
		{"a.txt", "a b {'n': 1}\na b {'n': 2}\n", mergeOn("n"), 2},
		{"a.gml", gml, mergeOn("Value"), 2},
		{"a.gml", gml, input.Options{MergeOn: []string{"value"}, Weight: "value"}, 2},
	} {
		if loaded, err := tryLoad(t, emptyTx(t), c.options, writeFile(t, c.name, c.text)); err != nil || loaded.Relationships != c.created {
			t.Errorf("%q on %v: got %+v and error %v", c.text, c.options.MergeOn, loaded, err)
		}
	}
	path := writeFile(t, "a.csv", table)
	expectRefusal(t, mergeOn("amont"), "did you mean amount?", path)
	expectRefusal(t, mergeOn("colour"), "the columns are seq no, amount", path)
	expectRefusal(t, mergeOn("amount"), "b.csv: --merge-on names", path, writeFile(t, "b.csv", "from,to\na,b\n"))
	expectRefusal(t, mergeOn("mail"), "nodes are matched by their ids", writeFile(t, "n.csv", "id,mail\n1,a\n"))
}

func TestMergeOnFollowsTheStoredType(t *testing.T) {
	texts, numbers := writeFile(t, "a.csv", "source,target,ref\na,b,007\na,b,8\n"), writeFile(t, "b.csv", "source,target,ref\na,b,8\n")
	tx := emptyTx(t)
	must(tryLoad(t, tx, mergeOn("ref"), texts, numbers))
	expectNoChange(t, tx, mergeOn("ref"), numbers)
	expectRelProperties(t, tx, "{ref: '007'}", "{ref: '8'}")
	expectRefusal(t, mergeOn("ref"), "--text ref", numbers, texts)

	tx = emptyTx(t)
	must(tryLoad(t, tx, plain, numbers))
	must(tryLoad(t, tx, input.Options{MergeOn: []string{"ref"}, Text: []string{"ref"}}, texts))
	expectRelProperties(t, tx, "{ref: '8'}", "{ref: '007'}")
}

func TestMergeOnATime(t *testing.T) {
	const first = "source,target,at,n\na,b,2024-03-01 00:00:00,1\na,b,2024-03-01 10:00:00,2\n"
	tx := emptyTx(t)
	loadText(t, tx, input.Options{Text: []string{"at"}}, "a.csv", first)
	loadText(t, tx, input.Options{MergeOn: []string{"at"}, Times: []string{"at"}}, "a.csv", "source,target,at,n\na,b,2024-03-01T10:00:00.000,3\n")
	loadText(t, tx, mergeOn("at"), "a.csv", "source,target,at,n\na,b,2024-03-01,4\na,b,2024-03-02,5\n")
	var got []string
	for _, rel := range tx.AppendRels(nil, 0, storage.Out, nil) {
		got = append(got, tx.RelProperty(rel.ID, tx.MakeKey("at")).Plain()+" "+tx.RelProperty(rel.ID, tx.MakeKey("n")).Plain())
	}
	expectLines(t, got, "2024-03-01T00:00 4", "2024-03-01T10:00 3", "2024-03-02T00:00 5")
}

func TestMergeRefusesNodesThatItCouldNotFindAgain(t *testing.T) {
	expectRefusal(t, merge, "has no id", writeFile(t, "a.json", `{"nodes": [{"id": "cgdb:0"}]}`))
	expectRefusal(t, merge, "has no label", writeFile(t, "a.json", `{"nodes": [{"id": 1, "_labels": []}]}`))
}

func TestMergeTellsUpdatesOfNodesFromLinks(t *testing.T) {
	tx := emptyTx(t)
	loadText(t, tx, merge, "a.csv", "id,level,city\n1,1,Oslo\n1,2,\n")
	expectNodes(t, tx, "(:Node{city: 'Oslo', id: 1, level: 2})")
	expectRefusal(t, merge, "--source userId --target Id", writeFile(t, "a.csv", "userId,Id\n1,5\n2,5\n"))
	expectRefusal(t, merge, "--id id", writeFile(t, "a.csv", "id,friend\nann,bob\nann,raj\nbob,ann\n"))
}

func TestANewLabelUpdatesANode(t *testing.T) {
	tx, path := emptyTx(t), writeFile(t, "n.csv", ":ID,:LABEL\n1,Frozen\n1,Old\n")
	loadText(t, tx, plain, "a.txt", "1 2\n")
	if loaded := must(tryLoad(t, tx, merge, path)); loaded.UpdatedNodes != 1 {
		t.Errorf("%+v", loaded)
	}
	expectNodes(t, tx, "(:Frozen:Node:Old{id: 1})", "(:Node{id: 2})")
	expectNoChange(t, tx, merge, path)
}

func TestPublishedFilesMergeOnlyOnce(t *testing.T) {
	dir := filepath.Join(os.Getenv("CGDB_SHARED"), "formats")
	expected, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skip("CGDB_SHARED does not name the shared data")
	}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		tx, path := emptyTx(t), filepath.Join(dir, strings.Fields(line)[0])
		must(tryLoad(t, tx, merge, path))
		expectNoChange(t, tx, merge, path)
	}
}

func TestMergeKeepsIndexesAndConstraints(t *testing.T) {
	store := storage.OpenMemory()
	defer store.Close()
	tx := must(store.Write(t.Context()))
	defer func() { tx.Rollback() }()
	loadText(t, tx, plain, "a.csv", "source,target,day,seat\na,b,1,1\nb,c,1,2\n")
	loadText(t, tx, plain, "n.csv", "id,day,seat\na,1,1\nb,2,1\n")
	keys := []storage.KeyID{tx.MakeKey("day"), tx.MakeKey("seat")}
	for _, index := range []storage.Index{
		{Name: "seat", OfRels: true, Type: tx.MakeType("EDGE"), Keys: keys[1:]},
		{Name: "both", OfRels: true, Type: tx.MakeType("EDGE"), Keys: keys, Unique: true},
		{Name: "nodes", Label: tx.MakeLabel("Node"), Keys: keys, Unique: true},
	} {
		if err := tx.CreateIndex(t.Context(), index); err != nil {
			t.Fatal(err)
		}
	}
	// Only the values that stand at the end must be unique.
	loadText(t, tx, merge, "a.csv", "source,target,day,seat\nc,a,1,1\na,b,1,2\nb,c,2,3\n")
	loadText(t, tx, merge, "n.csv", "id,day,seat\na,2,2\n")
	if err := errors.Join(tx.Commit(), store.Check(t.Context())); err != nil {
		t.Fatal(err)
	}
	tx = must(store.Write(t.Context()))
	if _, err := tryLoad(t, tx, merge, writeFile(t, "a.csv", "source,target,seat\na,b,1\n")); !errors.Is(err, diag.Unique) {
		t.Errorf("got %v", err)
	}
}

func TestMergeKeysMatchAsPeopleWould(t *testing.T) {
	const header = "source,target,at\n"
	asText := input.Options{MergeOn: []string{"at"}, Text: []string{"at"}}
	for _, c := range []struct {
		stored, daily string
		options       input.Options
		created       int
	}{
		{"Source,Target,At\na,b,2024-03-04T10:00Z\n", "Source,Target,At,note\na,b,2024-03-04T10:00Z,x\n", mergeOn("At"), 0},
		{header + "a,b,2024-03-04 10:00:00\n", header + "a,b,2024-03-04 10:00:00\na,b,pending\n", asText, 1},
		{header + "a,b,03/04/2024\na,b,13/04/2024\n", header + "a,b,03/04/2024\na,b,13/04/2024\na,b,pending\n", asText, 1},
		{header + "a,b,1 days 02:00:00\na,b,00:05:00\n", header + "a,b,1 days 02:00:00\na,b,00:05:00\na,b,pending\n", asText, 1},
		{header + "a,b,2024-01-01T10:00+01:00\n", header + "a,b,2024-01-01T09:00Z\na,b,2024-01-01T10:00+01:00[Europe/Paris]\n", mergeOn("at"), 0},
		{header + "a,b,2024-01-01T10:00+01:00\n", header + "a,b,2024-01-01T10:00Z\n", mergeOn("at"), 1},
		{header + "a,b,P1D\n", header + "a,b,24:00:00\n", mergeOn("at"), 0},
		{header + "a,b,P1Y\na,b,X\n", header + "a,b,P12M\na,b,X\n", asText, 1},
	} {
		tx := emptyTx(t)
		loadText(t, tx, plain, "a.csv", c.stored)
		if loaded := loadText(t, tx, c.options, "b.csv", c.daily); loaded.Relationships != c.created {
			t.Errorf("%q, then %q: created %d, want %d", c.stored, c.daily, loaded.Relationships, c.created)
		}
		expectNoChange(t, tx, c.options, writeFile(t, "b.csv", c.daily))
	}
	for cells, hint := range map[[2]string]string{
		{"2024-04-03", "03/04/2024"}: "--date-order", {"1.50", "1.50"}: "spelt otherwise", {"2024-03-04", "20240304"}: "spelt otherwise",
	} {
		tx := emptyTx(t)
		loadText(t, tx, plain, "a.csv", header+"a,b,"+cells[0]+"\n")
		expectStop(t, tx, asText, hint, writeFile(t, "b.csv", header+"a,b,"+cells[1]+"\na,b,pending\n"))
	}
}

func TestMergeKeysOfSeveralFilesShareAName(t *testing.T) {
	first, second := writeFile(t, "a.csv", "source,target,at\na,b,1\n"), writeFile(t, "b.csv", "source,target,At,note\na,b,1,x\n")
	tx := emptyTx(t)
	must(tryLoad(t, tx, mergeOn("at"), first, second))
	expectRelProperties(t, tx, "{at: 1, note: 'x'}")
	loaded := loadText(t, tx, mergeOn("when"), "c.csv", "source,target,when\na,b,1\n")
	if notes := strings.Join(loaded.Notes, "\n"); !strings.Contains(notes, "no stored relationship of this type has when") {
		t.Errorf("got the notes %q", notes)
	}
}
