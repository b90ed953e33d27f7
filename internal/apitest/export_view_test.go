package apitest

import (
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// openPayments has accounts and shops, with two types of relationship among them. Many are parallel.
func openPayments(t *testing.T) folderDB {
	f, random := newFolderDB(t, nil), rand.New(rand.NewPCG(5, 6))
	run(t, f.DB, "UNWIND range(0, 7) AS i CREATE (:Account {id: i, age: i * 5}), (:Shop {id: i + 8, age: i})")
	for range 120 {
		run(t, f.DB, fmt.Sprintf("MATCH (a {id: %d}), (b {id: %d}) CREATE (a)-[:%s {amount: %d, on: date('2024-03-0%d')}]->(b)",
			random.IntN(8), random.IntN(16), []string{"PAID", "KNOWS"}[random.IntN(2)], 1+random.IntN(9), 1+random.IntN(9)))
	}
	return f
}

// reimported exports a database, and imports the file into a new one.
func (f folderDB) reimported(extension string, o cgdb.ExportOptions) folderDB {
	path, copied := filepath.Join(f.dir, "copy."+extension), newFolderDB(f.T, nil)
	_, err := f.Export(f.Context(), path, o)
	f.check(err)
	_, err = copied.Import(f.Context(), []string{path}, cgdb.ImportOptions{})
	f.check(err)
	return copied
}

func (f folderDB) sortedRows(statement string) []string {
	f.Helper()
	text, _, err := f.run(statement)
	f.check(err)
	return slices.Sorted(slices.Values(regexp.MustCompile(`\[.*?\]`).FindAllString(text, -1)))
}

func TestAnExportHoldsWhatAStatementFinds(t *testing.T) {
	const all, each = "MATCH (a)-[r]->(b) ", " RETURN a.id, b.id, type(r), r.amount"
	const merged = all + "RETURN a.id, b.id, r.weight, r.edges"
	f := openPayments(t)
	for _, c := range []struct {
		view       cgdb.ViewOptions
		undirected bool
		want, got  string
	}{
		{view: cgdb.ViewOptions{RelationshipTypes: []string{"PAID"}}, want: "MATCH (a)-[r:PAID]->(b)" + each},
		{view: cgdb.ViewOptions{NodeLabels: []string{"Account"}}, want: "MATCH (a:Account)-[r]->(b:Account)" + each},
		{view: cgdb.ViewOptions{NodeFilter: "n.age > 4"}, want: "MATCH (n) WHERE n.age > 4 RETURN n.id", got: "MATCH (n) RETURN n.id"},
		{view: cgdb.ViewOptions{NodeFilter: "n.age > 4", RelationshipFilter: "r.amount < 5"}, want: all + "WHERE a.age > 4 AND b.age > 4 AND r.amount < 5" + each},
		{view: cgdb.ViewOptions{Window: "on", From: "2024-03-03", To: "2024-03-06"}, want: all + "WHERE 3 <= r.on.day < 6" + each},
		{view: cgdb.ViewOptions{Window: "amount", To: "2.5"}, want: all + "WHERE r.amount < 3" + each},
		{view: cgdb.ViewOptions{Weight: "amount"}, want: all + "RETURN r.amount, r.amount AS weight", got: all + "RETURN r.amount, r.weight"},
		{
			view: cgdb.ViewOptions{Weight: "amount", MinWeight: 12},
			want: all + "MATCH (a)-[s]-(b) WITH a, r, b, sum(s.amount) AS total WHERE total >= 12" + each,
		},
		{
			view: cgdb.ViewOptions{MaxDegree: 11},
			want: all + "WHERE all(n IN [a, b] WHERE COUNT { MATCH (n)--(m) WHERE m <> n RETURN DISTINCT m } <= 11)" + each,
		},
		{view: cgdb.ViewOptions{Weight: "amount", Aggregation: "max"}, want: all + "RETURN a.id, b.id, toFloat(max(r.amount)), count(r)", got: merged},
		{view: cgdb.ViewOptions{Aggregation: "single"}, want: all + "RETURN a.id, b.id, 1.0, count(r)", got: merged},
		{
			view: cgdb.ViewOptions{Weight: "amount", Aggregation: "sum"}, undirected: true,
			want: "MATCH (a)-[r]-(b) WHERE a.id <= b.id RETURN a.id + b.id, a.id * b.id, toFloat(sum(r.amount)), count(r)",
			got:  all + "RETURN a.id + b.id, a.id * b.id, r.weight, r.edges",
		},
	} {
		if c.got == "" {
			c.got = all + each
		}
		want, got := f.sortedRows(c.want), f.reimported("json", cgdb.ExportOptions{ViewOptions: c.view, Undirected: c.undirected}).sortedRows(c.got)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", c.view, got, want)
		}
	}
}

