package generate

import (
	"cmp"
	"math"
	"math/rand/v2"
)

const steepestExponent = 10

// powerLaw has a density proportional to x^-exponent from least to most.
type powerLaw struct{ least, most, exponent float64 }

// integral returns that of x^(power-1) from 1 to most/least.
func (l powerLaw) integral(power float64) float64 {
	span := math.Log(l.most / l.least)
	if power == 0 {
		return span
	}
	return math.Expm1(power*span) / power
}

// moment returns the mean of x^order.
func (l powerLaw) moment(order float64) float64 {
	if l.least == l.most {
		return math.Pow(l.least, order)
	}
	return math.Pow(l.least, order) * l.integral(order+1-l.exponent) / l.integral(1-l.exponent)
}

// quantile returns the value that has a share q of the draws below it.
func (l powerLaw) quantile(q float64) float64 {
	power := 1 - l.exponent
	logarithm := q * l.integral(power)
	if power != 0 {
		logarithm = math.Log1p(power*logarithm) / power
	}
	return min(l.least*math.Exp(logarithm), l.most)
}

// withMean raises the least value until the law has the given mean.
func (l powerLaw) withMean(mean float64) powerLaw {
	low, high := l.least, l.most
	for range 64 {
		l.least = (low + high) / 2
		if l.moment(1) < mean {
			low = l.least
		} else {
			high = l.least
		}
	}
	return l
}

// round rounds up or down at random, so as to keep the mean.
func round(random *rand.Rand, x float64) int { return int(x + random.Float64()) }

// Sizes is a power law of community sizes.
type Sizes struct {
	MinCommunity, MaxCommunity int
	CommunityExponent          float64
}

func (s Sizes) check(nodes int) error {
	return cmp.Or(
		require(s.MinCommunity >= 1 && s.MinCommunity <= s.MaxCommunity,
			"minCommunity must be from 1 to maxCommunity (%d), not %d", s.MaxCommunity, s.MinCommunity),
		require(s.MaxCommunity <= nodes, "maxCommunity (%d) cannot exceed nodes (%d)", s.MaxCommunity, nodes),
		require(s.CommunityExponent >= 0 && s.CommunityExponent <= steepestExponent,
			"communityExponent must be from 0 to %d, not %v", steepestExponent, s.CommunityExponent),
	)
}

func (s Sizes) law() powerLaw {
	return powerLaw{float64(s.MinCommunity), float64(s.MaxCommunity), s.CommunityExponent}
}

func (s Sizes) draw(random *rand.Rand) int { return round(random, s.law().quantile(random.Float64())) }

// drawTotal draws sizes that add up to total, which some number of them must be able to.
func (s Sizes) drawTotal(random *rand.Rand, total int) (sizes []int) {
	left := total
	for left > 0 && (len(sizes)+1)*s.MinCommunity <= total {
		sizes = append(sizes, s.draw(random))
		left -= sizes[len(sizes)-1]
	}
	for i := 0; left != 0; i = (i + 1) % len(sizes) {
		if step := cmp.Compare(left, 0); sizes[i]+step >= s.MinCommunity && sizes[i]+step <= s.MaxCommunity {
			sizes[i] += step
			left -= step
		}
	}
	return sizes
}
