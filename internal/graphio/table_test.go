package graphio

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
)

const cleanList = "source,target,weight\nann,raj,1.5\nraj,zoë,2500\n"

var ordinaryLists = []string{
	cleanList,
	"\uFEFF" + strings.ReplaceAll(cleanList, "\n", "\r\n"),
	strings.ReplaceAll(cleanList, "\n", "\r"),
	strings.ReplaceAll(cleanList, ",", "\t"),
	strings.ReplaceAll(cleanList, ",", "  "),
	strings.ReplaceAll(cleanList, ",", " , "),
	strings.ReplaceAll(cleanList, "\n", ",\n") + ",,,\n  \n",
	strings.ReplaceAll(cleanList, "ë", "e\u0308"),
	"My friends\n\n" + cleanList,
	"Exported,2024-01-05\nSource,CRM\n\n" + cleanList,
	"# who knows whom, and how well\n%% more\n" + cleanList,
	"sep=;\n SOURCE ;Target;WEIGHT\nann;raj;1,5\n\nraj;zoë;2.500",
	`"weight","to","from"` + "\n" + `"1.5","raj","ann"` + "\n" + `"2,500.0","zoë","raj"`,
	",src,dst,weight\n0,ann,raj,1.5\n1,raj,zoë,2.5e3\n",
	"Source,Target,Type,Weight\nann,raj,Undirected,1.5\nraj,zoë,Undirected,2500\n",
	"person,friend,weight\nann,raj,1.5\nraj,zoë,2500\n",
	"weight,receiver,sender\n1.5,raj,ann\n2500,zoë,raj\n",
	"To Account,From Account,Weight\nraj,ann,1.5\nzoë,raj,2500\n",
	"Unnamed: 0,a,b,weight\n0,ann,raj,1.5\n1,raj,zoë,2500\n",
	"| source | target | weight |\n|:---|---|---:|\n| ann | raj | 1.5 |\n| raj | zoë | 2500 |\n",
	"ann raj 1,5\nraj zoë 2500\n",
	"Friends of mine in 2024\n\nann raj 1.5\nraj zoë 2500\n",
	"ann;raj;1,5\nraj;zoë;2\u00a0500,0\n",
	"#source,target,weight\nann,raj,1.5\nraj,zoë,2500\n",
	"ann,raj,{'weight': 1.5}\nraj,zoë,{'weight': 2500.0, 'note': None}\n",
	"ann raj {'weight': 1.5}\nraj zoë {'weight': 2500.0}\n",
}

func TestOrdinaryFilesGiveOneGraph(t *testing.T) {
	const want = "ann raj zoë | ann>raj{weight: 1.5} raj>zoë{weight: 2500.0}"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanList)
	cases := []reads{
		{text: wide, want: want},
		{strings.ReplaceAll(cleanList, "ë", "\xeb"), want, input.Options{Encoding: "windows-1252"}},
		{"a,b,c\n" + cleanList, want, input.Options{SkipLines: 1}},
		{"n,x,y,z\n1.5,ann,raj,\n2500,raj,zoë,\n", want, input.Options{Source: "X", Target: "3", Weight: "n"}},
	}
	for _, text := range ordinaryLists {
		cases = append(cases, reads{text: text, want: want})
	}
	expectGraphs(t, cases)
}

