package storage

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/internal/value"
)

// Identifier tells by what users know a node: the property that an import put its id in, or its property id, or a
// property that a constraint on one of its labels keeps unique. Of equals, the one that the database met first counts.
type Identifier struct {
	tx   *Tx
	keys []labelledKey
}

type labelledKey struct {
	label LabelID
	key   KeyID
}

// Identifier serves for as long as no constraint or property is added.
func (tx *Tx) Identifier() Identifier {
	var imported, others []labelledKey
	for i := range tx.indexes {
		ix := &tx.indexes[i]
		if !ix.identifies() {
			continue
		}
		if tx.holdsImportedIDs(ix) {
			imported = append(imported, labelledKey{ix.Label, ix.Keys[0]})
		} else {
			others = append(others, labelledKey{ix.Label, ix.Keys[0]})
		}
	}
	firstMet := func(a, b labelledKey) int { return int(a.key) - int(b.key) }
	slices.SortFunc(imported, firstMet)
	slices.SortFunc(others, firstMet)
	if key, known := tx.Key("id"); known {
		others = slices.Insert(others, 0, labelledKey{AnyLabel, key})
	}
	return Identifier{tx, append(imported, others...)}
}

func (ix *index) identifies() bool { return ix.Unique && !ix.OfRels && len(ix.Keys) == 1 }

// ImportedIDIndexes returns the constraints that imports made on their nodes' ids.
func (tx *Tx) ImportedIDIndexes() (indexes []Index) {
	for i := range tx.indexes {
		if ix := &tx.indexes[i]; ix.identifies() && tx.holdsImportedIDs(ix) {
			indexes = append(indexes, ix.Index)
		}
	}
	return indexes
}

// holdsImportedIDs knows the constraint that an import makes by its name, which is also how release 0.1.0 recorded it.
func (tx *Tx) holdsImportedIDs(ix *index) bool {
	return ix.Label != AnyLabel && strings.TrimSuffix(ix.Name, "_unique") == tx.LabelNames()[ix.Label]+"_"+tx.KeyNames()[ix.Keys[0]]
}

// ID returns what identifies a node, or null.
func (i Identifier) ID(node NodeID) value.Value {
	_, id := i.find(node)
	return id
}

func (i Identifier) find(node NodeID) (KeyID, value.Value) {
	for _, k := range i.keys {
		if id := i.tx.NodeProperty(node, k.key); !id.IsNull() && (k.label == AnyLabel || i.tx.HasLabel(node, k.label)) {
			return k.key, id
		}
	}
	return 0, value.Null
}

// DescribeNode names a node for a message, by what identifies it or else by its name.
func (tx *Tx) DescribeNode(node NodeID) string {
	key, id := tx.Identifier().find(node)
	if name, known := tx.Key("name"); id.IsNull() && known {
		key, id = name, tx.NodeProperty(node, name)
	}
	if id.IsNull() {
		return value.Node(node).String()
	}
	label := ""
	if labels := tx.Labels(node); len(labels) > 0 {
		label = ":" + tx.LabelNames()[labels[0]] + " "
	}
	return fmt.Sprintf("(%s{%s: %.80s})", label, tx.KeyNames()[key], id)
}
