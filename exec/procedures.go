package exec

import (
	"context"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/internal/stats"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Procedures returns the procedures that describe a database: db.procedures, db.schema, db.indexes and the like.
func Procedures(registry *proc.Registry) []*proc.Procedure {
	procedures := listing("db.procedures", "Lists the procedures.", func(*storage.Tx) [][]value.Value { return listProcedures(registry) },
		textColumn("name"), textColumn("summary"), listColumn("arguments"), listColumn("options"), listColumn("columns"), proc.Column{Name: "writes", Type: value.TypeBool})
	procedures.IgnoresGraph = true
	return append(showProcedures(),
		procedures,
		listing("db.schema", "Lists the labels, relationship types and property keys in use, and how often each occurs.", listSchema,
			textColumn("kind"), textColumn("name"), proc.Column{Name: "count", Type: value.TypeInt}),
		listing("db.labels", "Lists the labels in use.", listNames("label"), textColumn("label")),
		listing("db.relationshipTypes", "Lists the relationship types in use.", listNames("relationship type"), textColumn("relationshipType")),
		listing("db.propertyKeys", "Lists the property keys in use.", listNames("node property", "relationship property"), textColumn("propertyKey")),
		listing("db.indexes", "Lists the indexes and unique constraints. One with no label covers every node. SHOW INDEXES tells more.", listIndexes,
			textColumn("name"), textColumn("label"), textColumn("property"), proc.Column{Name: "unique", Type: value.TypeBool},
			proc.Column{Name: "entries", Type: value.TypeInt}),
	)
}

func textColumn(name string) proc.Column { return proc.Column{Name: name, Type: value.TypeString} }
func listColumn(name string) proc.Column { return proc.Column{Name: name, Type: value.TypeList} }

func listing(name, summary string, list func(*storage.Tx) [][]value.Value, columns ...proc.Column) *proc.Procedure {
	run := func(_ context.Context, call *proc.Call) error {
		for _, row := range list(call.Tx) {
			if err := call.Yield(row...); err != nil {
				return err
			}
		}
		return nil
	}
	return &proc.Procedure{Name: name, Summary: summary, Example: "CALL " + name + "()", Columns: columns, Run: run}
}

func listProcedures(registry *proc.Registry) (rows [][]value.Value) {
	for _, p := range registry.All() {
		var columns []value.Value
		for _, column := range p.Columns {
			columns = append(columns, value.String(column.Name))
		}
		rows = append(rows, []value.Value{
			value.String(p.Name), value.String(p.Summary), paramNames(p.Params), paramNames(p.Options), value.List(columns), value.Bool(p.Writes),
		})
	}
	return rows
}

func paramNames(params []proc.Param) value.Value {
	var names []value.Value
	for _, param := range params {
		names = append(names, value.String(param.Name))
	}
	return value.List(names)
}

func listSchema(tx *storage.Tx) (rows [][]value.Value) {
	add := func(kind string, names []string, count func(id int) int) {
		for id, name := range names {
			if n := count(id); n > 0 {
				rows = append(rows, []value.Value{value.String(kind), value.String(name), value.Int(int64(n))})
			}
		}
	}
	add("label", tx.LabelNames(), func(id int) int { return tx.LabelCount(storage.LabelID(id)) })
	add("relationship type", tx.TypeNames(), func(id int) int { return tx.TypeCount(storage.TypeID(id)) })
	add("node property", tx.KeyNames(), func(id int) int { return tx.NodeKeyCount(storage.KeyID(id)) })
	add("relationship property", tx.KeyNames(), func(id int) int { return tx.RelKeyCount(storage.KeyID(id)) })
	return rows
}

// listNames lists the names that db.schema gives for some kinds, each once and in order.
func listNames(kinds ...string) func(*storage.Tx) [][]value.Value {
	return func(tx *storage.Tx) (rows [][]value.Value) {
		var names []string
		for _, row := range listSchema(tx) {
			if slices.Contains(kinds, row[0].Text()) {
				names = append(names, row[1].Text())
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			rows = append(rows, []value.Value{value.String(name)})
		}
		return rows
	}
}

func listIndexes(tx *storage.Tx) (rows [][]value.Value) {
	for _, index := range stats.DescribeIndexes(tx) {
		label := value.Null
		if index.Label != "" {
			label = value.String(index.Label)
		}
		rows = append(rows, []value.Value{
			value.String(index.Name), label, value.String(strings.Join(index.Keys, ", ")), value.Bool(index.Unique), value.Int(int64(tx.IndexSize(index.Name))),
		})
	}
	return rows
}
