// Package quadratic has the gain of a move under the objectives of the form
//
//	Σ_c [e_c − penalty·(Mass_c² − Skew_c²)],
//
// where e_c is the weight inside community c, and Mass_c and Skew_c are sums over its nodes. For modularity a node's
// mass is its strength and its skew is its outgoing less its incoming weight. For the constant Potts model its mass is 1.
// Signed modularity has this form too, by [Signs]. Full runs and updates both score their moves here.
package quadratic

import "math"

// ModularityPenalty makes the objective modularity times the total weight.
func ModularityPenalty(resolution, total float64) float64 {
	if total == 0 {
		return 0
	}
	return min(resolution, 1e50) / (4 * total) // any higher keeps all nodes apart too, but could overflow
}

// PottsPenalty makes the objective the constant Potts model.
func PottsPenalty(resolution float64) float64 { return min(resolution, 1e280) / 2 }

// Signs scales strengths so that the objective is signed modularity times the total weight, m = m⁺ + m⁻:
//
//	Σ_c [e⁺_c − e⁻_c − resolution·(K⁺_c²/4m⁺ − K⁻_c²/4m⁻)].
//
// The penalty is that of m.
type Signs struct{ positive, negative float64 }

// NewSigns takes the total weight of each sign, as figures that are not negative.
func NewSigns(positive, negative float64) Signs {
	scale := func(part float64) float64 {
		if part <= 0 {
			return 0
		}
		return math.Sqrt(positive+negative) / math.Sqrt(part)
	}
	return Signs{scale(positive), scale(negative)}
}

// Figures returns the mass and skew of a node or a community, given its strength of each sign. Directions would need
// the skew too, so a graph cannot be both directed and signed.
func (s Signs) Figures(positive, negative float64) (mass, skew float64) {
	return float64(s.positive * positive), float64(s.negative * negative)
}

// Mover is a node that has been taken out of its community, and is choosing one.
type Mover struct{ perMass, perSkew float64 }

// NewMover prepares a node's side of the products.
func NewMover(penalty, mass, skew float64) Mover {
	return Mover{2 * penalty * mass, 2 * penalty * skew}
}

// Cost is what the node adds to the penalty of a community of some mass and no skew.
// The conversions here forbid fused multiplication, so that every processor gives the same answer.
func (m Mover) Cost(mass float64) float64 { return float64(m.perMass * mass) }

// Gain is what the objective gains when the node joins a community with no skew, to which its edges weigh tie.
// Staying alone gains 0.
func (m Mover) Gain(tie, mass float64) float64 { return tie - m.Cost(mass) }

// DirectedGain is [Mover.Gain] for a community with any skew.
func (m Mover) DirectedGain(tie, mass, skew float64) float64 {
	return m.Gain(tie, mass) + float64(m.perSkew*skew)
}
