package graphio

import (
	"archive/zip"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/graphio/input"
)

func zipOf(t *testing.T, parts map[string]string) string {
	t.Helper()
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, text := range parts {
		w, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// workbookParts takes each sheet's name, with a ! if it is hidden, and then its rows, with bars between cells and
// semicolons between rows. A cell is text, # and a number, @ and a style and a number, or its own XML.
func workbookParts(sheets ...string) map[string]string {
	parts := map[string]string{
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d/m/yy\ h:mm"/>
<numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;"/><numFmt numFmtId="166" formatCode="[h]:mm"/></numFmts><cellXfs><xf numFmtId="0"/>
<xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="21"/></cellXfs></styleSheet>`,
	}
	var index, links, shared strings.Builder
	count := 0
	for i := 0; i < len(sheets); i += 2 {
		name, hidden := strings.CutPrefix(sheets[i], "!")
		fmt.Fprintf(&index, `<sheet name="%s" state="%s" r:id="r%d"/>`, name, map[bool]string{false: "visible", true: "hidden"}[hidden], i)
		fmt.Fprintf(&links, `<Relationship Id="r%d" Type="t/worksheet" Target="worksheets/%d.xml"/>`, i, i)
		var rows strings.Builder
		for row := range strings.SplitSeq(sheets[i+1], ";") {
			rows.WriteString("<row>")
			for cell := range strings.SplitSeq(row, "|") {
				switch {
				case cell == "":
					rows.WriteString("<c/>")
				case cell[0] == '<':
					rows.WriteString(cell)
				case cell[0] == '#':
					fmt.Fprintf(&rows, "<c><v>%s</v></c>", cell[1:])
				case cell[0] == '@':
					fmt.Fprintf(&rows, `<c s="%c"><v>%s</v></c>`, cell[1], cell[3:])
				default:
					fmt.Fprintf(&shared, "<si><t>%s</t></si>", cell)
					fmt.Fprintf(&rows, `<c t="s"><v>%d</v></c>`, count)
					count++
				}
			}
			rows.WriteString("</row>")
		}
		parts[fmt.Sprintf("xl/worksheets/%d.xml", i)] = "<worksheet><sheetData>" + rows.String() + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="r"><workbookPr date1904="0"/><sheets>` + index.String() + "</sheets></workbook>"
	parts["xl/sharedStrings.xml"] = "<sst>" + shared.String() + "</sst>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links.String() + `<Relationship Id="s" Type="t/styles" Target="/xl/styles.xml"/>
<Relationship Id="t" Type="t/sharedStrings" Target="sharedStrings.xml"/></Relationships>`
	return parts
}

func workbookOf(t *testing.T, sheets ...string) string { return zipOf(t, workbookParts(sheets...)) }

func changedWorkbook(t *testing.T, rows, from, to string) string {
	parts := workbookParts("Edges", rows)
	for name, text := range parts {
		parts[name] = strings.ReplaceAll(text, from, to)
	}
	return zipOf(t, parts)
}

func TestCellsGiveTheirTrueValues(t *testing.T) {
	for cell, want := range map[string]string{
		"@1 0.123456": "0.123456", "#1.234": "1.234", "#1.23456789012E+11": "123456789012", "@4 2.5": "2.5",
		"007": "'007'", "1,234": "'1,234'", "12": "'12'", "TRUE": "'TRUE'", "[1]": "'[1]'",
		"'=1+1": `'\'=1+1'`, "=1+1": "'=1+1'", ` say "a,b"_x0021_ `: `'say "a,b"!'`,
		"@2 45293": "date('2024-01-02')", "@2 59": "date('1900-02-28')", "@2 45293.5": "localdatetime('2024-01-02T12:00')",
		"@3 45293": "localdatetime('2024-01-02T00:00')", "@5 1.25": "duration('PT30H')", "@6 0.127835648148148": "localtime('03:04:05')",
		`<c t="b"><v>1</v></c>`:             "true",
		`<c><f>1+1</f><v>2</v></c>`:         "2",
		`<c t="str"><f>A1</f><v>01</v></c>`: "'01'",
		`<c t="inlineStr"><is><r><t>a </t></r><r><t>b</t></r><rPh><t>x</t></rPh></is></c>`: "'a b'",
	} {
		expectGraphs(t, []reads{{text: workbookOf(t, "Edges", "source|target|v;a|b|"+cell), want: "a b | a>b{v: " + want + "}"}})
	}
	expectGraphs(t, []reads{
		{text: changedWorkbook(t, "source|target|v;a|b|@2 1", `date1904="0"`, `date1904="1"`), want: "a b | a>b{v: date('1904-01-02')}"},
		{text: changedWorkbook(t, "source|target;a|b;|c", "</sheetData>", `</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>`), want: "a b c | a>b a>c"},
		{text: workbookOf(t, "Edges", `source|target|weight|n;a|b|2.50|#1;b|a|1|2;a|a|1|<c t="e"><v>#N/A</v></c>`),
			want: "a b | a>b{n: 1, weight: 2.5} b>a{n: 2, weight: 1.0} a>a{weight: 1.0}"},
		{text: workbookOf(t, "Edges", ";|Calls in May;;|source|target;|#1|#2"), want: "1 2 | 1>2"},
	})
}

