package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/graphio/table"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// isWeightInCapitals reports whether a name differs from weight only in letter case.
func isWeightInCapitals(name string) bool {
	return name != records.WeightProperty && strings.EqualFold(name, records.WeightProperty)
}

// chooseWeight applies the option Weight, unless the file's reader has. With no option, Weight is taken for weight.
func chooseWeight(in *input.File, edges *records.Edges) error {
	own := edges.Find(records.WeightProperty)
	chosen := own
	inCapitals := slices.IndexFunc(edges.Columns, func(c *records.Column) bool { return isWeightInCapitals(c.Name) })
	if named := edges.Find(in.Weight); in.Weight != "" && named != nil {
		chosen = named
		in.FoundColumn("--weight", in.Weight)
	} else if own == nil && inCapitals >= 0 {
		chosen = edges.Columns[inCapitals]
	}
	if chosen == nil || chosen.DeclaredText || slices.Contains(in.Text, chosen.Name) {
		return nil
	}
	if chosen.Kinds&^value.TypeNumber != 0 {
		if err := readWeights(in, edges, chosen); err != nil {
			return err
		}
	}
	if own != nil && own != chosen {
		own.Name = edges.FreeName("original_" + records.WeightProperty)
	}
	chosen.Name = records.WeightProperty
	return nil
}

// readWeights turns weights that were saved as text into numbers. A row with any other weight is a bad row.
func readWeights(in *input.File, edges *records.Edges, weights *records.Column) error {
	numbers := records.Column{Name: weights.Name, Room: weights.Room}
	kept := spill.Reserve[int](edges.Room, len(edges.Sources))
	defer spill.Free(edges.Room, kept)
	for row := range edges.Sources {
		v := weights.At(row)
		ok := v.IsNull() || v.IsNumber()
		if v.Kind() == value.KindString {
			v, ok = table.ReadNumber(v.Text())
		}
		if ok {
			numbers.Set(row, v)
			kept = append(kept, row)
			continue
		}
		bad := in.Errorf(0, "the weight %.60s of relationship %d is not a number", weights.At(row), row+1).
			WithHint("to keep the weights as text, use --text %s", records.WeightProperty)
		if weights.Name != records.WeightProperty {
			bad.Hint = "use another --weight, or keep the attribute as it is by naming it in --text"
		}
		if err := in.BadRow(bad); err != nil {
			edges.Keep(kept)
			return err
		}
	}
	numbers.WidenIntegers()
	weights.Free()
	*weights = numbers
	edges.Keep(kept)
	return nil
}
