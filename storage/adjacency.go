package storage

import (
	"cmp"
	"math"
	"sort"

	"github.com/cgdb/cgdb/internal/varint"
	"github.com/cgdb/cgdb/storage/internal/codec"
)

// ChunkNodes is the number of nodes whose relationships are stored together. Parallel scans split at multiples of it.
const ChunkNodes = 1024

// arc is one end's record of a relationship.
type arc struct {
	row      uint32 // the node, within its segment
	neighbor uint32
	rel      uint32
	relType  uint32
}

// segment holds the arcs of ChunkNodes nodes, in order.
type segment struct {
	rows                   uint32
	offsets                codec.Ints
	neighbors, rels, types codec.Ints
}

// adjacency holds one direction of the relationships.
type adjacency struct{ table[arc, segment] }

func newAdjacency(header tableHeader) adjacency { return adjacency{newTable(adjacencyLayout, header)} }

var adjacencyLayout = &layout[arc, segment]{
	compare:    compareArcs,
	slot:       func(a arc) uint32 { return a.row },
	appendBase: appendSegment,
	readBase:   readSegment,
	unpack: func(dst []edit[arc], s *segment) []edit[arc] {
		for row := range s.rows {
			for i, end := s.span(row); i < end; i++ {
				dst = append(dst, edit[arc]{entry: s.arc(row, i)})
			}
		}
		return dst
	},
	appendEntry: func(dst []byte, a arc) []byte {
		return varint.Append(dst, a.row, a.neighbor, a.rel, a.relType)
	},
	readEntry: func(r *varint.Reader) arc {
		return arc{uint32(r.Below(ChunkNodes)), r.Uint32(), r.Uint32(), r.Uint32()}
	},
}

func compareArcs(a, b arc) int {
	if order := cmp.Compare(pair(a.row, a.neighbor), pair(b.row, b.neighbor)); order != 0 {
		return order
	}
	return cmp.Compare(pair(a.rel, a.relType), pair(b.rel, b.relType))
}

func pair(high, low uint32) uint64 { return uint64(high)<<32 | uint64(low) }

func appendSegment(dst []byte, arcs []edit[arc]) []byte {
	rows := arcs[len(arcs)-1].entry.row + 1
	loan := spareWords.Borrow(len(arcs) + int(rows) + 1)
	defer loan.Return()
	words, offsets := loan.Items[:len(arcs)], loan.Items[len(arcs):]
	for i := range arcs {
		offsets[arcs[i].entry.row+1]++
		words[i] = uint64(arcs[i].entry.neighbor)
	}
	for row := range rows {
		offsets[row+1] += offsets[row]
	}
	dst = codec.AppendInts(codec.AppendInts(varint.AppendUint(dst, rows), offsets), words)
	for i := range arcs {
		words[i] = uint64(arcs[i].entry.rel)
	}
	dst = codec.AppendInts(dst, words)
	for i := range arcs {
		words[i] = uint64(arcs[i].entry.relType)
	}
	return codec.AppendInts(dst, words)
}

func readSegment(r *varint.Reader) (segment, int) {
	rows := uint32(r.Below(ChunkNodes + 1))
	offsets, end := codec.ReadOffsets(r, int(rows))
	r.Require(end <= math.MaxUint32)
	size := int(end)
	return segment{rows, offsets, codec.ReadInts(r, size), codec.ReadInts(r, size), codec.ReadInts(r, size)}, size
}

// span returns the range of a row's arcs.
func (s *segment) span(row uint32) (from, to int) {
	if row >= s.rows {
		return 0, 0
	}
	return int(s.offsets.At(int(row))), int(s.offsets.At(int(row) + 1))
}

func (s *segment) arc(row uint32, i int) arc {
	return arc{row, uint32(s.neighbors.At(i)), uint32(s.rels.At(i)), uint32(s.types.At(i))}
}

// arcList is some of one node's arcs: a range of a segment, and the edits to that range.
type arcList struct {
	base     *segment
	row      uint32
	from, to int
	patch    []edit[arc]
}

// of returns all of a node's arcs.
func (t *adjacency) of(tx *Tx, node uint32) arcList {
	return arcsIn(t.chunk(tx, node/ChunkNodes), node%ChunkNodes)
}

func arcsIn(c *chunk[arc, segment], row uint32) arcList {
	list := arcList{base: &c.base, row: row}
	list.from, list.to = c.base.span(row)
	if c.touches(row) {
		from, to := equalRange(len(c.patch), row, func(i int) uint32 { return c.patch[i].entry.row })
		list.patch = c.patch[from:to]
	}
	return list
}

// toward narrows the list to one neighbour.
func (l arcList) toward(neighbor uint32) arcList {
	l.from = l.base.neighbors.Search(l.from, l.to, uint64(neighbor))
	end := l.from
	for end < l.to && uint32(l.base.neighbors.At(end)) == neighbor {
		end++
	}
	l.to = end
	if len(l.patch) > 0 {
		from, to := equalRange(len(l.patch), neighbor, func(i int) uint32 { return l.patch[i].entry.neighbor })
		l.patch = l.patch[from:to]
	}
	return l
}

// equalRange returns where key runs among n sorted keys.
func equalRange(n int, key uint32, at func(i int) uint32) (from, to int) {
	from = sort.Search(n, func(i int) bool { return at(i) >= key })
	return from, from + sort.Search(n-from, func(i int) bool { return at(from+i) > key })
}

func (l arcList) size() int { return l.to - l.from + growth(l.patch) }

// containsArc takes logarithmic time. It finds a new arc without reading the base.
func containsArc(c *chunk[arc, segment], wanted arc) bool {
	if c.touches(wanted.row) {
		if at, found := adjacencyLayout.search(c.patch, wanted); found {
			return !c.patch[at].gone
		}
	}
	from, to := c.base.span(wanted.row)
	_, found := sort.Find(to-from, func(i int) int { return compareArcs(wanted, c.base.arc(wanted.row, from+i)) })
	return found
}

// each visits the arcs in order.
func (l arcList) each(visit func(arc)) {
	i := l.from
	for _, e := range l.patch {
		for ; i < l.to; i++ {
			a := l.base.arc(l.row, i)
			if a.neighbor >= e.entry.neighbor && compareArcs(a, e.entry) >= 0 {
				break
			}
			visit(a)
		}
		if e.gone {
			i++
		} else {
			visit(e.entry)
		}
	}
	for ; i < l.to; i++ {
		visit(l.base.arc(l.row, i))
	}
}

// change adds an arc that node lacks or, if gone, removes one that it has.
func (t *adjacency) change(tx *Tx, node uint32, a arc, gone bool) {
	t.apply(tx, node/ChunkNodes, edit[arc]{a, gone})
	if gone {
		t.count--
	} else {
		t.count++
	}
}
