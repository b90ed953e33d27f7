package exec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/internal/stats"
	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// showProcedures returns what SHOW INDEXES and SHOW CONSTRAINTS call. The columns are named as in Neo4j.
func showProcedures() []*proc.Procedure {
	common := []proc.Column{
		textColumn("name"), textColumn("type"), textColumn("entityType"), listColumn("labelsOrTypes"), listColumn("properties"),
	}
	return []*proc.Procedure{
		listing("db.showIndexes", "Gives the rows of SHOW INDEXES.", showIndexes, slices.Concat(common, []proc.Column{
			textColumn("owningConstraint"), {Name: "entries", Type: value.TypeInt}, textColumn("state"), {Name: "populationPercent", Type: value.TypeFloat},
			textColumn("createStatement"),
		})...),
		listing("db.showConstraints", "Gives the rows of SHOW CONSTRAINTS.", showConstraints,
			slices.Concat(common, []proc.Column{textColumn("ownedIndex"), textColumn("createStatement")})...),
	}
}

func showIndexes(tx *storage.Tx) (rows [][]value.Value) {
	for _, index := range indexesByName(tx) {
		owner := value.Null
		if index.Unique {
			owner = value.String(index.Name)
		}
		// An index is built within the statement that creates it, so it is always ready.
		rows = append(rows, append(commonColumns(index, "RANGE"),
			owner, value.Int(int64(tx.IndexSize(index.Name))), value.String("ONLINE"), value.Float(100), createStatement(index)))
	}
	return rows
}

func showConstraints(tx *storage.Tx) (rows [][]value.Value) {
	for _, index := range indexesByName(tx) {
		kind := "UNIQUENESS"
		if index.OfRels {
			kind = "RELATIONSHIP_UNIQUENESS"
		}
		if index.Unique {
			rows = append(rows, append(commonColumns(index, kind), value.String(index.Name), createStatement(index)))
		}
	}
	return rows
}

func indexesByName(tx *storage.Tx) []plan.Index {
	indexes := stats.DescribeIndexes(tx)
	slices.SortFunc(indexes, func(a, b plan.Index) int { return strings.Compare(a.Name, b.Name) })
	return indexes
}

func commonColumns(index plan.Index, kind string) []value.Value {
	entity := "NODE"
	if index.OfRels {
		entity = "RELATIONSHIP"
	}
	var labels, keys []value.Value
	if index.Label != "" {
		labels = append(labels, value.String(index.Label))
	}
	for _, key := range index.Keys {
		keys = append(keys, value.String(key))
	}
	return []value.Value{value.String(index.Name), value.String(kind), value.String(entity), value.List(labels), value.List(keys)}
}

// createStatement spells the statement that makes an index. None makes that of an overlapping clustering.
func createStatement(index plan.Index) value.Value {
	if index.Elements {
		return value.Null
	}
	variable, pattern := "n", "(n)"
	if index.OfRels {
		variable, pattern = "r", "()-[r:"+query.Quote(index.Label)+"]-()"
	} else if index.Label != "" {
		pattern = "(n:" + query.Quote(index.Label) + ")"
	}
	var properties []string
	for _, key := range index.Keys {
		properties = append(properties, variable+"."+query.Quote(key))
	}
	form := "CREATE INDEX `%s` FOR %s ON (%s)"
	if index.Unique {
		form = "CREATE CONSTRAINT `%s` FOR %s REQUIRE (%s) IS UNIQUE"
	}
	name := strings.ReplaceAll(index.Name, "`", "``") // always quoted, since it may be a word such as FOR
	return value.String(fmt.Sprintf(form, name, pattern, strings.Join(properties, ", ")))
}