func TestViewOptionsReplaceThoseOfAClustering(t *testing.T) {
	f := openLogins(t)
	run(t, f.DB, "CALL components.write('ring', {maxDegree: 3, window: {property: 'day', from: 1}})")
	early := cgdb.ViewOptions{To: "3"}
	equal(t, f.exported(cgdb.ExportOptions{Format: "csv", By: "ring", Community: "0", ViewOptions: early}),
		"Source,Target,Type,_type,day\na,p,Directed,USED,1\na,p,Directed,USED,2\nb,p,Directed,USED,2\n")
	accounts := cgdb.ViewOptions{MemberLabels: []string{"Account"}}
	equal(t, f.exportedNodes(cgdb.ExportOptions{By: "ring", Communities: true, ViewOptions: accounts}, "size")[0], "3")
	var out strings.Builder
	_, err := f.Draw(t.Context(), "-", cgdb.DrawOptions{Format: "svg", Stdout: &out, ViewOptions: early})
	f.check(err)
	if !strings.Contains(out.String(), "7 nodes · 2 edges") || !strings.Contains(out.String(), "modularity 0.000") || !strings.Contains(out.String(), ">Device<") {
		t.Errorf("the picture is %s", &out)
	}
}

func TestWrongViewOptionsAreNamed(t *testing.T) {
	f := openLogins(t)
	for want, view := range map[string]cgdb.ViewOptions{
		"did you mean USED":    {RelationshipTypes: []string{"USES"}},
		"did you mean Account": {NodeLabels: []string{"Acount"}},
		"did you mean day":     {Window: "dya"},
		"numbers in day":       {Weight: "amount"},
		"--window must name":   {From: "1"},
		"--to must be":         {Window: "day", To: "03/04/24"},
		"before it begins":     {Window: "day", From: "2", To: "1"},
		"cannot be compared":   {Window: "day", From: "2024-03-01"},
		"in the nodeFilter":    {NodeFilter: "n.id >"},
		"--aggregation must":   {Aggregation: "mean"},
		"--max-degree must":    {MaxDegree: -1},
	} {
		_, err := f.Export(t.Context(), "-", cgdb.ExportOptions{Format: "csv", Stdout: io.Discard, ViewOptions: view})
		says(t, err, want)
		_, err = f.Draw(t.Context(), "-", cgdb.DrawOptions{Format: "svg", Stdout: io.Discard, ViewOptions: view})
		says(t, err, want)
	}
}

func TestExportsAndPicturesKnowTheImportsIDProperty(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE CONSTRAINT FOR (n:Node) REQUIRE n.email IS UNIQUE")
	_, err := importText(t, f.DB, cgdb.ImportOptions{IDProperty: "acct"}, "source,target\nann,bea\nbea,cem\n")
	f.check(err)
	run(t, f.DB, "MATCH (n) SET n.email = n.acct + '@', n.id = CASE n.acct WHEN 'ann' THEN 17 END")
	equal(t, f.drawnNodes(cgdb.DrawOptions{}), []string{"ann", "bea", "cem"})
	for _, extension := range []string{"csv", "graphml", "gexf", "json", "parquet"} {
		equal(t, f.reimported(extension, cgdb.ExportOptions{}).sortedRows("MATCH (a)-->(b) RETURN a.id, a.acct, a.original_id, b.id"),
			[]string{`["ann" "ann" 17 "bea"]`, `["bea" "bea" <nil> "cem"]`})
		back, err := f.Import(t.Context(), []string{filepath.Join(f.dir, "copy."+extension)}, cgdb.ImportOptions{Merge: true})
		f.check(err)
		equal(t, []int{back.Nodes, back.ExistingNodes, back.UpdatedNodes, back.Relationships}, []int{0, 3, 0, 0})
	}
}
