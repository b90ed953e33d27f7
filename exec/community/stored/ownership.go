package stored

import (
	"context"
	"slices"
	"sync"

	"github.com/cgdb/cgdb/exec/community/subgraph"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// A clustering owns its property on the members of its subgraph. On any other node the property is plain data, which it
// neither reads nor changes, except that it takes back the label that it gave to a node that has since left.

// SelectionOf returns the selection of a property's clustering, if there is one. It decodes no more than that needs.
func SelectionOf(tx *storage.Tx, property string) (selection subgraph.Selection, found bool) {
	for slot, name := range slots(tx) {
		if name == property {
			return decodeSelection(tx.Array(register).Get(slot*slotEntries + definitionEntry)), true
		}
	}
	return selection, false
}

// ownedNodes returns a test for the members of a property's clustering, or nil if there is no such clustering.
// The test is safe for concurrent use.
func ownedNodes(tx *storage.Tx, property string) func(storage.NodeID) bool {
	selection, found := SelectionOf(tx, property)
	if !found {
		return nil
	}
	view := subgraph.Open(tx, selection)
	if selection.NodeFilter == "" {
		return view.IsMember
	}
	var filtering sync.Mutex
	return func(node storage.NodeID) bool {
		filtering.Lock()
		defer filtering.Unlock()
		return view.IsMember(node)
	}
}

// Owned returns a node, among some, on which a property is a clustering's label.
func Owned(tx *storage.Tx, property string, nodes []storage.NodeID) (node storage.NodeID, found bool) {
	owns := ownedNodes(tx, property)
	if owns == nil {
		return 0, false
	}
	i := slices.IndexFunc(nodes, owns)
	if i < 0 {
		return 0, false
	}
	return nodes[i], true
}

// LabelReader returns a function that reads a property as communities. If the property is a clustering, a node that is
// not a member is in none, whatever it holds. The function is safe for concurrent use.
func LabelReader(tx *storage.Tx, property string) func(storage.NodeID) value.Value {
	key, known := tx.Key(property)
	if !known {
		return func(storage.NodeID) value.Value { return value.Null }
	}
	if s, _ := SelectionOf(tx, property); s.NodeFilter == "" && s.MemberLabels == nil && subgraph.Open(tx, s).HasAllNodes() {
		return func(node storage.NodeID) value.Value { return tx.NodeProperty(node, key) }
	}
	owns := ownedNodes(tx, property)
	return func(node storage.NodeID) value.Value {
		if !owns(node) {
			return value.Null
		}
		return tx.NodeProperty(node, key)
	}
}

// LinkedLabelReader is [LabelReader], but puts a clustering's linkers in the communities whose members they link.
func LinkedLabelReader(tx *storage.Tx, property string) func(storage.NodeID) value.Value {
	labelOf := LabelReader(tx, property)
	if selection, _ := SelectionOf(tx, property); selection.MemberLabels == nil {
		return labelOf
	}
	c := lookUp(tx, property)
	latest, _ := c.open()
	linked := latest.LinkerLabels()
	return func(node storage.NodeID) value.Value {
		label := labelOf(node)
		if ids := linked(node); label.IsNull() && len(ids) > 0 {
			return Label(ids, c.Overlapping)
		}
		return label
	}
}

// ReadLabels reads a property of some nodes as communities, through [LinkedLabelReader]. Some node must have the property.
func ReadLabels(tx *storage.Tx, property string, nodes []storage.NodeID) (*subgraph.Labels, error) {
	if _, err := subgraph.NodeKey(tx, property); err != nil {
		return nil, err
	}
	labels := subgraph.ReadLabels(nodes, LinkedLabelReader(tx, property))
	if selection, _ := SelectionOf(tx, property); selection.MemberLabels != nil && !labels.Overlapping {
		latest, _ := lookUp(tx, property).open()
		labels.Unnamed = func(v int) int64 { return latest.LinkerGroup(nodes[v]) }
	}
	return labels, tx.Err()
}

// Claim returns the clustering of a property, with a new definition, for [Clustering.Replace] to fill. It refuses a
// unique key and, unless overwrite is set, to replace plain data or the clustering of another subgraph.
func (s *Set) Claim(property string, definition Definition, overwrite bool) (*Clustering, error) {
	if property == "" {
		return nil, diag.New(diag.Argument, "", "the labels need a property name")
	}
	if slices.Contains(definition.Selection.NodeFilterProperties(), property) {
		return nil, diag.New(diag.Argument, "", "the labels cannot replace %s, which the option nodeFilter reads", property)
	}
	key := s.tx.MakeKey(property)
	if s.isUnique(key, definition.Selection) {
		return nil, diag.New(diag.Argument, "", "%s is a unique key, so it cannot hold labels", property).WithHint("choose another name")
	}
	c, absent := s.Find(property)
	switch {
	case overwrite:
	case absent != nil:
		if err := CheckUnused(s.tx, key, definition.Selection); err != nil {
			return nil, err
		}
	case !c.Selection.SamePart(definition.Selection):
		return nil, diag.New(diag.Argument, "", "%s is a clustering of %s, and this call chooses %s", property, c.Selection, definition.Selection).
			WithHint("choose another name to keep both, give the same nodeLabels, nodeFilter, memberLabels and relationshipTypes, or pass overwrite: true to replace all of its labels")
	}
	if absent != nil {
		c = s.add(property)
	}
	c.Define(definition)
	return c, nil
}

// isUnique reports whether a unique index on a key covers any of the chosen nodes.
func (s *Set) isUnique(key storage.KeyID, chosen subgraph.Selection) bool {
	return slices.ContainsFunc(s.tx.Indexes(), func(ix storage.Index) bool {
		switch {
		case !ix.Unique || ix.OfRels || !slices.Contains(ix.Keys, key):
			return false
		case chosen.Labels == nil || ix.Label == storage.AnyLabel || slices.Contains(chosen.Labels, s.tx.LabelNames()[ix.Label]):
			return true
		}
		covered := s.tx.AppendNodes(nil, 0, s.tx.NodeLimit(), []storage.LabelID{ix.Label})
		return slices.ContainsFunc(covered, subgraph.Open(s.tx, chosen).IsMember)
	})
}

// CheckUnused refuses a property that any of the chosen nodes has.
func CheckUnused(tx *storage.Tx, key storage.KeyID, chosen subgraph.Selection) error {
	if tx.NodeKeyCount(key) == 0 {
		return nil
	}
	held := slices.DeleteFunc(subgraph.Open(tx, chosen).Members(), func(node storage.NodeID) bool { return tx.NodeProperty(node, key).IsNull() })
	if len(held) == 0 {
		return nil
	}
	return diag.New(diag.Argument, "", "the property %s already holds other data, on %d of the nodes", tx.KeyNames()[key], len(held)).
		WithHint("choose another name, or pass overwrite: true to replace it")
}

// holds reports whether a node still carries the label that some ids spell.
func (c *Clustering) holds(node storage.NodeID, ids []int64) bool {
	return ids != nil && value.Identical(Label(ids, c.Overlapping), c.tx.NodeProperty(node, c.key()))
}

// forgetEditsOfDeparted removes the hand-edited labels of the nodes that have just left a subgraph. Later, nothing
// could tell them from plain data.
func (s *Set) forgetEditsOfDeparted() error {
	for _, c := range s.All {
		if len(c.departed) == 0 {
			continue
		}
		latest, _ := c.open()
		for _, node := range c.departed {
			if c.holds(node, latest.Label(node)) {
				continue
			}
			if err := c.setLabel(node, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// unlabelAllBut removes the labels of the latest version, hand edits included, but for those of some nodes.
func (c *Clustering) unlabelAllBut(ctx context.Context, kept []storage.NodeID) error {
	if c.Version == 0 || len(kept) == c.tx.NodeCount() {
		return nil
	}
	view := subgraph.Open(c.tx, c.labelled)
	owned := view.Members()
	for node, ids := range c.Labels {
		if !view.IsMember(node) && c.holds(node, ids) {
			owned = append(owned, node)
		}
	}
	slices.Sort(owned)
	owned = slices.DeleteFunc(owned, func(node storage.NodeID) bool {
		_, found := slices.BinarySearch(kept, node)
		return found
	})
	return c.setLabels(ctx, owned, func(int) value.Value { return value.Null })
}
