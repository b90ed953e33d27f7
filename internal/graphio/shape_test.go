package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/value"
)

// rows spells a table whose cells a function gives for each row.
func rows(count int, row func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func TestEndsAreTakenFromEvidence(t *testing.T) {
	expectGraphs(t, []reads{
		{text: "year,writer1,writer2\n1999,al,bo\n2003,bo,cy\n", want: "al bo cy | al>bo{year: 1999} bo>cy{year: 2003}"},
		{text: "score,record_id_l,record_id_r\n8.5,1,2\n-2.25,2,3\n", want: "1 2 3 | 1>2{score: 8.5} 2>3{score: -2.25}"},
		{text: "at,from_address,to_address\n1,a,b\n", want: "a b | a>b{at: 1}"},
		{text: "match,home_team,away_team,home_score,away_score\nm1,a,b,1,2\nm2,b,a,2,1\n",
			want: "a b | a>b{away_score: 2, home_score: 1, match: 'm1'} b>a{away_score: 1, home_score: 2, match: 'm2'}"},
		{text: "id,sender,receiver\n1,a,b\n", want: "a b | a>b{id: 1}"},
		{text: "date,who,what\n2020-01-01,a,x\n2020-01-02,a,y\n2020-01-03,b,x\n",
			want: "a b x y | a>x{date: date('2020-01-01')} a>y{date: date('2020-01-02')} b>x{date: date('2020-01-03')}"},
		{text: "who,whom,floor\na,b,1\nb,c,2\n", want: "a b c | a>b{floor: 1} b>c{floor: 2}"},
		{text: "account,device\nacct-1,dev-1\nacct-2,dev-1\n", want: "acct-1 acct-2 dev-1 | acct-1>dev-1 acct-2>dev-1"},
		{text: "Who,,Size\nwriter1,writer2,pages\nal,bo,3\n", want: "al bo | al>bo{pages: 3}"},
		{text: "u,v\nann,bob\n", want: "ann bob | ann>bob"},
		{text: "node1 node2\nnode2 node3\n", want: "node1 node2 node3 | node1>node2 node2>node3"},
		{text: "source a 3\na target 2\n", want: "a source target | source>a{weight: 3} a>target{weight: 2}"},
		{text: "a b friend\nb c foe\n", want: "a b c | a>b{column3: 'friend'} b>c{column3: 'foe'}"},
		{text: "# time i j\n5 1 2\n", want: "1 2 | 1>2{time: 5}"},
		{text: "1 2 9 100\n2 3 8 200\n3 1 9 300\n", want: "1 2 3 | 1>2{column4: 100, weight: 9} 2>3{column4: 200, weight: 8} 3>1{column4: 300, weight: 9}"},
		{text: "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", want: "a b c | a>b b>c"},
		{text: ",name,town\nu1,ann,x\nu2,bob,x\n", want: "u1{name: 'ann', town: 'x'} u2{name: 'bob', town: 'x'} |"},
		{text: ",source,target\nx,a,b\n", want: "a b | a>b{column1: 'x'}"},
		{"n,account_id,device\n1,7,7\n", "Account:7 Device:7 | Account:7>Device:7{n: 1}", input.Options{SourceLabel: "Account", TargetLabel: "Device"}},
	})
}

// Plain lists need no flags, however their ids and weights are drawn.
func TestPlainListsNeedNoFlags(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		nodes, edges, heaviest := 30+random.IntN(300), 20+random.IntN(1000), []int{0, 1, 5, 20, 1000}[random.IntN(5)]
		prefix := []string{"", "", "n"}[random.IntN(3)]
		text := rows(edges, func(int) string {
			row := fmt.Sprintf("%s%d %s%d", prefix, random.IntN(nodes), prefix, random.IntN(nodes))
			if heaviest > 0 {
				row += fmt.Sprint(" ", 1+random.IntN(heaviest))
			}
			return row
		})
		if edges < nodes { // too sparse for its ends to be told from weights of the same size
			continue
		}
		if g, err := readText(text, input.Options{}); err != nil || len(g.Edges[0].Sources) != edges {
			t.Fatalf("%d nodes, %d edges, weights to %d: %v", nodes, edges, heaviest, err)
		}
	}
}

