package apitest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cgdb/cgdb"
)

// asker puts a page's questions to a database.
type asker struct {
	folderDB
	explorer *cgdb.Explorer
	options  cgdb.DrawOptions
}

func (f folderDB) asker(o cgdb.DrawOptions) asker {
	a := asker{f, &cgdb.Explorer{}, o}
	f.Cleanup(a.explorer.Close)
	return a
}

// try takes the parameters as names and values in turn.
func (a asker) try(name string, params ...any) (string, error) {
	q := cgdb.Question{Name: name, Params: map[string]string{}, Options: a.options}
	for pair := range slices.Chunk(params, 2) {
		q.Params[pair[0].(string)] = fmt.Sprint(pair[1])
	}
	var answer bytes.Buffer
	err := a.explorer.Ask(a.Context(), a.Session(), q, &answer)
	return answer.String(), err
}

func ask[T any](a asker, name string, params ...any) (answer T) {
	a.Helper()
	text, err := a.try(name, params...)
	a.check(err)
	a.check(json.Unmarshal([]byte(text), &answer))
	return answer
}

type toldBrief struct {
	ID, Caption string
	Size        int
}

type toldTie struct {
	toldBrief
	Weight float64
	Shared int
}

type toldCommunity struct {
	toldBrief
	Conductance           string
	Inside, Outside, Tied int
	Members               []int64
	Ties                  []toldTie
	Path, Parts           []toldBrief
	Properties            [][2]string
	Changed               bool
}

type toldNode struct {
	Labels           []string
	Properties       [][2]string
	Degree, Withheld int
	Neighbours       []int64
	Weights          []float64
	Note             string
}

type toldScene struct {
	Notes  []string
	Groups []toldBrief
	Nodes  []struct {
		Key    int64
		Groups []int
	}
}

type toldFound struct {
	Nodes                                   []int64
	NodeCount, ExactNodes, ExactCommunities int
	Communities                             []toldBrief
}

// openLocalGraph makes accounts and devices, whose edges join near numbers. Some nodes are deleted, so numbers have gaps.
func openLocalGraph(t *testing.T) folderDB {
	t.Helper()
	f := newFolderDB(t, nil)
	random := rand.New(rand.NewPCG(1, 1))
	var edges [][]any
	for range 900 { // with loops and parallel edges
		u := random.IntN(200)
		edges = append(edges, []any{u, (u + random.IntN([]int{6, 6, 6, 6, 200}[random.IntN(5)])) % 200, random.IntN(4), random.IntN(10)})
	}
	run(t, f.DB, "UNWIND range(0, 199) AS i CREATE (n:N {id: i})")
	run(t, f.DB, "MATCH (n) WHERE n.id % 4 > 0 SET n:Account")
	_, err := f.Exec(f.Context(), "UNWIND $edges AS e MATCH (a:N {id: e[0]}), (b:N {id: e[1]}) CREATE (a)-[:R {weight: e[2], at: e[3]}]->(b)",
		cgdb.Params{"edges": edges})
	f.check(err)
	run(t, f.DB, "MATCH (n) WHERE n.id % 50 = 3 DETACH DELETE n")
	return f
}

func (f folderDB) numbers(statement string) (numbers []int64) {
	f.Helper()
	for _, row := range table(f.T, f.DB, statement, nil) {
		numbers = append(numbers, row[0].(int64))
	}
	return numbers
}

// tiesByQuery returns the weight and the shared nodes between each two communities, both ways round.
func (f folderDB) tiesByQuery(property string) map[string]map[string]toldTie {
	ties := map[string]map[string]toldTie{}
	for _, row := range table(f.T, f.DB, "CALL community.graph($p, {directed: false})", cgdb.Params{"p": property}) {
		for end := range 2 {
			own := fmt.Sprint(row[end])
			if ties[own] == nil {
				ties[own] = map[string]toldTie{}
			}
			ties[own][fmt.Sprint(row[1-end])] = toldTie{Weight: row[2].(float64), Shared: int(row[3].(int64))}
		}
	}
	return ties
}

