package graphio

import (
	"io"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/spreadsheet"
	"github.com/cgdb/cgdb/internal/value"
)

var csvWriter = writer{parts: []string{"nodes", "edges"}, holdsID: norm.NFC.IsNormalString, writePart: writeCSV}

// isReservedInTable reports whether a column of this name would be read as something other than that property.
func isReservedInTable(class int, name string) bool {
	if h := table.ParseHeading(name); h.Name != name || h.Role != table.IsProperty || strings.TrimSpace(name) != name {
		return true
	}
	if class == nodeClass {
		return table.Simplify(name) == "id" || table.IsSourceName(name)
	}
	return slices.Contains([]string{"source", "target", "src", "dst", "type"}, table.Simplify(name))
}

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
			b = x.appendCell(append(b, ','), f.At(row))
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
		switch weight := class == edgeClass && title == records.WeightProperty; {
		case weight && f.kinds&^value.TypeNumber == 0:
			title = "Weight"
		case title == records.TypeAttribute:
		case f.kind() == value.KindString && (weight || x.looksTyped(class, f)):
			title += table.TextSuffix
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

// looksTyped reports whether a column of text would be read back as numbers, booleans or lists.
func (x *export) looksTyped(class int, f field) bool {
	possible := ^table.Readings(0)
	for row := 0; row < x.rows(class) && possible != 0; row++ {
		if v := f.At(row); !v.IsNull() && literal.PlainText(v) != "" && !table.IsMissing(v.Text()) {
			possible &= table.Classify(literal.PlainText(v), false)
		}
	}
	return possible != 0
}

func (x *export) appendCell(b []byte, v value.Value) []byte {
	switch {
	case v.IsNull():
		return b
	case v.Kind() < value.KindString:
		return literal.AppendJSON(b, v)
	}
	text := strings.ToValidUTF8(literal.PlainText(v), "\uFFFD")
	if !x.Raw {
		text = spreadsheet.Guard(text)
	}
	return spreadsheet.AppendCell(b, text)
}
