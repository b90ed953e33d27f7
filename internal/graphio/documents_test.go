package graphio

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

func TestSIF(t *testing.T) {
	sif := input.Options{Format: "sif"}
	expectGraphs(t, []reads{
		{"a pp b\nb  pd c d \t\n\ne\na\n", "a b c d e | a>b{interaction: 'pp'} b>c{interaction: 'pd'} b>d{interaction: 'pd'}", sif},
		{"gene a\tbinds to\tgene b\t\r\nlone gene\r\n", "gene a gene b lone gene | gene a>gene b{interaction: 'binds to'}", sif},
	})
	expectErrors(t, []reads{{"a pp b\nc pp\n", "input:2:|no target", sif}})
}

func TestInfomapsPajek(t *testing.T) {
	pajek := input.Options{Format: "pajek"}
	expectGraphs(t, []reads{
		{text: "# flow\n*Vertices 2\n1 \"a\" 0.25\n2 \"b\" 3\n*Links\n# s t w\n1 2 5\n", want: "1{label: 'a', weight: 0.25} 2{label: 'b', weight: 3} | 1>2{weight: 5}"},
		{text: "*Vertices\n10 \"a\"\n*Edges\n10 20\n", want: "10{label: 'a'} 20 | 10>20"},
		{text: "*Vertices 3\n0 \"a\"\n*Arcs\n0 1\n", want: "0{label: 'a'} 1 2 | 0>1"},
		{text: "*Vertices 2\n7 \"a\"\n9000000000 \"b\"\n*links 1\n7 9000000000\n", want: "7{label: 'a'} 9000000000{label: 'b'} | 7>9000000000"},
		{text: "*Vertices 3\n*Links\n1 2\n", want: "1 2 3 | 1>2"},
		{text: "*Links\n0 5\n", want: "0 5 | 0>5"},
		{text: "*Vertices 3\n*Bipartite 2\n1 2 4\n", want: "1{mode: 1} 2{mode: 2} 3{mode: 2} | 1>2{weight: 4}"},
		{"# links\n1 2\n2 3\n3 1\n", "1 2 3 | 1>2 2>3 3>1", pajek},
		{text: "*Vertices 2\n1 a 0 0 box zip 007\n*Arcs\n+1 02\n", want: "1{label: 'a', shape: 'box', x: 0.0, y: 0.0, zip: '007'} 2 | 1>2"},
	})
	expectErrors(t, []reads{
		{text: "*Vertices 1\n*States\n1 1\n2 1\n*Links\n1 2\n", want: "input:2:|state network"},
		{text: "*Vertices 2\n*Multilayer\n1 1 2 2 1\n", want: "multilayer"},
		{"*Intra\n1 1 2 1\n", "multilayer", pajek},
		{text: "*Vertices 2\n0 a\n*Matrix\n0 1\n1 0\n", want: "numbered from 1"},
		{text: "*Vertices 2\n*Arcs\n0 1\n", want: "remove the count"},
	})
}

func TestDeclaredLists(t *testing.T) {
	gexf := func(version, kind, list, want string) reads {
		return reads{want: "a{l: " + want + "} |", text: fmt.Sprintf(`<gexf version="%s"><graph><attributes class="node">
<attribute id="0" title="l" type="list%s"/></attributes><nodes><node id="a"><attvalues><attvalue for="0" value="%s"/></attvalues>
</node></nodes></graph></gexf>`, version, kind, list)}
	}
	expectGraphs(t, []reads{
		gexf("1.3", "string", `[x, 'y, z', &quot;q\&quot;]&quot;]`, `['x', 'y, z', 'q"]']`),
		gexf("1.3", "string", `[1, 007, true]`, `['1', '007', 'true']`),
		gexf("1.3", "string", `[]`, `[]`),
		gexf("1.3", "double", `[1, '2.5']`, `[1.0, 2.5]`),
		gexf("1.2", "string", `[1, &quot;a&quot;]`, `[1, 'a']`), // as an export writes a mixture
		gexf("1.2", "string", `[007, 1.10]`, `['007', '1.10']`),
		{text: `<graphml><key id="l" attr.list="string"/><graph><node id="a"><data key="l">[01, "b, c", d]</data></node></graph></graphml>`,
			want: "a{l: ['01', 'b, c', 'd']} |"},
	})
}

func TestIDsInDocuments(t *testing.T) {
	for text, want := range map[string]string{
		`graph [ node [ id 1 ] node [ id 2 ] edge [ source +1 target 02 ] edge [ source 1.0 target 2 ] ]`: "1 2",
		`graph [ node [ id "1" ] node [ id "02" ] edge [ source 1 target "02" ] ]`:                        "'02' '1'",
		`graph [ node [ id "1" ] node [ id 2 ] ]`:                                                         "1 2",
		`{"nodes": [{"id": "1"}, {"id": "2"}], "links": [{"source": 1, "target": 2.0}]}`:                  "'1' '2'",
		`{"nodes": [{"id": 1}, {"id": 2}], "links": [{"source": "1", "target": "2"}]}`:                    "1 2",
		`{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "0", "target": "1"}]}`:            "0 1",
		`{"links": [{"source": "1", "target": "2"}]}`:                                                     "'1' '2'",
	} {
		g, err := readText(text, input.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var ids []string
		for _, id := range g.IDs.All() {
			ids = append(ids, id.String())
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s: got the ids %s, want %s", text, got, want)
		}
	}
	expectErrors(t, []reads{
		{text: `{"nodes": [{"id": 1}, {"id": "1"}]}`, want: "would become one"},
		{text: "{\"a\": 1}\n{\"a\": 2}", want: "JSON Lines"},
	})
}

func TestNoHintMisreadsAFile(t *testing.T) {
	for name, text := range map[string]string{
		"g.gdf":  "nodedef>name\na\nedgedef>node1,node2\na,b\n",
		"g.lgl":  "# a\nb 1\n",
		"g.col":  "p edge 2 1\ne 1 2\n",
		"g.rds":  "X\n\xff\xfe",
		"g.json": `{"links": [{"src": 1, "dst": 2}]}`,
	} {
		_, err := readFolderOf(t, map[string]string{name: text}, name)
		if err == nil || !strings.Contains(err.Error(), "hint:") || strings.Contains(err.Error(), " --") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
