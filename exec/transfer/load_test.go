package transfer

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

var plain input.Options

func TestIDsAreTypedBySpellingAndNumberedInOrder(t *testing.T) {
	tx := emptyTx(t)
	loadText(t, tx, plain, "a.csv", "007,7\n9007199254740993,9007199254740992\n-5,-0\n134217728,134217727\n")
	expectNodes(t, tx, "(:Node{id: '-0'})", "(:Node{id: '007'})", "(:Node{id: -5})", "(:Node{id: 7})", "(:Node{id: 134217727})",
		"(:Node{id: 134217728})", "(:Node{id: 9007199254740992})", "(:Node{id: 9007199254740993})")
}

func TestRowOrderLeavesNoTrace(t *testing.T) {
	var rows []string
	for i := range 12 {
		rows = append(rows, fmt.Sprintf("a-long-shared-start-%[1]d a-long-shared-start-%[2]d\n%[1]d %[2]d\n", i, (i+1)%12))
	}
	random := rand.New(rand.NewPCG(1, 2))
	var want []string
	for range 30 {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		tx := emptyTx(t)
		loadText(t, tx, input.Options{NoHeader: true}, "a.txt", strings.Join(rows, ""))
		nodes, _ := describe(tx)
		if want == nil {
			want = nodes
		}
		expectNodes(t, tx, want...)
	}
}

func TestLaterImportsFindNodes(t *testing.T) {
	tx := emptyTx(t)
	first := loadText(t, tx, plain, "a.txt", "ann raj\nann raj\nraj ann\nli li\n")
	if first.Nodes != 3 || first.Relationships != 4 || first.Loops != 1 || first.Repeats != 1 {
		t.Errorf("first import: %+v", first)
	}
	second := loadText(t, tx, plain, "a.txt", "raj ann\nraj bo\n")
	if second.Nodes != 1 || second.ExistingNodes != 2 || second.Repeats != 1 {
		t.Errorf("second import: %+v", second)
	}
	expectLines(t, first.Notes)
	expectLines(t, second.Notes, "1 row repeats the ends and type of a stored relationship; --merge or --merge-on would update it rather than add another")
	if other := loadText(t, tx, input.Options{Type: "KNOWS"}, "a.txt", "raj ann\n"); other.Repeats != 0 {
		t.Errorf("a relationship of another type is no repeat: %+v", other)
	}
	loadText(t, tx, plain, "n.csv", "id,truth,age\nraj,1,40\nann,2,\n")
	loadText(t, tx, plain, "n.csv", "id,truth,age\nraj,3,\n")
	expectNodes(t, tx, "(:Node{id: 'ann', truth: 2})", "(:Node{id: 'li'})", "(:Node{age: 40, id: 'raj', truth: 3})", "(:Node{id: 'bo'})")

	node := must(tx.CreateNode([]storage.LabelID{tx.MakeLabel("Node")}))
	if _, err := tx.SetNodeProperty(node, tx.MakeKey("id"), value.String("ann")); !errors.Is(err, diag.Unique) {
		t.Errorf("the ids are not constrained: %v", err)
	}
}

func TestLabelsKeepIDsApart(t *testing.T) {
	want := []string{"(:Account{id: 7})", "(:Device{id: 7})"}
	tx := emptyTx(t)
	for range 2 {
		if loaded := loadText(t, tx, input.Options{SourceLabel: "Account", TargetLabel: "Device"}, "a.txt", "7 7\n"); loaded.Loops != 0 {
			t.Errorf("%+v", loaded)
		}
	}
	loadText(t, tx, plain, "a.csv", ":START_ID(Account),:END_ID(Device),:TYPE\n7,7,USES\n")
	expectNodes(t, tx, want...)
	loadText(t, tx, plain, "n.csv", ":ID(Account),:LABEL\n7,Frozen;Old\n")
	expectNodes(t, tx, "(:Account:Frozen:Old{id: 7})", want[1])
}

