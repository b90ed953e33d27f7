package sharded

import (
	"slices"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/graph"
	"github.com/cgdb/cgdb/algorithms/internal/engine"
)

// finisher is the shard that clusters a level by itself.
const finisher = 0

// gather sends a level to the finisher, but for the nodes without neighbours, of which there may be any number.
func (t *task) gather() {
	var edges arcs
	t.eachPair(func(a, b end, weight uint64) { edges.add(t.numberOf(a), t.numberOf(b), weight) })
	t.sendArcs(finisher, edges)
	own := readNodes(t.only(nodesKind))
	t.send(finisher, appendColumn(t.heading(massesKind), pick(own.masses, own.linked())))
}

func (n nodes) linked() (rows []uint32) {
	for row, degree := range n.degrees {
		if degree > 0 {
			rows = append(rows, uint32(row))
		}
	}
	return rows
}

// finish clusters what was gathered, with the engine that serves a graph in memory.
func (t *task) finish() {
	if t.shard != finisher {
		return
	}
	var masses []uint64
	starts := []int{0}
	for _, l := range t.in[massesKind] {
		masses = extend(masses, l.open())
		starts = append(starts, len(masses))
	}
	var p cluster.Partition
	if p, t.err = t.cluster(masses); t.err != nil {
		return
	}
	all := placement{make([]uint64, p.Count()), make([]uint64, p.Count()), p}
	for v, c := range p {
		all.labels[c] = uint64(c)
		all.totals[c] += masses[v]
	}
	everyNode := cluster.Identity(len(p))
	for i, l := range t.in[massesKind] {
		body := all.part(everyNode[starts[i]:starts[i+1]]).appendTo(t.heading(finishedKind))
		t.send(l.from, appendColumn(body, []uint64{uint64(len(all.labels))}))
	}
}

func (t *task) cluster(masses []uint64) (cluster.Partition, error) {
	if len(masses) == 0 {
		return nil, nil
	}
	a := t.readArcs()
	_, ends := distinct(slices.Concat(a.sources, a.targets))
	edges := make([]graph.Edge, len(a.weights))
	for i, weight := range a.weights {
		edges[i] = graph.Edge{Source: ends[i], Target: ends[len(edges)+i], Weight: float64(weight)}
	}
	g, err := graph.New(len(masses), edges)
	if err != nil {
		return nil, err
	}
	if t.Connecting {
		return engine.Components(t.ctx, g, 1)
	}
	levels, err := engine.Maximize(t.ctx, g, floats(masses), nil, t.Penalty, engine.Settings{Seed: t.Salt, Workers: 1, Refine: true})
	if err != nil {
		return nil, err
	}
	return levels[len(levels)-1], nil
}

// settle takes the finisher's labels, and leaves the other nodes alone.
func (t *task) settle() {
	own, r := readNodes(t.only(nodesKind)), t.only(finishedKind)
	p, count := readPlacement(r), readColumn[uint64](r)[0]
	linked := p.of
	p.of = make([]uint32, len(own.masses))
	for row, degree := range own.degrees {
		if degree > 0 {
			p.of[row], linked = linked[0], linked[1:]
			continue
		}
		p.of[row] = uint32(len(p.labels))
		p.labels, p.totals = append(p.labels, count+t.first()+uint64(row)), append(p.totals, own.masses[row])
	}
	t.publish(p)
}
