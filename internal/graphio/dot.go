package graphio

import (
	"io"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/value"
)

// dotReserved is the attributes that would make Graphviz open a file, add a link or merge edges.
var dotReserved = []string{
	"image", "shapefile", "URL", "href", "edgeURL", "edgehref", "headURL", "headhref", "tailURL", "tailhref", "labelURL", "labelhref", "key",
}

var dotWriter = writer{
	reserved:  [2][]string{dotReserved, dotReserved},
	holdsText: func(text string) bool { return !strings.Contains(text, "\x00") },
	write:     writeDOT,
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\x00", "\uFFFD")

func appendDOT(b []byte, v value.Value) []byte {
	if v.Kind() == value.KindInt {
		return literal.AppendJSON(b, v)
	}
	b = append(b, '"')
	if v.Kind().IsUnquoted() {
		return append(literal.AppendJSON(b, v), '"')
	}
	return append(append(b, dotEscapes.Replace(strings.ToValidUTF8(literal.PlainText(v), "\uFFFD"))...), '"')
}

func writeDOT(x *export, w io.Writer) error {
	opening, arrow := "digraph {\n", " -> "
	if x.Undirected {
		opening, arrow = "graph {\n", " -- "
	}
	var names [2][]string
	for class, fields := range x.fields {
		for _, f := range fields {
			names[class] = append(names[class], string(appendDOT(nil, value.String(f.Name)))+"=")
		}
	}
	finish := func(b []byte, class, row int) []byte {
		separator, closing := " [", ";\n"
		for i, f := range x.fields[class] {
			if v := f.At(row); !v.IsNull() {
				b = appendDOT(append(append(b, separator...), names[class][i]...), v)
				separator, closing = ", ", "];\n"
			}
		}
		return append(b, closing...)
	}
	ids := x.spellIDs(appendDOT)
	return x.writeSections(w,
		fixedText(opening),
		section{len(x.IDs), func(b []byte, row int) []byte {
			return finish(ids.append(append(b, "  "...), uint32(row)), nodeClass, row)
		}},
		section{len(x.Sources), func(b []byte, row int) []byte {
			b = append(ids.append(append(b, "  "...), x.Sources[row]), arrow...)
			return finish(ids.append(b, x.Targets[row]), edgeClass, row)
		}},
		fixedText("}\n"))
}
