package walktrap

import "math"

// Nearly all the time goes into these loops. They are unrolled by hand, as the compiler keeps eight variables in
// registers but never the elements of an array, and each is a function of its own so that nothing else competes.

func (r *row) setScaled(s *row, by float64) {
	r[0], r[1], r[2], r[3] = s[0]*by, s[1]*by, s[2]*by, s[3]*by
	r[4], r[5], r[6], r[7] = s[4]*by, s[5]*by, s[6]*by, s[7]*by
}

// setSum sets r to scale times the sum of stay·own and the rows of the given nodes.
func (r *row) setSum(own *row, stay, scale float64, rows []row, nodes []uint32) {
	a := stay * own[0]
	b := stay * own[1]
	c := stay * own[2]
	d := stay * own[3]
	e := stay * own[4]
	f := stay * own[5]
	g := stay * own[6]
	h := stay * own[7]
	for _, v := range nodes {
		s := &rows[v]
		a += s[0]
		b += s[1]
		c += s[2]
		d += s[3]
		e += s[4]
		f += s[5]
		g += s[6]
		h += s[7]
	}
	r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7] = a*scale, b*scale, c*scale, d*scale, e*scale, f*scale, g*scale, h*scale
}

func (r *row) setWeightedSum(own *row, stay, scale float64, rows []row, nodes []uint32, weights []float64) {
	a := stay * own[0]
	b := stay * own[1]
	c := stay * own[2]
	d := stay * own[3]
	e := stay * own[4]
	f := stay * own[5]
	g := stay * own[6]
	h := stay * own[7]
	for i, w := range weights[:len(nodes)] {
		s := &rows[nodes[i]]
		a += w * s[0]
		b += w * s[1]
		c += w * s[2]
		d += w * s[3]
		e += w * s[4]
		f += w * s[5]
		g += w * s[6]
		h += w * s[7]
	}
	r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7] = a*scale, b*scale, c*scale, d*scale, e*scale, f*scale, g*scale, h*scale
}

// addTo adds r to the rows of the given nodes.
func addTo(rows []row, nodes []uint32, r *row) {
	a := r[0]
	b := r[1]
	c := r[2]
	d := r[3]
	e := r[4]
	f := r[5]
	g := r[6]
	h := r[7]
	for _, v := range nodes {
		s := &rows[v]
		s[0], s[1], s[2], s[3] = s[0]+a, s[1]+b, s[2]+c, s[3]+d
		s[4], s[5], s[6], s[7] = s[4]+e, s[5]+f, s[6]+g, s[7]+h
	}
}

func addWeightedTo(rows []row, nodes []uint32, weights []float64, r *row) {
	a := r[0]
	b := r[1]
	c := r[2]
	d := r[3]
	e := r[4]
	f := r[5]
	g := r[6]
	h := r[7]
	for i, w := range weights[:len(nodes)] {
		s := &rows[nodes[i]]
		s[0], s[1], s[2], s[3] = s[0]+w*a, s[1]+w*b, s[2]+w*c, s[3]+w*d
		s[4], s[5], s[6], s[7] = s[4]+w*e, s[5]+w*f, s[6]+w*g, s[7]+w*h
	}
}

// addDots adds to each sum the dot product of r with the row of the matching node.
func (r *row) addDots(sums []float64, rows []row, nodes []uint32) {
	a := r[0]
	b := r[1]
	c := r[2]
	d := r[3]
	e := r[4]
	f := r[5]
	g := r[6]
	h := r[7]
	sums = sums[:len(nodes)]
	for i, v := range nodes {
		s := &rows[v]
		sums[i] += ((a*s[0] + b*s[1]) + (c*s[2] + d*s[3])) + ((e*s[4] + f*s[5]) + (g*s[6] + h*s[7]))
	}
}

func (r *row) square() float64 {
	return ((r[0]*r[0] + r[1]*r[1]) + (r[2]*r[2] + r[3]*r[3])) + ((r[4]*r[4] + r[5]*r[5]) + (r[6]*r[6] + r[7]*r[7]))
}

// positive returns 1 for a value above zero, and 0 for zero, without a branch.
func positive(x float64) int { return int(-math.Float64bits(x) >> 63) }

// scaleAndCount multiplies the values at the given nodes by the factors of their node and lane, and counts for each
// lane those that are not zero.
func scaleAndCount(rows []row, nodes []uint32, factors []float64, by *row) [lanes]int {
	var a, b, c, d, e, f, g, h int
	for _, v := range nodes {
		s, x := &rows[v], factors[v]
		s[0], s[1], s[2], s[3] = s[0]*x*by[0], s[1]*x*by[1], s[2]*x*by[2], s[3]*x*by[3]
		s[4], s[5], s[6], s[7] = s[4]*x*by[4], s[5]*x*by[5], s[6]*x*by[6], s[7]*x*by[7]
		a, b, c, d = a+positive(s[0]), b+positive(s[1]), c+positive(s[2]), d+positive(s[3])
		e, f, g, h = e+positive(s[4]), f+positive(s[5]), g+positive(s[6]), h+positive(s[7])
	}
	return [lanes]int{a, b, c, d, e, f, g, h}
}

// packLane fills a sparse vector with the values that a lane has at the given nodes, which must be as many as it holds.
//
//go:noinline
func packLane(x vector, rows []row, nodes []uint32, lane int) {
	kept := x.nodes
	values := x.values[:len(x.nodes)]
	next := 0
	for _, v := range nodes {
		if uint(next) >= uint(len(kept)) {
			break
		}
		value := rows[v][lane&(lanes-1)]
		kept[next], values[next] = v, value
		next += positive(value)
	}
}

//go:noinline
func copyLane(values []float64, rows []row, lane int) {
	values = values[:len(rows)]
	for v := range rows {
		values[v] = rows[v][lane&(lanes-1)]
	}
}

// denseDot reads four stretches side by side, which draws on main memory faster than one does.
func denseDot(x, y []float64) float64 {
	n := len(x) / 4
	x0 := x[:n]
	x1 := x[n:][:n]
	x2 := x[2*n:][:n]
	x3 := x[3*n:][:n]
	y0 := y[:n]
	y1 := y[n:][:n]
	y2 := y[2*n:][:n]
	y3 := y[3*n:][:n]
	var a, b, c, d float64
	for i := range x0 {
		a += x0[i] * y0[i]
		b += x1[i] * y1[i]
		c += x2[i] * y2[i]
		d += x3[i] * y3[i]
	}
	for i := 4 * n; i < len(x); i++ {
		a += x[i] * y[i]
	}
	return (a + b) + (c + d)
}
