package sharded

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/algorithms/passes"
)

// A sweep takes three rounds. Nodes choose their moves, all at once. The owner of each community judges how many of them it
// can take. The nodes that are admitted move, and the labels are published.

// gainParts is how many parts of the total weight a gain is counted in. Whole numbers add up alike in any order.
const gainParts = 1 << 50

// choose finds the moves of three nodes in four, each quarter sitting out in turn. If all chose at once, neighbours would keep passing each other.
func (t *task) choose() {
	const rowsAtOnce = 256 // whose labels stay in the cache
	own, g, rest := t.readRows()
	g.Weights = floats(readColumn[uint64](rest))
	view, n := t.view(), len(own.masses)
	state := &passes.State{
		Penalty: t.Penalty, Labels: view.of, Part: view.within(t.earlier()),
		Nodes: passes.Figures{Mass: floats(own.masses)}, Communities: passes.Figures{Mass: floats(view.totals)},
	}
	var choosers []uint32
	for row := range uint32(n) {
		if quarter := mix(t.Seed+t.Fresh+t.first()+uint64(row)) % 4; quarter != t.Sweep%4 && own.degrees[row] <= t.HubDegree {
			choosers = append(choosers, row)
		}
	}
	var kernel passes.Kernel
	var moves []passes.Move
	block := passes.Block{Nodes: cluster.Identity(n), Rows: g}
	for rows := range slices.Chunk(choosers, rowsAtOnce) {
		moves = kernel.Choose(moves, state, block, rows)
	}

	// The placement has the nodes where they are, and then the movers where they would go.
	wished := placement{view.labels, view.totals, slices.Clip(view.of[:n])}
	movers, turns, gains := make([]uint32, len(moves)), make([]uint32, len(moves)), make([]uint64, len(moves))
	for i, move := range moves {
		number, to := t.first()+uint64(move.Node), move.To
		if to == passes.Alone {
			to, wished.labels, wished.totals = uint32(len(wished.labels)), append(wished.labels, t.Fresh+number), append(wished.totals, 0)
		}
		gain, cost := state.Gain(move), quadratic.NewMover(t.Penalty, state.Nodes.Mass[move.Node], 0).Cost(1)
		yields := mix(wished.labels[to]+t.Salt) < mix(wished.labels[wished.of[move.Node]]+t.Salt)
		movers[i], turns[i], gains[i] = move.Node, uint32(newTurn(gain/cost, mix(t.Salt+number), yields)), uint64(min(gain/t.Total, 1)*gainParts)
		wished.of = append(wished.of, to)
	}
	wished = wished.compact()
	t.sendWishes(wished, own.masses, movers, turns)
	body := appendColumn(appendColumn(t.heading(pendingKind), wished.labels), wished.of)
	t.send(t.shard, appendColumn(appendColumn(appendColumn(body, movers), turns), gains))
}

// byOwner lists the labels that each shard judges.
func (t *task) byOwner(labels []uint64) [][]uint32 {
	return t.byShard(len(labels), func(place int) uint64 { return mix(labels[place]) })
}

// sendWishes tells the owner of each label the total that the movers saw, and what mass would stay, leave and join.
func (t *task) sendWishes(wished placement, masses []uint64, movers, turns []uint32) {
	labels, places := wished.labels, wished.of
	staying, leaving, queues := make([]uint64, len(labels)), make([]uint64, len(labels)), make([]entry, len(movers))
	for row, mass := range masses {
		staying[places[row]] += mass
	}
	for i, row := range movers {
		staying[places[row]] -= masses[row]
		leaving[places[row]] += masses[row]
		queues[i] = entry{pairKey(places[len(masses)+i], turns[i]), masses[row]}
	}
	queues = addUp(queues)
	starts := make([]uint32, len(labels)+1)
	for _, e := range queues {
		place, _ := e.pair()
		starts[place+1]++
	}
	for place := range labels {
		starts[place+1] += starts[place]
	}
	for shard, owned := range t.byOwner(labels) {
		if len(owned) == 0 {
			continue
		}
		var targets, turns []uint32
		var joining []uint64
		for i, place := range owned {
			for _, e := range queues[starts[place]:starts[place+1]] {
				_, turn := e.pair()
				targets, turns, joining = append(targets, uint32(i)), append(turns, turn), append(joining, e.value)
			}
		}
		body := t.heading(wishesKind)
		for _, column := range [][]uint64{labels, wished.totals, staying, leaving} {
			body = appendColumn(body, pick(column, owned))
		}
		t.send(shard, appendColumn(appendColumn(appendColumn(body, targets), turns), joining))
	}
}

// judge admits the moves into each community in turn, until one would no longer gain.
func (t *task) judge() {
	var named, seen, staying, leaving []uint64
	var queues []entry
	starts := []int{0}
	for _, l := range t.in[wishesKind] {
		r, first := l.open(), uint32(len(named))
		named, seen, staying, leaving = extend(named, r), extend(seen, r), extend(staying, r), extend(leaving, r)
		targets, turns, joining := readColumn[uint32](r), readColumn[uint32](r), readColumn[uint64](r)
		for i, mass := range joining {
			queues = append(queues, entry{pairKey(first+targets[i], turns[i]), mass})
		}
		starts = append(starts, len(named))
	}
	labels, places := distinct(named)
	communities := make([]admission, len(labels))
	for i, place := range places {
		c := &communities[place]
		c.seen, c.staying, c.leaving = seen[i], c.staying+staying[i], c.leaving+leaving[i]
	}
	for i, e := range queues {
		target, turn := e.pair()
		queues[i].key = pairKey(places[target], turn)
	}
	for _, e := range addUp(queues) {
		place, next := e.pair()
		communities[place].consider(turn(next), e.value)
	}
	totals, verdicts := make([]uint64, len(labels)), make([]verdict, len(labels))
	for place, c := range communities {
		totals[place], verdicts[place] = c.total(), c.verdict()
	}
	for i, l := range t.in[wishesKind] {
		asked := places[starts[i]:starts[i+1]]
		t.send(l.from, appendColumn(appendColumn(t.heading(verdictsKind), pick(totals, asked)), pick(verdicts, asked)))
	}
	t.forward(t.shard, pendingKind, pendingKind)
}

// admit makes the moves that were allowed.
func (t *task) admit() {
	r := t.only(pendingKind)
	labels, places := readColumn[uint64](r), readColumn[uint32](r)
	movers, turns, gains := readColumn[uint32](r), readColumn[uint32](r), readColumn[uint64](r)
	totals, verdicts, owned := make([]uint64, len(labels)), make([]verdict, len(labels)), t.byOwner(labels)
	for _, l := range t.in[verdictsKind] {
		r := l.open()
		theirTotals, theirVerdicts := readColumn[uint64](r), readColumn[verdict](r)
		for i, place := range owned[l.from] {
			totals[place], verdicts[place] = theirTotals[i], theirVerdicts[i]
		}
	}
	n, report := len(places)-len(movers), Report{}
	for i, row := range movers {
		if to := places[n+i]; turn(turns[i]).admitted(verdicts[to]) {
			places[row] = to
			report.Gain += int64(gains[i])
		}
	}
	t.publish(placement{labels, totals, places[:n]})
	t.report(report)
}
