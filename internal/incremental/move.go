package incremental

import (
	"context"
	"math"

	"github.com/cgdb/cgdb/algorithms/graph"
)

// Visit is a node and its surroundings. It is valid until the partition's next visit or move.
type Visit struct {
	Node, Community uint32
	// Out and In are the weights that leave and reach the node; a loop counts in both.
	Out, In, Loop float64
	// Negative is its negative strength.
	Negative float64
	// Ties lists the communities of its neighbours, in order of their first neighbour.
	Ties []Tie
	Arcs []graph.Arc
	// around holds the community at the end of each arc.
	around []uint32
}

// Tie is the weight between a node and a community, without the node's loops.
type Tie struct {
	Community        uint32
	Weight, Negative float64
	Neighbor         uint32 // the first in the community
}

// Net returns the weight of both signs together.
func (t Tie) Net() float64 { return t.Weight - t.Negative }

// TieTo returns the tie to a community, which may weigh nothing.
func (v *Visit) TieTo(community uint32) Tie {
	for _, tie := range v.Ties {
		if tie.Community == community {
			return tie
		}
	}
	return Tie{Community: community}
}

// WeightTo returns the weight of the tie to a community.
func (v *Visit) WeightTo(community uint32) float64 { return v.TieTo(community).Weight }

// Visit reads a node's surroundings.
func (p *Partition) Visit(v uint32) *Visit {
	visit := &p.visit
	arcs, loop := p.d.Graph.Row(visit.Arcs[:0], v)
	*visit = Visit{
		Node: v, Community: p.Of(v), Out: loop, In: loop, Loop: loop,
		Ties: visit.Ties[:0], Arcs: arcs, around: visit.around[:0],
	}
	for _, arc := range visit.Arcs {
		visit.around = append(visit.around, p.Of(arc.Target))
	}
	for i, arc := range visit.Arcs {
		at, met := p.tieAt[visit.around[i]]
		if !met {
			at, p.tieAt[visit.around[i]] = len(visit.Ties), len(visit.Ties)
			visit.Ties = append(visit.Ties, Tie{Community: visit.around[i], Neighbor: arc.Target})
		}
		visit.Ties[at].Weight += arc.Weight
		visit.Ties[at].Negative += arc.Negative
		visit.Negative += arc.Negative
		visit.Out += arc.Forward
		visit.In += arc.Weight - arc.Forward
	}
	for _, tie := range visit.Ties {
		delete(p.tieAt, tie.Community)
	}
	return visit
}

// A visit costs a node's degree. So after one, a hub is left alone until a share of its strength has changed.
// The weight that may still change until then is its slack.
const (
	hubDegree = 256
	hubShare  = 1.0 / 64
)

// Enqueue queues v for [Partition.MoveNodes], because a weight has changed around it.
func (p *Partition) Enqueue(v uint32, weight float64) {
	if p.queued[v] {
		return
	}
	if slack := math.Float64frombits(uint64(p.slack.Get(v))); slack > weight {
		p.slack.Set(v, int64(math.Float64bits(slack-weight)))
		return
	}
	p.queued[v] = true
	p.queue = append(p.queue, v)
}

// MoveNodes visits the queued nodes, and moves each to the community that choose returns, or to a new one for [None].
// A move queues the neighbours outside the node's new community, and the enemies outside its old one.
// It ends when no node moves, so choose must move
// a node only for a gain.
func (p *Partition) MoveNodes(ctx context.Context, choose func(*Visit) uint32) error {
	if err := p.d.Graph.ReadAhead(ctx, p.queue); err != nil {
		return err
	}
	for ; len(p.queue) > 0; p.queue = p.queue[1:] {
		if err := ctx.Err(); err != nil {
			return err
		}
		v := p.queue[0]
		delete(p.queued, v)
		if p.Of(v) == None {
			continue
		}
		visit := p.Visit(v)
		if err := p.Charge(len(visit.Arcs)); err != nil {
			return err
		}
		if len(visit.Arcs) >= hubDegree {
			p.slack.Set(v, int64(math.Float64bits(hubShare*(visit.Out+visit.In+visit.Negative))))
		} else if p.slack.Get(v) != 0 {
			p.slack.Set(v, 0)
		}
		to := choose(visit)
		if to == visit.Community || to == None && p.Community(visit.Community).Size == 1 {
			continue
		}
		if to == None {
			to = p.New()
		}
		p.shift(visit, to)
		p.noteDeparture(visit)
		for i, arc := range visit.Arcs {
			if arc.Negative > 0 && visit.around[i] != visit.Community || arc.Negative == 0 && visit.around[i] != to {
				p.Enqueue(arc.Target, arc.Weight+arc.Negative)
			}
		}
	}
	return nil
}

// noteDeparture records the effects of the move of a single node. The neighbours that it left behind may have lost touch, and at
// the other levels it joins the groups of its closest neighbour in its new community. With no such neighbour it keeps
// its coarser groups, so that a community that splits off stays under its parent.
func (p *Partition) noteDeparture(visit *Visit) {
	var (
		left    []uint32
		closest float64
		path    string
	)
	to := p.Of(visit.Node)
	for i, arc := range visit.Arcs {
		if visit.around[i] == visit.Community && arc.Negative == 0 {
			left = append(left, arc.Target)
		} else if visit.around[i] == to && arc.Weight > closest {
			closest, path = arc.Weight, p.paths.Get(arc.Target)
		}
	}
	p.losses.noteDeparture(visit.Node, left)
	if closest == 0 {
		path = Path{Coarser: p.Path(visit.Node).Coarser}.encode()
	}
	p.setPath(visit.Node, path)
}