var goodTables = []reads{
	{text: "\uFEFFa,b\r\nb,c\r\nc,a\r\n", want: "a b c | a>b b>c c>a"},
	{text: "sender,receiver\na,b\n", want: "a b | a>b"},
	{text: "head,relation,tail\na,knows,b\n", want: "a b | a>b{relation: 'knows'}"},
	{text: "subject\tpredicate\tobject\na\tknows\tb\n", want: "a b | a>b{predicate: 'knows'}"},
	{text: "account_id,deviceId\na,b\n", want: "a b | a>b"},
	{text: "Calls from ann to others\n1 2\n2 3\n", want: "1 2 3 | 1>2 2>3"},
	{text: "David,Enid\na,b\n", want: "David Enid a b | David>Enid a>b"},
	{text: "head,tail\ntail,leg\n", want: "head leg tail | head>tail tail>leg"},
	{text: "src1,dst1\nsrc2,dst2\n", want: "dst1 dst2 src1 src2 | src1>dst1 src2>dst2"},
	{text: "SOURCE_SUB\tTARGET_SUB\tPOST\na\tb\tx\n", want: "a b | a>b{post: 'x'}"},
	{text: "head,tail,source\na,b,wiki\n", want: "a b | a>b{source: 'wiki'}"},
	{text: ",0,1\n0,10,20\n1,20,30\n2,30,10\n", want: "10 20 30 | 10>20 20>30 30>10"},
	{text: `"","V1","V2"` + "\n" + `"1","a","b"`, want: "a b | a>b"},
	{",club\nann,x\nraj,y\n", "ann{club: 'x'} raj{club: 'y'} |", input.Options{ID: "1"}},
	{"user,club\n1,2\n", "C:2 1 | 1>C:2", input.Options{TargetLabel: "C"}},
	{text: "id,a,b\n1," + `"say \"hi\", \\ok","C:\"`, want: `1{a: 'say "hi", \\ok', b: 'C:\\'} |`},
	{text: "u v\n1 2\n", want: "1 2 | 1>2"},
	{text: "1\t2\n2 3\n# note\n#3 4\n3\t\t1 5\n", want: "1 2 3 | 1>2 2>3 3>1{weight: 5}"},
	{text: "#note\n#a longer note\n1 2\n2 3\n", want: "1 2 3 | 1>2 2>3"},
	{text: "#go,#rust\n#rust,#c\n", want: "#c #go #rust | #go>#rust #rust>#c"},
	{text: "ann lee,raj k\nraj k,li\n", want: "ann lee li raj k | ann lee>raj k raj k>li"},
	{text: "# FromNodeId\tToNodeId\tSign\n1\t2\t-1\n", want: "1 2 | 1>2{sign: -1}"},
	{text: "% bip posweighted\n% 1 1 1\n1 1 2 1100000000\n", want: "Left:1 Right:1 | Left:1>Right:1{time: 1100000000, weight: 2}"},
	{text: "source,target,time\n1,2,1100000000\n", want: "1 2 | 1>2{time: 1100000000}"},
	{"1 2 1100000000\n", "1 2 | 1>2{time: 1100000000}", input.Options{Columns: []string{"source", "target", "time"}}},
	{"1 2 1100000000\n", "1 2 | 1>2{weight: 1100000000}", input.Options{Weight: "3"}},
	{"1,2,x\n", "1 2 | 2>1", input.Options{Columns: []string{"target", "source", "-"}}},
	{"from,to\n", "from to | from>to", input.Options{NoHeader: true}},
	{"who,whom\na,b\n", "a b | a>b", input.Options{Header: true}},
	{"a;b;1,234\n", "a b | a>b{weight: 1.234}", input.Options{Decimal: ","}},
	{"payer,payee\na,b\n", "a b | b>a", input.Options{Source: "payee"}},
	{text: "source,target,note\na,b\nb,c,x\nc,a\n", want: "a b c | a>b b>c{note: 'x'} c>a"},
	{text: "# id,club\n1,a\n# a comment, with a comma\n", want: "1{club: 'a'} |"},
	{text: "a,b,NaN\nc,d,1.5\n", want: "a b c d | a>b{weight: NaN} c>d{weight: 1.5}"},
	{text: "source,target\n", want: "|"},
	{text: "id,source,target\n9,a,b\n", want: "a b | a>b{id: 9}"},
	{text: "id\nann lee\nraj\n", want: "ann lee raj |"},
	{"7 1\n8 2\n", "7{truth: 1} 8{truth: 2} |", input.Options{Columns: []string{"id", "truth"}}},
	{text: "ID,NAME\n1,a\n1,a\n", want: "1{name: 'a'}{name: 'a'} |"},
	{text: "id,firstName,Age\n1,Nan,3\n", want: "1{Age: 3, firstName: 'Nan'} |"},
	{text: "id,zip,n,ok,tags,big\n1,02134,NA,TRUE,\"[1, 2]\",99999999999999999999\n2,10001,4,false,[],1\n",
		want: "1{big: '99999999999999999999', ok: true, tags: [1, 2], zip: '02134'} 2{big: '1', n: 4, ok: false, tags: [], zip: '10001'} |"},
	{"id,code\n1,5\n", "1{code: '5'} |", input.Options{Text: []string{"code"}}},
	{text: "id,a,b,c\n1,\"x\n\"\"y\"\"\",5\" disk,\"Al\" Y\n", want: `1{a: 'x\n"y"', b: '5" disk', c: '"Al" Y'} |`},
	{text: "id,a,b\n1,'=A1,'tis\n", want: `1{a: '=A1', b: '\'tis'} |`},
	{"id,a\n1,'=A1\n", `1{a: '\'=A1'} |`, input.Options{Raw: true}},
	{text: "key:ID(P),n:float,ns:int[],x:IGNORE,:LABEL\n1,2,3;4,z,A;B\n", want: "P:1['A', 'B']{key: 1, n: 2.0, ns: [3, 4]} |"},
	{text: ":START_ID,:END_ID(P),:TYPE\n1,1,T\n", want: "1 P:1 | 1>P:1'T'"},
}

func TestTables(t *testing.T) { expectGraphs(t, goodTables) }