// Each table must stop with its first rows and some flags, and those flags must then give its graph.
func TestDoubtfulTablesAsk(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	ratings := rows(3000, func(int) string { return fmt.Sprint(1+random.IntN(40), " ", 1+random.IntN(90), " ", 1+random.IntN(5)) })
	timed := rows(60_000, func(i int) string {
		return fmt.Sprint(1_000_000+i/3, " ", random.IntN(50_000), " ", random.IntN(50_000))
	})
	names := []string{"ann", "bob", "cy", "di"}
	ends := func(source, target string) input.Options { return input.Options{Source: source, Target: target} }
	for _, c := range []struct {
		text, hint   string
		options      input.Options
		nodes, edges int
	}{
		{"20 11 12 A A\n20 12 13 A B\n40 11 13 A B\n60 13 14 B B\n", "--source 2 --target 3", ends("2", "3"), 4, 4},
		{"20 11 12\n20 12 13\n40 11 13\n", "--source 2 --target 3", ends("2", "3"), 3, 3},
		{"1700000000 5 9\n1700000060 6 9\n", "--source 2 --target 3", ends("2", "3"), 3, 2},
		{"0.5 a b\n0.7 b c\n", "--source 2 --target 3", ends("2", "3"), 3, 2},
		{timed, "--source 2 --target 3", ends("2", "3"), -1, 60_000},
		{"a knows b\nb likes c\nc knows a\n", "--source 1 --target 3", ends("1", "3"), 3, 3},
		{"1 isa 7\n2 isa 8\n3 has 9\n", "--source 1 --target 3", ends("1", "3"), 6, 3},
		{"#Pair ID\tGene A\tGene B\tSymbol A\tSymbol B\n9\t1\t2\tx\ty\n8\t2\t3\ty\tz\n", `--source "Gene A" --target "Gene B" or --source "Symbol A"`, ends("Gene A", "Gene B"), 3, 2},
		{"txId,nameOrig,nameDest,amount\n1,a,b,5\n", "--source nameOrig --target nameDest", ends("nameOrig", "nameDest"), 2, 1},
		{"id,from_account,to_account\n1,a,b\n", "--source from_account --target to_account", ends("from_account", "to_account"), 2, 1},
		{"login_id,ts,account_id,device_id\n1,2026-01-01,7,7\n2,2026-01-02,8,7\n", "--source account_id --target device_id --source-label Account --target-label Device",
			input.Options{Source: "account_id", Target: "device_id", SourceLabel: "Account", TargetLabel: "Device"}, 3, 2},
		{"shopper,item,amount\n1,2,3\n1,1,4\n2,1,5\n", "--source-label Shopper --target-label Item", input.Options{SourceLabel: "Shopper", TargetLabel: "Item"}, 4, 3},
		{"mentor,pupil\n1,2\n2,3\n", "--label Node", input.Options{Label: "Node"}, 3, 2},
		{ratings, "--source-label Left --target-label Right", input.Options{SourceLabel: "Left", TargetLabel: "Right"}, 130, 3000},
		{"userId,Id,rating\n7,1,4\n7,2,3\n8,1,2\n", "--source userId --target Id", ends("userId", "Id"), 4, 3},
		{"id,giver,taker\n" + rows(12, func(i int) string { return fmt.Sprintf("%d,p%d,p%d", i, i%6, (i+1)%6) }), "--source giver --target taker", ends("giver", "taker"), 6, 12},
		{"From Bank,Account,To Bank,Account.1\n" + rows(12, func(i int) string { return fmt.Sprintf("%d,x%d,%d,x%d", 5+i%2, i, 5+i%3, i+1) }),
			"--source Account --target Account.1", ends("Account", "Account.1"), 13, 12},
		{",Degree,Closeness,Rank\n1,0,NA,0.1\n2,0,NA,0.1\n3,0,0.5,0\n", "--id 1", input.Options{ID: "1"}, 3, 0},
		{"0,1,2\n" + rows(12, func(i int) string { return fmt.Sprintf("%d,%d,0.5", i+1, i+2) }), "--header", input.Options{Header: true}, 13, 12},
		{"name,town,age\nann,x,30\nbob,x,40\n", "--id name", input.Options{ID: "name"}, 2, 0},
		{"pupil,test1,test2\nann,3,4\nbob,4,3\n", "--id pupil", input.Options{ID: "pupil"}, 2, 0},
		{",age,height\nann,30,170\nbob,40,180\n", "--id 1", input.Options{ID: "1"}, 2, 0},
		{"1,ann\n2,bob\n3,cy\n", "--id 1", input.Options{ID: "1"}, 3, 0},
		{",p,q,r\nann,3,1,2\nbob,4,5,0\n", "--matrix", input.Options{Matrix: true}, 5, 5},
		{"0 1 1\n1 0 1\n1 1 0\n", "--matrix", input.Options{Matrix: true}, 3, 3},
		{"1 2 3 4\n2 3\n3 4 5\n", "--format adjlist", input.Options{Format: "adjlist"}, 5, 6},
		{"hero,rival\n" + rows(12, func(i int) string { return names[i%4] + "," + names[i/4] }), "--header", input.Options{Header: true}, 4, 12},
		{"0,1\nann,bob\nbob,cy\n", "--header", input.Options{Header: true}, 3, 2},
		{"13 12\n" + rows(12, func(i int) string { return fmt.Sprint(i, " ", i+1) }), "--skip-lines 1", input.Options{SkipLines: 1}, 13, 12},
	} {
		_, err := readText(c.text, input.Options{})
		if stop, _ := errors.AsType[*diag.Error](err); stop == nil || len(stop.Rows) < 2 || !strings.Contains(stop.Hint, c.hint) {
			t.Errorf("%.60q: want the first rows and %s, but got %v", c.text, c.hint, err)
		}
		g, err := readText(c.text, c.options)
		if err != nil {
			t.Errorf("%.60q with %s: %v", c.text, c.hint, err)
			continue
		}
		edges := 0
		for _, set := range g.Edges {
			edges += len(set.Sources)
		}
		if edges != c.edges || c.nodes >= 0 && g.NodeCount() != c.nodes {
			t.Errorf("%.60q with %s: got %d nodes and %d edges", c.text, c.hint, g.NodeCount(), edges)
		}
	}
}

