package machine

import "slices"

// ofLength offers each trail of one length between the ends, and reports whether there may be longer ones.
//
// It goes depth first, and two tests keep the work near that of the trails that it finds. The distances behind the end
// cheaply rule out most steps. They ignore that a trail cannot reuse a relationship, so at each fork a small search
// checks that the end can still be reached; without it, one bridge into a dense region would cost every trail there.
func (f *pathFinder) ofLength(length int) (longer bool) {
	expanded := 0
	extend := func(dst []step) []step {
		left := length - len(f.trail)
		if left == 0 {
			longer = true
			return dst
		}
		expanded++
		if frontier := len(f.behind.Frontier()); frontier > 0 && frontier <= expanded && f.behind.Distance < length {
			f.behind.visitNextLayer()
			expanded = 0
		}
		start := len(dst)
		dst = f.nextSteps(dst, false)
		if here := f.state(f.end(), len(f.trail)); len(dst) > start+1 && len(f.trail) > 0 && f.behind.DistanceTo(here) >= 0 {
			f.detour.ahead.restart(here)
			f.detour.behind.restart(f.state(f.to.Node(), 0))
			f.detour.work = 0
			if len(f.detour.meet(left)) == 0 {
				longer = longer || !f.detour.exhausted()
				return dst[:start]
			}
		}
		near := slices.DeleteFunc(dst[start:], func(next step) bool {
			least, reachable := f.stepsToEnd(next)
			longer = longer || reachable && least >= left
			return !reachable || least >= left
		})
		return dst[:start+len(near)]
	}
	f.explore(extend, func() bool {
		if len(f.trail) < length {
			return true
		}
		f.bindTrail()
		return f.accept()
	})
	return longer
}

// stepsToEnd returns a lower bound on the steps that must follow the next one.
func (f *pathFinder) stepsToEnd(next step) (least int, reachable bool) {
	if distance := f.behind.DistanceTo(f.state(next.node, len(f.trail)+1)); distance >= 0 {
		return distance, true
	}
	return f.behind.Distance + 1, len(f.behind.Frontier()) > 0
}
