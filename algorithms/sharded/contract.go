package sharded

import "github.com/cgdb/cgdb/internal/varint"

// contract deals out the edges between communities, which are the nodes of the next level. It drops those between
// earlier communities, if it reads any.
func (t *task) contract() {
	own, g, rest := t.readRows()
	weights, marks := readColumn[uint64](rest), readColumn[uint32](rest)
	view, earlier := t.view(), t.earlier()
	names, groups := make([]string, len(view.labels)), view.of
	for i, label := range view.labels {
		names[i] = string(varint.AppendUint(nil, label))
	}

	var members tally
	parents := make([]uint32, len(own.masses))
	pairs := make([]entry, 0, len(weights)/2)
	for row, mass := range own.masses {
		a := groups[row]
		parents[row] = members.place(names[a])
		members.masses[parents[row]] += mass
		for arc := g.Offsets[row]; arc < g.Offsets[row+1]; arc++ {
			u := g.Targets[arc]
			if b := groups[u]; marks[arc] != 0 && a != b && !earlier.parts(uint32(row), u) {
				pairs = append(pairs, entry{pairKey(min(a, b), max(a, b)), weights[arc]})
			}
		}
	}
	t.send(Kept, appendColumn(t.heading(parentsKind), pick(t.sendTally(membersKind, &members), parents)))

	mail := t.newEdgeMail()
	for _, e := range addUp(pairs) {
		a, b := e.pair()
		mail.add(names[a], names[b], pairHash(t.hash(names[a]), t.hash(names[b])), e.value)
	}
	mail.send()
}

// lower sends the labels of a level's nodes to the shards that hold their members.
func (t *task) lower() {
	own := readPlacement(t.only(ownKind))
	for _, l := range t.in[childrenKind] {
		t.send(l.from, own.part(readColumn[uint32](l.open())).appendTo(t.heading(toldKind)))
	}
}

// inherit gives each node the label of its group.
func (t *task) inherit() {
	t.publish(join(t.in[toldKind]).part(readColumn[uint32](t.only(parentsKind))))
}