func TestNodesMadeByStatementsAreFound(t *testing.T) {
	tx := emptyTx(t)
	create := func() {
		node := must(tx.CreateNode([]storage.LabelID{tx.MakeLabel("Node")}))
		must(tx.SetNodeProperty(node, tx.MakeKey("id"), value.Int(1)))
	}
	create()
	before := tx.Freeze()
	if loaded := loadText(t, tx, plain, "a.txt", "1 2\n"); loaded.ExistingNodes != 1 {
		t.Errorf("%+v", loaded)
	}
	tx.Restore(before)
	create()
	if _, err := tryLoad(t, tx, plain, writeFile(t, "a.txt", "1 2\n")); !errors.Is(err, diag.Unique) {
		t.Errorf("two stored nodes share the id, but got %v", err)
	}
}

func TestAnAttributeNamedID(t *testing.T) {
	const file = `<graphml><key id="k" for="node" attr.name="id" attr.type="int"/><graph><node id="%s"><data key="k">4</data></node></graph></graphml>`
	for id, want := range map[string]string{"4": "(:Node{id: 4})", "n0": "(:Node{id: 'n0', original_id: 4})"} {
		tx := emptyTx(t)
		loadText(t, tx, plain, "a.graphml", fmt.Sprintf(file, id))
		expectNodes(t, tx, want)
	}
}

func TestAnUndeclaredEndIsCreatedAndNoted(t *testing.T) {
	loaded := loadText(t, emptyTx(t), plain, "a.json", `{"nodes": [{"id": "ann"}], "edges": [{"source": "ann", "target": "Ann"}]}`)
	expectLines(t, loaded.Notes, "created 1 node that no list of nodes has, such as 'Ann'")
}

func TestLocalIDsNeedTheirNodes(t *testing.T) {
	_, err := tryLoad(t, emptyTx(t), plain, writeFile(t, "a.csv", "Source,Target\ncgdb:0,cgdb:1\n"))
	if !errors.Is(err, diag.Input) {
		t.Errorf("got %v", err)
	}
}

func TestPublishedFiles(t *testing.T) {
	dir := filepath.Join(os.Getenv("CGDB_SHARED"), "formats")
	expected, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skip("CGDB_SHARED does not name the shared data")
	}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		cells, tx := strings.Split(line, "\t"), emptyTx(t)
		_, err := tryLoad(t, tx, plain, filepath.Join(dir, cells[0]))
		if got := fmt.Sprint(tx.NodeCount(), tx.RelCount()); err != nil || got != cells[1]+" "+cells[2] {
			t.Errorf("%s: got %s and error %v, want %s", cells[0], got, err, cells[1:3])
		}
	}
	tx := emptyTx(t)
	for _, name := range []string{"stock_industry.csv", "stock.csv", "industry.csv"} {
		must(tryLoad(t, tx, plain, filepath.Join(dir, name)))
	}
	if tx.NodeCount() != 3237 {
		t.Errorf("the three neo4j-admin files give %d nodes", tx.NodeCount())
	}
}

// Small copies of files that were once misread each give their counts, or stop with the flags that settle them.
func TestMisreadFiles(t *testing.T) {
	dir := filepath.Join(os.Getenv("CGDB_SHARED"), "inputs")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("CGDB_SHARED does not name the shared data")
	}
	for name, want := range map[string]string{
		"time-first-contacts.dat": "--source 2 --target 3", "unix-time-first.txt": "--source 2 --target 3", "year-first.csv": "3 3",
		"interaction-id-first.txt": `--source "Entrez Gene Interactor A"`, "scores-first.csv": "5 3", "event-log.csv": "--source account_id --target device_id",
		"two-id-spaces.csv": "--source-label User", "id-column-repeats.csv": "--source userId --target Id", "na-as-node.csv": "no value",
		"null-words.csv": "no value", "float-ids.csv": "3 3", "two-mode-matrix.csv": "8 6", "square-matrix.csv": "3 4", "text-weights.json": "3 2",
		"text-weights.parquet": "'heavy' of relationship 2", "signed-ids.gml": "2 1", "interactions.sif": "5 3", "infomap-links.net": "3 2",
		"infomap-plain.net": "3 3", "dynamic-weight.csv": "--columns source,target,note",
	} {
		tx := emptyTx(t)
		if _, err := tryLoad(t, tx, plain, filepath.Join(dir, name)); err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %s, but got %v", name, want, err)
		} else if got := fmt.Sprint(tx.NodeCount(), tx.RelCount()); err == nil && got != want {
			t.Errorf("%s: want %s, but got %s", name, want, got)
		}
	}
}
