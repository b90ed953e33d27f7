package sharded

import (
	"cmp"
	"slices"

	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/internal/varint"
)

// A level is built from edges between names, in four rounds: count, number, route and link. Its nodes are numbered in
// the order of their names' hashes, which no number of shards changes, and each shard owns a range of them.
//
// A task that is run again after a loss may get its edges in another order, and what it gives then meets what others
// kept from the first time. So count gives the same bytes for any order, and with it do all the later rounds.

// tally has what is known of some names.
type tally struct {
	names []string
	// Strengths leave out loops.
	degrees, strengths, masses []uint64
	places                     map[string]uint32
}

// place finds a name, or adds it.
func (t *tally) place(name string) uint32 {
	place, known := t.places[name]
	if !known {
		if t.places == nil {
			t.places = map[string]uint32{}
		}
		place = uint32(len(t.names))
		t.places[name] = place
		t.names, t.degrees, t.strengths, t.masses = append(t.names, name), append(t.degrees, 0), append(t.strengths, 0), append(t.masses, 0)
	}
	return place
}

// read adds what another shard sent, and returns the places of its names.
func (t *tally) read(r *varint.Reader) []uint32 {
	names, degrees, strengths, masses := readTexts(r), readColumn[uint64](r), readColumn[uint64](r), readColumn[uint64](r)
	places := make([]uint32, len(names))
	for i, name := range names {
		v := t.place(name)
		places[i] = v
		t.degrees[v] += degrees[i]
		t.strengths[v] += strengths[i]
		t.masses[v] += masses[i]
	}
	return places
}

// inOrder returns the places of some names by their hashes, and those hashes by place.
func (t *task) inOrder(names []string) (order []uint32, hashes []uint64) {
	order, hashes = make([]uint32, len(names)), make([]uint64, len(names))
	for v, name := range names {
		order[v], hashes[v] = uint32(v), t.hash(name)
	}
	slices.SortFunc(order, func(a, b uint32) int {
		if hashes[a] != hashes[b] {
			return cmp.Compare(hashes[a], hashes[b])
		}
		return cmp.Compare(names[a], names[b])
	})
	return order, hashes
}

// sendTally sends each name to its owner. It returns where each will be among the replies, taken in order.
func (t *task) sendTally(k kind, all *tally) (slots []uint32) {
	slots, next := make([]uint32, len(all.names)), uint32(0)
	order, hashes := t.inOrder(all.names)
	for shard, ranks := range t.byShard(len(order), func(rank int) uint64 { return hashes[order[rank]] }) {
		if len(ranks) == 0 {
			continue
		}
		places := pick(order, ranks)
		body := appendTexts(t.heading(k), pick(all.names, places))
		for _, column := range [][]uint64{all.degrees, all.strengths, all.masses} {
			body = appendColumn(body, pick(column, places))
		}
		t.send(shard, body)
		for _, v := range places {
			slots[v] = next
			next++
		}
	}
	return slots
}

// count adds up parallel edges, keeps the pairs, and asks for the numbers of their ends.
func (t *task) count() {
	var ends tally
	var pairs []entry
	for _, l := range t.in[edgesKind] {
		for r := l.open(); r.More(); {
			a, b, weight := ends.place(r.Text()), ends.place(r.Text()), r.Uint()
			if t.Base {
				ends.masses[a] += weight
				ends.masses[b] += weight
			}
			if a != b && weight > 0 {
				pairs = append(pairs, entry{pairKey(min(a, b), max(a, b)), weight})
			}
		}
	}
	ends.places, pairs = nil, addUp(pairs)
	for _, e := range pairs {
		a, b := e.pair()
		for _, v := range [...]uint32{a, b} {
			ends.degrees[v]++
			if t.Base && t.Potts {
				ends.strengths[v] += e.value
			}
		}
	}
	slots := t.sendTally(namesKind, &ends)
	for i, e := range pairs {
		a, b := e.pair()
		pairs[i].key = pairKey(min(slots[a], slots[b]), max(slots[a], slots[b]))
	}
	lower, upper, weights := make([]uint32, len(pairs)), make([]uint32, len(pairs)), make([]uint64, len(pairs))
	for i, e := range sortEntries(pairs) {
		lower[i], upper[i] = e.pair()
		weights[i] = e.value
	}
	t.send(Kept, appendColumn(appendColumn(appendColumn(t.heading(pairsKind), lower), upper), weights))
	t.forward(t.shard, membersKind, membersKind)
}

// number orders the names that a shard owns, and tells each shard that asked their places, and which are hubs.
func (t *task) number() {
	var all tally
	var asked, members [][]uint32
	for _, l := range t.in[namesKind] {
		asked = append(asked, all.read(l.open()))
	}
	for _, l := range t.in[membersKind] {
		members = append(members, all.read(l.open()))
	}
	n := len(all.names)
	order, _ := t.inOrder(all.names)
	rows, replies, report := make([]uint32, n), make([]uint64, n), Report{Nodes: int64(n)}
	for row, v := range order {
		if t.Base && t.Potts {
			all.masses[v] = 1
		}
		rows[v], replies[v] = uint32(row), uint64(row)<<1|bitOf(all.degrees[v] > t.HubDegree)
		report.Linked += int64(bitOf(all.degrees[v] > 0))
		report.Arcs += int64(all.degrees[v])
		report.Strength += int64(all.strengths[v])
		report.Mass += int64(all.masses[v])
	}
	for i, l := range t.in[namesKind] {
		t.send(l.from, appendColumn(t.heading(numbersKind), pick(replies, asked[i])))
	}
	for i, l := range t.in[membersKind] {
		t.send(Kept, appendColumn(heading(childrenKind, l.from), pick(rows, members[i])))
	}
	t.send(Kept, nodes{pick(all.masses, order), pick(all.degrees, order)}.appendTo(t.heading(nodesKind)))
	if t.Base {
		t.send(Kept, appendTexts(t.heading(idsKind), pick(all.names, order)))
	}
	t.report(report)
}

