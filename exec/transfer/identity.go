package transfer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/value"
)

// identities is who each node of the files is: its labels and its id.
type identities struct {
	classes []class
	classOf []uint32               // by place
	ownIDs  map[uint32]value.Value // for each place that has a local id, the id that it stands for, or null
}

// class is a set of labels that some nodes share.
type class struct {
	labels []string
	home   string // the label within which their ids are unique; empty if they have no label
}

func (l *loader) id(place int) value.Value {
	if len(l.ownIDs) > 0 {
		if own, local := l.ownIDs[uint32(place)]; local {
			return own
		}
	}
	return l.graph.IDs.At(place)
}

func isLocal(id value.Value) bool { return strings.HasPrefix(id.Text(), records.LocalIDPrefix) }

// spell gives a label or type as text, even if its column was read as numbers.
func spell(v value.Value) string {
	if v.IsNull() {
		return ""
	}
	return v.Plain()
}

func (l *loader) identify() error {
	l.classOf = l.byPlace()
	for i, group := range l.graph.Groups {
		l.classes = append(l.classes, class{labels: []string{group.Label}, home: group.Label})
		fill(l.classOf[group.From:group.To], uint32(i))
	}
	l.ownIDs = map[uint32]value.Value{}
	known, anyLocal := map[string]uint32{}, false
	for place := 0; place < len(l.classOf) && l.graph.IDs.Kinds.Accepts(value.KindString) && !anyLocal; place++ {
		anyLocal = isLocal(l.graph.IDs.At(place))
	}
	for _, nodes := range l.graph.Nodes {
		if nodes.Labels != nil {
			l.applyLabels(nodes, known)
		}
		if !anyLocal && nodes.Find(l.names.IDProperty) == nil {
			continue
		}
		if err := l.separateIDs(nodes); err != nil {
			return err
		}
	}
	for place := 0; place < len(l.classOf) && anyLocal; place++ {
		if id := l.id(place); isLocal(id) {
			if _, described := l.ownIDs[uint32(place)]; !described {
				return diag.New(diag.Input, "", "the id %.60s has a meaning only beside the nodes of its export", id).
					WithHint("import the file of nodes and the file of edges with one command")
			}
		}
	}
	return nil
}

// applyLabels moves each node that has labels in the file to the class of those labels.
func (l *loader) applyLabels(nodes *records.Nodes, known map[string]uint32) {
	var labels []string
	for row, listed := range nodes.Labels.All() {
		place := nodes.Numbers[row]
		old := l.classes[l.classOf[place]]
		labels = labels[:0]
		if !nodes.ExactLabels {
			labels = append(labels, old.labels...)
		}
		items := listed.List()
		if listed.Kind() != value.KindList {
			items = []value.Value{listed}
		}
		for _, item := range items {
			if label := spell(item); label != "" && !slices.Contains(labels, label) {
				labels = append(labels, label)
			}
		}
		home := old.home
		if len(labels) == 0 {
			home = ""
		} else if !slices.Contains(labels, home) {
			home = labels[0]
		}
		key := home + "\x00\xff" + strings.Join(labels, "\x00\xff")
		if _, found := known[key]; !found {
			known[key] = uint32(len(l.classes))
			l.classes = append(l.classes, class{labels: slices.Clone(labels), home: home})
		}
		l.classOf[place] = known[key]
	}
}

// separateIDs deals with a column named like the id property. It gives the ids of the nodes that have local ones,
// and is kept under another name if it differs from the id of any other node.
func (l *loader) separateIDs(nodes *records.Nodes) error {
	column, differs := nodes.Take(l.names.IDProperty), false
	for row, place := range nodes.Numbers {
		id, own := l.graph.IDs.Seek(int(place)), value.Null
		if column != nil {
			own = column.At(row)
		}
		if !isLocal(id) {
			differs = differs || !own.IsNull() && !value.Equivalent(own, id) && spell(own) != spell(id)
			continue
		}
		if _, repeated := l.ownIDs[place]; repeated {
			return diag.New(diag.Input, "", "the id %.60s has a meaning only within one export, but is given twice", id).
				At(diag.Position{File: nodes.Path}).WithHint("import one export at a time")
		}
		const entryBytes = 96
		l.room.Hold(entryBytes+int64(len(own.Text())), heldForNodes)
		l.ownIDs[place] = own
	}
	if differs {
		column.Name = nodes.FreeName("original_" + column.Name)
		nodes.Columns = append(nodes.Columns, column)
		l.notef("%s: the attribute %s differs from the nodes' ids, so it is kept as %s", nodes.Path, l.names.IDProperty, column.Name)
	}
	return nil
}

func (l *loader) notef(format string, args ...any) {
	l.Notes = append(l.Notes, fmt.Sprintf(format, args...))
}
