package graphio

import (
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
)

// The names by which a file in any format carries what that format has no place for.
const (
	// LabelsAttribute is a node's labels, and TypeAttribute a relationship's type.
	LabelsAttribute = "_labels"
	TypeAttribute   = "_type"
	// LocalIDPrefix starts the id of a node that has no usable id of its own. It holds only within one export.
	LocalIDPrefix = "cgdb:"
	// propertyPrefix marks a plain property whose name would otherwise mean something to a reader.
	propertyPrefix = "property:"
	// extraLabelsAttribute is labels that a node gets beside that of its id.
	extraLabelsAttribute = ":LABEL"
)

// maxProperties limits the property names in one file.
const maxProperties = 10_000

// finish does what follows the reading of any format.
func (in *input) finish() error {
	for _, nodes := range in.nodes {
		if err := in.checkRepeatedNodes(nodes); err != nil {
			return err
		}
		if nodes.Labels = nodes.Take(LabelsAttribute); nodes.Labels != nil {
			nodes.ExactLabels = true
		} else {
			nodes.Labels = nodes.Take(extraLabelsAttribute)
		}
		if err := in.finishProperties("node", &nodes.Properties); err != nil {
			return err
		}
	}
	for _, edges := range in.edges {
		edges.finishLookups()
		edges.Types = edges.Take(TypeAttribute)
		if err := in.chooseWeight(edges); err != nil {
			return err
		}
		if err := in.finishProperties("relationship", &edges.Properties); err != nil {
			return err
		}
	}
	return nil
}

// Find returns the column of a name, or nil.
func (p *Properties) Find(name string) *Column {
	if i := slices.IndexFunc(p.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return p.Columns[i]
	}
	return nil
}

// Take removes and returns the column of a name, or returns nil.
func (p *Properties) Take(name string) *Column {
	found := p.Find(name)
	p.Columns = slices.DeleteFunc(p.Columns, func(c *Column) bool { return c == found })
	delete(p.byName, name)
	return found
}

// FreeName returns name, with underscores added until no column has it.
func (p *Properties) FreeName(name string) string {
	for p.Find(name) != nil {
		name += "_"
	}
	return name
}

// isWeightInCapitals reports whether a name differs from weight only in letter case.
func isWeightInCapitals(name string) bool {
	return name != WeightProperty && strings.EqualFold(name, WeightProperty)
}

// chooseWeight applies the option Weight, unless the file's reader has. With no option, Weight is taken for weight.
func (in *input) chooseWeight(edges *Edges) error {
	for _, column := range edges.Columns {
		if in.Weight == "" && isWeightInCapitals(column.Name) && column.Kinds&^value.TypeNumber == 0 && edges.Find(WeightProperty) == nil {
			column.Name = WeightProperty
		}
	}
	chosen := edges.Find(in.Weight)
	if in.Weight == "" || chosen == nil {
		return nil
	}
	if chosen.Kinds&^value.TypeNumber != 0 {
		return in.errorf(0, "--weight names %q, which holds more than numbers", in.Weight)
	}
	if other := edges.Find(WeightProperty); other != nil && other != chosen {
		other.Name = edges.FreeName("original_" + WeightProperty)
	}
	chosen.Name, in.usedWeight = WeightProperty, true
	return nil
}

func (in *input) finishProperties(owner string, p *Properties) error {
	p.Columns = slices.DeleteFunc(p.Columns, func(c *Column) bool { return c.Kinds == 0 })
	if len(p.Columns) > maxProperties {
		return diag.New(diag.Limit, "", "the file has over %d property names", maxProperties).At(diag.Position{File: in.Path})
	}
	const maxDescribed = 30
	var described []string
	seen := map[string]bool{}
	for _, column := range p.Columns {
		column.settle()
		column.Name = strings.TrimPrefix(column.Name, propertyPrefix)
		if seen[column.Name] {
			return in.errorf(0, "two %s attributes are named %s", owner, excerpt(column.Name))
		}
		if seen[column.Name] = true; len(described) < maxDescribed {
			described = append(described, column.Name+" ("+column.Kinds.String()+")")
		}
	}
	if len(p.Columns) > maxDescribed {
		described = append(described, "...")
	}
	if len(described) > 0 {
		in.notef("%s properties: %s", owner, strings.Join(described, ", "))
	}
	return nil
}

// checkRepeatedNodes finds the rows that give a node a second, different value: keeping either would lose the other.
func (in *input) checkRepeatedNodes(nodes *Nodes) error {
	sorted := slices.Clone(nodes.Numbers)
	slices.Sort(sorted)
	earlier := map[ref][]int{} // for each repeated id, the rows so far that added something
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			earlier[sorted[i]] = nil
		}
	}
	if len(earlier) == 0 {
		return nil
	}
	dropped := map[int]bool{}
	for row, id := range nodes.Numbers {
		rows, repeated := earlier[id]
		if !repeated {
			continue
		}
		adds, clash := in.compareRows(nodes, rows, row)
		if clash != nil {
			if err := in.badRow(clash); err != nil {
				return err
			}
			dropped[row] = true
		} else if adds {
			earlier[id] = append(rows, row)
		}
	}
	for _, column := range nodes.Columns {
		kept := Column{Name: column.Name}
		for row, v := range column.All() {
			if !dropped[row] {
				kept.set(row, v)
			}
		}
		*column = kept
	}
	in.notef("rows with the same id describe one node (%s)", diag.Count(len(earlier), "id"))
	return nil
}

func (in *input) compareRows(nodes *Nodes, earlier []int, row int) (adds bool, clash *diag.Error) {
	for _, column := range nodes.Columns {
		v := column.At(row)
		if v.IsNull() || column.Name == extraLabelsAttribute {
			continue
		}
		i := slices.IndexFunc(earlier, func(other int) bool { return !column.At(other).IsNull() })
		if i < 0 {
			adds = true
		} else if before := column.At(earlier[i]); !value.Equivalent(before, v) {
			return false, in.errorf(nodes.lines[row], "this node's id is also on line %d, where %s is %.60s rather than %.60s",
				nodes.lines[earlier[i]], excerpt(column.Name), before, v)
		}
	}
	return adds, nil
}
