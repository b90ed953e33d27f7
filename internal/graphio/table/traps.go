package table

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// floatID matches a whole number that pandas, R or a spreadsheet has saved as a float.
var floatID = regexp.MustCompile(`^\d+\.0$|^\d(\.\d+)?[eE]\+\d\d$`)

func (t *delimited) noteFloatIDs() {
	for _, row := range t.rows {
		for _, column := range t.keys {
			if column < len(row.cells) && floatID.MatchString(row.cells[column]) {
				t.Notef("the id %s is text, and not the node of any integer; if the ids are whole numbers, save them so", input.Excerpt(row.cells[column]))
				return
			}
		}
	}
}

// checkTotalRow catches a spreadsheet's last row of sums, which would otherwise become a node.
func (t *delimited) checkTotalRow(nodes *records.Nodes) error {
	last := len(nodes.Numbers) - 1
	if last < 2 || nodes.Numbers[last] < records.DirectRefs {
		return nil
	}
	isTotal := false
	nodes.Space.Each(func(_ int, r records.Ref, id string) {
		if r == nodes.Numbers[last] {
			isTotal = slices.Contains([]string{"total", "totals", "sum", "grand total"}, strings.ToLower(strings.TrimSuffix(id, ":")))
		}
	})
	for _, column := range nodes.Columns {
		if !isTotal || column.Kinds&^value.TypeNumber != 0 || column.At(last).IsNull() {
			continue
		}
		total, sum := column.At(last).Float(), 0.0
		for _, v := range column.All() {
			sum += v.Float()
		}
		if ratio := sum / total; ratio > 1.999 && ratio < 2.001 {
			return t.Errorf(nodes.Lines[last], "this row is a total of the column %s, not a node", input.Excerpt(column.Name)).
				WithHint("remove the row, or use --text to keep it")
		}
	}
	return nil
}

// looksLikeTimes reports whether most of a column could be Unix times since 1973, in seconds or finer, or dates
// written as 20240131.
func looksLikeTimes(column *records.Column) bool {
	times, all := 0, 0
	scales := []float64{1, 1e3, 1e6, 1e9}
	for _, v := range column.All() {
		f := v.Float()
		if all++; f < 19000101 {
			continue
		}
		day, month := int(f)%100, int(f)/100%100
		if f < 21000000 && day >= 1 && day <= 31 && month >= 1 && month <= 12 || f >= 1.9e13 && f < 2.1e13 ||
			slices.ContainsFunc(scales, func(scale float64) bool { return f >= 1e8*scale && f < 5e9*scale }) {
			times++
		}
	}
	return times*2 > all
}