func TestMissingIDsJoinNobody(t *testing.T) {
	for _, word := range []string{"NA", "NULL", "null", "N/A", "#N/A", `\N`, "nan", "NaN", "None", "<NA>", "undefined"} {
		text := "source,target\nann,bob\nbob," + word + "\ncy,ann\n"
		expectErrors(t, []reads{{text: text, want: "input:3:|no value|--skip-bad-rows"}})
		expectGraphs(t, []reads{{text, "ann bob cy | ann>bob cy>ann", input.Options{SkipBadRows: true}}})
	}
	expectErrors(t, []reads{
		{text: "source,target\n1,2\n2,-\n", want: "input:3:|no value"},
		{text: "source,target\n1,a@x\n2,unknown\n", want: "input:3:|no value"},
		{text: "source,target\nann,bob\nbob,?\n", want: "input:3:|--keep-ids='?'"},
		{text: "source,target\n" + rows(12, func(i int) string { return fmt.Sprint(i, ",", i%4-1) }), want: "input:2:|-1"},
		{text: "id,name\nZA,x\nNA,y\n", want: "input:3:|--keep-ids=NA"},
	})
	expectGraphs(t, []reads{
		{"ZA NA\nNA \\N\n", "NA ZA | ZA>NA", input.Options{KeepIDs: []string{"NA"}, SkipBadRows: true}},
		{text: "some none\nnone unknown\n", want: "none some unknown | some>none none>unknown"},
	})
}

func TestIDsSavedAsFloats(t *testing.T) {
	expectGraphs(t, []reads{
		{text: "source,target\n1,2.0\n2,-3.00\n", want: "-3 1 2 | 1>2 2>-3"},
		{text: "from,to\n1e+05,100001\n100000,1.2e+07\n", want: "100000 100001 12000000 | 100000>100001 100000>12000000"},
		{text: "1.000000000000000000e+00 2.000000000000000000e+00\n", want: "1 2 | 1>2"},
		{text: "source,target\n250,250.0\n250.0,250.01\n", want: "250.0 250.01 250 | 250>250.0 250.0>250.01"},
		{"source,target\n2,2.0\n10,9\n", "10 2 2.0 9 | 2>2.0 10>9", input.Options{Text: []string{"source", "target"}}},
	})
	expectErrors(t, []reads{
		{text: "source,target\n1,1.23457E+11\n", want: "input:2:|lost its last digits"},
		{text: "source,target\n" + strings.Repeat("1,2.0\n", 3000) + "1,2.5\n", want: "input:3002:|--text source,target"},
	})
}