func TestExplorerAgreesWithTheProceduresOnCommunities(t *testing.T) {
	for _, write := range []string{
		"CALL louvain.write('c')", "CALL leiden.write('c', {resolution: 4, directed: true})", "CALL kclique.write('c', {k: 3})", "CALL walktrap.write('c')",
		"CALL louvain.write('c', {weight: 'at', window: {property: 'at', from: 3}, maxDegree: 9, nodeFilter: 'n.id > 20'})",
		"CALL louvain.write('c', {memberLabels: 'Account'})",
		`MATCH (hub {id: 0}), (n) CREATE (hub)-[:R {weight: n.id % 3}]->(n)
			SET n.c = CASE n.id WHEN 0 THEN range(0, 30) ELSE [n.id / 4, 100 + n.id / 9] END`, // a hub in many small communities
	} {
		f := openLocalGraph(t)
		run(t, f.DB, "CALL labelPropagation.write('b')")
		run(t, f.DB, write)
		run(t, f.DB, "MATCH (n {id: 77}) DETACH DELETE n")
		a, ties := f.asker(cgdb.DrawOptions{By: []string{"b", "c"}}), f.tiesByQuery("c")
		listed := table(t, f.DB, "CALL community.list('c') YIELD community, size, conductance RETURN community, size, conductance", nil)
		equal(t, len(ask[toldScene](a, "scene", "by", "c").Groups), len(listed))
		for _, row := range listed {
			c := ask[toldCommunity](a, "community", "by", "c", "id", row[0])
			equal(t, c.Size, int(row[1].(int64)))
			if conductance, has := row[2].(float64); has {
				equal(t, c.Conductance, strconv.FormatFloat(conductance, 'f', 3, 64))
			}
			equal(t, fmt.Sprint(c.Members), fmt.Sprint(f.numbers("CALL community.members('c', "+c.ID+") YIELD node RETURN id(node)")))
			if strings.Contains(write, "hub") {
				checkEdgeCounts(a, c)
			}
			own := ties[c.ID]
			equal(t, c.Tied, len(own))
			equal(t, len(c.Ties), min(c.Tied, 10))
			for _, tie := range c.Ties {
				equal(t, fmt.Sprint(tie.Weight, tie.Shared), fmt.Sprint(own[tie.ID].Weight, own[tie.ID].Shared))
				for other, rival := range own {
					if rival.Weight > tie.Weight {
						t.Errorf("%s: %s lists its tie to %s before the stronger one to %s", write, c.ID, tie.ID, other)
					}
				}
				delete(own, tie.ID)
			}
		}
	}
}

func TestExplorerWalksTheHierarchy(t *testing.T) {
	for _, write := range []string{
		"louvain.write('c')", "leiden.write('c', {maxCommunitySize: 8})", "fastGreedy.write('c')", "louvain.write('c', {memberLabels: 'Account'})",
	} {
		f := openLocalGraph(t)
		run(t, f.DB, "CALL "+write)
		a := f.asker(cgdb.DrawOptions{})
		want := map[string]bool{} // the members of each community of each level, best connected first
		for _, row := range table(t, f.DB, "CALL community.hierarchy('c') YIELD level, community RETURN level, community", nil) {
			want[fmt.Sprint(f.numbers(fmt.Sprintf("CALL community.members('c', %d, {level: %d}) YIELD node RETURN id(node)", row[1], row[0])))] = true
		}
		open, met := ask[toldScene](a, "scene").Groups, map[string]bool{}
		for ; len(open) > 0; open = open[1:] {
			if met[open[0].ID] {
				continue
			}
			met[open[0].ID] = true
			c := ask[toldCommunity](a, "community", "id", open[0].ID)
			if !want[fmt.Sprint(c.Members)] || c.Size != len(c.Members) {
				t.Fatalf("%s: %+v is not in the hierarchy, or is there twice", write, c)
			}
			delete(want, fmt.Sprint(c.Members))
			inParts := 0
			for _, part := range c.Parts {
				path := ask[toldCommunity](a, "community", "id", part.ID).Path
				equal(t, path[len(path)-1], c.toldBrief)
				inParts += part.Size
			}
			equal(t, cmp.Or(inParts, c.Size), c.Size)
			open = slices.Concat(open, c.Parts, c.Path)
			if !strings.Contains(write, "memberLabels") {
				checkEdgeCounts(a, c)
				checkStrongestTie(a, c)
			}
		}
		equal(t, len(want), 0)
	}
}

