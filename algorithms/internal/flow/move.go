package flow

import "math"

// Mover is a node that has been taken out of its module, and is choosing one. It compares only the terms of the code
// length that differ between the choices. Full runs and updates both score their moves here.
type Mover struct {
	Left     Module // what remains of its own module
	LeftCost float64
	Entries  float64 // the use of the index code book without the node
	// Stay is the length if it goes back, and Rounding is how much shorter another must be to count as shorter.
	Stay, Rounding float64
}

// NewMover takes a node out of its own module, whose [Module.Cost] the caller knows and to which it has a tie.
// Entries is the use of the index code book.
func NewMover(node, own Module, ownCost, tie float64, isAlone bool, entries float64) Mover {
	var m Mover
	if !isAlone { // where rounding would leave a remainder
		m.Left = own.Without(node, tie)
		m.LeftCost = m.Left.Cost()
	}
	m.Entries = entries + m.Left.Entry() - own.Entry()
	m.Stay = PLogP(entries) + ownCost - m.LeftCost
	m.Rounding = 1e-13 * (math.Abs(m.Stay) + math.Abs(ownCost) + entries)
	return m
}

// Length is the length if the node turns a module of some cost into joined.
func (m *Mover) Length(before Module, cost float64, joined Module) float64 {
	return PLogP(m.Entries+joined.Entry()-before.Entry()) + joined.Cost() - cost
}
