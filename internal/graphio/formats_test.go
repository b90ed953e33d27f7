package graphio

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

var metis = input.Options{Format: "metis"}

var goodDocuments = map[string][]reads{
	"graphml": {
		{text: `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE graphml SYSTEM "graphml.dtd"><!-- <x> -->
<graphml><key id="k" for="node" attr.name="name" attr.type="string"><default>none</default></key>
<key id="k" for="edge" attr.name="weight" attr.type="double"/><key id="b" for="all" attr.name="ok" attr.type="boolean"/>
<graph><edge source='1' target="a&amp;b"><data key="k"> 2 </data><data key="b">True</data></edge>
<node id="1"><data key="k">` + "zo\xeb" + `&#x21;<![CDATA[<&>]]></data><graph><node id="1::2"/></graph></node></graph></graphml>`,
			want: "1::2{name: 'none'} a&b 1{name: 'zoë!<&>'} | 1>a&b{ok: true, weight: 2.0}"},
		{text: `<graphml><key id="d" for="node" yfiles.type="nodegraphics"/><graph><node id="n"><data key="d">
<y:ShapeNode><y:Geometry x="1"/><y:NodeLabel>Ann<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node></graph></graphml>`,
			want: "n{label: 'Ann'} |"},
		{text: `<graphml><key id="d" yfiles.type="nodegraphics"/><key id="w" for="edge" attr.name="Weight" attr.type="int"/>
<graph><node id="n"><data key="label">own</data><data key="d"><y:NodeLabel>drawn</y:NodeLabel></data></node></graph>
<graph><node id="m"><data key="d"/></node><edge source="n" target="m"><data key="w">2</data></edge></graph></graphml>`,
			want: "m n{label: 'own'} | n>m{weight: 2}"},
		{text: "<graphml><graph><node id='a\nb&#10;&#133;]]>'/></graph></graphml>", want: "a b\n\u0085]]> |"},
	},
	"gexf": {
		{text: `<gexf><graph><attributes class="node"><attribute id="0" title="n" type="integer"><default>5</default></attribute>
<attribute id="1" title="tags" type="liststring"/></attributes><nodes>
<node id="a" label="A"><attvalues><attvalue for="1" value="x|y"/></attvalues><viz:color r="255" g="0" b="16"/><nodes><node id="b"/></nodes></node>
</nodes><edges><edge id="0" source="a" target="b" weight="2.0"/></edges></graph></gexf>`,
			want: "a{color: '#ff0010', label: 'A', n: 5, tags: ['x', 'y']} b{n: 5} | a>b{weight: 2.0}"},
	},
	"gml": {
		{text: "graph [ node [ id 1 card 12345678901234567891 ] ]", want: "1{card: '12345678901234567891'} |"},
		{text: "Creator \"x\"\n# note\ngraph [ directed 1 node [ id 1 label \"A &amp; B & &#233;\" graphics [ x 1.5 ] c 1 c 2 ] node [ id \"b\" ]\nedge [ source 1 target \"b\" value -2 ] ]",
			want: "b 1{c: [1, 2], graphics_x: 1.5, label: 'A & B & é'} | 1>b{value: -2}"},
		{"graph [ edge [ source 1 target 2 value 3 ] ]", "1 2 | 1>2{weight: 3}", input.Options{Weight: "value"}},
	},
	"pajek": {
		{text: "*Network x\n% note\n*Vertices 4\n1 \"a b\" 0.1 0.2 box ic Red\n*Arcs :1 \"likes\"\n1 2 2.5 c Blue\n*Edgeslist\n2 1 3\n*Partition group.clu\n*Vertices 4\n1\n1\n2\n2\n",
			want: "1{ic: 'Red', label: 'a b', shape: 'box', x: 0.1, y: 0.2}{group: 1} 2{group: 1} 3{group: 2} 4{group: 2} | 1>2{c: 'Blue', relation: 'likes', weight: 2.5} 2>1 2>3"},
		{text: "*Vertices 2\n1 \"R&regions &#233;\"\n*Edges\n  1\t2  1.5 \n2 1\n02 2 3", want: "1{label: 'R&regions é'} 2 | 1>2{weight: 1.5} 2>1 2>2{weight: 3}"},
		{text: "*vertices 3 1\n*matrix\n0 4\n", want: "1{mode: 1} 2{mode: 2} 3{mode: 2} | 1>3{weight: 4}"},
	},
	"mtx": {
		{text: "%%MatrixMarket matrix coordinate real symmetric\n% note\n3 3 2\n2 1 .5\n\n2 2 1e1\n", want: "1 2 3 | 2>1{weight: 0.5} 2>2{weight: 10.0}"},
		{text: "%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 1\n", want: "Column:1 Column:2 Row:1 | Row:1>Column:1"},
		{text: "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n3\n4\n", want: "1 2 | 2>1{weight: 3} 2>2{weight: 4}"},
	},
	"metis": {
		{"% note\n4 1\n3\n\n1\n", "1 2 3 4 | 1>3", metis},
		{"2 1 011 2\n1 2 2 9\n3 4 1 9\n", "1{weight: [1, 2]} 2{weight: [3, 4]} | 1>2{weight: 9}", metis},
	},
	"json": {
		{text: `{"links": [{"target": "b", "source": 7, "w": NaN}], "nodes": [{"x": {"y": 1}, "id": "7"}, {"id": "b", "l": [1, null, ["\ud83d\ude00"]]}]}`,
			want: `7{x: '{"y": 1}'} b{l: [1, null, ['😀']]} | 7>b{w: NaN}`},
		{text: `{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1.0, "target": 0}]}`, want: "0{name: 'a'} 1{name: 'b'} | 1>0"},
		{text: `{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}`, want: "a{name: 'a'} b{name: 'b'} | b>a"},
		{text: `{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": {"id": "a", "x": 2}}]}`, want: "a b | b>a"},
		{text: `{"nodes": [{"id": [0,1]}], "edges": [{"from": [0, 1], "to": [0, 1]}]}`, want: "[0, 1] | [0, 1]>[0, 1]"},
		{`{"nodes": [{"id": 5, "tag": "a"}], "links": [{"source": "a", "target": "a"}]}`, "a{id: 5} | a>a", input.Options{ID: "tag"}},
		{text: `{"data": [{"name": "a", "n": 1}], "links": [{"source": "a", "target": "a"}]}`, want: "a{n: 1, name: 'a'} | a>a"},
		{text: `{"multigraph": true, "edges": [{"source": 1, "target": 1, "key": 0}]}`, want: "1 | 1>1"},
		{text: `{"nodes": [], "edges": []}`, want: "|"},
	},
}