// checkEdgeCounts counts a community's edges by a plain pattern.
func checkEdgeCounts(a asker, c toldCommunity) {
	a.Helper()
	const pairs = "MATCH (n)--(m) WHERE id(n) IN $own AND n <> m WITH DISTINCT n, m "
	counts := table(a.T, a.DB, pairs+"RETURN count(CASE WHEN id(m) IN $own THEN 1 END) / 2, count(CASE WHEN NOT id(m) IN $own THEN 1 END)",
		cgdb.Params{"own": c.Members})
	equal(a.T, fmt.Sprint([]int{c.Inside, c.Outside}), fmt.Sprint(counts[0]))
}

func checkStrongestTie(a asker, c toldCommunity) {
	a.Helper()
	if len(c.Ties) > 0 {
		other := ask[toldCommunity](a, "community", "id", c.Ties[0].ID)
		weight := table(a.T, a.DB, "MATCH (n)-[r]-(m) WHERE id(n) IN $own AND id(m) IN $other RETURN sum(r.weight)",
			cgdb.Params{"own": c.Members, "other": other.Members})
		equal(a.T, fmt.Sprint(c.Ties[0].Weight), fmt.Sprint(weight[0][0]))
	}
}

func TestExplorerReadsANodeThroughTheClusteringsView(t *testing.T) {
	f := openLocalGraph(t)
	run(t, f.DB, "CALL louvain.write('c', {relationshipFilter: 'r.at > 2', nodeFilter: 'n.id <> 9'})")
	a := f.asker(cgdb.DrawOptions{})
	for _, key := range f.numbers("MATCH (n) WHERE n.id % 10 = 1 RETURN id(n)") {
		n := ask[toldNode](a, "node", "key", key)
		var got [][]any
		for i, neighbour := range n.Neighbours {
			got = append(got, []any{neighbour, n.Weights[i]})
		}
		equal(t, slices.IsSortedFunc(n.Weights, func(x, y float64) int { return cmp.Compare(y, x) }), true)
		slices.SortFunc(got, func(x, y []any) int { return cmp.Compare(x[0].(int64), y[0].(int64)) })
		want := table(t, f.DB, `MATCH (n)-[r]-(m) WHERE id(n) = $key AND n <> m AND r.at > 2 AND m.id <> 9
			RETURN id(m) AS m, sum(r.weight) ORDER BY m`, cgdb.Params{"key": key})
		equal(t, fmt.Sprint(got), fmt.Sprint(want))
		equal(t, n.Degree, len(want))
		equal(t, fmt.Sprint(n.Labels, n.Properties[1]), fmt.Sprintf("[N Account] [id %d]", key))
	}
	for _, absent := range []int{3, 9, 5000} {
		equal(t, ask[*toldNode](a, "node", "key", absent) == nil, true)
	}
	equal(t, ask[*toldCommunity](a, "community", "id", "none") == nil, true)
	for _, bad := range [][]any{{"key", "-1"}, {"key", 1, "from", "x"}, {"key", 1, "by", "id"}} {
		_, err := a.try("node", bad...)
		wantError(t, err, cgdb.ErrArgument)
	}
}

