package sharded

import "github.com/cgdb/cgdb/internal/varint"

// placement puts some nodes in communities.
type placement struct {
	// labels names the communities, and totals has their masses in the whole graph.
	labels, totals []uint64
	// of gives each node's place in those.
	of []uint32
}

func (p placement) appendTo(dst []byte) []byte {
	return appendColumn(appendColumn(appendColumn(dst, p.labels), p.totals), p.of)
}

func readPlacement(r *varint.Reader) placement {
	return placement{readColumn[uint64](r), readColumn[uint64](r), readColumn[uint32](r)}
}

// part returns the placement of some of the nodes.
func (p placement) part(nodes []uint32) placement {
	p.of = pick(p.of, nodes)
	return p.compact()
}

// compact leaves out the communities without nodes.
func (p placement) compact() placement {
	used, of := distinct(p.of)
	return placement{pick(p.labels, used), pick(p.totals, used), of}
}

// within gives the community of an outer placement that each of p's lies in, or nil if that is empty.
func (p placement) within(outer placement) []uint32 {
	if outer.of == nil {
		return nil
	}
	homes := make([]uint32, len(p.labels))
	for v, community := range p.of {
		homes[community] = outer.of[v]
	}
	return homes
}

// parts reports whether two nodes are in different communities. An empty placement parts none.
func (p placement) parts(u, v uint32) bool { return p.of != nil && p.of[u] != p.of[v] }

// join reads placements as one, with their nodes one after another.
func join(letters ...[]letter) placement {
	var all placement
	for _, some := range letters {
		for _, l := range some {
			r, firstLabel, firstNode := l.open(), uint32(len(all.labels)), len(all.of)
			all.labels, all.totals, all.of = extend(all.labels, r), extend(all.totals, r), extend(all.of, r)
			for v := firstNode; v < len(all.of); v++ {
				all.of[v] += firstLabel
			}
		}
	}
	labels, places := distinct(all.labels)
	totals := make([]uint64, len(labels))
	for i, place := range places {
		totals[place] = all.totals[i]
	}
	for v, i := range all.of {
		all.of[v] = places[i]
	}
	return placement{labels, totals, all.of}
}

// view returns the placement of all that a shard's rows hold.
func (t *task) view() placement { return join(t.in[ownKind], t.in[toldKind]) }

// earlier returns the view that a round remembered, or an empty one if this round reads none.
func (t *task) earlier() placement {
	if len(t.in[earlierKind]) == 0 {
		return placement{}
	}
	return readPlacement(t.only(earlierKind))
}

// publish passes the placement of a shard's nodes to the next round, and to the shards that want some of it.
func (t *task) publish(own placement) {
	t.send(t.shard, own.appendTo(t.heading(ownKind)))
	for _, l := range append(t.in[audienceKind], t.in[wantedKind]...) {
		numbers := readColumn[uint64](l.open())
		rows := make([]uint32, len(numbers))
		for i, number := range numbers {
			rows[i] = uint32(number - t.first())
		}
		t.send(l.from, own.part(rows).appendTo(t.heading(toldKind)))
	}
}

// first returns the number of the shard's first node.
func (t *task) first() uint64 { return t.Firsts[t.shard] }

// start puts each node in a community of its own. The labels of hubs are the lowest.
func (t *task) start() {
	if t.Remember {
		t.send(Kept, t.view().appendTo(t.heading(earlierKind)))
	}
	t.forward(Kept, wantedKind, audienceKind)
	own := readNodes(t.only(nodesKind))
	p := placement{make([]uint64, len(own.masses)), own.masses, make([]uint32, len(own.masses))}
	for row, degree := range own.degrees {
		p.labels[row], p.of[row] = t.first()+uint64(row), uint32(row)
		if degree <= t.HubDegree {
			p.labels[row] += t.Firsts[t.shards]
		}
	}
	if t.Connecting {
		clear(p.totals)
	}
	t.publish(p)
}
