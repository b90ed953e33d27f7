package local

import (
	"context"
	"slices"
)

// grow starts from the start nodes and their neighbours, and makes the best addition or removal until none raises the
// modularity of the split into the set and all the rest. The start nodes stay.
//
// On a large graph that rule takes in a large share of it. So growth ends at maxSize, and then the result is the
// best set that a sweep finds, in order of joining.
func (r *region) grow(ctx context.Context, maxSize int) []*node {
	var members []*node
	volume := 0.0
	join := func(v *node) {
		r.read(v)
		r.followAll(v)
		v.setMember(true)
		members = append(members, v)
		volume += v.strength
	}
	// A neighbourhood too large to take whole is left to the rule.
	first := r.nodes
	if len(first) > maxSize {
		first = first[:r.starts]
	}
	for _, v := range first {
		join(v)
	}
	for ctx.Err() == nil {
		switch v := r.bestMove(volume); {
		case v == nil:
			return members
		case !v.read:
			r.read(v)
		case v.member:
			v.setMember(false)
			members = slices.DeleteFunc(members, func(u *node) bool { return u == v })
			volume -= v.strength
		case len(members) >= maxSize:
			const slack = 0.15 // a union of communities has about the conductance of one, and the first is wanted
			return r.bestSet(members, maxSize, slack)
		default:
			join(v)
		}
	}
	return members
}

// bestMove returns the node that gains most by changing sides, or nil. An addition may gain nothing, but a removal
// must gain, so the search ends. A node not yet read is credited with no edges but those to the set.
func (r *region) bestMove(volume float64) (best *node) {
	most := 0.0
	for _, v := range r.nodes[r.starts:] {
		strength := max(v.strength, v.inside)
		gain, slack := 2*(v.inside+v.loop), strength*rounding
		if v.member {
			gain = strength*((2*volume-strength)/r.volume) - gain - 2*slack
		} else if v.inside > slack {
			gain += slack - strength*((2*volume+strength)/r.volume)
		} else {
			continue
		}
		if gain > most {
			best, most = v, gain
		}
	}
	return best
}