func TestMatrices(t *testing.T) {
	expectGraphs(t, []reads{
		{text: ",p,q,r\nann,1,1,0\nbob,0,,1\ncy,0,0,0\n", want: "Column:p Column:q Column:r Row:ann Row:bob Row:cy | Row:ann>Column:p Row:ann>Column:q Row:bob>Column:r"},
		{text: "Who met\n;p;q;r\nann;x;;\nbob;;;X\n", want: "Column:p Column:q Column:r Row:ann Row:bob | Row:ann>Column:p Row:bob>Column:r"},
		{text: ";a;b\na;0;2,5\nb;1,5;0\n", want: "a b | a>b{weight: 2.5} b>a{weight: 1.5}"},
		{text: "id,a,b,c\na,0,1,1\nb,1,0,NA\nc,1,NA,1\n", want: "a b c | a>b a>c c>c"},
		{text: ",b,a\na,3,0\nb,0,3\n", want: "a b | a>b{weight: 3}"},
		{text: "\"Jo.Li\" \"X2\"\n\"Jo Li\" 0 1\n\"2\" 0 0\n", want: "Jo Li 2 | Jo Li>2"},
		{text: ",0,1,2\n0,0.0,1.0,0.0\n1,1.0,0.0,1.0\n2,0.0,1.0,0.0\n", want: "0 1 2 | 0>1 1>2"},
		{text: "id1,id2,id3,id4\n0,1,0,0\n0,0,1,0\n0,0,0,0\n1,0,0,0\n", want: "id1 id2 id3 id4 | id1>id2 id2>id3 id4>id1"},
		{text: "0,1,2,3\n0,1,0,0\n0,0,0,0\n0,0,0,0\n1,0,0,0\n", want: "0 1 2 3 | 0>1 3>0"},
		{"who,1,2\n1,0,1\n2,0,0\n5,3,0\n", "Column:1 Column:2 Row:1 Row:2 Row:5 | Row:1>Column:2{weight: 1} Row:5>Column:1{weight: 3}", input.Options{Matrix: true}},
		{text: "a 0 1 0\nb 1 0 0\nc 0 0 0\n", want: "a b c | a>b"},
		{text: "0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0\n", want: "1 2 3 4 | 1>2 1>3 2>4 3>4"},
		{",1,2,3\n1,1,0,0\n2,0,0,0\n3,0,0,0\n", "A:1 A:2 A:3 B:1 B:2 B:3 | A:1>B:1", input.Options{SourceLabel: "A", TargetLabel: "B"}},
	})
	expectErrors(t, []reads{
		{text: ",a,b,k\na,0,1,0\nb,1,0,0\nc,0,0,0\n", want: `column "k"`},
		{text: ",p,q,r\nann,1,0,0\nbob,0,1,0\nTotal,1,1,0\n", want: "input:4:|totals"},
		{text: ",a,b\na,0.0E+00,#REF!\nb,1,0\n", want: "input:2:|#REF!"},
		{text: ",p,q,r\nann,1,0,0\nbob,0,1,0\nFrom a survey\n", want: "input:4:|survey"},
		{",p,q\nann,1,much\n", "input:2:|much", input.Options{Matrix: true}},
	})
}

// A matrix larger than the rows that are judged gives the edges that were put in it.
func TestLargeMatrix(t *testing.T) {
	const n = 700
	linked := func(i, j int) bool { return (i*i+j*j)%37 == 0 && i != j }
	want := 0
	text := rows(n, func(i int) string {
		cells := slices.Repeat([]string{"0"}, n)
		for j := range n {
			if linked(i, j) {
				cells[j] = strconv.Itoa(i + j)
				want++
			}
		}
		return strings.Join(cells, " ")
	})
	g, err := readText(text, input.Options{})
	if err != nil || g.NodeCount() != n || len(g.Edges[0].Sources) != want/2 {
		t.Fatalf("want %d edges, but got the error %v or another graph", want/2, err)
	}
	for row, i := range g.Edges[0].Sources {
		if j := g.Edges[0].Targets[row]; !linked(int(i), int(j)) || g.Edges[0].Columns[0].At(row).Int() != int64(i+j) {
			t.Fatalf("the edge %d>%d is not in the matrix", i, j)
		}
	}
}

