package transfer

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cgdb/cgdb/internal/graphio/input"
	"github.com/cgdb/cgdb/storage"
)

// The model takes one row at a time, and searches all relationships for each. Its values are spellings.

type modelRel struct {
	source, target int
	relType        string
	properties     map[string]string
}

type modelNode struct {
	id         int
	properties map[string]string
}

type model struct {
	nodes map[int]map[string]string
	rels  []*modelRel
}

// normal spells equal values alike.
func normal(spelling string) string {
	return strings.NewReplacer(".0", "", `"`, "", "'", "", "T10:00:00Z", "T10:00Z").Replace(spelling)
}

func spellProperties(properties map[string]string) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		fields = append(fields, name+": "+properties[name])
	}
	return normal("{" + strings.Join(fields, ", ") + "}")
}

func (m *model) node(id int) map[string]string {
	if m.nodes[id] == nil {
		m.nodes[id] = map[string]string{"id": fmt.Sprint(id)}
	}
	return m.nodes[id]
}

func (m *model) newest(source, target int, row modelRel, on []string) *modelRel {
	for _, rel := range slices.Backward(m.rels) {
		differs := func(key string) bool { return normal(rel.properties[key]) != normal(row.properties[key]) }
		if rel.source == source && rel.target == target && rel.relType == row.relType && !slices.ContainsFunc(on, differs) {
			return rel
		}
	}
	return nil
}

func (m *model) find(row modelRel, on []string, undirected bool) *modelRel {
	found := m.newest(row.source, row.target, row, on)
	if found == nil && undirected {
		return m.newest(row.target, row.source, row, on)
	}
	return found
}

func (m *model) create(row modelRel) *modelRel {
	m.node(row.source)
	m.node(row.target)
	row.properties = maps.Clone(row.properties)
	m.rels = append(m.rels, &row)
	return &row
}

func (m *model) merge(nodes []modelNode, rows []modelRel, on []string, undirected bool) (counts Loaded) {
	nodesBefore, relsBefore := map[int]string{}, map[*modelRel]string{}
	for id, properties := range m.nodes {
		nodesBefore[id] = spellProperties(properties)
	}
	for _, node := range nodes {
		maps.Copy(m.node(node.id), node.properties)
	}
	for _, row := range rows {
		rel := m.find(row, on, undirected)
		if rel == nil {
			relsBefore[m.create(row)] = "new"
			continue
		}
		if _, seen := relsBefore[rel]; seen {
			counts.Repeats++
		} else {
			relsBefore[rel] = spellProperties(rel.properties)
		}
		maps.Copy(rel.properties, row.properties)
	}
	for rel, before := range relsBefore {
		switch before {
		case "new":
			counts.Relationships++
		case spellProperties(rel.properties):
			counts.UnchangedRelationships++
		default:
			counts.UpdatedRelationships++
		}
	}
	for id, before := range nodesBefore {
		if before != spellProperties(m.nodes[id]) {
			counts.UpdatedNodes++
		}
	}
	counts.Nodes = len(m.nodes) - len(nodesBefore)
	return counts
}

func (m *model) add(rows []modelRel, undirected bool) (counts Loaded) {
	stored, nodes := model{rels: m.rels}, len(m.nodes)
	for _, row := range rows {
		isStored := stored.find(row, nil, undirected) != nil
		if isStored {
			counts.StoredRepeats++
		}
		if isStored || m.find(row, nil, false) != nil {
			counts.Repeats++
		}
		m.create(row)
	}
	counts.Nodes, counts.Relationships = len(m.nodes)-nodes, len(rows)
	return counts
}

func (m *model) describe() (lines []string) {
	for _, properties := range m.nodes {
		lines = append(lines, spellProperties(properties))
	}
	for _, rel := range m.rels {
		lines = append(lines, fmt.Sprint(rel.source, ">", rel.target, rel.relType, spellProperties(rel.properties)))
	}
	return slices.Sorted(slices.Values(lines))
}

