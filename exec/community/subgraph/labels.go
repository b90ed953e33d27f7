package subgraph

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/diag"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/storage"
)

// Labels is any node property read as communities: nodes with the same value, or the same item in a list, share one.
type Labels struct {
	// Names holds each community's value, in order of its first node.
	Names []value.Value
	// Of gives each node's community, or [incremental.None] if it lacks the property. It is nil if Overlapping.
	Of []uint32
	// Overlapping means that some node holds a list.
	Overlapping bool
	cover       cluster.Cover
	// Unnamed, if set, gives a number above 0 to the nodes without a label that are in one community all the same.
	Unnamed func(v int) int64
}

// Partition returns the communities, followed by those of the nodes without a label, which are alone unless Unnamed
// says otherwise. l must not be overlapping.
func (l *Labels) Partition() cluster.Partition {
	partition, next := slices.Clone(l.Of), uint32(len(l.Names))
	unnamed := map[int64]uint32{}
	for v, community := range partition {
		if community != incremental.None {
			continue
		}
		var group int64
		if l.Unnamed != nil {
			group = l.Unnamed(v)
		}
		if number, met := unnamed[group]; met {
			partition[v] = number
			continue
		}
		if group > 0 {
			unnamed[group] = next
		}
		partition[v] = next
		next++
	}
	return partition
}

// Cover returns the members of each named community.
func (l *Labels) Cover() cluster.Cover {
	if l.Overlapping {
		return l.cover
	}
	return l.Partition().Cover()[:len(l.Names)]
}

// WithUnnamed returns the cover followed by the communities that have no label, which is what measures of edges need.
func (l *Labels) WithUnnamed() cluster.Cover {
	if l.Unnamed == nil {
		return l.Cover()
	}
	all := l.Partition().Cover()
	unnamed := slices.DeleteFunc(all[len(l.Names):], func(nodes []uint32) bool { return l.Unnamed(int(nodes[0])) <= 0 })
	return all[:len(l.Names)+len(unnamed)]
}

// NodeKey finds a node property, or suggests the nearest if no node has it. An empty graph has every property.
func NodeKey(tx *storage.Tx, property string) (storage.KeyID, error) {
	key, known := tx.Key(property)
	if known && tx.NodeKeyCount(key) > 0 || tx.NodeCount() == 0 {
		return key, nil
	}
	var inUse []string
	for key, name := range tx.KeyNames() {
		if tx.NodeKeyCount(storage.KeyID(key)) > 0 {
			inUse = append(inUse, name)
		}
	}
	err := diag.New(diag.Argument, "", "no node has the property %s", property)
	if known && tx.RelKeyCount(key) > 0 {
		err.Message += "; only relationships have it"
	}
	return 0, err.Suggest(property, inUse)
}

// ReadLabels gathers the labels of some nodes. Communities hold places in nodes.
func ReadLabels(nodes []storage.NodeID, labelOf func(storage.NodeID) value.Value) *Labels {
	l := &Labels{Of: alloc.Make[uint32](len(nodes))}
	numbers := newNumbering(len(nodes))
	for v, node := range nodes {
		switch label := labelOf(node); label.Kind() {
		case value.KindList:
			return readLists(nodes, labelOf)
		case value.KindNull:
			l.Of[v] = incremental.None
		default:
			l.Of[v] = numbers.number(label, &l.Names)
		}
	}
	return l
}

func readLists(nodes []storage.NodeID, labelOf func(storage.NodeID) value.Value) *Labels {
	l := &Labels{Overlapping: true}
	numbers := newNumbering(len(nodes))
	for v, node := range nodes {
		labels := []value.Value{labelOf(node)}
		if labels[0].Kind() == value.KindList {
			labels = labels[0].List()
		}
		for _, label := range labels {
			if label.IsNull() {
				continue
			}
			community := numbers.number(label, &l.Names)
			if int(community) == len(l.cover) {
				l.cover = append(l.cover, nil)
			}
			if members := l.cover[community]; len(members) == 0 || members[len(members)-1] != uint32(v) {
				l.cover[community] = append(members, uint32(v))
			}
		}
	}
	return l
}

// numbering numbers distinct values.
type numbering struct {
	small  []uint32          // one more than the number of each small integer, which is what clusterings store
	others map[string]uint32 // by their spelling
}

func newNumbering(nodes int) numbering {
	return numbering{alloc.Make[uint32](nodes), map[string]uint32{}}
}

func (n numbering) number(label value.Value, names *[]value.Value) uint32 {
	key := label
	if label.Kind() == value.KindFloat && value.Equivalent(label, value.Int(int64(label.Float()))) {
		key = value.Int(int64(label.Float()))
	}
	if key.Kind() == value.KindInt && key.Bits() < uint64(len(n.small)) {
		if n.small[key.Int()] == 0 {
			*names = append(*names, label)
			n.small[key.Int()] = uint32(len(*names))
		}
		return n.small[key.Int()] - 1
	}
	spelling := key.String()
	number, met := n.others[spelling]
	if !met {
		number = uint32(len(*names))
		*names = append(*names, label)
		n.others[spelling] = number
	}
	return number
}