func TestSheetsOfOneGraph(t *testing.T) {
	const edges, both = "source|target;a|b", "a{age: 3} b | a>b"
	expectGraphs(t, []reads{
		{text: workbookOf(t, "People", "id|age;a|#3", "Empty", "", "Calls", edges, "!Old", "source|target;x|y"), want: both},
		{text: workbookOf(t, "Elements", "Label|Age;a|#3", "Connections", "From|To;a|b"), want: both},
		{text: workbookOf(t, "Edges", "||Do Not Edit|Other Columns;Vertex 1|Vertex 2|ID|Color;a|b|#3",
			"Vertices", "|Do Not Edit|Other Columns;Vertex|ID|Age;a|#3|#3", "Overall Metrics", "Graph Metric|Value;Vertices|#2"), want: both},
		{workbookOf(t, "May", edges, "!June", "source|target;x|y"), "x y | x>y", input.Options{Sheet: "june"}},
		{workbookOf(t, "May", edges, "June", "source|target;x|y"), "a b x y | a>b x>y", input.Options{Sheet: "May,2"}},
	})
	expectErrors(t, []reads{
		{text: workbookOf(t, "May", edges, "June", edges), want: `"May", "June"|--sheet`},
		{text: workbookOf(t, "Calls", edges, "Notes", "Read me;Made in May"), want: `"Calls", "Notes"|--sheet`},
		{text: workbookOf(t, "Calls", edges, "Codes", "id|meaning;x|gone"), want: "--sheet"},
		{text: workbookOf(t, "Calls", edges, "2019", "id|age;a|#3", "2020", "id|age;a|#4"), want: "--sheet"},
		{workbookOf(t, "May", edges), `no such sheet|"May"`, input.Options{Sheet: "July"}},
		{"1 2\n", "no file is a workbook", input.Options{Sheet: "May"}},
	})
}

func TestBadWorkbooks(t *testing.T) {
	good := workbookOf(t, "Edges", "source|target;a|b")
	var huge strings.Builder
	archive := zip.NewWriter(&huge)
	if _, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: maxUnpacked + 1}); err != nil || archive.Close() != nil {
		t.Fatal(err)
	}
	expectErrors(t, []reads{
		{text: workbookOf(t, "Edges", "source|target|note;a|b|two\nlines;;|b"), want: "input[Edges]:4:|no source"},
		{text: workbookOf(t, "Edges", `source|target;a|<c r="B2"><f>A2</f><v/></c>`), want: "[Edges]:2:|B2|never computed"},
		{text: workbookOf(t, "Edges", `source|target;a|b;a|<c r="B3" t="e"><v>#REF!</v></c>`), want: "[Edges]:3:|#REF!"},
		{text: workbookOf(t, "Edges", `source|target;a|<c t="s"><v>9</v></c>`), want: "damaged"},
		{text: workbookOf(t, "Edges", ""), want: "no visible sheet"},
		{text: changedWorkbook(t, "source|target;a|b", "</sheetData></worksheet>", ""), want: "the file ends"},
		{text: good[:len(good)/2], want: "cut short"},
		{text: huge.String(), want: "1024 MB"},
		{text: "\xd0\xcf\x11\xe0", want: ".xls)"},
		{text: zipOf(t, map[string]string{"xl/workbook.bin": ""}), want: ".xlsb"},
		{text: zipOf(t, map[string]string{"mimetype": "", "content.xml": ""}), want: ".ods"},
		{text: zipOf(t, map[string]string{"edges.csv": ""}), want: "unpack it"},
	})
}
