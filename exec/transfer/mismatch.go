package transfer

import (
	"maps"
	"slices"
	"sort"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// A file of edges may name its nodes by a column other than their ids, as GraphRAG's names its entities by title.
// Every node would then be stored twice. The checks here stop that, whichever of the files comes first.
// They also stop two lists of different things that share ids.

// enoughNumbers is how many numbers must agree before it is unlikely that they do so by accident. Texts never do.
const enoughNumbers = 20

// naming counts the values of one property that name nodes known from elsewhere.
type naming struct {
	values int
	named  map[string]bool
	texts  bool
}

func (n *naming) add(v value.Value, names bool) {
	n.values++
	if names {
		if n.named == nil {
			n.named = map[string]bool{}
		}
		n.named[v.String()], n.texts = true, n.texts || v.Kind() == value.KindString
	}
}

// isKey reports whether the property names most of its own nodes or most of some others, each only once.
func (n *naming) isKey(others int) bool {
	return 2*len(n.named) > min(n.values, others) && (n.texts || len(n.named) >= enoughNumbers)
}

// checkNodeKeys stops if no id in a list of nodes is known from the edges or the store, but the values of another
// column are.
func (l *loader) checkNodeKeys() error {
	if l.names.ChoseID || len(l.graph.Nodes) == 0 {
		return nil
	}
	isEnd := l.newPlaceSet()
	for _, edges := range l.graph.Edges {
		for row, source := range edges.Sources {
			isEnd.add(source)
			isEnd.add(edges.Targets[row])
		}
	}
	isKnown := func(place uint32) bool { return isEnd.has(place) || l.nodes[place] != absent }
	for _, set := range l.graph.Nodes {
		if len(set.Numbers) == 0 || len(set.Columns) == 0 || slices.ContainsFunc(set.Numbers, isKnown) {
			continue
		}
		if name := l.findNodeKey(set, isEnd, l.indexes[l.classOf[set.Numbers[0]]]); name != "" {
			return diag.New(diag.Input, "", "the relationships name these nodes by %s, and not by their ids", name).At(diag.Position{File: set.Path}).
				WithHint("use --id %s to join them; or, if they are other nodes, name the column of the ids with --id", diag.ShellWord(name))
		}
	}
	return nil
}

// findNodeKey returns the column that names the edges' ends, or stored nodes that have nothing but an id.
func (l *loader) findNodeKey(set *records.Nodes, isEnd nodeSet, index string) string {
	class, others := l.classOf[set.Numbers[0]], l.tx.IndexSize(index)
	for place, its := range l.classOf {
		if its == class && isEnd.has(uint32(place)) {
			others++
		}
	}
	var found []storage.NodeID
	for _, column := range set.Columns {
		var n naming
		for _, v := range column.All() {
			place, listed := l.placeOf(v, class)
			if index != "" {
				found = l.tx.Seek(found[:0], index, v)
			}
			n.add(v, listed && isEnd.has(uint32(place)) || len(found) > 0 && l.isBare(found[0], set))
			if n.values == mostSampled {
				break
			}
		}
		if n.isKey(others) {
			return column.Name
		}
	}
	return ""
}

// isBare reports whether a stored node has none of a set's properties, as one that only edges have named does.
func (l *loader) isBare(node storage.NodeID, set *records.Nodes) bool {
	return !slices.ContainsFunc(set.Columns, func(c *records.Column) bool {
		key, known := l.tx.Key(c.Name)
		return known && !l.tx.NodeProperty(node, key).IsNull()
	})
}

// mostSampled bounds the values of a property that are looked up.
const mostSampled = 2000

// checkEdgeKeys stops if none of the edges' ends is a stored id, but they are another property of the stored nodes.
func (l *loader) checkEdgeKeys() error {
	if l.choseIDProperty || len(l.graph.Nodes) > 0 {
		return nil
	}
	for class, group := range l.graph.Groups {
		if l.indexes[class] == "" || slices.ContainsFunc(l.nodes[group.From:group.To], func(n storage.NodeID) bool { return n != absent }) {
			continue
		}
		namings, sampled := map[string]*naming{}, 0
		for _, node := range l.tx.SeekFrom(l.indexes[class], value.String("")) {
			for _, field := range l.tx.NodeProperties(node).Fields() {
				if namings[field.Key] == nil {
					namings[field.Key] = &naming{}
				}
				_, listed := l.placeOf(field.Value, uint32(class))
				namings[field.Key].add(field.Value, listed)
			}
			sampled++
			if sampled == mostSampled {
				break
			}
		}
		ends := (group.To - group.From) * sampled / max(l.tx.IndexSize(l.indexes[class]), 1) // among so many of the nodes
		for _, name := range slices.Sorted(maps.Keys(namings)) {
			if n := namings[name]; n.isKey(ends) {
				return diag.New(diag.Input, "", "the relationships name the stored %s nodes by %s, and not by %s", group.Label, name, l.names.IDProperty).
					At(diag.Position{File: l.graph.Edges[0].Path}).
					WithHint("use --id-property %s to join them, or --id-property %s if they are other nodes", diag.ShellWord(name), l.names.IDProperty)
			}
		}
	}
	return nil
}

// checkFilesAgree stops if two files give one node different values: keeping either would lose the other.
func (l *loader) checkFilesAgree() error {
	type origin struct {
		set int32
		row uint32
	}
	setsOf := l.nodeSetsByColumn()
	for _, name := range slices.Sorted(maps.Keys(setsOf)) {
		if len(setsOf[name]) < 2 {
			continue
		}
		first := fill(spill.Resident[origin](l.room, len(l.nodes), heldForNodes), origin{set: -1})
		for _, i := range setsOf[name] {
			set := l.graph.Nodes[i]
			for row, v := range set.Find(name).All() {
				place := set.Numbers[row]
				if first[place].set < 0 {
					first[place] = origin{int32(i), uint32(row)}
					continue
				}
				other := l.graph.Nodes[first[place].set]
				if before := other.Find(name).Seek(int(first[place].row)); !value.Equivalent(before, v) && before.Plain() != v.Plain() {
					return diag.New(diag.Input, "", "the node %.60s is also in %s, where %s is %.60s rather than %.60s", l.id(int(place)), other.Path, name, before, v).
						At(diag.Position{File: set.Path}).
						WithHint("import the files one at a time: each with its own --label if they list different things, or else the newer last")
				}
			}
		}
		spill.Free(l.room, first)
	}
	return nil
}

// nodeSetsByColumn lists, for each property, the sets of nodes that have it.
func (l *loader) nodeSetsByColumn() map[string][]int {
	setsOf := map[string][]int{}
	for i, set := range l.graph.Nodes {
		for _, column := range set.Columns {
			setsOf[column.Name] = append(setsOf[column.Name], i)
		}
	}
	return setsOf
}

// placeOf finds an id among those of a class's label.
func (l *loader) placeOf(id value.Value, class uint32) (place int, found bool) {
	i := slices.IndexFunc(l.graph.Groups, func(g records.Group) bool { return g.Label == l.classes[class].home })
	if i < 0 {
		return 0, false
	}
	group := l.graph.Groups[i]
	offset, found := sort.Find(group.To-group.From, func(i int) int { return value.Order(id, l.graph.IDs.Seek(group.From+i)) })
	return group.From + offset, found
}
