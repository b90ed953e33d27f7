// Package subgraph reads a chosen part of the stored graph for the algorithms. A [Selection] chooses it (selection.go).
// It is read all at once by [Load] (load.go), in passes by a [Scan] (scan.go, runs.go, rowfile.go), or a node at a time through a [View]
// (view.go). All add up relationships into edges (edges.go) by their weights (weights.go), after the window (window.go) and the filters (filters.go), and
// then cut off the hubs (hubs.go). labels.go reads a node property as communities, check.go catches names that the
// graph lacks, options.go makes a selection from the options of an export or a picture, and ahead.go spreads a view's reads over the cores.
//
// It is not stable API, and may change in any release.
package subgraph

import (
	"cmp"
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/exec"
	"github.com/cgdb/cgdb/internal/incremental"
	"github.com/cgdb/cgdb/storage"
)

// View is a subgraph as an [incremental.Graph], in stored node numbers. It reads only what it is asked for.
// Check [View.Err] before trusting what it gave. It is not safe for concurrent use.
type View struct {
	tx                *storage.Tx
	selection         Selection
	labels            []storage.LabelID // nil for any
	types             []storage.TypeID  // nil for any
	members           []storage.LabelID // nil for any
	window            *windowTest       // nil for none, as the tests are
	nodeTest, relTest *exec.Condition
	weight            storage.KeyID
	weighted          bool
	skimmer           *storage.ScatteredReader
	// err is about a weight, and choiceErr about a filter or the window.
	err, choiceErr error

	isHub func(node uint32) bool // if nil, hubs holds what has been counted in uncut
	hubs  map[uint32]bool
	uncut *View

	ahead map[uint32][]edge // the rows that were read ahead

	// A load, which reads every node, looks these up once.
	weights  []float64 // if set, every relationship's weight, or NaN for a bad one
	places   []uint32  // if set, every node's place in the subgraph, or [incremental.None]
	verdicts []verdict // if set, every relationship's
	lookedUp relSet    // if set, weights and verdicts have just these relationships

	// Room to work in.
	rels          []storage.Rel
	ends, counted []uint32
	arcs          storage.Arcs
	out, in       oneWay
	merged        []edge
	rows          graph.Graph
	record        []byte
}

// Open returns a view of tx. A name that the graph lacks selects nothing.
func Open(tx *storage.Tx, s Selection) *View {
	v := &View{tx: tx, selection: s, labels: numbersOf(s.Labels, tx.Label), types: numbersOf(s.Types, tx.Type)}
	if slices.ContainsFunc(v.labels, func(label storage.LabelID) bool { return tx.LabelCount(label) == tx.NodeCount() }) {
		v.labels = nil
	}
	if key, known := tx.Key(s.Weight); known && s.Weight != "" && s.Aggregation != Single {
		v.weight, v.weighted = key, tx.RelKeyCount(key) > 0
	}
	v.selection.Lenient = s.Lenient && s.MinWeight == 0 // weights then decide which pairs there are
	v.members = numbersOf(s.MemberLabels, tx.Label)
	v.window = s.Window.bind(tx)
	v.nodeTest = v.bind(nodeFilter, s.NodeFilter)
	v.relTest = v.bind(relationshipFilter, s.RelationshipFilter)
	return v
}

// Skim is [Open] for reading a few scattered nodes, once each.
func Skim(tx *storage.Tx, s Selection) *View {
	v := Open(tx, s)
	v.skimmer = tx.ScatteredReader()
	return v
}