func TestDocuments(t *testing.T) {
	for _, cases := range goodDocuments {
		expectGraphs(t, cases)
		for _, c := range cases {
			for _, lineEnd := range []string{"\r\n", "\r"} {
				expectGraphs(t, []reads{{strings.ReplaceAll(c.text, "\n", lineEnd), c.want, c.options}})
			}
		}
	}
}

// The XML lexer is forgiving, but a file that is cut short must never pass for a smaller graph.
func TestXMLThatIsCutShort(t *testing.T) {
	for _, format := range []string{"graphml", "gexf"} {
		text := goodDocuments[format][0].text
		for end := range len(text) - 1 {
			expectErrors(t, []reads{{text: text[:end], options: input.Options{Format: format}}})
		}
	}
}

func TestBadDocuments(t *testing.T) {
	expectErrors(t, []reads{
		{text: "<graphml><graph>\n<node id='a'>\n</graph>", want: `input:3:|end of the element "node"`},
		{text: "<graphml><graph><node id='a'/>", want: "the file ends"},
		{text: "<graphml><graph><node id='a", want: "in quotes"},
		{text: "<graphml><graph><node id=a />", want: "in quotes"},
		{text: "<graphml><graph><node id='a & b'/></graph></graphml>", want: "&amp;"},
		{text: "<graphml at='one\r\ntwo\nthree'><graph>\n<node/></graph></graphml>", want: "input:4:|no id"},
		{text: "*Vertices 2\n*Edges\n1 2\n0 1\n", want: "input:4:|from 1 to 2"},
		{text: "*Vertices 2\n*Edges\n1 2.5\n", want: "input:3:|from 1 to 2"},
		{text: "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n2 1\n", want: "declares 1 entry, but has 2"},
		{text: "<graphml><graph>\n<edge source='a'/></graph></graphml>", want: "input:2:|lacks"},
		{text: "<graphml><key id='k' attr.type='int'/><graph><node id='a'>\n<data key='k'>1.5</data></node></graph></graphml>", want: "input:2:|integer|1.5"},
		{text: "<?xml version='1.0'?><!DOCTYPE g [<!ENTITY x SYSTEM 'other'>]><graphml/>", want: "DOCTYPE"},
		{text: "<?xml version='1.0'?><svg/>", want: "svg"},
		{text: "<graphml>" + strings.Repeat("<a>", 1000), want: "deeper"},
		{text: "<gexf><graph><edges><edge source='a' target='b' weight='x'/></edges></graph></gexf>", want: "weight"},
		{text: "graph [\nnode [ id 1 ]\n", want: "input:3:|the file ends"},
		{text: "graph [ " + strings.Repeat("a [ ", 1000), want: "deeper"},
		{text: "*Vertices 2\n*Edges\n1 3\n", want: "input:3:|from 1 to 2"},
		{text: "*Vertices 2\n*Matrix\n0 1\n", want: "2 of its 4 values"},
		{text: "*Vertices 2\n*Partition\n*Vertices 2\n1\n*Edges\n", want: "input:5:|1 of its 2 values"},
		{text: "*Vertices 2000000000\n", want: "at most"},
		{text: "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 2\n", want: "declares 2 entries"},
		{"3 2\n2\n1 3\n\n", "only one of its ends", metis},
		{"2 5\n2\n1\n", "declares 5 edges", metis},
		{text: "{\"nodes\": [\n{\"id\": 1},\n]}", want: "input:3:|comma"},
		{text: `{"nodes": [{"name": "a"}], "links": [{"source": 0, "target": 1}]}`, want: "from 0 to 0"},
		{text: `{"nodes": [], "adjacency": []}`, want: "node_link_data"},
		{text: "<graphml><graph><node id='a'/></graph>\n<graph><node id='a'/></graph></graphml>", want: "input:2:|second graph"},
		{text: `[{"source": 1, "target": 2}]`, want: `{"edges"`},
		{text: `{"elements": {"nodes": []}}`, want: "Cytoscape"},
		{text: `{"elements": []}`, want: "not node-link"},
		{text: `{"a": ` + strings.Repeat("[", 1000), want: "deeper"},
		{text: "PAR1\x15 and nothing more", want: "standard input:"},
		{text: "digraph { a -> b }", want: "not imported"},
	})
}

