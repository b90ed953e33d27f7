package transfer

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/graphio/records"
	"github.com/cgdb/cgdb/internal/parallel"
	"github.com/cgdb/cgdb/internal/spill"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// absent marks a place whose node is not stored yet.
const absent storage.NodeID = math.MaxUint32

// findIndexes finds or makes the index of each label that has stored nodes.
func (l *loader) findIndexes() error {
	l.indexes = make([]string, len(l.classes))
	for _, i := range l.classesInUse() {
		home := l.classes[i].home
		if label, known := l.tx.Label(home); !known || l.tx.LabelCount(label) == 0 {
			continue
		}
		var err error
		if l.indexes[i], err = l.constrain(home); errors.Is(err, diag.Unique) {
			return diag.New(diag.Unique, "", "cannot find nodes by their ids: %w", err).
				WithHint("import under another --label or --id-property, or make the stored ids unique")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// findNodes looks up each node among those already stored.
func (l *loader) findNodes() error {
	l.nodes = fill(l.byPlace(), absent)
	if cmp.Or(l.indexes...) == "" {
		l.noteOtherLabels()
		return nil
	}
	return parallel.Ranges(l.ctx, parallel.Workers(0), len(l.nodes), 4096, func(_, from, to int) error {
		var found []storage.NodeID
		for place := from; place < to; place++ {
			if index, id := l.indexes[l.classOf[place]], l.id(place); index != "" && !id.IsNull() {
				if found = l.tx.Seek(found[:0], index, id); len(found) > 0 {
					l.nodes[place] = found[0]
				}
			}
		}
		return nil
	})
}

func (l *loader) classesInUse() (classes []int) {
	used := make([]bool, len(l.classes))
	for _, class := range l.classOf {
		used[class] = true
	}
	for class := range used {
		if used[class] {
			classes = append(classes, class)
		}
	}
	return classes
}

// noteOtherLabels warns of the likely slip when a file meant for labelled nodes is imported without their label.
func (l *loader) noteOtherLabels() {
	if l.tx.NodeCount() > 0 && len(l.classes) == 1 && l.classes[0].home == records.DefaultLabel {
		l.notef("no stored node has the label %s, so all the nodes are new; --label names the label to find them by", records.DefaultLabel)
	}
}

// noteUndescribed tells of new nodes that the files' lists of nodes lack, which often means a misspelt id.
func (l *loader) noteUndescribed() {
	if !slices.ContainsFunc(l.graph.Nodes, func(set *records.Nodes) bool { return len(set.Numbers) > 0 }) {
		return
	}
	described := l.newPlaceSet()
	for _, set := range l.graph.Nodes {
		for _, place := range set.Numbers {
			described.add(place)
		}
	}
	count, example := 0, 0
	for place, node := range l.nodes {
		if node == absent && !described.has(uint32(place)) {
			count, example = count+1, place
		}
	}
	if count > 0 {
		l.notef("created %s that no list of nodes has, such as %.60s", diag.Count(count, "node"), l.id(example))
	}
}

// constrain returns the unique index on a label's ids, making it if there is none.
func (l *loader) constrain(label string) (string, error) {
	wanted := storage.Index{Label: l.tx.MakeLabel(label), Keys: []storage.KeyID{l.tx.MakeKey(l.names.IDProperty)}, Unique: true}
	var taken []string
	for _, index := range l.tx.Indexes() {
		if index.Unique && !index.OfRels && index.Label == wanted.Label && slices.Equal(index.Keys, wanted.Keys) {
			return index.Name, nil
		}
		taken = append(taken, index.Name)
	}
	for wanted.Name = label + "_" + l.names.IDProperty; slices.Contains(taken, wanted.Name); {
		wanted.Name += "_unique"
	}
	return wanted.Name, l.tx.CreateIndex(l.ctx, wanted)
}

// createNodes makes the missing nodes in the order of their places, and gives the others any labels that they lack.
func (l *loader) createNodes() error {
	l.noteUndescribed()
	l.firstNew = l.tx.NodeLimit()
	l.updated = newNodeSet(l.room, l.firstNew)
	labels := make([][]storage.LabelID, len(l.classes))
	for _, i := range l.classesInUse() {
		for _, name := range l.classes[i].labels {
			labels[i] = append(labels[i], l.tx.MakeLabel(name))
		}
	}
	var to int
	for from := 0; from < len(l.nodes); from = to {
		class := l.classOf[from]
		to = from + 1
		if l.nodes[from] != absent {
			if err := l.addLabels(uint32(from), labels[class]); err != nil {
				return err
			}
			l.ExistingNodes++
			continue
		}
		for to < len(l.nodes) && l.nodes[to] == absent && l.classOf[to] == class {
			to++
		}
		first, err := l.createRun(to-from, labels[class])
		if err != nil {
			return err
		}
		for place := from; place < to; place++ {
			l.nodes[place] = first + storage.NodeID(place-from)
		}
	}
	l.Nodes = len(l.nodes) - l.ExistingNodes
	return l.tx.WriteInParts(l.ctx, l.setIDs)
}

// setIDs gives the new nodes their ids, a part at a time.
func (l *loader) setIDs() error {
	const nodeBytes = 8
	most := int(min(l.room.Share()/nodeBytes+1, int64(l.Nodes)))
	places, created := make([]uint32, 0, most), make([]storage.NodeID, 0, most)
	for place, node := range l.nodes {
		if node < l.firstNew {
			continue
		}
		places, created = append(places, uint32(place)), append(created, node)
		if len(created) < most && node+1 < l.tx.NodeLimit() {
			continue
		}
		if err := l.setProperty(l.names.IDProperty, created, func(i int) value.Value { return l.id(int(places[i])) }); err != nil {
			return err
		}
		places, created = places[:0], created[:0]
	}
	return nil
}

// createRun makes nodes with the same labels. The bulk call rewrites whole chunks, which a short run would not repay.
func (l *loader) createRun(count int, labels []storage.LabelID) (first storage.NodeID, err error) {
	if count >= storage.ChunkNodes {
		return l.tx.CreateNodes(l.ctx, count, labels)
	}
	first = l.tx.NodeLimit()
	for i := 0; i < count && err == nil; i++ {
		_, err = l.tx.CreateNode(labels)
	}
	return first, cmp.Or(err, l.ctx.Err())
}

func (l *loader) addLabels(place uint32, labels []storage.LabelID) error {
	for i := 0; i < len(labels) && len(labels) > 1; i++ { // it was found by one of them
		added, err := l.tx.AddLabel(l.nodes[place], labels[i])
		if err != nil {
			return err
		}
		if added {
			l.countUpdated(l.nodes[place])
		}
	}
	return nil
}

// constrainIDs indexes the ids of labels that had no nodes, in one pass now that all are stored.
func (l *loader) constrainIDs() error {
	tried := map[string]bool{"": true}
	for _, i := range l.classesInUse() {
		home := l.classes[i].home
		if tried[home] {
			continue
		}
		tried[home] = true
		before := l.tx.Freeze()
		if _, err := l.constrain(home); errors.Is(err, diag.Unique) { // only an export of such a graph can say so
			l.tx.Restore(before)
			l.notef("some %s nodes share an id, so their ids are not constrained", home)
		} else if err != nil {
			return err
		}
	}
	l.graph.IDs.Free()
	spill.Free(l.room, l.classOf)
	l.identities = identities{}
	return nil
}