func TestBadTables(t *testing.T) {
	expectErrors(t, []reads{
		{text: "", want: "no rows"},
		{text: "day,user,target\n1,a,b\n", want: "which columns|--source"},
		{text: "target,weight\na,1\n", want: "which columns"},
		{text: "user_id,community\n1,5\n", want: "which columns|--id"},
		{text: ",team\n0,x\n1,y\n", want: "which columns|--id"},
		{text: "1 2\n\n3\n4 5\n", want: "input:3:|no target|--skip-bad-rows"},
		{text: "1,2\r2,3\r,4\r", want: "input:3:|no source"},
		{text: "source,target\n\"a\nb\",c\na,b,c\n", want: "input:4:|3 cells"},
		{text: "source,target\na,\"b\nc,d\n", want: "input:2:|quote"},
		{text: "a b 1\nb c heavy\n", want: "input:2:|heavy|--columns"},
		{text: "source,target,weight\na,b,\nb,5\n", want: "input:3:|2 cells"},
		{text: "0 0 {'\n0", want: "two columns"},
		{text: "\t# 00", want: "no source"},
		{text: "a,b,#DIV/0!\nb,c,1\n", want: "input:1:|#DIV/0!"},
		{text: "a b 1082040961\n", want: "times|--columns|--weight"},
		{text: "a b 1082040961000\n", want: "times"},
		{text: "a b 20240131\n", want: "times"},
		{text: "a;b;1,234\n", want: "input:1:|1,234|--decimal"},
		{text: "a;b;1,5\nb;c;2.5\n", want: "input:2:|--decimal"},
		{text: "a,b\nzo\xeb,a\n", want: "input:2:|--encoding"},
		{text: "a\x00,\x00b\x00", want: "--encoding"},
		{text: "source,target\na,b\nsource,target\n", want: "input:3:|header"},
		{text: "a,b\nsource,target\nc,d\n", want: "input:2:|--skip-lines 1"},
		{text: "id,n\na,2\nb,3\nTotal,5\n", want: "input:4:|total"},
		{"id,n\n1,2\n1,3\n", "input:3:|line 2", input.Options{ID: "id"}},
		{text: "id,n,n\n1,2,3\n", want: "two columns"},
		{text: "a\nb\n", want: "--id"},
		{text: ":ID,n:int\n1,x\n", want: "input:2:|n:int"},
		{text: "PK\x03\x04", want: "workbook"},
		{text: "\x1f\x8b\x08\x00", want: "standard input: unexpected EOF"},
		{text: "a,b\n\"" + strings.Repeat("x", table.MaxRecordBytes), want: "input:2:|longer than"},
		{"a,b\n", `--source|"x"`, input.Options{Source: "x"}},
		{"a,b\n", "graphml", input.Options{Format: "xls"}},
		{"a,b\n", "unknown encoding", input.Options{Encoding: "x"}},
	})
}

func TestSkippedRowsLeaveNothing(t *testing.T) {
	g, err := readText("a b 1\nc\nd e heavy\nb a 2\n"+strings.Repeat("a b 1\nf\n", 150), input.Options{SkipBadRows: true})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(show(g), "a b | a>b{weight: 1} b>a{weight: 2}") || g.SkippedRows != 152 || len(g.Skipped) != input.MaxListed ||
		!strings.Contains(g.Skipped[1].Error(), "input:3:") {
		t.Errorf("got %.100s, skipping %d: %v", show(g), g.SkippedRows, g.Skipped[:2])
	}
}

// A file of many pieces, as encoding/csv writes it, must give back each cell, and the line of a last bad row.
func TestLargeTableMatchesItsSource(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	rows := [][]string{{"source", "target", "amount", "note"}}
	for range 40_000 {
		note := []string{"plain", "two\nlines", `a "b", c`, "", "\"\n\""}[random.IntN(5)]
		amount := strconv.FormatFloat(random.NormFloat64(), 'f', 1+random.IntN(18), 64)
		rows = append(rows, []string{fmt.Sprint("user-", random.IntN(9000)), strconv.Itoa(random.IntN(2 * records.DirectRefs)), amount, note})
	}
	var file bytes.Buffer
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		t.Fatal(err)
	}
	g, err := readText(file.String(), input.Options{})
	if err != nil {
		t.Fatal(err)
	}
	edges := g.Edges[0]
	for i, row := range rows[1:] {
		amount, _ := strconv.ParseFloat(row[2], 64)
		if literal.PlainText(g.IDs.At(int(edges.Sources[i]))) != row[0] || literal.PlainText(g.IDs.At(int(edges.Targets[i]))) != row[1] ||
			edges.Find("amount").At(i).Float() != amount || edges.Find("note").At(i).Text() != row[3] {
			t.Fatalf("row %d is not %q", i, row)
		}
	}
	expectErrors(t, []reads{{text: file.String() + "x\n", want: fmt.Sprintf("input:%d:", 1+strings.Count(file.String(), "\n"))}})
}
