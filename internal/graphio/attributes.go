package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
)

// maxProperties limits the property names in one file.
const maxProperties = 10_000

// finishFile does what follows the reading of any format.
func finishFile(in *input.File) error {
	for _, nodes := range in.Nodes {
		if err := checkRepeatedNodes(in, nodes); err != nil {
			return err
		}
		nodes.Labels = nodes.Take(records.LabelsAttribute)
		if nodes.Labels != nil {
			nodes.ExactLabels = true
		} else {
			nodes.Labels = nodes.Take(records.ExtraLabelsAttribute)
		}
		if err := finishProperties(in, "node", &nodes.Properties); err != nil {
			return err
		}
	}
	for _, edges := range in.Edges {
		edges.FinishLookups()
		edges.Types = edges.Take(records.TypeAttribute)
		if err := chooseWeight(in, edges); err != nil {
			return err
		}
		if err := findMergeColumns(in, edges); err != nil {
			return err
		}
		if err := finishProperties(in, "relationship", &edges.Properties); err != nil {
			return err
		}
	}
	return nil
}

func finishProperties(in *input.File, owner string, p *records.Properties) error {
	p.Columns = slices.DeleteFunc(p.Columns, func(c *records.Column) bool { return c.Kinds == 0 })
	if len(p.Columns) > maxProperties {
		return diag.New(diag.Limit, "", "the file has over %d property names", maxProperties).At(diag.Position{File: in.Path})
	}
	const maxDescribed = 30
	var described []string
	seen := map[string]bool{}
	for _, column := range p.Columns {
		column.Name = strings.TrimPrefix(column.Name, records.PropertyPrefix)
		if err := settleTimes(in, column); err != nil {
			return err
		}
		column.Settle()
		if seen[column.Name] {
			return in.Errorf(0, "two %s attributes are named %s", owner, input.Excerpt(column.Name))
		}
		seen[column.Name] = true
		if len(described) < maxDescribed {
			described = append(described, column.Name+" ("+column.Kinds.String()+")")
		}
	}
	if len(p.Columns) > maxDescribed {
		described = append(described, "...")
	}
	if len(described) > 0 {
		in.Notef("%s properties: %s", owner, strings.Join(described, ", "))
	}
	return nil
}

// repeatedIDBytes is about what it takes to follow the rows of one id.
const repeatedIDBytes = 96

// checkRepeatedNodes finds the rows that give a node a second, different value: keeping either would lose the other.
// A merge is asked to keep the later.
func checkRepeatedNodes(in *input.File, nodes *records.Nodes) error {
	if in.Merges() {
		return nil
	}
	sorted := spill.Clone(nodes.Room, nodes.Numbers)
	defer spill.Free(nodes.Room, sorted)
	slices.Sort(sorted)
	earlier := map[records.Ref][]int{} // for each repeated id, the rows so far that added something
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] && (i == 1 || sorted[i] != sorted[i-2]) {
			nodes.Room.Hold(repeatedIDBytes, "the import, with the ids that its rows repeat,")
			earlier[sorted[i]] = nil
		}
	}
	defer nodes.Room.Release(int64(len(earlier)) * repeatedIDBytes)
	if len(earlier) == 0 {
		return nil
	}
	dropped := spill.Make[bool](nodes.Room, len(nodes.Numbers))
	defer spill.Free(nodes.Room, dropped)
	for row, id := range nodes.Numbers {
		rows, repeated := earlier[id]
		if !repeated {
			continue
		}
		adds, clash := compareRows(in, nodes, rows, row)
		if clash != nil {
			if err := in.BadRow(clash); err != nil {
				return err
			}
			dropped[row] = true
		} else if adds {
			earlier[id] = append(rows, row)
		}
	}
	for _, column := range nodes.Columns {
		column.Replace(func(row int, v value.Value) value.Value {
			if dropped[row] {
				return value.Null
			}
			return v
		})
	}
	in.Notef("rows with the same id describe one node (%s)", diag.Count(len(earlier), "id"))
	return nil
}

func compareRows(in *input.File, nodes *records.Nodes, earlier []int, row int) (adds bool, clash *diag.Error) {
	for _, column := range nodes.Columns {
		v := column.At(row)
		if v.IsNull() || column.Name == records.ExtraLabelsAttribute {
			continue
		}
		i := slices.IndexFunc(earlier, func(other int) bool { return !column.Seek(other).IsNull() })
		if i < 0 {
			adds = true
		} else if before := column.At(earlier[i]); !value.Equivalent(before, v) {
			return false, in.Errorf(nodes.Lines[row], "this node's id is also on line %d, where %s is %.60s rather than %.60s",
				nodes.Lines[earlier[i]], input.Excerpt(column.Name), before, v)
		}
	}
	return adds, nil
}
