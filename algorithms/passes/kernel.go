package passes

import (
	"math"
	"slices"

	"github.com/cgdb/cgdb/algorithms/internal/quadratic"
	"github.com/cgdb/cgdb/internal/alloc"
	"github.com/cgdb/cgdb/internal/bit"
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
	ties    ties
	labels  []uint32
	choices []choice
	rivals  []rival
}

// choice is one node's, while it is made.
type choice struct {
	Move
	node   quadratic.Mover
	most   float64 // what another community must gain
	rivals int     // how many might
}

// rival is a community that a node's tie is strong enough for.
type rival struct {
	community       uint32
	tie, mass, skew float64
}

// Choose appends the best move of each of some rows of a block, where one gains. It changes nothing, so each choice is
// the same however the nodes are shared out among blocks and calls.
//
// Labels and totals lie far apart. Each kind is read in a loop of its own, so that the cache misses overlap.
func (k *Kernel) Choose(moves []Move, s *State, b Block, rows []uint32) []Move {
	k.labels, k.choices, k.rivals = k.labels[:0], alloc.Resized(k.choices, len(rows)), k.rivals[:0]
	for _, row := range rows {
		k.labels = appendLabels(k.labels, s.Labels, b.Rows.Neighbors(row))
	}
	for i, row := range rows {
		own := s.Labels[b.Nodes[row]]
		k.choices[i].Move = Move{Node: b.Nodes[row], To: own, Mass: s.Communities.Mass[own]}
	}
	labels := k.labels
	for i, row := range rows {
		from, to := b.Rows.Offsets[row], b.Rows.Offsets[row+1]
		var weights []float64
		if b.Rows.Weights != nil {
			weights = b.Rows.Weights[from:to]
		}
		k.ties.sum(labels[:to-from], weights)
		labels = labels[to-from:]
		k.findRivals(s, &k.choices[i])
	}
	for i := range k.rivals {
		r := &k.rivals[i]
		r.mass, r.skew = s.Communities.of(r.community)
	}
	rivals := k.rivals
	for i := range k.choices {
		c := &k.choices[i]
		if c.decide(s, rivals[:c.rivals]) {
			moves = append(moves, c.Move)
		}
		rivals = rivals[c.rivals:]
	}
	return moves
}

// findRivals starts a choice from the node's ties. A gain is never above its tie, so most communities need not be looked up.
func (k *Kernel) findRivals(s *State, c *choice) {
	own := c.To
	if i := slices.Index(k.ties.labels, own); i >= 0 {
		c.TieFrom = k.ties.weights[i]
	}
	c.node, c.most = s.leave(c.Node, c.TieFrom)
	if c.most < 0 && s.Part == nil {
		c.To, c.Mass, c.most = Alone, 0, 0
	}
	first, count := len(k.rivals), 0
	rivals := slices.Grow(k.rivals, len(k.ties.labels))[:first+len(k.ties.labels)]
	for i, tie := range k.ties.weights {
		r := &rivals[first+count]
		r.community, r.tie = k.ties.labels[i], tie
		count += bit.Of(tie > c.most) & bit.Of(r.community != own)
	}
	k.rivals, c.rivals = rivals[:first+count], count
}

// decide takes the rival that gains most, and reports whether the node moves.
func (c *choice) decide(s *State, rivals []rival) bool {
	own := s.Labels[c.Node]
	for _, r := range rivals {
		if gain := c.node.DirectedGain(r.tie, r.mass, r.skew); gain > c.most && (s.Part == nil || s.Part[r.community] == s.Part[own]) {
			c.To, c.TieTo, c.Mass, c.most = r.community, r.tie, r.mass, gain
		}
	}
	return c.To != own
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