func TestNoHintLeadsToLosingMostRows(t *testing.T) {
	for _, text := range []string{
		"Source,Target,Weight\na,b,\"<[2001.0, 2]>\"\nb,c,\"<[2001.0, 1]>\"\n",
		"source,target\n" + strings.Repeat("a,b,1\n", 500),
		"source,target,weight\na,b,1\n" + strings.Repeat("a,b,heavy\n", 3),
		`{"links": [{"from": 1}, {"from": 2}]}`,
	} {
		if _, err := readText(text, input.Options{}); err == nil || strings.Contains(err.Error(), "--skip-bad-rows") {
			t.Errorf("%.60q: got %v", text, err)
		}
	}
	const series = "Source,Target,Weight\na,b,\"<[2001.0, 2]>\"\n"
	expectErrors(t, []reads{{text: series, want: "--columns source,target,note"}, {series, "not a number", input.Options{SkipBadRows: true}}})
	expectGraphs(t, []reads{{series, "a b | a>b{note: '<[2001.0, 2]>'}", input.Options{Columns: []string{"source", "target", "note"}}}})
}

func TestWeightsSavedAsText(t *testing.T) {
	const links = `{"links": [{"source": "a", "target": "b", "weight": "2.5"}, {"source": "b", "target": "c", "weight": %s}]}`
	expectGraphs(t, []reads{
		{text: fmt.Sprintf(links, `" 1"`), want: "a b c | a>b{weight: 2.5} b>c{weight: 1.0}"},
		{text: fmt.Sprintf(links, `""`), want: "a b c | a>b{weight: 2.5} b>c"},
		{fmt.Sprintf(links, `"heavy"`), "a b c | a>b{weight: 2.5}", input.Options{SkipBadRows: true}},
		{fmt.Sprintf(links, `"heavy"`), "a b c | a>b{weight: '2.5'} b>c{weight: 'heavy'}", input.Options{Text: []string{"weight"}}},
		{`graph [ edge [ source 1 target 2 value "3" ] ]`, "1 2 | 1>2{weight: 3}", input.Options{Weight: "value"}},
	})
	expectErrors(t, []reads{{text: fmt.Sprintf(links, `"heavy"`), want: "'heavy' of relationship 2"}})
}

func TestTypedTablesFollowTheSameRule(t *testing.T) {
	type link struct {
		Score  float64 `parquet:"score"`
		Left   string  `parquet:"id_l"`
		Right  string  `parquet:"id_r"`
		Weight string  `parquet:"weight"`
	}
	spell := func(links ...link) string {
		var file bytes.Buffer
		if err := parquet.Write(&file, links); err != nil {
			t.Fatal(err)
		}
		return file.String()
	}
	g, err := readText(spell(link{0.5, "10", "9", "2"}), input.Options{})
	if err != nil || show(g) != "10 9 | 10>9{score: 0.5, weight: 2}" || g.IDs.Kinds != value.TypeString {
		t.Errorf("want text ids and a numeric weight, but got %v, %v", g, err)
	}
	expectErrors(t, []reads{{text: spell(link{0.5, "1", "nan", "2"}), want: "row 1|no value"}})
}

func TestTimesAreNoIDsHoweverTheyAreSpelt(t *testing.T) {
	for _, spelling := range []string{"2024-03-%02d", "%d Mar 2024", "%02d-MAR-2024", `"March %d, 2024"`, "Mon %d Mar 2024 14:30:00 +0100"} {
		text := "name,from,to\n" + rows(9, func(i int) string { return fmt.Sprintf("p%d,"+spelling+","+spelling, i, 1+i/2, 9+i/3) })
		if _, err := readText(text, input.Options{}); err == nil || !strings.Contains(err.Error(), "cannot tell which columns") {
			t.Errorf("%s: got %v", spelling, err)
		}
	}
}

func TestCommentsInAdjacencyListsAreNoNodes(t *testing.T) {
	g, err := readText("#save.py\na b c # source target target\n#d e\nb c\n", input.Options{Format: "adjlist"})
	if err != nil {
		t.Fatal(err)
	}
	if got := show(g); got != "a b c | a>b a>c b>c" || !slices.Contains(g.Files[0].Notes, "skipped 1 comment among the rows") {
		t.Errorf("got %s with the notes %q", got, g.Files[0].Notes)
	}
}
