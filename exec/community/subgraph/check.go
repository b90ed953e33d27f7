package subgraph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cgdb/cgdb/exec/proc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/storage"
)

// CheckNames refuses a misspelt label or type, which would otherwise give an empty graph without a word.
// While there are no nodes, or no relationships, their names cannot be told from misspellings and all pass.
func (s Selection) CheckNames(tx *storage.Tx) error {
	for _, name := range slices.Concat(s.Labels, s.MemberLabels) {
		if _, known := tx.Label(name); !known && tx.NodeCount() > 0 {
			return diag.New(diag.Argument, "", "no node has the label %s", name).Suggest(name, tx.LabelNames())
		}
	}
	for _, name := range s.Types {
		if _, known := tx.Type(name); !known && tx.RelCount() > 0 {
			return diag.New(diag.Argument, "", "no relationship has the type %s", name).Suggest(name, tx.TypeNames())
		}
	}
	return nil
}

// Check refuses a filter, a window or a mix of options that is wrong whatever the graph holds.
func (s Selection) Check() error {
	if s.Signed && s.Directed {
		return diag.New(diag.Argument, "", "signed and directed cannot be used together").WithHint("leave directed out, and opposite relationships add up")
	}
	if s.Signed && s.Aggregation == Single {
		return diag.New(diag.Argument, "", "signed cannot be used with the aggregation 'single', which makes every pair weigh 1").
			WithHint("with 'max' or 'min', one of a pair's relationships counts, with its sign")
	}
	_, nodeErr := nodeFilter.compile(s.NodeFilter)
	_, relErr := relationshipFilter.compile(s.RelationshipFilter)
	return cmp.Or(nodeErr, relErr, s.Window.Check())
}

// NoteComparisons raises a notice where a filter compares a time with a value of another kind, which keeps nothing.
func (s Selection) NoteComparisons(tx *storage.Tx, notices *proc.Notices) {
	note := func(kind filterKind, text string) {
		filter, _ := kind.compile(text)
		filter.NoteComparisons(tx, notices, "in the "+kind.option+": ")
	}
	note(nodeFilter, s.NodeFilter)
	note(relationshipFilter, s.RelationshipFilter)
}

// ByName returns the selection of the same labels, types and weight. A call's names are checked in that part, since
// a window or a filter may keep nothing for now.
func (s Selection) ByName() Selection {
	return Selection{Labels: s.Labels, Types: s.Types, Weight: s.Weight}
}

// CheckProperties refuses a property that a filter or the window reads, and that nothing with the chosen labels and
// types has. It checks only the options of which isGiven holds.
func (s Selection) CheckProperties(tx *storage.Tx, isGiven func(option string) bool) error {
	var ofRels []string
	if isGiven(relationshipFilter.option) {
		filter, _ := relationshipFilter.compile(s.RelationshipFilter)
		ofRels = slices.Clone(filter.Properties)
	}
	if isGiven("window") && s.Window.Property != "" {
		ofRels = append(ofRels, s.Window.Property)
	}
	part := s.ByName()
	for _, name := range ofRels {
		part.Weight = name
		if view := Open(tx, part); view.LacksWeights() {
			return view.missingProperty().Suggest(name, slices.DeleteFunc(slices.Clone(tx.KeyNames()), func(other string) bool { return other == name }))
		}
	}
	if !isGiven(nodeFilter.option) {
		return nil
	}
	for _, name := range s.NodeFilterProperties() {
		if err := Open(tx, part).CheckNodeProperty(name); err != nil {
			return err
		}
	}
	return nil
}

// missingProperty says that no relationship has the view's weight.
func (v *View) missingProperty() *diag.Error {
	name := v.selection.Weight
	key, known := v.tx.Key(name)
	err := diag.New(diag.Argument, "", "no relationship has the property %s", name)
	switch {
	case known && v.tx.RelKeyCount(key) > 0:
		err.Message = "no relationship of the subgraph has the property " + name
	case known && v.tx.NodeKeyCount(key) > 0:
		err.Message += "; only nodes have it"
	}
	return err
}

// CheckWeight refuses a weight that no relationship of the subgraph has, unless there are none at all.
func (v *View) CheckWeight() error {
	if !v.LacksWeights() {
		return nil
	}
	name, candidates := v.selection.Weight, v.NumericProperties()
	err := v.missingProperty()
	if len(candidates) == 0 {
		return err.WithHint("leave out the option weight to count each relationship as 1")
	}
	return err.WithHint("the relationships have numbers in %s", strings.Join(candidates, ", ")).Suggest(name, candidates)
}

// LacksWeights reports whether a weight is named, and the subgraph has relationships of which none has it.
func (v *View) LacksWeights() bool {
	if v.selection.Weight == "" || v.selection.Aggregation == Single || v.weighted && v.labels == nil && v.types == nil {
		return false
	}
	lacks := false
	for r := range v.allRels {
		if !v.weighted {
			return true
		}
		if !v.tx.RelProperty(r.ID, v.weight).IsNull() {
			return false
		}
		lacks = true
	}
	return lacks
}

// NumericProperties names, in order, the properties besides the weight whose first value in the subgraph is a number.
func (v *View) NumericProperties() (names []string) {
	// A bound on the relationships read, as a property may be rare, or only outside the subgraph.
	mostRead := 50_000
	if v.skimmer != nil {
		mostRead = 500 // the run itself reads little
	}
	var unseen []storage.KeyID
	for key, name := range v.tx.KeyNames() {
		if name != v.selection.Weight && name != v.selection.Window.Property && v.tx.RelKeyCount(storage.KeyID(key)) > 0 {
			unseen = append(unseen, storage.KeyID(key))
		}
	}
	if len(unseen) == 0 {
		return nil
	}
	read := 0
	for r := range v.allRels {
		unseen = slices.DeleteFunc(unseen, func(key storage.KeyID) bool {
			first := v.tx.RelProperty(r.ID, key)
			if first.IsNumber() {
				names = append(names, v.tx.KeyNames()[key])
			}
			return !first.IsNull()
		})
		read++
		if len(unseen) == 0 || read == mostRead {
			break
		}
	}
	slices.Sort(names)
	return names
}

// allRels yields the relationships that the labels and types choose. Stopping early reads little.
func (v *View) allRels(yield func(storage.Rel) bool) {
	named := Open(v.tx, v.selection.ByName())
	named.skimmer = v.skimmer
	var rels []storage.Rel
	for node := range v.Limit() {
		if !named.Has(node) {
			continue
		}
		rels = named.AppendRels(rels[:0], node, storage.Out)
		for _, r := range rels {
			if !yield(r) {
				return
			}
		}
	}
}

// CheckNodeProperty refuses a property that no node of the subgraph has, unless there are none at all.
func (v *View) CheckNodeProperty(property string) error {
	key, err := NodeKey(v.tx, property)
	if err != nil || v.labels == nil {
		return err
	}
	nodes := Open(v.tx, v.selection.ByName()).Nodes()
	has := func(node storage.NodeID) bool { return !v.tx.NodeProperty(node, key).IsNull() }
	if len(nodes) > 0 && !slices.ContainsFunc(nodes, has) {
		return diag.New(diag.Argument, "", "no node labelled %s has the property %s", strings.Join(v.selection.Labels, " or "), property)
	}
	return nil
}
