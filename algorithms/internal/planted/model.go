package planted

import "math"

// Model is the evidence under equal mixing as a sum over communities. The terms that depend on the whole partition are
// replaced by their slopes at one partition, so it holds for those near that one.
type Model struct {
	// Volume is that of the whole graph.
	Volume float64
	// InnerBonus is what an edge gains by being inside, apart from the naming of its ends.
	InnerBonus float64
	// GroupCost is what one more community costs, apart from the naming of its members.
	GroupCost float64
	// Crowding times a community's squared volume is what the outer edges gain, by having fewer places to be.
	Crowding float64
}

// Fit returns the model near a partition.
func Fit(groups []Group) Model {
	all, count := Sum(groups), float64(len(groups))
	outer, chanceOutside := max(all.Volume/2-all.Inner, 0), 1-chanceInside(groups, all)
	if len(groups) == 1 {
		chanceOutside = 0.5 // as for a split in halves, which asks more of any smaller piece than the evidence does
	}
	return Model{
		Volume:     all.Volume,
		InnerBonus: math.Log((all.Inner + 1) / (outer + 1) * chanceOutside),
		GroupCost:  math.Log((all.Size - count + 1) / (count * count)),
		Crowding:   outer / chanceOutside / (all.Volume * all.Volume),
	}
}

// Fine returns a model with which to start, before there is a partition. It errs on the fine side, since a search can
// merge communities far more easily than split them: few edges are inside, and a community has about as many nodes as
// a node has neighbours.
func Fine(nodes, volume float64) Model {
	const innerOdds = 1.0 / 8 // which is below those of any communities that can be found
	count := nodes / (volume/nodes + 1)
	return Model{Volume: volume, InnerBonus: math.Log(innerOdds), GroupCost: math.Log((nodes - count + 1) / (count * count)), Crowding: 1 / (2 * volume * (1 + innerOdds))}
}

// Score returns a community's part of the evidence.
func (m *Model) Score(g Group) float64 {
	if g.Size == 0 {
		return 0
	}
	score := float64(m.Crowding*g.Volume*g.Volume) - m.GroupCost
	if g.Size == 1 || g.Volume <= 0 {
		return score
	}
	perEdge := ln(m.Volume*g.Size/(g.Volume*(g.Size-1))) + m.InnerBonus
	return score + float64(g.Inner*perEdge) + g.density(0.5/m.Volume) + logFactorial(g.Size)
}

// Total returns the sum of the scores.
func (m *Model) Total(groups []Group) (total float64) {
	for _, g := range groups {
		total += m.Score(g)
	}
	return total
}

// Scored is a group with the figures that take logarithms to find.
type Scored struct {
	Group
	Score            float64
	perEdge, perNode float64 // about what one more inner edge gains, and one more member
	perEnd           float64 // and one more end of an edge
}

// Scored returns a group with its figures.
func (m *Model) Scored(g Group) Scored {
	s := Scored{Group: g, Score: m.Score(g)}
	if g.Size > 0 && g.Volume > 0 {
		s.perEdge, s.perNode = ln(m.Volume/g.Volume)+m.InnerBonus, ln(g.Size)
		s.perEnd = float64(2*m.Crowding*g.Volume) - g.Inner/g.Volume
	}
	return s
}

// Estimate returns roughly what joining two groups gains, but for a constant. It takes no logarithm, so a node ranks all
// its choices by it, and scores only the best. The conversions here forbid fused multiplication, so that every processor
// gives the same answer.
func Estimate(a, b *Scored, tie float64) float64 {
	small, large := a, b
	if a.Volume > b.Volume {
		small, large = b, a
	}
	return float64(tie*large.perEdge) + float64(small.Inner*(large.perEdge-small.perEdge)) +
		float64(small.Size*(large.perNode-small.perNode+1)) + float64(small.Volume*large.perEnd)
}

// LeastTie is the share of a node's tie to its own community below which a tie to another is not worth scoring.
const LeastTie = 1.0 / 4

// leastGain is the share of a community's score by which a move must win, so that rounding never breaks a tie.
const leastGain = 1e-10

// Move returns what a node gains by leaving its own community, to which it has one tie, for a target to which it has
// another, or for a community of its own if that gains more. The target may be nil. Any gain that is not above 0 is 0.
func (m *Model) Move(node, own *Scored, ownTie float64, target *Scored, tie float64) (gain float64, alone bool) {
	stay, leave := own.Score, math.Inf(-1)
	if own.Size > node.Size {
		stay -= m.Score(own.Without(node.Group, ownTie))
		leave, alone = node.Score, true
	}
	if target != nil {
		if join := m.Score(target.With(node.Group, tie)) - target.Score; join > leave {
			leave, alone = join, false
		}
	}
	if leave-stay <= leastGain*(1+math.Abs(own.Score)+math.Abs(leave)) {
		return 0, false
	}
	return leave - stay, alone
}