func numbersOf[T any](names []string, find func(string) (T, bool)) []T {
	if names == nil {
		return nil
	}
	numbers := []T{}
	for _, name := range names {
		if number, known := find(name); known {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Err returns the transaction's failure, the first failure of a filter or the window, or the first bad weight.
func (v *View) Err() error {
	err := cmp.Or(v.tx.Err(), v.choiceErr, v.err)
	if err == nil && v.uncut != nil {
		return v.uncut.Err()
	}
	return err
}

// Limit is above every node's number.
func (v *View) Limit() uint32 { return v.tx.NodeLimit() }

// Has reports whether a node is in the subgraph.
func (v *View) Has(node uint32) bool {
	if v.places != nil {
		return v.places[node] != incremental.None
	}
	return v.lookUp(node)
}

// HasAllNodes reports whether every node is in the subgraph.
func (v *View) HasAllNodes() bool { return v.labels == nil && v.nodeTest == nil }

// dropsRels reports whether any relationship of the chosen types may be left out.
func (v *View) dropsRels() bool { return !v.HasAllNodes() || v.testsRels() || v.dropsPairs() }

func (v *View) dropsPairs() bool { return v.selection.MinWeight > 0 || v.selection.MaxDegree > 0 }

// IsMember reports whether a node is in the subgraph and gets a community.
func (v *View) IsMember(node uint32) bool { return v.Has(node) && !v.IsLinker(node) }

// IsLinker reports whether a node of the subgraph only links the members.
func (v *View) IsLinker(node uint32) bool { return v.members != nil && !v.hasAny(node, v.members) }

func (v *View) hasAny(node uint32, labels []storage.LabelID) bool {
	return slices.ContainsFunc(v.tx.Labels(node), func(label storage.LabelID) bool { return slices.Contains(labels, label) })
}

// lookUp is apart from Has so that Has is inlined.
func (v *View) lookUp(node uint32) bool {
	if v.labels == nil && !v.tx.NodeExists(node) || v.labels != nil && !v.hasAny(node, v.labels) {
		return false
	}
	return v.nodeTest == nil || v.passesNodeFilter(node)
}

// Nodes lists the nodes of the view in increasing order.
func (v *View) Nodes() []storage.NodeID {
	nodes := v.tx.AppendNodes(make([]storage.NodeID, 0, v.tx.NodeCount()), 0, v.Limit(), nil)
	if v.HasAllNodes() {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(node storage.NodeID) bool { return !v.Has(node) })
}

// Members lists the members in increasing order.
func (v *View) Members() []storage.NodeID { return slices.DeleteFunc(v.Nodes(), v.IsLinker) }

// HasRel reports whether a relationship counts towards its pair of nodes. The pair may still be too light, or a hub's.
func (v *View) HasRel(r storage.Rel) bool {
	return (v.types == nil || slices.Contains(v.types, r.Type)) && v.tx.RelExists(r) && v.Passes(r)
}

// Passes is HasRel for a relationship that is known to exist, with a chosen type.
func (v *View) Passes(r storage.Rel) bool {
	return v.reaches(r.Source) && v.reaches(r.Target) && v.passes(r)
}

// reaches is Has for the end of a relationship, which is known to exist.
func (v *View) reaches(node uint32) bool { return v.HasAllNodes() || v.Has(node) }

// Degree counts a node's relationships of the chosen types, wherever they lead. It alone is safe for concurrent use.
func (v *View) Degree(node uint32) int {
	return v.tx.Degree(node, storage.Out, v.types) + v.tx.Degree(node, storage.In, v.types)
}

// AppendRels appends those of a node's relationships, in one direction, of which [View.HasRel] holds.
func (v *View) AppendRels(dst []storage.Rel, node uint32, d storage.Direction) []storage.Rel {
	first := len(dst)
	if v.skimmer != nil {
		dst = v.skimmer.AppendRels(dst, node, d, v.types)
	} else {
		dst = v.tx.AppendRels(dst, node, d, v.types)
	}
	if v.HasAllNodes() && !v.testsRels() {
		return dst
	}
	left := slices.DeleteFunc(dst[first:], func(r storage.Rel) bool { return !v.reaches(r.Other(node)) || !v.passes(r) })
	return dst[:first+len(left)]
}

// AppendLinking appends the relationships that leave a node and make up the subgraph's edges.
func (v *View) AppendLinking(dst []storage.Rel, node uint32) []storage.Rel {
	first := len(dst)
	dst = v.AppendRels(dst, node, storage.Out)
	if !v.dropsPairs() {
		return dst
	}
	edges := v.edgesOf(node)
	left := slices.DeleteFunc(dst[first:], func(r storage.Rel) bool {
		_, found := slices.BinarySearchFunc(edges, pairOf(node, r.Target), edge.compare)
		return !found
	})
	return dst[:first+len(left)]
}

// Neighbors appends a node's neighbours, in increasing order and without itself.
func (v *View) Neighbors(dst []uint32, node uint32) []uint32 {
	if v.testsRels() || v.dropsPairs() {
		for _, e := range v.edgesOf(node) {
			if _, neighbor := e.ends(); neighbor != node {
				dst = append(dst, neighbor)
			}
		}
		return dst
	}
	first := len(dst)
	dst, _ = v.mergeEnds(dst, node)
	left := slices.DeleteFunc(slices.Compact(dst[first:]), func(end uint32) bool { return end == node || !v.reaches(end) })
	return dst[:first+len(left)]
}

// mergeEnds appends the other end of each of a node's relationships in increasing order, and counts those that leave.
func (v *View) mergeEnds(dst []uint32, node uint32) (merged []uint32, leaving int) {
	first := len(dst)
	dst = v.tx.AppendNeighbors(dst, node, storage.In, v.types)
	middle := len(dst)
	dst = v.tx.AppendNeighbors(dst, node, storage.Out, v.types)
	if first == middle || middle == len(dst) || dst[middle-1] <= dst[middle] {
		return dst, len(dst) - middle
	}
	v.ends = append(v.ends[:0], dst[first:middle]...)
	in, i, j, at := v.ends, 0, middle, first
	for ; i < len(in) && j < len(dst); at++ {
		a, b, takeOut := in[i], dst[j], 0
		if b < a {
			takeOut = 1
		}
		dst[at], i, j = min(a, b), i+1-takeOut, j+takeOut
	}
	copy(dst[at:], in[i:])
	return dst, len(dst) - middle
}

// Row appends a node's neighbours with their weights, and gives the weight of its loops.
func (v *View) Row(dst []graph.Arc, node uint32) (arcs []graph.Arc, loop float64) {
	edges := v.edgesOf(node)
	dst = slices.Grow(dst, len(edges))
	for _, e := range edges {
		_, neighbor := e.ends()
		switch {
		case neighbor == node:
			loop = max(e.forward, 0)
		case e.weight < 0:
			dst = append(dst, graph.Arc{Target: neighbor, Negative: -e.weight})
		case v.selection.Directed:
			dst = append(dst, graph.Arc{Target: neighbor, Weight: e.weight, Forward: e.forward})
		default:
			dst = append(dst, graph.Arc{Target: neighbor, Weight: e.weight, Forward: e.weight / 2})
		}
	}
	return dst, loop
}

// Pairs appends the edges of positive weight at some increasing nodes of the view, each for at least one of its ends.
func (v *View) Pairs(dst [][2]uint32, nodes []uint32) [][2]uint32 {
	if !v.weighted && !v.dropsPairs() { // any one relationship makes an edge
		arcs := v.readArcs(nodes, storage.Out)
		for i, node := range arcs.Nodes {
			dst = append(dst, [2]uint32{node, arcs.Neighbors[i]})
		}
		return dst
	}
	edges, _ := v.edges(nodes)
	for _, e := range edges {
		if node, neighbor := e.ends(); neighbor < node && e.weight > 0 {
			dst = append(dst, [2]uint32{node, neighbor})
		}
	}
	return dst
}

// Link returns all that joins one node to another, or a node's loops.
func (v *View) Link(source, target uint32) incremental.Link {
	if !v.reaches(source) || !v.reaches(target) || v.IsHub(source) || v.IsHub(target) {
		return incremental.Link{}
	}
	link := incremental.Link{}
	link.Forward, link.Present = v.between(source, target)
	link.Weight = link.Forward
	if source != target {
		backward, present := v.between(target, source)
		link.Weight, link.Present = v.bothWays(link.Weight, backward), link.Present || present
	}
	if !link.Present || math.Abs(link.Weight) < v.selection.MinWeight {
		return incremental.Link{}
	}
	v.checkSum(source, target, link.Weight)
	if source == target {
		link.Weight = max(link.Weight, 0)
	}
	if !v.selection.Directed || source == target {
		link.Forward = link.Weight / 2
	}
	return incremental.NetLink(link.Weight, link.Forward)
}

func (v *View) between(source, target uint32) (weight float64, present bool) {
	v.rels = v.tx.AppendRelsBetween(v.rels[:0], source, target, v.types)
	for _, r := range v.rels {
		if v.passes(r) {
			weight, present = v.Together(weight, v.Weight(r)), true
		}
	}
	return weight, present
}