func TestParquetTypes(t *testing.T) {
	type row struct {
		Src   *int32    `parquet:"src,optional"`
		Dst   string    `parquet:"dst,dict"`
		At    time.Time `parquet:"at,timestamp(millisecond)"`
		Price int64     `parquet:"price,decimal(2:10)"`
		Tags  []string  `parquet:"tags,list"`
		Place struct {
			X float32 `parquet:"x"`
		} `parquet:"place"`
	}
	var file bytes.Buffer
	good := row{Src: new(int32(7)), Dst: "a", At: time.Unix(86400, 5e8), Price: 1250, Tags: []string{"p", "q"}}
	if err := parquet.Write(&file, []row{{Dst: "b"}, good}); err != nil {
		t.Fatal(err)
	}
	expectErrors(t, []reads{{text: file.String(), want: "row 1 has no source"}})
	expectGraphs(t, []reads{{file.String(), "a 7 | 7>a{at: datetime('1970-01-02T00:00:00.500Z'), place_x: 0.0, price: 12.5, tags: ['p', 'q']}", input.Options{SkipBadRows: true}}})
}

// A long document is read in blocks and batches, whose seams must not show.
func TestLongDocuments(t *testing.T) {
	const nodes, edges = 500, 40_000
	random := rand.New(rand.NewPCG(3, 4))
	var pajek, numbers, gml, names strings.Builder
	for i := range edges {
		a, b, w := 1+i%nodes, 1+random.IntN(nodes), random.IntN(100)
		fmt.Fprintf(&numbers, "%d %d %d\n", a, b, w)
		fmt.Fprintf(&pajek, "%d %d %d\n", a, b, w)
		fmt.Fprintf(&names, "n%d n%d %d\n", a, b, w)
		fmt.Fprintf(&gml, "edge [ source \"n%d\" target \"n%d\" weight %d ]\n", a, b, w)
		if random.IntN(edges/4) == 0 {
			pajek.WriteString("% a comment\n")
			fmt.Fprintf(&gml, "node [ id \"n%d\" ]\n", a)
		}
	}
	for document, table := range map[string]string{
		fmt.Sprint("*Vertices ", nodes, "\n*Arcs\n", &pajek):                                                  numbers.String(),
		fmt.Sprintln("%%MatrixMarket matrix coordinate integer general\n", nodes, nodes, edges, "\n", &pajek): numbers.String(),
		"graph [\n" + gml.String() + "]":                                                                      names.String(),
	} {
		got, err := readText(document, input.Options{})
		want, tableErr := readText(table, input.Options{})
		if err = cmp.Or(err, tableErr); err != nil || show(got) != show(want) {
			t.Errorf("%.20q differs from its table; the error is %v", document, err)
		}
	}
}
