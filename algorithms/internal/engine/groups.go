package engine

import "math/bits"

// groups lists the nodes of a level by label.
type groups struct {
	first   []uint32 // the members of group i are first[i] up to first[i+1]
	members []uint32
}

func (g groups) count() int { return len(g.first) - 1 }

func (g groups) of(i int) []uint32 { return g.members[g.first[i]:g.first[i+1]] }

// eachGroupRun cuts the groups into runs with similar numbers of members, and calls do for each run in parallel.
func (e *engine[W]) eachGroupRun(l *level[W], g groups, do func(w *worker[W], from, to int)) error {
	const arcsPerRun = 1 << 13
	size := uint32(min(arcsPerRun*l.n()/(l.work()+1)+1, l.n()))
	cuts := []int{0}
	for i := 1; i <= g.count(); i++ {
		if i == g.count() || g.first[i]-g.first[cuts[len(cuts)-1]] >= size {
			cuts = append(cuts, i)
		}
	}
	return e.each(l.work(), len(cuts)-1, func(w *worker[W], run int) { do(w, cuts[run], cuts[run+1]) })
}

// groupBy sorts the nodes by their labels, which are below count. The result lasts until the next call.
func (e *engine[W]) groupBy(label []uint32, count int) (groups, error) {
	// Each worker counts, and then places, one part of the nodes. Adding up their counts is serial, so few take part.
	const mostParts = 4
	work := arcsPerVisit * len(label)
	team := e.team(work)
	team = team[:min(len(team), mostParts)]
	part := func(i int) (from, to int) { return len(label) * i / len(team), len(label) * (i + 1) / len(team) }
	err := e.each(work, len(team), func(_ *worker[W], i int) {
		from, to := part(i)
		counts := team[i].notes
		for _, c := range label[from:to] {
			counts[c]++
		}
	})
	if err != nil {
		return groups{}, err
	}
	g, place := groups{e.first[:count+1], e.members[:len(label)]}, uint32(0)
	for c := range count {
		g.first[c] = place
		for _, w := range team {
			w.notes[c], place = place, place+w.notes[c]
		}
	}
	g.first[count] = place
	return g, e.each(work, len(team), func(_ *worker[W], i int) {
		from, to := part(i)
		places := team[i].notes[:count]
		for v, c := range label[from:to] {
			g.members[places[c]] = uint32(from + v)
			places[c]++
		}
		clear(places)
	})
}

// renumber rewrites labels, which are below len(label), to count from 0 in the same order. It returns how many there are.
func (e *engine[W]) renumber(label []uint32) (int, error) {
	n, work := len(label), arcsPerVisit*len(label)
	team := e.team(work)
	for _, w := range team {
		clear(w.marks[:words(n)])
	}
	err := e.eachRange(work, n, func(w *worker[W], from, to int) {
		marks := w.marks
		for _, c := range label[from:to] {
			marks.add(c, true)
		}
	})
	if err != nil {
		return 0, err
	}
	used, before, count := team[0].marks, e.first[:words(n)], 0
	for i := range before {
		for _, w := range team[1:] {
			used[i] |= w.marks[i]
		}
		before[i] = uint32(count)
		count += bits.OnesCount64(used[i])
	}
	return count, e.eachRange(work, n, func(_ *worker[W], from, to int) {
		for v := from; v < to; v++ {
			c := label[v]
			label[v] = before[c/64] + uint32(bits.OnesCount64(used[c/64]&(1<<(c%64)-1)))
		}
	})
}