func TestExplorerReachesEveryMemberAndNeighbour(t *testing.T) {
	const spokes = 20_500
	f := newFolderDB(t, nil)
	run(t, f.DB, fmt.Sprintf("CREATE (hub:N {id: 0}) WITH hub UNWIND range(1, %d) AS i CREATE (hub)-[:R]->(:N {id: i})", spokes))
	run(t, f.DB, "CALL components.write('c')")
	a := f.asker(cgdb.DrawOptions{})
	var members, neighbours []int64
	for len(members) < spokes+1 {
		members = append(members, ask[toldCommunity](a, "community", "id", 0, "from", len(members)).Members...)
	}
	for len(neighbours) < spokes {
		neighbours = append(neighbours, ask[toldNode](a, "node", "key", 0, "from", len(neighbours)).Neighbours...)
	}
	all := f.numbers("MATCH (n) RETURN id(n) ORDER BY n.id")
	equal(t, slices.Equal(members, all) && slices.Equal(neighbours, all[1:]), true)
	equal(t, len(ask[toldNode](a, "node", "key", 0, "from", 2*spokes).Neighbours), 0)
	list, err := a.try("csv", "id", 0)
	f.check(err)
	equal(t, strings.Count(list, "\n"), 1+len(all))
	equal(t, fmt.Sprint(ask[toldScene](a, "scene", "around", 0).Notes),
		"[Only what is within 1 hop of 0: 20,501 nodes. Drawn: the 1,000 nearest nodes. Left out: 19,501 others.]")
}

func TestExplorerFindsWholeMatchesFirst(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, `UNWIND [[123440, 'Zoë Ann'], [51234, 'Mary-Zoe'], [1234, '=1+1'], [7, 'ZOE']] AS row CREATE (:N {id: row[0], name: row[1]})`)
	run(t, f.DB, "MATCH (a {id: 7}), (b) WHERE a <> b CREATE (a)-[:R]->(b)")
	run(t, f.DB, "CALL components.write('c')")
	run(t, f.DB, "CALL community.set('c', 0, {name: 'Zoe and friends', summary: 'four'})")
	a := f.asker(cgdb.DrawOptions{})
	for text, want := range map[string]string{
		"1234": "{[2 0 1] 3 1 0 []}", "12344": "{[0] 1 0 0 []}", "9": "{[] 0 0 0 []}", "": "{[] 0 0 0 []}",
		"zoé": "{[3 0 1] 3 1 0 [{0 Zoe and friends 4}]}", "0": "{[0] 1 0 1 [{0 Zoe and friends 4}]}",
	} {
		equal(t, fmt.Sprint(ask[toldFound](a, "search", "text", text)), want)
		equal(t, fmt.Sprint(ask[toldFound](a, "search", "text", text+" ")), want)
	}
	equal(t, fmt.Sprint(ask[toldCommunity](a, "community", "id", 0).Properties), "[[name Zoe and friends] [summary four]]")
	list, err := a.try("csv", "id", 0)
	f.check(err)
	equal(t, list, "id,name\n7,ZOE\n123440,Zoë Ann\n51234,Mary-Zoe\n1234,'=1+1\n")
}

func TestAnOverlappingDiscKeepsItsHub(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, `CREATE (hub:N {id: 0, c: ['a', 'b', 1, '1']}) WITH hub UNWIND range(1, 400) AS i
		CREATE (hub)-[:R]->(:N {id: i, c: [['a', 'b', 1, '1'][i % 4]]})`)
	scene := ask[toldScene](f.asker(cgdb.DrawOptions{By: []string{"c"}, MaxNodes: 10}), "scene")
	var discs []string
	for _, n := range scene.Nodes {
		if n.Key == 0 {
			discs = append(discs, scene.Groups[n.Groups[0]].ID)
		}
	}
	equal(t, fmt.Sprint(discs), "['a' 'b' 1 '1']")
}