// nodes are those that a shard owns.
type nodes struct{ masses, degrees []uint64 }

func (n nodes) appendTo(dst []byte) []byte {
	return appendColumn(appendColumn(dst, n.masses), n.degrees)
}

func readNodes(r *varint.Reader) nodes { return nodes{readColumn[uint64](r), readColumn[uint64](r)} }

// end is a node, as the holder of one of its pairs knows it.
type end struct {
	shard, row uint32
	hub        bool
}

func (t *task) numberOf(e end) uint64 { return t.Firsts[e.shard] + uint64(e.row) }

// eachPair reads the pairs that count kept.
func (t *task) eachPair(use func(a, b end, weight uint64)) {
	var ends []end
	for _, l := range t.in[numbersKind] {
		for _, reply := range readColumn[uint64](l.open()) {
			ends = append(ends, end{uint32(l.from), uint32(reply >> 1), reply&1 != 0})
		}
	}
	r := t.only(pairsKind)
	lower, upper, weights := readColumn[uint32](r), readColumn[uint32](r), readColumn[uint64](r)
	for i, weight := range weights {
		use(ends[lower[i]], ends[upper[i]], weight)
	}
}

// arcs are on their way to the shard that is to hold them.
type arcs struct{ sources, targets, weights []uint64 }

func (a *arcs) add(source, target, weight uint64) {
	a.sources, a.targets, a.weights = append(a.sources, source), append(a.targets, target), append(a.weights, weight)
}

func (t *task) sendArcs(to int, a arcs) {
	if len(a.sources) > 0 {
		t.send(to, appendColumn(appendColumn(appendColumn(t.heading(arcsKind), a.sources), a.targets), a.weights))
	}
}

func (t *task) readArcs() (a arcs) {
	for _, l := range t.in[arcsKind] {
		r := l.open()
		a.sources, a.targets, a.weights = extend(a.sources, r), extend(a.targets, r), extend(a.weights, r)
	}
	return a
}

// route sends each pair to the owners of its ends. A hub's arcs might not fit a shard, so it gets only those to other
// hubs, and never moves: its neighbours come to it. The last bit of a source marks one arc of each pair.
func (t *task) route() {
	mail := make([]arcs, t.shards)
	t.eachPair(func(a, b end, weight uint64) {
		if a.hub {
			a, b = b, a
		}
		mail[a.shard].add(uint64(a.row)<<1|1, t.numberOf(b), weight)
		if a.hub == b.hub {
			mail[b.shard].add(uint64(b.row)<<1, t.numberOf(a), weight)
		}
	})
	for shard, a := range mail {
		t.sendArcs(shard, a)
	}
}

// link keeps a shard's rows, and tells the owner of each neighbour that its label is wanted. The shard's own nodes come
// first among the targets, and then all neighbours in order, even those that it owns.
func (t *task) link() {
	own, a := readNodes(t.only(nodesKind)), t.readArcs()
	neighbors, places := distinct(a.targets)
	a.targets = nil
	entries := make([]entry, len(places))
	for i, place := range places {
		entries[i] = entry{pairKey(uint32(a.sources[i]>>1), uint32(len(own.masses))+place), a.weights[i]<<1 | a.sources[i]&1}
	}
	a.sources = nil
	lengths, targets, weights, marks := make([]uint32, len(own.masses)), places, a.weights, make([]uint32, len(entries))
	for i, e := range sortEntries(entries) {
		var row uint32
		row, targets[i] = e.pair()
		weights[i], marks[i] = e.value>>1, uint32(e.value&1)
		lengths[row]++
	}
	body := appendColumn(appendColumn(own.appendTo(t.heading(rowsKind)), lengths), targets)
	t.send(Kept, appendColumn(appendColumn(body, weights), marks))

	for shard := range t.shards {
		count, _ := slices.BinarySearch(neighbors, t.Firsts[shard+1])
		if count > 0 {
			t.send(shard, appendColumn(t.heading(wantedKind), neighbors[:count]))
		}
		neighbors = neighbors[count:]
	}
}

// readRows returns what link kept, up to the targets. The weights and the marks follow in the reader.
func (t *task) readRows() (nodes, *graph.Graph, *varint.Reader) {
	r := t.only(rowsKind)
	own, offsets := readNodes(r), extend([]uint32{0}, r)
	for row := range own.masses {
		offsets[row+1] += offsets[row]
	}
	return own, &graph.Graph{Offsets: offsets, Targets: readColumn[uint32](r)}, r
}
