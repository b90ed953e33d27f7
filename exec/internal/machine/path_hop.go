package machine

import (
	"slices"
	"unsafe"

	"github.com/cgdb/cgdb/internal/value"
	"github.com/cgdb/cgdb/query/ast"
	"github.com/cgdb/cgdb/query/plan"
	"github.com/cgdb/cgdb/storage"
)

// hop reads the relationships of some types and directions that a row has not used yet.
// A loop is found once, even when both directions are wanted.
type hop struct {
	*machine
	types   []storage.TypeID
	out, in bool
	unlike  cells
	scratch []storage.Rel
}

func (m *machine) hop(h plan.Hop) *hop {
	return &hop{
		machine: m, types: m.names.types.of(h.Types...), unlike: m.readAll(h.Unlike),
		out: h.Direction != ast.Left, in: h.Direction != ast.Right,
	}
}

func (h *hop) reversed() *hop {
	return &hop{machine: h.machine, types: h.types, unlike: h.unlike, out: h.in, in: h.out}
}

// relsIn views a slot that holds a relationship, or a list of them, as a list.
func relsIn(cell *value.Value) []value.Value {
	if cell.Kind() == value.KindRel {
		return unsafe.Slice(cell, 1)
	}
	return cell.List()
}

// canTake reports whether the hop can take rel from node.
func (h *hop) canTake(node storage.NodeID, rel storage.Rel) bool {
	return (h.out && rel.Source == node || h.in && rel.Target == node) && (h.types == nil || slices.Contains(h.types, rel.Type))
}

// eachUsed yields the relationships that the hop would take from node, had the row not used them.
func (h *hop) eachUsed(node storage.NodeID, yield func(storage.Rel)) {
	for _, cell := range h.unlike {
		for _, used := range relsIn(cell) {
			if rel := used.Rel(); h.canTake(node, rel) {
				yield(rel)
			}
		}
	}
}

// without removes the first of items from start on that equals unwanted.
func without[T comparable](items []T, start int, unwanted T) []T {
	if i := slices.Index(items[start:], unwanted); i >= 0 {
		return slices.Delete(items, start+i, start+i+1)
	}
	return items
}

func (h *hop) rels(dst []storage.Rel, node storage.NodeID) []storage.Rel {
	start := len(dst)
	if h.out {
		dst = h.tx.AppendRels(dst, node, storage.Out, h.types)
	}
	middle := len(dst)
	if h.in {
		dst = h.tx.AppendRels(dst, node, storage.In, h.types)
		if h.out {
			dst = dst[:middle+len(slices.DeleteFunc(dst[middle:], func(rel storage.Rel) bool { return rel.Source == node }))]
		}
	}
	h.eachUsed(node, func(rel storage.Rel) { dst = without(dst, start, rel) })
	return dst
}

// neighbors appends the far end of each of rels, which is quicker to read.
func (h *hop) neighbors(dst []storage.NodeID, node storage.NodeID) []storage.NodeID {
	start := len(dst)
	if h.out {
		dst = h.tx.AppendNeighbors(dst, node, storage.Out, h.types)
	}
	middle := len(dst)
	if h.in {
		dst = h.tx.AppendNeighbors(dst, node, storage.In, h.types)
		if h.out {
			dst = dst[:middle+len(slices.DeleteFunc(dst[middle:], func(other storage.NodeID) bool { return other == node }))]
		}
	}
	h.eachUsed(node, func(rel storage.Rel) { dst = without(dst, start, rel.Other(node)) })
	return dst
}

// between appends those of rels that end at one of some distinct nodes. If these are in order, so is the result.
func (h *hop) between(dst []storage.Rel, node storage.NodeID, ends ...storage.NodeID) []storage.Rel {
	start := len(dst)
	for i := 0; i < len(ends) && h.out; i++ {
		dst = h.tx.AppendRelsBetween(dst, node, ends[i], h.types)
	}
	for i := 0; i < len(ends) && h.in; i++ {
		if ends[i] != node || !h.out {
			dst = h.tx.AppendRelsBetween(dst, ends[i], node, h.types)
		}
	}
	if len(dst) > start {
		h.eachUsed(node, func(rel storage.Rel) { dst = without(dst, start, rel) })
	}
	return dst
}

// relsPerSearch is about how many relationships can be read in the time of one search for those between two nodes.
const relsPerSearch = 16

// hubDegree is the degree above which it is worth looking for a way round reading all of a node's relationships.
const hubDegree = 16 * relsPerSearch

// readCost returns how many relationships, of any type, rels must look at.
func (h *hop) readCost(node storage.NodeID) (count int) {
	if h.out {
		count += h.tx.Degree(node, storage.Out, nil)
	}
	if h.in {
		count += h.tx.Degree(node, storage.In, nil)
	}
	return count
}

// degree counts rels without reading them.
func (h *hop) degree(node storage.NodeID) int {
	var out, in int
	if h.out {
		out = h.tx.Degree(node, storage.Out, h.types)
	}
	if h.in {
		in = h.tx.Degree(node, storage.In, h.types)
	}
	degree := out + in
	if out > 0 && in > 0 {
		h.scratch = h.tx.AppendRelsBetween(h.scratch[:0], node, node, h.types)
		degree -= len(h.scratch)
	}
	h.eachUsed(node, func(storage.Rel) { degree-- })
	return degree
}