func TestExplorerKeepsItsPictureUntilAskedAgain(t *testing.T) {
	f := openLocalGraph(t)
	a := f.asker(cgdb.DrawOptions{})
	type overview struct{ Clusterings []string }
	equal(t, fmt.Sprintf("%q", ask[overview](a, "overview")), `{[""]}`)
	equal(t, len(ask[toldScene](a, "scene", "by", "").Nodes), 196)

	run(t, f.DB, "CALL components.write('c', {live: true})")
	equal(t, fmt.Sprint(ask[overview](a, "overview")), "{[c]}")
	before := ask[toldCommunity](a, "community", "by", "c", "id", 0)
	run(t, f.DB, "MATCH (n {id: 1}) DETACH DELETE n")
	after := ask[toldCommunity](a, "community", "by", "c", "id", 0)
	equal(t, fmt.Sprint(before.Changed, after.Changed, after.Size), fmt.Sprint(false, true, before.Size))
	equal(t, ask[toldNode](a, "node", "key", 1).Note, "This node has been deleted.")
	ask[overview](a, "overview")
	after = ask[toldCommunity](a, "community", "by", "c", "id", 0)
	equal(t, fmt.Sprint(after.Changed, after.Size), fmt.Sprint(false, before.Size-1))

	run(t, f.DB, "CALL clustering.drop('c')")
	equal(t, fmt.Sprintf("%q", ask[overview](a, "overview")), `{[""]}`)
	_, err := a.try("scene", "by", "c")
	wantError(t, err, cgdb.ErrArgument)
}

func TestAnExplorersCopyCountsAgainstTheBudget(t *testing.T) {
	f := newFolderDB(t, nil, cgdb.WithMemory(8<<20))
	for range 10 {
		run(t, f.DB, "UNWIND range(1, 1000) AS i CREATE (:N {name: toString(i)})-[:R]->(:N)")
	}
	var open []asker
	var err error
	for err == nil && len(open) < 20 {
		open = append(open, f.asker(cgdb.DrawOptions{}))
		_, err = open[len(open)-1].try("overview")
	}
	wantError(t, err, cgdb.ErrLimit)
	open[0].explorer.Close()
	_, err = open[len(open)-1].try("overview")
	f.check(err)
}

func TestAMisspeltPropertyIsBlamedBeforeAWeight(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE (:N {id: 1})-[:R {weight: -1}]->(:N {id: 2})")
	run(t, f.DB, "CALL louvain.write('side', {signed: true})")
	_, err := f.Draw(f.Context(), "-", cgdb.DrawOptions{By: []string{"sides"}, Format: "svg", Stdout: &bytes.Buffer{}})
	if err == nil || !strings.Contains(err.Error(), "no node has the property sides") {
		t.Errorf("got %v", err)
	}
}

func TestASignedPictureTellsItsReaderOfTheNegativeEdges(t *testing.T) {
	f := newFolderDB(t, nil)
	run(t, f.DB, "CREATE (:N {id: 1})-[:R {weight: -1}]->(:N {id: 2})-[:R {weight: 1e300}]->(:N {id: 3})-[:R {weight: 1e300}]->(:N {id: 4})")
	run(t, f.DB, "CALL louvain.write('side', {signed: true})")
	const want = "4 nodes · 2 positive edges (1 negative left out)"
	figures := []string{ask[struct{ Summary string }](f.asker(cgdb.DrawOptions{}), "scene").Summary}
	for _, kind := range []string{"network", "sizes", "dendrogram"} {
		var still strings.Builder
		_, err := f.Draw(f.Context(), "-", cgdb.DrawOptions{Kind: kind, Format: "svg", Stdout: &still})
		f.check(err)
		figures = append(figures, still.String())
	}
	for _, figure := range figures {
		if !strings.Contains(figure, want) {
			t.Errorf("%.600s lacks %q", figure, want)
		}
	}
}
