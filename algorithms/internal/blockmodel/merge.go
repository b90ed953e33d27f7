package blockmodel

import (
	"math"

	"github.com/cgdb/cgdb/algorithms/cluster"
	"github.com/cgdb/cgdb/algorithms/internal/heap"
	"github.com/cgdb/cgdb/internal/alloc"
)

// merger prices the merging of one node of a level with others.
type merger struct {
	*model
	level *level
	own   []float64 // each node's terms
	v     uint32
	row   tally // of v, with no list of the used columns
}

func newMerger(m *model, l *level) *merger {
	p := &merger{model: m, level: l, own: alloc.Make[float64](l.n), row: tally{layout: l.layout, counts: alloc.Make[int32](l.width())}}
	for v, node := range l.nodes {
		p.own[v] = m.wiring(node) + m.histogram(node)
	}
	return p
}

// hold makes v the node whose merges are priced.
func (p *merger) hold(v uint32) {
	for _, e := range p.level.row(p.v) {
		p.row.counts[e.column] = 0
	}
	p.v = v
	for _, e := range p.level.row(v) {
		p.row.counts[e.column] = e.count
	}
}

// cost returns how much longer the description is, but for its prior, if u merges with the held node.
func (p *merger) cost(u uint32) float64 {
	out, in := p.row.toward(u)
	both := p.level.nodes[u].plus(p.level.nodes[p.v], out+in)
	cost := p.wiring(both) + p.histogram(both) - p.own[u] - p.own[p.v] + p.factorials.of(out) + p.factorials.of(in)
	counts, factorials := p.row.counts, p.factorials
	for _, e := range p.level.row(u) {
		count := counts[e.column]
		cost -= factorials.of(count+e.count) - factorials.of(count) - factorials.of(e.count)
	}
	return cost
}

// offers holds the best partner found for each node of a level, and what merging with it costs.
type offers struct {
	partner []uint32
	cost    []float64
}

func (o offers) note(v, partner uint32, cost float64) {
	if cost < o.cost[v] {
		o.cost[v], o.partner[v] = cost, partner
	}
}

// propose tries some partners for each node. If within is set, they are of the node's own group there.
func (s *search) propose(l *level, within []uint32) (offers, error) {
	// A smaller level affords more walks, but pieces are not worth them.
	const fewestWalks, mostWalks = 3, 32
	walks := fewestWalks
	if within == nil {
		walks = min(walks*max(len(s.base.entries)/(len(l.entries)+1), 1), mostWalks)
	}
	p, tried := newMerger(s.model, l), alloc.Make[uint32](l.n) // one above the last node that tried it
	o := offers{alloc.Make[uint32](l.n), alloc.Filled[float64](l.n, math.Inf(1))}
	var partners []uint32
	for v := range uint32(l.n) {
		if err := s.poll(v); err != nil {
			return offers{}, err
		}
		p.hold(v)
		tried[v] = v + 1
		partners = s.partners(partners, l, v, walks)
		for _, u := range partners {
			if tried[u] == v+1 || within != nil && within[u] != within[v] {
				continue
			}
			tried[u] = v + 1
			cost := p.cost(u)
			o.note(v, u, cost)
			o.note(u, v, cost)
		}
	}
	return o, nil
}

// partners lists the nodes that some walks from v meet, perhaps more than once. If the walks could meet every node,
// it lists those before v.
func (s *search) partners(room []uint32, l *level, v uint32, walks int) []uint32 {
	partners := room[:0]
	if 2*walks >= l.n {
		for u := range v {
			partners = append(partners, u)
		}
		return partners
	}
	// Pricing reads the partner's row, so a hub is left to find its own partners.
	const longerRows, shortRow = 4, 16
	longest := longerRows*len(l.row(v)) + shortRow
	add := func(u uint32) {
		if len(l.row(u)) <= longest {
			partners = append(partners, u)
		}
	}
	for range walks {
		u := s.step(l, v)
		add(u)
		add(s.step(l, u))
	}
	add(s.below(l.n))
	return partners
}

// accept pairs nodes, the cheapest offers first: up to forced pairs at any cost, and then up to most at less than a price.
func (o offers) accept(forced, most int, price float64) cluster.Partition {
	queue := make(heap.Min, 0, len(o.cost))
	for v, cost := range o.cost {
		if !math.IsInf(cost, 1) {
			queue = append(queue, heap.Item{Key: cost, ID: uint32(v)})
		}
	}
	queue.Init()
	merges, paired := cluster.Identity(len(o.cost)), alloc.Make[bool](len(o.cost))
	for count := 0; len(queue) > 0 && (count < forced || count < most && queue[0].Key < price); {
		v := queue.Pop().ID
		if u := o.partner[v]; !paired[v] && !paired[u] {
			merges[v], paired[v], paired[u] = u, true, true
			count++
		}
	}
	return cluster.Renumber(merges)
}