func describeAsModel(tx *storage.Tx) (lines []string) {
	id := func(node storage.NodeID) int64 { return tx.NodeProperty(node, tx.MakeKey("id")).Int() }
	spell := func(properties string) string {
		return normal(strings.NewReplacer("datetime(", "", ")", "").Replace(properties))
	}
	for _, node := range tx.AppendNodes(nil, 0, tx.NodeLimit(), nil) {
		lines = append(lines, spell(tx.NodeProperties(node).String()))
		for _, rel := range tx.AppendRels(nil, node, storage.Out, nil) {
			lines = append(lines, fmt.Sprint(id(rel.Source), ">", id(rel.Target), tx.TypeNames()[rel.Type], spell(tx.RelProperties(rel.ID).String())))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

// choices are the cells of the random files, as JSON spells them.
var choices = map[string][]string{
	"weight": {"1", "2", "2.0", "2.5"},
	"score":  {"0.5", "3.0", "NaN"},
	"tags":   {"[1, 2]", "[1]", "[]"},
	"note":   {`"red"`, `"green"`},
	"at":     {`"2024-03-01T10:00:00Z"`, `"2024-03-02T10:00:00Z"`},
}

type randomFiles struct {
	*rand.Rand
	t *testing.T
}

// id is one of a few, far enough apart to lie in several segments.
func (r randomFiles) id() int { return r.IntN(5) * 700 }

// properties gives a first row all the columns, so that each is known and typed.
func (r randomFiles) properties(columns []string, isFirst bool) map[string]string {
	properties := map[string]string{}
	for _, name := range columns {
		if isFirst {
			properties[name] = choices[name][0]
		} else if r.IntN(4) > 0 {
			properties[name] = choices[name][r.IntN(len(choices[name]))]
		}
	}
	return properties
}

func (r randomFiles) columns(needed []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(choices)), func(name string) bool { return r.IntN(2) == 0 && !slices.Contains(needed, name) })
}

// write saves rows as CSV or, given what comes before them, as JSON.
func (r randomFiles) write(columns []string, rows []map[string]string, jsonStart string) string {
	table, objects := [][]string{columns}, []string{}
	for _, row := range rows {
		var cells, members []string
		for _, name := range columns {
			cells = append(cells, strings.Trim(row[name], `"`))
			if row[name] != "" {
				members = append(members, fmt.Sprintf("%q: %s", name, row[name]))
			}
		}
		table, objects = append(table, cells), append(objects, "{"+strings.Join(members, ", ")+"}")
	}
	if jsonStart != "" {
		return writeFile(r.t, "a.json", jsonStart+"["+strings.Join(objects, ",\n")+"]}")
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(table); err != nil {
		r.t.Fatal(err)
	}
	return writeFile(r.t, "a.csv", text.String())
}

func (r randomFiles) edges(on []string, undirected bool) (rels []modelRel, path string) {
	columns := r.columns(on)
	var rows []map[string]string
	for i := range 1 + r.IntN(40) {
		rel := modelRel{r.id(), r.id(), []string{"A", "B"}[r.IntN(2)], r.properties(columns, i == 0)}
		row := map[string]string{"source": fmt.Sprint(rel.source), "target": fmt.Sprint(rel.target), "_type": `"` + rel.relType + `"`}
		maps.Copy(row, rel.properties)
		rels, rows = append(rels, rel), append(rows, row)
	}
	jsonStart := ""
	if undirected || r.IntN(2) == 0 {
		jsonStart = fmt.Sprintf(`{"directed": %t, "edges": `, !undirected)
	}
	return rels, r.write(append([]string{"source", "target", "_type"}, columns...), rows, jsonStart)
}

func (r randomFiles) nodes() (nodes []modelNode, path string) {
	columns := r.columns([]string{"score"})
	var rows []map[string]string
	for i := range 1 + r.IntN(8) {
		node := modelNode{r.id(), r.properties(columns, i == 0)}
		row := maps.Clone(node.properties)
		row["id"] = fmt.Sprint(node.id)
		nodes, rows = append(nodes, node), append(rows, row)
	}
	return nodes, r.write(append([]string{"id"}, columns...), rows, "")
}

func TestMergeAgreesWithAModel(t *testing.T) {
	for seed := range uint64(40) {
		r, tx := randomFiles{rand.New(rand.NewPCG(seed, 1)), t}, emptyTx(t)
		m := &model{nodes: map[int]map[string]string{}}
		if seed%8 == 0 {
			ids := "id\n"
			for id := range 2500 {
				ids += m.node(id)["id"] + "\n"
			}
			loadText(t, tx, plain, "ids.csv", ids)
		}
		for step := range 6 {
			o, undirected := input.Options{Merge: r.IntN(4) > 0}, r.IntN(3) == 0
			if o.Merge && r.IntN(2) == 0 {
				o.MergeOn = r.columns(nil)
			}
			var paths []string
			var rows []modelRel
			var nodes []modelNode
			for range 1 + r.IntN(3) {
				more, path := r.edges(o.MergeOn, undirected)
				rows, paths = append(rows, more...), append(paths, path)
				if o.Merge && r.IntN(2) == 0 {
					more, path := r.nodes()
					nodes, paths = append(nodes, more...), append(paths, path)
				}
			}
			var want Loaded
			if o.Merge {
				want = m.merge(nodes, rows, o.MergeOn, undirected)
			} else {
				want = m.add(rows, undirected)
			}
			got, err := tryLoad(t, tx, o, paths...)
			got.ExistingNodes, got.Loops, got.Notes = 0, 0, nil
			if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("seed %d, step %d, on %v: got %+v and error %v, want %+v", seed, step, o.MergeOn, got, err, want)
			}
			expectLines(t, describeAsModel(tx), m.describe()...)
			if o.Merge {
				expectNoChange(t, tx, o, paths...)
			}
		}
	}
}

// expectNoChange merges files that have just been merged.
func expectNoChange(t *testing.T, tx *storage.Tx, o input.Options, paths ...string) {
	t.Helper()
	tx.Track(100)
	got := must(tryLoad(t, tx, o, paths...))
	changes := tx.Changes()
	if got.Nodes+got.UpdatedNodes+got.Relationships+got.UpdatedRelationships+len(changes.Rels)+len(changes.Nodes)+len(changes.Properties) > 0 {
		t.Fatalf("a second merge of %v gave %+v and changed %+v", paths, got, changes)
	}
}
