package graphio

import (
	"fmt"
	"io"
	"strconv"

	"github.com/cgdb/cgdb/internal/graphio/literal"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/value"
)

var jsonWriter = writer{reserved: [2][]string{{"id"}, {"source", "target", "key"}}, exact: true, write: writeJSON}

// jsonTimesMark lists the properties that hold times, unless an import would find neither times nor text like them.
func (x *export) jsonTimesMark() string {
	var timed [2][]value.Value
	needed := false
	for class, fields := range x.fields {
		for _, f := range fields {
			if f.marksTimes() {
				timed[class] = append(timed[class], value.String(f.Name))
			}
			needed = needed || f.scalars&value.TypeTemporal != 0 || f.kinds == value.TypeString && table.LooksTimed(x.cells(class, f))
		}
	}
	if !needed {
		return ""
	}
	return fmt.Sprintf(`%q: {"nodes": %s, "edges": %s},`+"\n", timesMark,
		literal.PlainText(value.List(timed[nodeClass])), literal.PlainText(value.List(timed[edgeClass])))
}

func writeJSON(x *export, w io.Writer) error {
	var names [2][]string
	for class, fields := range x.fields {
		for _, f := range fields {
			names[class] = append(names[class], ", "+string(literal.AppendJSON(nil, value.String(f.Name)))+": ")
		}
	}
	start := func(b []byte, row int, opening string) []byte {
		if row > 0 {
			b = append(b, ',')
		}
		return append(b, opening...)
	}
	finish := func(b []byte, class, row int) []byte {
		for i, f := range x.fields[class] {
			if v := f.At(row); !v.IsNull() {
				b = literal.AppendJSON(append(b, names[class][i]...), v)
			}
		}
		return append(b, '}')
	}
	ids := x.spellIDs(literal.AppendJSON)
	return x.writeSections(w,
		fixedText(`{"directed": `+strconv.FormatBool(!x.Undirected)+`, "multigraph": `+strconv.FormatBool(x.hasParallelEdges())+`, "graph": {},`+"\n"+x.jsonTimesMark()+`"nodes": [`),
		section{len(x.IDs), func(b []byte, row int) []byte {
			return finish(ids.append(start(b, row, "\n{\"id\": "), uint32(row)), nodeClass, row)
		}},
		fixedText("\n],\n\"edges\": ["),
		section{len(x.Sources), func(b []byte, row int) []byte {
			b = ids.append(start(b, row, "\n{\"source\": "), x.Sources[row])
			return finish(ids.append(append(b, `, "target": `...), x.Targets[row]), edgeClass, row)
		}},
		fixedText("\n]}\n"))
}
