package passes

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
)

// Figures holds the mass and the skew of each of some nodes or communities, as package quadratic defines them.
type Figures struct {
	Mass []float64
	Skew []float64 // nil unless directed
}

func (f Figures) of(i uint32) (mass, skew float64) {
	if f.Skew == nil {
		return f.Mass[i], 0
	}
	return f.Mass[i], f.Skew[i]
}

func (f Figures) add(i uint32, mass, skew float64) {
	f.Mass[i] += mass
	if f.Skew != nil {
		f.Skew[i] += skew
	}
}

// State is what the choices in a block depend on. It need only cover the block's nodes, their neighbours and the
// communities of these, under any numbering.
type State struct {
	// Penalty is as in package quadratic.
	Penalty float64
	// Labels gives each node's community.
	Labels             []uint32
	Nodes, Communities Figures
	// Part, if set, puts each community in a part, and no node leaves the part that it is in.
	Part []uint32
}

// Alone stands for a new community.
const Alone = math.MaxUint32

// Move is a node's wish to join another community.
type Move struct {
	Node, To uint32
	// TieFrom and TieTo are the weights of its edges into its own community and into that one.
	TieFrom, TieTo float64
	// Mass is that community's, as the node saw it.
	Mass float64
}

// Kernel chooses moves. It holds only room to work in, and serves one goroutine.
type Kernel struct {
	ties   ties
	labels []uint32
}

// Choose appends the best move of each of some rows of a block, where one gains. It changes nothing, so each choice is
// the same however the nodes are shared out among blocks and calls.
func (k *Kernel) Choose(moves []Move, s *State, b Block, rows []uint32) []Move {
	// The labels lie far apart. In a loop of their own, their cache misses overlap.
	k.labels = k.labels[:0]
	for _, row := range rows {
		neighbors, first := b.Rows.Neighbors(row), len(k.labels)
		k.labels = slices.Grow(k.labels, len(neighbors))[:first+len(neighbors)]
		labels := k.labels[first:]
		for i, u := range neighbors {
			labels[i] = s.Labels[u]
		}
	}
	labels := k.labels
	for _, row := range rows {
		from, to := b.Rows.Offsets[row], b.Rows.Offsets[row+1]
		var weights []float64
		if b.Rows.Weights != nil {
			weights = b.Rows.Weights[from:to]
		}
		k.ties.sum(labels[:to-from], weights)
		labels = labels[to-from:]
		if move, gains := s.best(b.Nodes[row], &k.ties); gains {
			moves = append(moves, move)
		}
	}
	return moves
}

func (s *State) best(v uint32, t *ties) (move Move, gains bool) {
	own := s.Labels[v]
	move = Move{Node: v, To: own}
	if i := slices.Index(t.labels, own); i >= 0 {
		move.TieFrom = t.weights[i]
	}
	node, most := s.leave(v, move.TieFrom)
	if most < 0 && s.Part == nil {
		move.To, most = Alone, 0
	}
	for i, tie := range t.weights {
		// A gain is never above its tie, so most communities need not be looked up.
		community := t.labels[i]
		if tie <= most || community == own || s.Part != nil && s.Part[community] != s.Part[own] {
			continue
		}
		mass, skew := s.Communities.of(community)
		if gain := node.DirectedGain(tie, mass, skew); gain > most {
			move.To, move.TieTo, move.Mass, most = community, tie, mass, gain
		}
	}
	return move, move.To != own
}

// leave takes a node out of its community, and returns what a move must gain to beat going back.
func (s *State) leave(v uint32, tie float64) (node quadratic.Mover, toBeat float64) {
	const rounding = 1e-9 // the totals drift as nodes come and go
	mass, skew := s.Nodes.of(v)
	ownMass, ownSkew := s.Communities.of(s.Labels[v])
	node = quadratic.NewMover(s.Penalty, mass, skew)
	return node, node.DirectedGain(tie, ownMass-mass, ownSkew-skew) + float64(rounding*(tie+node.Cost(mass)))
}

// Gain judges a move again, after others that were chosen at the same time. It is 0 if the move should not be made.
func (s *State) Gain(m Move) float64 {
	node, toBeat := s.leave(m.Node, m.TieFrom)
	if m.To == Alone {
		return max(-toBeat, 0)
	}
	mass, skew := s.Communities.of(m.To)
	// The neighbours may have left a community that has shrunk. Two lone nodes would otherwise just swap.
	if mass < m.Mass/2 {
		return 0
	}
	return max(node.DirectedGain(m.TieTo, mass, skew)-toBeat, 0)
}
