package graphio

import (
	"io"
	"iter"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/spreadsheet"
	"github.com/cgdb/cgdb/internal/value"
)

var csvWriter = writer{parts: []string{"nodes", "edges"}, holdsID: holdsIDInCSV, writePart: writeCSV}

func holdsIDInCSV(id string) bool { return norm.NFC.IsNormalString(id) && table.ReadsBackAsID(id) }

// writeCSV writes the nodes or the edges as Gephi's spreadsheet import reads them.
func writeCSV(x *export, class int, w io.Writer) error {
	var header []byte
	for _, title := range x.csvTitles(class) {
		header = append(x.appendCell(header, value.String(title)), ',')
	}
	header[len(header)-1] = '\n'
	ids, direction := x.spellIDs(x.appendCell), ",Directed"
	if x.Undirected {
		direction = ",Undirected"
	}
	return x.writeSections(w, fixedText(string(header)), section{x.rows(class), func(b []byte, row int) []byte {
		if class == nodeClass {
			b = ids.append(b, uint32(row))
		} else {
			b = append(ids.append(append(ids.append(b, x.Sources[row]), ','), x.Targets[row]), direction...)
		}
		for _, f := range x.fields[class] {
			b = append(b, ',')
			if v := f.At(row); v.Kind().IsMoment() {
				b = literal.AppendMoment(b, v, f.decimals)
			} else {
				b = x.appendCell(b, v)
			}
		}
		return append(b, '\n')
	}})
}

func (x *export) csvTitles(class int) []string {
	titles := [][]string{{"Id"}, {"Source", "Target", "Type"}}[class]
	keys, capitals := len(titles), false
	for _, f := range x.fields[class] {
		title := f.Name
		capitals = capitals || title != strings.ToLower(title)
		switch {
		case class == edgeClass && title == records.WeightProperty:
			title = "Weight"
		case title == records.TypeAttribute:
		case f.kind() == value.KindString && table.LooksTyped(x.cells(class, f)):
			title += table.ExportedType(value.KindString)
		case f.kind() == value.KindList && records.SoleKind(f.items).IsTemporal():
			title += table.ExportedType(records.SoleKind(f.items))
		}
		titles = append(titles, title)
	}
	if capitals && table.IsCapitalized(titles) { // or an import would take the names' capitals for a style
		for i := range keys {
			titles[i] = strings.ToLower(titles[i])
		}
	}
	return titles
}

// cells yields a field's values as text.
func (x *export) cells(class int, f field) iter.Seq[string] {
	return func(yield func(string) bool) {
		for row := range x.rows(class) {
			if v := f.At(row); !v.IsNull() && !yield(literal.PlainText(v)) {
				return
			}
		}
	}
}

func (x *export) appendCell(b []byte, v value.Value) []byte {
	switch {
	case v.IsNull():
		return b
	case v.Kind().IsUnquoted():
		return literal.AppendJSON(b, v)
	}
	text := strings.ToValidUTF8(literal.PlainText(v), "\uFFFD")
	if !x.Raw {
		text = spreadsheet.Guard(text)
	}
	return spreadsheet.AppendCell(b, text)
}
